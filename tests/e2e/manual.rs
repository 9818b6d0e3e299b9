//! The manual, followed as it is written.

use crate::assert_says;
use crate::support::*;
use serde_json::json;
use std::path::PathBuf;

const TUTORIAL: &str = include_str!("../../docs/tutorial.md");

#[test]
fn the_tutorial_makes_the_game_that_it_describes() {
    let outer = Project::empty();
    assert_eq!(outcome(&outer.root, "new coins").0, 0);
    let project = Project::at(outer.path("coins"));
    project.write("Cargo.lock", include_str!("../../behaviours/Cargo.lock"));
    project.warm("target/rekindle");
    let server = &mut project.open();
    let mut listings = TUTORIAL.split("```rust\n// ").skip(1);
    let mut save_listing = |server: &mut Server| {
        let (listing, _) = listings.next().unwrap().split_once("```").unwrap();
        let (file, code) = listing.split_once('\n').unwrap();
        server.ask("await_build");
        server.unread.clear();
        project.write(file, code);
        assert_eq!(server.reloaded()["warnings"], json!([]));
    };
    let edit = |file: &str, old: &str, new: &str| {
        assert!(TUTORIAL.contains(&format!("`{old}`")) && TUTORIAL.contains(&format!("`{new}`")));
        project.replace(file, old, new);
    };
    let hold = |server: &mut Server, key: &str, frames: u64| {
        server.call("input", json!({"control": key, "value": true}));
        server.step(frames);
        server.call("input", json!({"control": key, "value": false}));
    };

    server.play_paused();
    edit("src/spinner.rs", "default = 90.0", "default = 20.0");
    server.reloaded();
    assert_eq!(server.get_of("cube", "Spinner", "speed"), 20.0);
    server.ask("stop");

    server.call("new_behaviour", json!({"name": "Hero"}));
    save_listing(server);
    server.call("attach", json!({"entity": "cube", "component": "Hero"}));
    server.play_paused();
    hold(server, "D", 20);
    save_listing(server);
    server.step(40);
    let [x, y, _] = server.position_of("cube");
    assert!(x > 0.9 && y == 0.5);

    server.tap("Space");
    server.step(20);
    let low = server.position_of("cube")[1];
    server.seek(55);
    server.call("set", json!({"entity": "cube", "component": "Hero", "field": "jump", "value": 7}));
    server.call("replay", json!({"paused": true}));
    server.step(25);
    assert!(low > 1.0 && server.position_of("cube")[1] > low + 0.5);
    server.ask("stop");
    server.call("keep_play_edits", json!({"indices": [0]}));

    server.call("new_behaviour", json!({"name": "Coin"}));
    save_listing(server);
    server.call("create", json!({"name": "Sphere", "components": {"mesh": {"shape": "sphere"}}}));
    server.call("attach", json!({"entity": "sphere", "component": "Coin"}));
    server.ask("save");
    server.play_paused();
    hold(server, "D", 30);
    hold(server, "A", 90);
    assert_says!(server.fault()["source"], "PLACES[self.taken]");
    edit("src/coin.rs", "PLACES[self.taken]", "PLACES[self.taken % PLACES.len()]");
    server.reloaded();
    server.step(1);
    assert_eq!(server.ask("overlay")["hud"][0]["kind"]["text"], "Coins 2");

    server.call("record", json!({"name": "two coins"}));
    server.finish();
    assert_eq!(outcome(&outer.root, "test coins").0, 0);
    edit("src/coin.rs", "+= 1", "+= 3");
    assert_says!(outcome(&outer.root, "test coins").1, "Coin.taken on `sphere` was 2 and is now 6");
    assert!(listings.next().is_none());
}

fn pages() -> Vec<PathBuf> {
    let docs = std::fs::read_dir(checkout().join("docs")).unwrap().map(|it| it.unwrap().path());
    let others = ["README.md", "CONTRIBUTING.md"].map(|name| checkout().join(name));
    docs.filter(|path| path.extension().is_some_and(|it| it == "md")).chain(others).collect()
}

#[test]
fn every_link_leads_somewhere() {
    let anchor = |heading: &str| {
        let kept = |it: &char| it.is_alphanumeric() || " -".contains(*it);
        heading.chars().filter(kept).collect::<String>().trim().replace(' ', "-").to_lowercase()
    };
    for page in pages() {
        for rest in std::fs::read_to_string(&page).unwrap().split("](").skip(1) {
            let link = rest.split(')').next().unwrap();
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let text = std::fs::read_to_string(&target).unwrap_or_default();
            let mut anchors = text.lines().filter(|line| line.starts_with('#')).map(anchor);
            let is_sound = target.exists() && (wanted.is_empty() || anchors.any(|it| it == wanted));
            assert!(is_sound, "{}: {link}", page.display());
        }
    }
}
