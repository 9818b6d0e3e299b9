//! The panels' side of assets, physics, properties, globals, coroutines and messages.

use crate::assert_says;
use crate::support::*;
use egui::accesskit::Role;
use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use serde_json::json;

const SCENE: &str = "scenes/main.toml";

fn saved(window: &mut Window, project: &Project) -> String {
    window.press(Modifiers::COMMAND, Key::S);
    project.read(SCENE)
}

fn has(window: &Window, label: &str) -> bool {
    window.0.query_all_by_label(label).next().is_some()
}

#[test]
fn assets_topics_locks_and_properties_are_edited_and_saved() {
    let source = probe("pub noise: Asset<Sound>, pub event: Topic<f32>,", "");
    let project = Project::new(&source, &scene_with(""));
    for file in ["assets/hit.wav", "assets/miss.ogg", "assets/notes.txt", "assets/hero.png"] {
        project.write(file, "");
    }
    let mut window = Window::open(&project);
    window.click("Select cube");
    let noise = window.0.get_by_role_and_label(Role::ComboBox, "Noise").rect().center();
    window.0.get_by_role_and_label(Role::ComboBox, "Noise").click();
    window.settle();
    assert!(window.0.query_by_role_and_label(Role::Button, "notes.txt").is_none());
    window.0.get_by_role_and_label(Role::Button, "hit.wav").click();
    window.settle();
    for (file, expected) in [("notes.txt", "assets/hit.wav"), ("miss.ogg", "assets/miss.ogg")] {
        let item = window.middle_of(&format!("Project item {file}"));
        window.drag(item, noise);
        assert_eq!(window.get("noise"), expected);
    }
    window.type_into(Role::TextInput, "Event", "boom");
    assert_eq!(window.get("event"), "boom");

    for label in [
        "Add behaviour",
        "Body",
        "lock_rotation Y",
        "Add behaviour",
        "Tags",
        "Add to tags",
        "Add behaviour",
        "Properties",
    ] {
        window.click(label);
    }
    window.type_into(Role::TextInput, "0", "enemy");
    for (name, kind) in [("gold", "Whole number"), ("home", "Vector"), ("spare", "Switch")] {
        window.fill_in("Name of a new property", name);
        ["Add a property", kind].into_iter().for_each(|label| window.click(label));
    }
    window.type_into(Role::SpinButton, "gold", "12");
    window.click("Remove spare");
    let scene = saved(&mut window, &project);
    assert_says!(scene, "lock_rotation = [false, true, false]");
    assert_says!(scene, "tags = [\"enemy\"]");
    assert_says!(scene, "properties = { gold = 12, home = [0.0, 0.0, 0.0] }");

    window.fill_in("Search the project", "HERO");
    assert!(!has(&window, "Project item hit.wav") && !has(&window, "Project item Probe"));
    window.drag_onto("Project item hero.png", "Viewport");
    assert_says!(saved(&mut window, &project), "sprite = { image = \"assets/hero.png\" }");
}

const GAME: &str = r#"
#[global]
pub struct Score { pub points: u32 }

const PING: Topic<u32> = Topic::new("ping");
const PONG: Topic<()> = Topic::new("pong");

#[routine]
async fn patrol(co: Co<Probe>) {
    co.run(|probe, _| probe.rounds += 1).await;
    co.wait(1000.0).await;
}
"#;

#[test]
fn globals_coroutines_and_messages_show_during_play_and_entities_come_and_go() {
    let start = "fn start(&mut self, ctx: &mut Ctx) {
        ctx.global_mut::<Score>().points = 7;
        ctx.start_coroutine(patrol());
        ctx.send(ctx.find(\"other\").unwrap(), PING, 42);
        ctx.broadcast(PONG, ());
    }";
    let scene = scene_with("") + "\n[[entity]]\nid = \"other\"\n";
    let project = Project::new(&(probe("rounds: u32,", start) + GAME), &scene);
    project.write("prefabs/crate.toml", "[[entity]]\nid = \"crate\"\nname = \"Crate\"\n");
    let mut window = Window::open(&project);
    window.click("Select cube");
    window.click("Add behaviour");
    assert!(!has(&window, "Score") && !has(&window, "Project item Score"));
    window.press(Modifiers::NONE, Key::Escape);

    window.click("Play");
    window.see(" s left");
    project.replace("src/lib.rs", "patrol", "stroll");
    window.see("halted");
    project.replace("src/lib.rs", "stroll", "patrol");
    window.see("Build 3 loaded");
    window.click("Restart patrol");
    window.until("it has begun again", |it| it.get("rounds") == json!(2));
    window.click("Cancel patrol");
    assert!(!has(&window, "Coroutines"));

    window.click("Select Globals");
    window.see("Points");
    for label in [
        "Transform",
        "Active",
        "Enable Score",
        "Remove Score",
        "Add behaviour",
        "Deactivate Globals",
    ] {
        assert!(!has(&window, label), "{label}");
    }

    window.click("Messages");
    window.see("Message pong");
    window.fill_in("Filter by topic, entity or address", "OTHER");
    assert!(has(&window, "42") && !has(&window, "Message pong"));
    window.click("42");
    window.see("Enable Probe");

    window.run_from_palette("new quad");
    window.drag_onto("Select Quad", "Select other");
    window.see("Collapse other");
    window.drag_onto("Project item crate.toml", "Viewport");
    window.click("Select Crate");
    window.press(Modifiers::NONE, Key::Delete);
    assert!(!has(&window, "Select Crate"));
    window.click("Stop");
    assert!(!has(&window, "Select Quad") && !window.status().document.has_unsaved_edits);
}

/// `UPDATE_SNAPSHOTS=1 tests/run inspector` draws the picture anew.
#[test]
fn colliders_are_drawn_for_the_selection_or_for_all() {
    let scene = "[[entity]]\nid = \"hero\"\nposition = [0, 1, 0]\nmesh = { shape = \"capsule\" }\n\
                 collider = { shape = \"capsule\" }\nbody = { lock_rotation = [true, false, true] }\n\n\
                 [[entity]]\nid = \"gate\"\nposition = [2, 0.5, 0]\ncollider = { trigger = true, size = [1, 1, 2] }\n";
    let project = Project::new(&probe("", ""), scene);
    let mut window = Window::drawn(&project);
    let shown = |window: &mut Window| {
        let picture = window.0.render().unwrap();
        [[96, 232, 128], [96, 208, 255]]
            .map(|color| picture.pixels().filter(|it| it.0[..3] == color).count() > 50)
    };
    window.click("Clear the console");
    assert_eq!(shown(&mut window), [false, false]);
    window.click("Select gate");
    assert_eq!(shown(&mut window), [false, true]);
    window.click("Select hero");
    assert_eq!(shown(&mut window), [true, false]);
    window.run_from_palette("show all colliders");
    assert_eq!(shown(&mut window), [true, true]);
    window.snapshot("colliders");
}
