//! A real gdb on the runner.

use crate::assert_says;
use crate::support::*;
use serde_json::{Value as Json, json};
use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

const HANG_LIMIT: Duration = Duration::from_millis(500);

/// Driven through its machine interface.
struct Gdb {
    child: Child,
    lines: Receiver<String>,
}

impl Gdb {
    fn attach(pid: &Json) -> Self {
        let mut command = Command::new("gdb");
        command.args([
            "--quiet",
            "--nx",
            "--interpreter=mi",
            "-iex",
            "set debuginfod enabled off",
            "-p",
            &pid.to_string(),
        ]);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let lines = lines_of(child.stdout.take().unwrap());
        let gdb = Self { child, lines };
        gdb.wait_for("*stopped");
        gdb
    }

    #[track_caller]
    fn wait_for(&self, start: &str) -> String {
        loop {
            let line = self.lines.recv_timeout(PATIENCE).unwrap();
            assert!(!line.starts_with("^error"), "{line}");
            if line.starts_with(start) {
                return line;
            }
        }
    }

    #[track_caller]
    fn ask(&mut self, command: &str) -> String {
        writeln!(self.child.stdin.as_ref().unwrap(), "{command}").unwrap();
        self.wait_for("^")
    }
}

impl Drop for Gdb {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn gdb_stops_in_update_outwaits_the_hang_limit_and_stops_there_again_after_a_reload() {
    let update = "fn update(&mut self, _: &mut Ctx, _: f32) {
        let scaled = self.ticks * 2;
        self.ticks += 1; // the breakpoint
        for _ in 0..100 {
            self.answer += scaled;
        }
    }";
    let project = Project::new(&probe("ticks: u64, answer: u64,", update), &scene_with(""));
    project.configure(&format!("hang-limit = {}", HANG_LIMIT.as_secs_f64()));
    let mut server = project.open();
    server.call("rename", json!({"entity": "cube", "name": "Unsaved"}));
    server.play_paused();
    server.step(21);
    let status = server.call("debug", json!({"enabled": true}));
    server.reloaded();
    assert_eq!(
        (&status["debug"], &status["generation"], server.get("ticks")),
        (&json!(true), &json!(2), json!(21))
    );
    let pid = &status["runner_pid"];
    assert_eq!(std::fs::read_to_string(format!("/proc/{pid}/comm")).unwrap(), "rekindle-runner\n");

    let mut gdb = Gdb::attach(pid);
    let line = project.line_of("the breakpoint");
    gdb.ask(&format!(
        "-break-insert -f {:?}",
        format!("'{}':{line}", project.path("src/lib.rs").display())
    ));
    gdb.ask("-exec-continue");
    let step = server.send("step", json!({}));
    assert_says!(gdb.wait_for("*stopped"), &format!("line=\"{line}\""));
    assert_says!(gdb.ask("-data-evaluate-expression scaled"), "value=\"42\"");
    let stack = gdb.ask("-stack-list-frames");
    assert!(
        stack.contains("::update\",file=\"src/lib.rs\"") && stack.contains("update_all"),
        "{stack}"
    );

    // Neither standing still nor many slow steps through one call are a hang.
    eventually("the editor sees the breakpoint", || server.ask("status")["at_breakpoint"] == true);
    assert_eq!(server.ask("save")["unsaved"], false, "Save works at a breakpoint");
    assert_says!(project.read("scenes/main.toml"), "Unsaved");
    let began = Instant::now();
    for steps in 0.. {
        gdb.ask("-exec-next");
        gdb.wait_for("*stopped");
        let waited = Instant::now();
        eventually("a beat has passed", || {
            server.ask("status")["fault"].is_null() && waited.elapsed() > HANG_LIMIT / 20
        });
        if steps > 40 && began.elapsed() > 2 * HANG_LIMIT {
            break;
        }
    }
    gdb.ask("-exec-continue");
    assert_eq!(server.take(|it| it["id"] == step)["result"]["frame"], 22);

    project.replace("src/lib.rs", "* 2", "* 3");
    server.reloaded();
    server.send("step", json!({}));
    assert_says!(gdb.wait_for("*stopped"), &format!("line=\"{line}\""));
    assert_says!(gdb.ask("-data-evaluate-expression scaled"), "value=\"66\"");
    assert_eq!(server.ask("stop")["state"], "editing", "Stop works at a breakpoint");
    assert_eq!(server.drain("fault"), [] as [Json; 0]);
}

#[test]
fn a_breakpoint_binds_in_a_patch() {
    let update = "fn update(&mut self, _: &mut Ctx, _: f32) {
        self.answer = std::hint::black_box(1); // the breakpoint
    }";
    let project = Project::new(&probe("answer: u64,", update), &scene_with(""));
    let mut server = project.play_paused();
    project.replace("src/lib.rs", "self.answer = ", "\n\nself.answer = 1 + ");
    assert_eq!(server.reloaded()["patch"], true);
    let (mut gdb, line) = (Gdb::attach(&server.runner_pid()), project.line_of("the breakpoint"));
    gdb.ask(&format!(
        "-break-insert -f {:?}",
        format!("'{}':{line}", project.path("src/lib.rs").display())
    ));
    gdb.ask("-exec-continue");
    server.send("step", json!({}));
    let stop = gdb.wait_for("*stopped");
    assert_says!(stop, "breakpoint-hit");
    assert_says!(
        gdb.ask("-stack-list-frames"),
        &format!("fullname={:?},line=\"{line}\"", project.path("src/lib.rs"))
    );
}
