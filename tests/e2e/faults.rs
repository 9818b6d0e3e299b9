//! A fault is a pause: the world goes back to the last good tick, and a fix carries on from there.

use crate::assert_says;
use crate::support::*;
use serde_json::{Value as Json, json};
use std::sync::LazyLock;

const LIB: &str = "src/lib.rs";
const SABOTAGE: &str = "/* sabotage */";
const WANDERERS: &str = include_str!("../fixtures/wanderers.rs");
const TRIO: &str = r#"
[[entity]]
id = "before"
script = [{ behaviour = "Probe" }]
[[entity]]
id = "cube"
script = [{ behaviour = "Probe" }]
[[entity]]
id = "after"
script = [{ behaviour = "Probe" }]
"#;

fn world(server: &mut Server) -> Json {
    let fields =
        [("Transform", "position"), ("Probe", "speed"), ("Probe", "ticks"), ("Probe", "trail")];
    json!(
        ["before", "cube", "after"]
            .map(|id| fields.map(|(component, field)| server.get_of(id, component, field)))
    )
}

/// Plays half-way to the fault, and makes a live edit.
fn begin(project: &Project) -> Server {
    let mut server = project.play_paused();
    server.step(50);
    server.set("speed", json!(3));
    server
}

/// The world of a run that never faults, after ticks 99 and 200.
static UNDISTURBED: LazyLock<[Json; 2]> = LazyLock::new(|| {
    let project = Project::new(WANDERERS, TRIO);
    let mut server = begin(&project);
    [49, 101].map(|frames| {
        server.step(frames);
        world(&mut server)
    })
});

#[track_caller]
fn check(sabotage: &str, kind: &str, message: &str) {
    let project = Project::new(&WANDERERS.replace(SABOTAGE, sabotage), TRIO);
    let seconds = if kind == "hang" { 1 } else { 300 };
    project.configure(&format!("hang-limit = {seconds}\nmemory-limit-mib = 512"));
    let mut server = begin(&project);
    let id = server.send("step", json!({"frames": 150}));
    if sabotage.contains("kill me") {
        let pid = server.log_with("kill me")["message"].as_str().unwrap().replace("kill me ", "");
        signal("KILL", pid);
    }
    let status = server.take(|message| message["id"] == id)["result"].take();
    assert_eq!(json!([status["state"], status["frame"]]), json!(["paused", 99]));

    let fault = server.fault();
    let who = json!([fault["kind"], fault["behaviour"], fault["entity"], fault["frame"]]);
    assert_eq!(who, json!([kind, "Probe", "cube", 100]));
    assert_says!(fault["message"], message);
    if !sabotage.contains("kill me") {
        assert_eq!(json!([fault["file"], fault["line"]]), json!([LIB, project.line_of(sabotage)]));
    }
    assert_eq!(world(&mut server), UNDISTURBED[0]);

    project.write(LIB, WANDERERS);
    server.reloaded();
    assert_eq!(server.step(101)["frame"], 200);
    assert_eq!(world(&mut server), UNDISTURBED[1]);
    assert_eq!(server.drain("fault"), [json!(null); 0]);
}

#[test]
fn panic() {
    check("panic!(\"out of {}\", \"cheese\");", "panic", "out of cheese");
}

#[test]
fn panic_inside_std() {
    check("black_box(Duration::from_secs_f32(black_box(-1.0)));", "panic", "negative");
}

#[test]
fn segfault() {
    check("unsafe { black_box(8 as *mut u64).write_volatile(1) };", "crash", "segmentation fault");
}

#[test]
fn stack_overflow() {
    check(
        "fn dive(n: u64) -> u64 { black_box(dive(black_box(n + 1))) + 1 } dive(0);",
        "crash",
        "stack overflow",
    );
}

#[test]
fn abort() {
    check("std::process::abort();", "crash", "aborted");
}

#[test]
fn exit() {
    check("std::process::exit(3);", "exit", "status 3");
}

#[test]
fn endless_loop() {
    check("loop {}", "hang", "endless loop");
}

#[test]
fn endless_loop_that_logs() {
    check("loop { info!(\"again\") }", "hang", "endless loop");
}

#[test]
fn deadlock() {
    check(
        "let lock = std::sync::Mutex::new(0); let held = lock.lock(); drop(lock.lock());",
        "hang",
        "deadlock",
    );
}

#[test]
fn runaway_allocation() {
    check("loop { black_box(vec![1u8; 8 << 20].leak()); }", "memory", "`memory-limit-mib` is 512");
}

#[test]
fn killed_in_mid_tick() {
    check("info!(\"kill me {}\", std::process::id()); loop {}", "crash", "killed from outside");
}

#[test]
fn killed_between_ticks_and_while_editing() {
    let project = Project::new(WANDERERS, TRIO);
    let mut server = begin(&project);
    server.step(49);
    signal("KILL", server.runner_pid());
    assert_eq!(server.fault()["behaviour"], json!(null));
    assert_eq!(world(&mut server), UNDISTURBED[0]);
    server.step(101);
    assert_eq!(world(&mut server), UNDISTURBED[1]);

    signal("KILL", server.ask("stop")["runner_pid"].take());
    server.log_with("killed from outside");
    assert_eq!(server.play_paused()["state"], "paused");
}

#[test]
fn after_a_fault_the_user_can_retry_edit_or_disable_and_a_fix_resumes_play() {
    let update =
        "fn update(&mut self, ctx: &mut Ctx, _: f32) { assert!(ctx.frame() < self.limit); }";
    let project = Project::new(&probe("pub limit: u64,", update), &scene_with("limit = 3"));
    let mut server = project.open();
    server.ask("play");
    assert_eq!(server.fault()["frame"], 3);
    server.ask("resume");
    assert_eq!(server.fault()["frame"], 3);
    server.set("limit", json!(5));
    server.ask("resume");
    assert_eq!(server.fault()["frame"], 5);

    project.replace(LIB, "self.limit)", "self.limit + 2)");
    server.reloaded();
    assert_eq!(server.fault()["frame"], 7, "the reload resumed play by itself");
    server.call("enable", json!({"entity": "cube", "component": "Probe", "enabled": false}));
    let status = server.step(10);
    assert_eq!(json!([status["frame"], status["fault"]]), json!([16, null]));
}

#[test]
fn stop_and_status_work_during_a_hang() {
    let project = Project::new(&answering("{ info!(\"stuck\"); loop {} }"), &scene_with(""));
    project.configure("hang-limit = 86400");
    let mut server = project.open();
    server.ask("play");
    server.log_with("stuck");
    assert_eq!(server.ask("status")["state"], "playing");
    let edit = server.send(
        "set",
        json!({"entity": "cube", "component": "Transform", "field": "scale.x", "value": 2}),
    );
    let status = server.ask("stop");
    assert_eq!(json!([status["state"], status["unsaved"]]), json!(["editing", false]));
    assert_says!(server.take(|it| it["id"] == edit)["error"]["message"], "stopped first");

    server.ask("play");
    server.log_with("stuck");
    assert!(server.finish().success());
}

#[test]
fn a_fault_in_a_first_start_pauses_before_all_of_them() {
    let start =
        "fn start(&mut self, ctx: &mut Ctx) { self.starts += 1; assert!(ctx.name() != \"cube\"); }";
    let project = Project::new(&probe("starts: u32,", start), TRIO);
    let starts = |server: &mut Server| {
        ["before", "cube", "after"].map(|id| server.get_of(id, "Probe", "starts"))
    };
    let mut server = project.play_paused();
    let fault = server.fault();
    assert_eq!(
        json!([fault["frame"], fault["entity"], fault["line"]]),
        json!([0, "cube", project.line_of("assert")])
    );
    assert_eq!(starts(&mut server), [0, 0, 0]);
    project.replace(LIB, "!= \"cube\"", "!= \"\"");
    server.reloaded();
    assert_eq!(starts(&mut server), [1, 1, 1]);
}

#[test]
fn a_panic_in_drop_is_a_fault_and_does_not_block_its_own_fix() {
    let source =
        answering("1") + "impl Drop for Probe {\n fn drop(&mut self) { panic!(\"no goodbye\") } }";
    let project = Project::new(&source, &scene_with(""));
    let line = project.line_of("no goodbye");
    let mut server = project.play_paused();
    server.step(3);
    assert_says!(
        server.refusal("detach", json!({"entity": "cube", "component": "Probe"})),
        "no goodbye"
    );
    assert_eq!(server.fault()["line"], line);
    project.write(LIB, &answering("2"));
    server.reloaded();
    let fault = server.fault();
    assert_eq!(json!([fault["file"], fault["line"], fault["entity"]]), json!([LIB, line, "cube"]));
    assert_eq!([server.answer(), server.get("ticks")], [2, 4]);
}

#[test]
fn recovery_refills_skip_fields_repeats_no_output_and_changes_nothing_else() {
    let source = probe(
        "#[field(skip)] cache: u32, reloads: u32, answer: u32,",
        "fn start(&mut self, _: &mut Ctx) { self.cache = 7; }
         fn reloaded(&mut self, ctx: &mut Ctx) { self.cache = 7; self.reloads += 1; ctx.translate(Vec3::X); }
         fn update(&mut self, ctx: &mut Ctx, _: f32) { self.answer = self.cache; info!(\"tick\"); }",
    );
    let project = Project::new(&source, &scene_with(""));
    let mut server = project.play_paused();
    server.step(20);
    signal("KILL", server.runner_pid());
    server.fault();
    assert_eq!([server.answer(), server.get("reloads")], [7, 0]);
    assert_eq!(server.get_of("cube", "Transform", "position.x"), 0.0);
    assert_eq!(server.drain("log").len(), 21);
}

#[test]
fn a_behaviour_that_cannot_be_replayed_falls_back_to_the_checkpoint() {
    // It faults at tick 5, and from then on at every tick.
    let source = answering(
        r#"{ if self.ticks == 5 { std::fs::write("cursed", ""); } assert!(!std::fs::exists("cursed").unwrap()); 1 }"#,
    );
    let project = Project::new(&source, &scene_with(""));
    let mut server = project.play_paused();
    server.set("answer", json!(42));
    // On a busy machine, a checkpoint may fall due on the way.
    let frame = server.step(10)["frame"].as_u64().unwrap();
    assert_eq!(server.fault()["frame"], 5);
    assert!(frame < 5);
    assert_eq!(server.get("answer"), if frame == 0 { 42 } else { 1 });
    if frame < 4 {
        server.log_with("could not be played again");
    }
}

#[test]
fn stop_works_while_the_runner_is_stopped_as_at_a_breakpoint() {
    let project = Project::new(&answering("1"), &scene_with(""));
    let mut server = project.play_paused();
    signal("STOP", server.runner_pid());
    server.send("step", json!({}));
    assert_eq!(server.ask("stop")["state"], "editing");
}

#[test]
fn a_thread_that_crashes_while_paused_does_not_restart_for_ever() {
    let start = "fn start(&mut self, _: &mut Ctx) {
        std::thread::spawn(|| { while std::fs::remove_file(\"go\").is_err() {} std::process::abort() });
    }";
    let project = Project::new(&probe("", start), &scene_with(""));
    let mut server = project.play_paused();
    for _ in 0..2 {
        project.write("go", "");
        assert_eq!(server.fault()["line"], project.line_of("abort"));
    }
    assert_eq!(proc_status(server.runner_pid(), "Threads"), 2, "`start` was not replayed again");
}

#[test]
fn kept_state_that_outgrows_the_limit_is_a_memory_fault() {
    let update =
        "fn update(&mut self, _: &mut Ctx, _: f32) { self.hoard.push(\"x\".repeat(4 << 20)); }";
    let project = Project::new(&probe("hoard: Vec<String>,", update), &scene_with(""));
    project.configure("memory-limit-mib = 128");
    let mut server = project.play_paused();
    server.step(100);
    assert_eq!(server.fault()["kind"], "memory");
}
