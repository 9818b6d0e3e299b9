//! Seeking, going on from the past, trails and plots.

use crate::assert_says;
use crate::support::*;
use serde_json::{Value as Json, json};

fn jumped() -> (Project, Server) {
    let project = Project::new(JUMPER, &scene_with(""));
    let mut server = project.play_paused();
    jump(&mut server);
    (project, server)
}

fn height(server: &mut Server) -> f64 {
    server.get_of("cube", "Transform", "position.y").as_f64().unwrap()
}

/// The timeline, once `is_ready`.
fn timeline(server: &mut Server, is_ready: impl Fn(&Json) -> bool) -> Json {
    eventually("the timeline is ready", || is_ready(&server.ask("timeline")));
    server.ask("timeline")
}

#[test]
fn every_tick_is_shown_as_it_was_across_reloads_of_logic_and_layout() {
    let project = Project::new(JUMPER, &scene_with(""));
    let mut server = project.play_paused();
    let mut states = vec![server.ask("entities")];
    let changes =
        [("10.0 * dt", "20.0 * dt"), ("    luck: u32,", "    luck: u64, extra: Vec<u8>,")];
    for frame in 1..=150 {
        if frame % 40 == 5 {
            server.tap("Space");
        }
        server.step(1);
        if frame == 70 {
            server.set("damage", json!(3));
        }
        states.push(server.ask("entities"));
        if let Some((old, new)) = changes.get(frame / 50).filter(|_| frame % 50 == 25) {
            project.replace("src/lib.rs", old, new);
            server.reloaded();
        }
    }
    server.drain("log");
    for frame in (0..=150).map(|index| index * 37 % 151) {
        let status = server.seek(frame);
        assert_eq!((&status["state"], &status["frame"]), (&json!("paused"), &json!(frame)));
        assert_eq!(server.ask("entities"), states[frame as usize], "tick {frame}");
    }
    assert_eq!(server.drain("log"), [] as [Json; 0], "nothing is logged twice");
    assert_says!(server.refusal("seek", json!({"frame": 151})), "ticks 0 to 150");

    let marks = server.ask("timeline")["marks"].take();
    let at = |kind: &str| -> Vec<&Json> {
        marks
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["kind"] == kind)
            .map(|it| &it["frame"])
            .collect()
    };
    assert_eq!(
        json!([at("reload"), at("edit"), at("log")]),
        json!([[25, 75], [70], [5, 45, 85, 125]])
    );
}

#[test]
fn a_replay_gives_the_same_input_to_the_newest_code_and_values() {
    let (project, mut server) = jumped();
    let played = server.ask("entities");
    server.seek(10);
    assert_eq!(server.call("replay", json!({"paused": true}))["history"]["replaying"], true);
    server.tap("Space");
    assert_eq!(server.step(110)["history"]["replaying"], false);
    assert_eq!(server.ask("entities"), played, "live input is ignored");

    server.seek(60);
    let low = height(&mut server);
    server.seek(10);
    project.replace("src/lib.rs", "default = 6.0", "default = 9.0");
    server.reloaded();
    assert_eq!(
        (server.ask("status")["frame"].take(), server.get("jump_speed")),
        (json!(10), json!(6.0))
    );
    server.call("replay", json!({"paused": true}));
    server.step(50);
    assert!((height(&mut server) - low - 1.5).abs() < 1e-3, "3 m/s more for half a second");

    // Halfway through a replay, the rest of the input is not lost by going back again.
    server.seek(20);
    server.set("jump_speed", json!(6.0));
    assert_eq!(server.ask("status")["history"]["last"], 120);
    server.ask("replay");
    eventually("the replay pauses at its end", || server.ask("status")["state"] == "paused");
    assert_eq!(server.ask("entities"), played);
}

#[test]
fn taking_over_replaces_the_future_and_the_users_newest_value_wins() {
    let (_project, mut server) = jumped();
    server.set("damage", json!(1));
    server.call("input", json!({"control": "D", "value": true}));
    server.step(10);
    server.set("damage", json!(2));
    server.call(
        "set",
        json!({"entity": "#2", "component": "Transform", "field": "scale.x", "value": 3}),
    );
    server.step(10);

    server.seek(20);
    assert_eq!(server.get("damage"), 10);
    let status = server.step(105);
    assert_eq!(
        (&status["history"]["present"], &status["history"]["last"]),
        (&json!(125), &json!(125))
    );
    assert_eq!([server.get("jumps"), server.get("harm")], [0, 4]);
    assert_says!(server.log_with("left out")["message"], "#2: Transform.scale.x = 3");
    server.seek(19);
    assert_eq!(server.get("damage"), 10, "the past before that is as it was");
    assert_eq!(server.ask("stop")["play_edits"], json!(["cube: Probe.damage = 2"]));
}

#[test]
fn edits_of_the_past_and_of_the_present_keep_out_of_each_others_way() {
    let (_project, mut server) = jumped();
    let create = |server: &mut Server, name: &str| server.call("create", json!({"name": name}));
    let boss = create(&mut server, "Boss");
    server.set("damage", json!(9));
    server.step(1);

    server.seek(10);
    let passer_by = create(&mut server, "Passer-by");
    server.call("delete", json!({"entities": passer_by}));
    server.set("damage", json!(5));
    server.ask("undo");
    server.seek(121);
    assert_eq!(server.call("find", json!({"name": "Boss"})), boss);
    assert_eq!(server.get("damage"), 9);

    for method in ["detach", "attach"] {
        server.call(method, json!({"entity": "cube", "component": "Probe"}));
    }
    server.set("damage", json!(8));
    server.step(1);
    server.seek(100);
    server.call("replay", json!({"paused": true}));
    server.step(22);
    assert_eq!(server.get("damage"), 8, "it is set again once the script is new");
}

#[test]
fn a_fix_by_hand_after_a_reload_and_a_faulted_input_belongs_to_its_tick() {
    let (project, mut server) = jumped();
    project.replace("src/lib.rs", "self.jumps += 1;", "assert!(self.damage != 10);");
    server.reloaded();
    server.tap("Space");
    server.step(1);
    server.fault();
    server.set("damage", json!(4));
    server.step(5);
    server.seek(120);
    assert_eq!(server.get("damage"), 4);
}

#[test]
fn a_key_that_was_down_in_the_past_does_not_stick() {
    let update = "fn update(&mut self, ctx: &mut Ctx, _: f32) { self.held += ctx.input().held(Key::D) as u32; }";
    let project = Project::new(&probe("held: u32,", update), &scene_with(""));
    let mut server = project.play_paused();
    for is_down in [true, false] {
        server.call("input", json!({"control": "D", "value": is_down}));
        server.step(10);
    }
    server.seek(5);
    server.step(10);
    assert_eq!(server.get("held"), 5);
}

#[test]
fn a_loop_goes_round_and_starts_again_at_each_save() {
    let (project, mut server) = jumped();
    server.drain("log");
    server.call("loop", json!({"from": 25, "to": 35}));
    for _ in 0..3 {
        assert_eq!(server.log_with("jump 1")["frame"], 31);
    }
    server.ask("pause");
    project.replace("src/lib.rs", "\"jump {}\"", "\"leap {}\"");
    server.reloaded();
    assert_eq!(server.log_with("leap 1")["frame"], 31);
    server.ask("loop");
    eventually("the replay runs to its end", || server.ask("status")["state"] == "paused");
    assert_eq!((server.ask("status")["frame"].take(), server.get("jumps")), (json!(120), json!(1)));
}

#[test]
fn trails_show_the_recorded_path_and_the_one_it_would_take_now() {
    let (project, mut server) = jumped();
    server.call("select", json!({"entity": "cube"}));
    server.seek(20);
    let shown = server.ask("entities");
    let peak = |timeline: &Json, trail: &str| {
        let points = timeline["trails"][trail].as_array().into_iter().flatten();
        points.map(|point| point[1].as_f64().unwrap()).fold(0.0, f64::max)
    };
    let same = timeline(&mut server, |it| !it["trails"].is_null());
    assert_eq!(same["trails"]["recorded"].as_array().unwrap().len(), 100);
    assert_eq!(same["trails"]["recorded"], same["trails"]["predicted"]);

    project.replace("src/lib.rs", "10.0 * dt", "20.0 * dt");
    let heavier = timeline(&mut server, |it| (0.1..1.0).contains(&peak(it, "predicted")));
    assert_eq!(heavier["trails"]["recorded"], same["trails"]["recorded"]);
    assert_eq!(server.ask("entities"), shown, "the world is not disturbed");

    server.set("jump_speed", json!(12.0));
    let higher = timeline(&mut server, |it| peak(it, "predicted") > 3.0);
    assert_eq!(higher["tuning"], json!(["cube: Probe.jump_speed = 12.0"]));

    project.replace("src/lib.rs", "self.jumps += 1;", "panic!(\"tripped\");");
    let tripped = timeline(&mut server, |it| !it["trails"]["problem"].is_null());
    assert_says!(tripped["trails"]["problem"], "at tick 31: tripped");
    assert_eq!(tripped["trails"]["predicted"].as_array().unwrap().len(), 10);
}

#[test]
fn a_pinned_field_is_plotted_over_the_whole_history_and_time_is_profiled() {
    let (_project, mut server) = jumped();
    let field = |name: &str| json!({"entity": "cube", "component": "Probe", "field": name});
    server.call("pin", field("harm"));
    server.step(40);
    let timeline = timeline(&mut server, |it| it["plots"][0]["complete"] == true);
    let expected: Vec<Json> =
        (1..=160).map(|frame| json!([frame, f64::from(frame / 50 * 10)])).collect();
    assert_eq!(timeline["plots"][0]["points"], json!(expected));
    let probe = timeline["profile"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["behaviour"] == "Probe")
        .unwrap();
    assert!(probe["scripts"] == 1 && probe["microseconds_per_tick"].as_f64() > Some(0.0));

    server.seek(40);
    server.step(1);
    assert_eq!(server.ask("timeline")["plots"][0]["points"], json!(expected[..41]));
    let vector = json!({"entity": "cube", "component": "Transform", "field": "position"});
    assert_says!(server.refusal("pin", vector), "only a number");
}

#[test]
fn the_clock_a_static_and_hash_order_are_named_and_never_shown_as_history() {
    let update = "fn update(&mut self, ctx: &mut Ctx, _: f32) {
        static CALLS: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(0);
        self.ticks += 1;
        assert!(ctx.frame() <= 100);
        if ctx.frame() < 5 { return }
        match self.source {
            0 => self.clock = std::time::UNIX_EPOCH.elapsed().unwrap().as_nanos() as u64,
            1 => self.calls = CALLS.fetch_add(1, std::sync::atomic::Ordering::Relaxed),
            2 => ctx.set_color(ctx.entity(), [std::time::UNIX_EPOCH.elapsed().unwrap().subsec_nanos() as f32; 4].into()),
            _ => self.order = std::collections::HashSet::<u8>::from_iter(0..50).into_iter().collect(),
        }
    }";
    let project = Project::new(
        &probe("pub source: u8, ticks: u64, clock: u64, calls: u64, order: Vec<u8>,", update),
        &scene_with("").replace("\"cube\"", "\"cube\"\nmesh = {}"),
    );
    let mut server = project.open();
    for (source, field) in
        ["Probe.clock", "Probe.calls", "a built-in", "Probe.order"].into_iter().enumerate()
    {
        server.set("source", json!(source));
        server.play_paused();
        // The last play ends in a fault, which loses the hashes of its batch of ticks.
        server.step(100 + source as u64 / 3);
        let present = server.ask("entities");
        let status = server.seek(30);
        assert_says!(status["history"]["divergence"], field);
        server.log_with(field);
        // One hash in 65,536 agrees by chance, and the difference then shows a tick later.
        assert!([4, 5].contains(&status["frame"].as_u64().unwrap()), "{status}");
        assert_says!(server.refusal("loop", json!({"from": 30, "to": 40})), "not deterministic");
        server.seek(100);
        assert_eq!(server.ask("entities"), present);
        server.ask("stop");
    }
}

#[test]
fn past_its_budget_the_history_drops_its_oldest_part_and_says_so() {
    let update = "fn update(&mut self, _: &mut Ctx, _: f32) { self.ticks += 1; }";
    let project = Project::new(&probe("ticks: u64,", update), &scene_with(""));
    project.configure("history-budget-mib = 1");
    let mut server = project.play_paused();
    let status = server.step(40_000);
    server.log_with("oldest ticks are dropped");
    let first = status["history"]["first"].as_u64().unwrap();
    assert!(first > 0 && status["history_bytes"].as_u64() <= Some(1 << 20), "{status}");
    assert_says!(server.refusal("seek", json!({"frame": 0})), &format!("ticks {first} to 40000"));
    server.seek(first + 1);
    assert_eq!(server.get("ticks"), first + 1);
}

#[test]
fn a_fault_can_be_rewound_and_a_runner_lost_in_the_past_loses_nothing() {
    let project = Project::new(
        &JUMPER.replace("self.harm +=", "assert!(self.damage != 10); self.harm +="),
        &scene_with(""),
    );
    let mut server = project.play_paused();
    assert_eq!(server.step(100)["frame"], 49);
    server.fault();
    assert!(server.seek(10)["fault"].is_null());
    server.set("damage", json!(4));
    signal("KILL", server.runner_pid());
    server.fault();
    assert_eq!(server.ask("status")["frame"], 49);
    server.seek(10);
    assert_eq!((server.step(90)["frame"].take(), server.get("harm")), (json!(100), json!(8)));
}
