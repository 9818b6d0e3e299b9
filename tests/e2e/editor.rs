//! Playing and inspecting in the editor, against a real session.

use crate::support::*;
use egui::accesskit::Role;
use egui::{Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId};
use egui_kittest::kittest::Queryable;
use rekindle_session::{State, Status};
use serde_json::json;

const SCENE: &str = "scenes/main.toml";

fn mover() -> Project {
    let update = "fn update(&mut self, _: &mut Ctx, _: f32) { self.last = self.speed; assert!(self.speed < 100.0); }";
    Project::new(
        &probe("#[field(range = 0.0..=500.0)] pub speed: f32, last: f32,", update),
        &scene_with("speed = 2"),
    )
}

#[test]
fn play_pause_step_and_stop_with_a_field_typed_during_play() {
    let project = mover();
    let mut window = Window::open(&project);
    window.click("Select cube");
    window.click("Play");
    window.until("the game ticks", |it| it.status().frame > 0);
    window.see("Last");
    window.type_into(Role::SpinButton, "Speed", "42.5");
    window.until("the game uses the new speed", |it| it.get("last") == 42.5);

    window.click("Pause");
    let Status { state, frame, .. } = window.status();
    assert_eq!(state, State::Paused);
    window.click("Step");
    assert_eq!(window.status().frame, frame + 1);
    window.see(&format!("Tick {}", frame + 1));
    window.click("Stop");
    let status = window.status();
    assert_eq!(
        (status.state, status.document.has_unsaved_edits, window.get("speed")),
        (State::Editing, false, json!(2.0))
    );
}

#[test]
fn a_behaviour_is_attached_set_and_saved() {
    let project = mover();
    project.write(SCENE, "[[entity]]\nid = \"cube\"\n");
    let mut window = Window::open(&project);
    window.click("Select cube");
    window.click("Add behaviour");
    window.0.get_by_role_and_label(Role::Button, "Probe").click();
    window.type_into(Role::SpinButton, "Speed", "7");
    window.0.key_press_modifiers(Modifiers::COMMAND, Key::S);
    let saved = "[[entity]]\nid = \"cube\"\n\n[[entity.script]]\nbehaviour = \"Probe\"\nfields = { speed = 7.0 }\n";
    window.until("it is saved", |it| !it.status().document.has_unsaved_edits);
    assert_eq!(project.read(SCENE), saved);
}

#[test]
fn looking_at_values_never_changes_them_and_nested_ones_can_be_edited() {
    let fields = "small = 99, tenth = -7.123456, odd = [nan, inf, 1e300], glow = [2.0, 0.5, 0.1, 1.0], largest = \"18446744073709551615\", gone = 1";
    let project = Project::new(include_str!("../fixtures/every_field.rs"), &scene_with(fields));
    let mut window = Window::open(&project);
    window.click("Select cube");
    window.see("Tenth");
    window.0.get_by_role_and_label(Role::SpinButton, "Tenth").click();
    window.0.run_steps(3);
    window.click("Select cube");
    assert!(!window.status().document.has_unsaved_edits);
    assert!(window.0.unnamed_widgets().iter().all(|it| it.starts_with("Splitter")));

    for label in ["Add to moods", "Add to by_name", "Add to unique", "Discard gone", "Reset small"]
    {
        window.click(label);
    }
    window.type_into(Role::TextInput, "Text", "typed");
    window.type_into(Role::TextInput, "Key", "named");
    window.0.get_by_role_and_label(Role::SpinButton, "Tenth").click();
    window.settle();
    window.0.event(egui::Event::Text("0.5".into()));
    window.press(Modifiers::NONE, Key::Escape);
    assert_eq!(window.get("tenth"), -7.123456);
    window.type_into(Role::SpinButton, "Level", "12");
    let values =
        ["moods", "by_name", "unique", "small", "text", "tuned"].map(|field| window.get(field));
    assert_eq!(json!(values), json!([["Calm"], {"named": 0}, [0], 0, "typed", {"level": 12}]));
    window.click("Remove moods[0]");
    assert_eq!(window.get("moods"), json!([]));
}

#[test]
fn compiler_errors_and_faults_are_shown_and_a_faulty_script_can_be_disabled() {
    let project = mover();
    let mut window = Window::open(&project);
    project.replace("src/lib.rs", "= self.speed;", "= self.sped;");
    window.see("no field `sped`");
    window.see("Build failed, keeping build 1");
    window.click("Select cube");
    window.type_into(Role::SpinButton, "Speed", "200");
    window.click("Play");
    window.see("panic in Probe on `cube` at tick 1");
    window.click("Disable script");
    window.until("the game goes on", |it| it.status().frame > 1);
}

#[test]
fn closing_with_unsaved_edits_asks_first() {
    let project = mover();
    for (choice, expected) in
        [("Discard and close", "speed = 2"), ("Save and close", "speed = 3.0")]
    {
        let mut window = Window::open(&project);
        assert!(!window.status().document.can_recover);
        window.click("Select cube");
        window.type_into(Role::SpinButton, "Speed", "3");
        assert!(window.status().document.has_unsaved_edits);
        window
            .0
            .input_mut()
            .viewports
            .entry(ViewportId::ROOT)
            .or_default()
            .events
            .push(ViewportEvent::Close);
        window.0.step();
        assert!(window.has_sent(&ViewportCommand::CancelClose));
        window.see(choice);
        window.0.get_by_label(choice).click();
        window.until("the window closes", |it| it.has_sent(&ViewportCommand::Close));
        assert_eq!(project.read(SCENE), scene_with(expected));
    }
}

#[test]
fn left_over_edits_and_conflicts_are_put_to_the_user() {
    let project = mover();
    project.serve().set("speed", json!(3));
    let mut window = Window::open(&project);
    window.click("Recover");
    assert_eq!(window.get("speed"), 3.0);
    project.write(SCENE, &scene_with("speed = 4"));
    window.click("Keep mine");
    assert!(!window.status().document.has_conflict);
    assert_eq!(project.read(SCENE), scene_with("speed = 3.0"));
}
