//! Code changes under a running game.

use crate::assert_says;
use crate::support::*;
use serde_json::{Value as Json, json};

const LIB: &str = "src/lib.rs";

fn migrations(reloaded: &Json) -> Vec<(&str, &str)> {
    let all = reloaded["migrations"].as_array().unwrap().iter();
    all.map(|it| (it["field"].as_str().unwrap_or(""), it["kind"].as_str().unwrap())).collect()
}

#[test]
fn a_changed_body_takes_effect_during_play_with_state_intact_and_start_not_repeated() {
    let source = probe(
        "starts: u32, reloads: u32, ticks: u64, version: u32,",
        "fn start(&mut self, _: &mut Ctx) { self.starts += 1; }
         fn reloaded(&mut self, _: &mut Ctx) { self.reloads += 1; }
         fn update(&mut self, _: &mut Ctx, _: f32) { self.ticks += 1; self.version = 1; }",
    );
    let project = Project::new(&source, &scene_with(""));
    let mut server = project.open();
    let runner = server.ask("play")["runner_pid"].take();
    eventually("the game ticks", || server.get("version") == 1);

    project.replace(LIB, "version = 1", "version = 2");
    assert_eq!(server.reloaded()["generation"], 2);
    assert_eq!(server.ask("status")["state"], "playing");
    eventually("the new code ticks", || server.get("version") == 2);
    let status = server.ask("pause");
    assert_eq!(server.get("ticks"), status["frame"]);
    assert_eq!([server.get("starts"), server.get("reloads")], [1, 1]);
    assert_eq!(status["runner_pid"], runner);
}

#[test]
fn fields_are_added_removed_reordered_renamed_and_retyped_during_play() {
    let start = "fn start(&mut self, _: &mut Ctx) { (self.kept, self.gone, self.old, self.count) = (1, 2, 3, 4); }";
    let project =
        Project::new(&probe("kept: u8, gone: u8, old: u8, count: i32,", start), &scene_with(""));
    let mut server = project.play_paused();
    let fields = r#"count: f32, #[field(default = 9)] added: u8, #[field(was = "old")] new: u8, kept: Option<u8>,"#;
    project.write(LIB, &probe(fields, ""));
    let expected = [
        ("added", "added"),
        ("count", "retyped"),
        ("gone", "removed"),
        ("kept", "retyped"),
        ("new", "renamed"),
        ("gone", "orphaned"),
    ];
    assert_eq!(migrations(&server.reloaded()), expected);
    assert_eq!(
        json!(["kept", "added", "new", "count"].map(|it| server.get(it))),
        json!([1, 9, 3, 4.0])
    );

    project.write(LIB, &probe("gone: Vec<u8>, kept: u8,", ""));
    server.reloaded();
    assert_eq!(json!([server.get("gone"), server.get("kept")]), json!([[2], 1]));
}

#[test]
fn a_syntax_error_leaves_the_old_code_running_until_it_is_fixed() {
    let project = Project::new(&answering("1"), &scene_with(""));
    let mut server = project.open();
    server.ask("play");
    project.write(LIB, &answering("2 +"));
    let error = server.build_failed()[0].take();
    assert_eq!((&error["level"], &error["file"]), (&json!("error"), &json!(LIB)));
    assert_eq!(error["line"], project.line_of("2 +"));
    assert_says!(error["rendered"], "expected expression");
    assert_eq!(server.ask("status")["state"], "playing");
    assert_eq!(server.answer(), 1);

    server.ask("stop");
    server.play_paused();
    server.log_with("playing the last good one");
    project.write(LIB, &answering("2 + 1"));
    server.reloaded();
    assert_eq!(server.answer(), 3);
}

#[test]
fn a_live_field_follows_a_new_default_only_if_nobody_set_or_changed_it() {
    let source = probe(
        "#[field(default = 5)] pub unset: u8, #[field(default = 5)] pub in_scene: u8,
         #[field(default = 5)] pub by_hand: u8, #[field(default = 5)] pub wounded: u8, pub stats: Stats,",
        "fn start(&mut self, _: &mut Ctx) { self.wounded -= 1; }",
    ) + "#[derive(Field)] pub struct Stats { #[field(default = 5)] set: u8, #[field(default = 5)] unset: u8 }";
    let project = Project::new(&source, &scene_with("in_scene = 5, stats = { set = 5 }"));
    let mut server = project.play_paused();
    server.set("by_hand", json!(5));
    project.replace(LIB, "default = 5", "default = 9");
    server.reloaded();
    let fields = ["unset", "in_scene", "by_hand", "wounded", "stats.set", "stats.unset"];
    assert_eq!(fields.map(|field| server.get(field)), [9, 5, 5, 4, 5, 9]);
    server.ask("stop");
    assert_eq!(fields.map(|field| server.get(field)), [9, 5, 9, 9, 5, 9]);
}

#[test]
fn a_behaviour_that_goes_missing_during_play_comes_back_with_its_state() {
    let project = Project::new(&answering("1"), &scene_with(""));
    let mut server = project.play_paused();
    server.step(3);
    project.replace(LIB, "Probe", "Other");
    server.reloaded();
    server.step(10);
    project.replace(LIB, "#[behaviour]", "#[behaviour(was = \"Probe\")]");
    server.reloaded();
    server.step(1);
    assert_eq!(server.get_of("cube", "Other", "ticks"), 4);
}

#[test]
fn skip_fields_restart_and_serde_fields_are_kept() {
    let source = probe(
        "#[field(skip, default = std::time::Instant::now())] since: std::time::Instant,
         #[field(skip)] cache: u32, #[field(serde)] kept: Option<std::net::Ipv4Addr>, seen: u32,",
        "fn start(&mut self, _: &mut Ctx) { (self.cache, self.kept) = (7, Some([1, 2, 3, 4].into())); }
         fn update(&mut self, _: &mut Ctx, _: f32) { self.seen = self.cache; }",
    );
    let project = Project::new(&source, &scene_with(""));
    let mut server = project.play_paused();
    project.replace(LIB, "self.cache;", "self.cache + 1;");
    server.reloaded();
    server.step(1);
    assert_eq!((server.get("seen"), server.get("kept")), (json!(1), json!("1.2.3.4")));
    let bad = json!({"entity": "cube", "component": "Probe", "field": "kept", "value": "nowhere"});
    assert_says!(server.refusal("set", bad), "invalid IPv4 address");
    assert_eq!(server.get("kept"), "1.2.3.4");
}

#[test]
fn the_user_can_go_back_to_the_previous_build() {
    let project = Project::new(&answering("1"), &scene_with(""));
    let mut server = project.play_paused();
    assert_says!(server.refusal("revert_build", json!({})), "no earlier build");
    server.step(5);
    project.write(
        LIB,
        &answering("2")
            .replace("ticks", "age")
            .replace("age: u64", "#[field(was = \"ticks\")] age: u64"),
    );
    server.reloaded();
    assert_eq!(server.answer(), 2);
    assert_eq!(server.ask("revert_build")["generation"], 3);
    assert_eq!([server.answer(), server.get("ticks")], [1, 7]);
}

#[test]
fn a_was_that_comes_a_save_late_still_adopts_the_orphan() {
    let source = probe("pub speed: u8, pub stats: Stats,", "")
        + "#[derive(Field)] pub struct Stats { tint: u8 }";
    let project = Project::new(&source, &scene_with("stats = { tint = 3 }"));
    let mut server = project.play_paused();
    server.set("speed", json!(4));
    project.write(LIB, &source.replace("speed", "pace").replace("tint", "colour"));
    server.reloaded();
    let aliased = source.replace("pub speed", "#[field(was = \"speed\")] pub pace");
    project.write(LIB, &aliased.replace("tint", "#[field(was = \"tint\")] colour"));
    server.reloaded();
    assert_eq!([server.get("pace"), server.get("stats.colour")], [4, 3]);
}
