//! Play, Pause, Step and Stop, and what a behaviour sees of a tick.

use crate::assert_says;
use crate::support::*;
use serde_json::{Value as Json, json};

const HOOKS: &str = include_str!("../fixtures/hooks.rs");
const FAMILY: &str = r#"
[[entity]]
id = "b"
script = [{ behaviour = "Beta" }, { behaviour = "Alpha" }]

[[entity]]
id = "a"
parent = "b"
script = [{ behaviour = "Alpha" }, { behaviour = "Early" }]
"#;

fn heard(server: &mut Server) -> Vec<String> {
    let line = |log: Json| {
        format!("{} {} {}", log["frame"], log["entity"], log["message"]).replace('"', "")
    };
    server.drain("log").into_iter().map(line).collect()
}

#[test]
fn hooks_run_by_phase_then_order_then_name_then_creation() {
    let project = Project::new(HOOKS, FAMILY);
    let mut server = project.play_paused();
    assert_eq!(
        heard(&mut server),
        ["0 a Early start", "0 b Alpha start", "0 a Alpha start", "0 b Beta start"]
    );
    assert_eq!(server.step(1)["frame"], 1);
    let order = ["a Early", "b Alpha", "a Alpha", "b Beta"];
    let expected = ["update", "late_update"].map(|hook| order.map(|who| format!("1 {who} {hook}")));
    assert_eq!(heard(&mut server), expected.concat());
    server.ask("stop");
    assert_eq!(heard(&mut server), [""; 0], "Stop runs no hooks");
}

#[test]
fn edits_during_play_call_their_hooks() {
    let project = Project::new(HOOKS, FAMILY);
    let mut server = project.play_paused();
    heard(&mut server);
    let mut check = |method: &str, params: Json, expected: &[&str]| {
        server.call(method, params);
        assert_eq!(heard(&mut server), expected);
    };
    check(
        "set",
        json!({"entity": "b", "component": "Beta", "field": "knob", "value": 1}),
        &["0 b Beta changed"],
    );
    check(
        "press",
        json!({"entity": "b", "component": "Beta", "button": "poke"}),
        &["0 b Beta poke"],
    );
    check("detach", json!({"entity": "a", "component": "Alpha"}), &["0 a Alpha destroyed"]);
    check(
        "enable",
        json!({"entity": "b", "component": "Alpha", "enabled": false}),
        &["0 b Alpha disabled"],
    );
    check(
        "enable",
        json!({"entity": "b", "enabled": false}),
        &["0 a Early disabled", "0 b Beta disabled"],
    );
    check("step", json!({}), &[]);
    check(
        "enable",
        json!({"entity": "b", "enabled": true}),
        &["1 a Early enabled", "1 b Beta enabled"],
    );
    check("enable", json!({"entity": "a", "enabled": false}), &["1 a Early disabled"]);
    check("detach", json!({"entity": "b", "component": "Beta"}), &["1 b Beta destroyed"]);
    check("attach", json!({"entity": "b", "component": "Early"}), &[]);
    check("step", json!({}), &["2 b Early start", "2 b Early update", "2 b Early late_update"]);
}

#[test]
fn stop_gives_back_the_identical_document_and_fresh_statics() {
    let source = probe(
        "pub speed: f32, count: u32,",
        "fn update(&mut self, ctx: &mut Ctx, _: f32) {
            static COUNT: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
            self.count = COUNT.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
            ctx.translate(Vec3::X * self.speed);
        }",
    );
    let scene = scene_with("speed = 2");
    let project = Project::new(&source, &scene);
    let mut server = project.open();
    for _ in 0..2 {
        server.play_paused();
        server.step(2);
        server.set("speed", json!(10));
        server.step(1);
        assert_eq!(server.get_of("cube", "Transform", "position"), json!([14.0, 0.0, 0.0]));
        assert_eq!(server.get("count"), 2);
        let status = server.ask("stop");
        assert_eq!(
            json!([status["state"], status["frame"], status["unsaved"]]),
            json!(["editing", 0, false])
        );
        assert_eq!(server.get_of("cube", "Transform", "position.x"), 0.0);
        assert_eq!(server.get("speed"), 2.0);
        server.ask("save");
        assert_eq!(project.read("scenes/main.toml"), scene);
    }
    assert_says!(server.refusal("step", json!({})), "play first");
}

#[test]
fn pause_stops_updates_and_resume_restarts_them() {
    let project = Project::new(&answering("1"), &scene_with(""));
    let mut server = project.open();
    server.ask("play");
    eventually("the game ticks", || server.get("ticks") != 0);
    let frame = server.ask("pause")["frame"].as_u64().unwrap();
    // A build takes many ticks' time.
    project.write("src/lib.rs", &answering("2"));
    server.reloaded();
    assert_eq!(server.ask("step")["frame"], frame + 1);
    assert_eq!(server.get("ticks"), frame + 1);
    assert_eq!(server.ask("resume")["state"], "playing");
    eventually("the game ticks again", || server.get("ticks") != frame + 1);
}

#[test]
fn behaviours_see_parents_references_time_timers_and_seeded_randomness() {
    let source = probe(
        "pub other: Ref<Transform>, pub unset: Entity, world: Vec3, names: Vec<String>, time: f64,
         roll: u32, timer: Timer, beats: Vec<u64>,",
        "fn start(&mut self, ctx: &mut Ctx) {
            self.world = ctx.world_transform().position.round();
            self.roll = ctx.rng().range(0..1_000_000);
            let parent = ctx.parent().unwrap();
            let found = [parent, ctx.children_of(parent)[0], self.other.into(), self.unset];
            self.names = found.map(|it| ctx.name_of(it).unwrap_or(\"-\").to_owned()).into();
        }
        fn update(&mut self, ctx: &mut Ctx, _: f32) {
            self.time = ctx.time();
            if self.timer.every(ctx, 0.2) { self.beats.push(ctx.frame()); }
        }",
    );
    let scene = scene_with("other = \"base\"")
        .replace("\"cube\"\n", "\"cube\"\nparent = \"base\"\nposition = [1, 0, 0]\n")
        + "[[entity]]\nid = \"base\"\nname = \"Base\"\nposition = [0, 5, 0]\nrotation = [0, 90, 0]\nscale = [2, 2, 2]\n";
    let project = Project::new(&source, &scene);
    project.configure("tick-rate = 20");
    let mut server = project.open();
    let rolls = [7, 8, 7].map(|seed| {
        server.ask("stop");
        server.call("play", json!({"paused": true, "seed": seed}));
        server.get("roll")
    });
    assert!(rolls[0] == rolls[2] && rolls[0] != rolls[1], "{rolls:?}");
    assert_eq!(server.get("world"), json!([0.0, 5.0, -2.0]));
    assert_eq!(server.get("names"), json!(["Base", "cube", "Base", "-"]));
    server.step(10);
    assert!((server.get("time").as_f64().unwrap() - 0.5).abs() < 1e-9);
    assert_eq!(server.get("beats"), json!([1, 5, 9]));
}
