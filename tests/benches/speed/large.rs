//! A large field, a long loop in Lua, a million entities, and prefabs that come to more.

use crate::crowd;
use crate::report::{self, Samples};
use crate::support::{Project, rekindle};
use serde_json::json;
use std::time::Instant;

const ROUNDS: usize = 5;

pub fn measure() {
    let project = crowd::project();
    large_field(&project);
    lua_loops(&project);
    a_million(&project);
    too_many(&project);
}

fn large_field(project: &Project) {
    project.write("scenes/main.toml", &crowd::entities(1, "Digger"));
    let mut server = project.play_paused();
    let [mut tick, mut seek, mut get, mut save] = [(); 4].map(|()| Samples::new("ms"));
    for _ in 0..ROUNDS {
        let began = Instant::now();
        server.step(1000);
        tick.push(began.elapsed().as_secs_f64());
    }
    for n in 1..=100 {
        get.time(|| server.get_of("Digger0", "Digger", "speed"));
        seek.time(|| server.seek(n * 1777 % 5000));
    }
    server.call(
        "set",
        json!({"entity": "Digger0", "component": "Digger", "field": "saves", "value": true}),
    );
    (0..4 * ROUNDS).for_each(|_| drop(save.time(|| server.step(1))));
    assert!(project.path("saves/a.toml").metadata().unwrap().len() > 4 << 20);
    std::fs::remove_dir_all(project.path("saves")).unwrap();
    report::under("A 4 MB field: a tick with history", &tick, 1.0);
    report::under("A 4 MB field: a seek", &seek, 100.0);
    report::under("A 4 MB field: `get` of its neighbour", &get, 1.0);
    report::under("A 4 MB field: `save_game`, to the disk", &save, 100.0);
}

fn lua_loops(project: &Project) {
    let code = json!({"code": "for _, it in ipairs(all('Mover')) do it:translate(0, 1, 0) end"});
    for (what, count, plays) in
        [("4,000 entities in play", 4000, true), ("10,000 while editing", 10_000, false)]
    {
        project.write("scenes/main.toml", &crowd::entities(count, "Mover"));
        let mut server = if plays { project.play_paused() } else { project.open() };
        let mut samples = Samples::new("ms");
        (0..ROUNDS).for_each(|_| drop(samples.time(|| server.call("eval", code.clone()))));
        report::under(&format!("A Lua loop over {what}"), &samples, 1000.0);
        server.ask("revert_scene");
        server.finish();
    }
}

/// The mean over a minute of the game, with the checkpoints that it takes for recovery.
fn a_million(project: &Project) {
    project.write(
        "scenes/main.toml",
        &(crowd::entities(1, "Fountain") + "fields = { count = 999_999 }\n"),
    );
    let seconds = |frames: &str| {
        let mut run = rekindle();
        run.args(["run", "--headless", "--release", "--frames", frames]).current_dir(&project.root);
        let (began, output) = (Instant::now(), run.output().unwrap());
        assert!(output.status.success(), "{output:?}");
        began.elapsed().as_secs_f64()
    };
    seconds("1");
    let mut tick = Samples::new("ms");
    (0..3).for_each(|_| tick.push((seconds("3610") - seconds("10")) / 3.6));
    report::under("A tick of a million movers, headless", &tick, 16.7);
}

fn too_many(project: &Project) {
    let root = "[[entity]]\nid = 'r'\n";
    for level in 1..8 {
        let child = |n| {
            format!(
                "[[entity]]\nid = 'c{n}'\nparent = 'r'\nprefab = 'prefabs/nest/{}.toml'\n",
                level - 1
            )
        };
        project.write(
            &format!("prefabs/nest/{level}.toml"),
            &(root.to_owned() + &(0..10).map(child).collect::<String>()),
        );
    }
    project.write("prefabs/nest/0.toml", root);
    let run = |scene: &str| {
        project.write("scenes/main.toml", &format!("{root}{scene}\n"));
        let output = rekindle()
            .args(["run", "--headless", "--frames", "1"])
            .current_dir(&project.root)
            .output();
        output.unwrap().status.code()
    };
    assert_eq!(run(""), Some(0));
    let mut refusal = Samples::new("ms");
    for _ in 0..ROUNDS {
        assert_eq!(refusal.time(|| run("prefab = 'prefabs/nest/7.toml'")), Some(1));
    }
    std::fs::remove_dir_all(project.path("prefabs/nest")).unwrap();
    report::under("Refusing prefabs of 11 million entities", &refusal, 1000.0);
}
