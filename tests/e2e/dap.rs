//! `rekindle dap`, on the mods of a running game.

use crate::assert_says;
use crate::support::*;
use serde_json::{Value as Json, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

const MOD: &str = "mods/count.lua";
const COUNT: &str = "local count = 0\nwhile true do\n  wait(0.05)\n  count = count + 1\n  find('cube').Probe.speed = count\nend\n";
const HANG_LIMIT: Duration = Duration::from_millis(200);

fn project(text: &str) -> Project {
    let project = Project::new(&probe("pub speed: f32, pub size: f32,", ""), &scene_with(""));
    project.configure(&format!("hang-limit = {}", HANG_LIMIT.as_secs_f64()));
    project.write(MOD, text);
    project
}

struct Adapter {
    child: Child,
    messages: Receiver<Json>,
    unread: Vec<Json>,
    seq: u64,
}

impl Adapter {
    fn start(project: &Project) -> Self {
        let mut child = rekindle()
            .arg("dap")
            .arg(&project.root)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut output, (sender, messages)) =
            (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            while let Some(Ok(header)) = output.by_ref().lines().next() {
                let mut body = vec![
                    0;
                    2 + header
                        .strip_prefix("Content-Length: ")
                        .unwrap()
                        .parse::<usize>()
                        .unwrap()
                ];
                output.read_exact(&mut body).unwrap();
                let _ = sender.send(serde_json::from_slice(&body).unwrap());
            }
        });
        Self { child, messages, unread: Vec::new(), seq: 0 }
    }

    fn breaking_at(project: &Project, breakpoint: Json) -> Self {
        let mut adapter = Self::start(project);
        adapter.call("initialize", json!({}));
        adapter.call("attach", json!({}));
        adapter.call(
            "setBreakpoints",
            json!({"source": {"path": project.path(MOD)}, "breakpoints": [breakpoint]}),
        );
        adapter
    }

    fn write(&mut self, bytes: &[u8]) {
        self.child.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    #[track_caller]
    fn take(&mut self, is_wanted: impl Fn(&Json) -> bool) -> Json {
        while !self.unread.iter().any(&is_wanted) {
            self.unread.push(
                self.messages
                    .recv_timeout(PATIENCE)
                    .unwrap_or_else(|_| panic!("{:#?}", self.unread)),
            );
        }
        self.unread.remove(self.unread.iter().position(is_wanted).unwrap())
    }

    #[track_caller]
    fn response(&mut self, command: &str, arguments: Json) -> Json {
        self.seq += 1;
        let (seq, body) = (
            self.seq,
            json!({"seq": self.seq, "type": "request", "command": command, "arguments": arguments})
                .to_string(),
        );
        self.write(&framed(body.as_bytes()));
        self.take(|it| it["request_seq"] == seq)
    }

    #[track_caller]
    fn call(&mut self, command: &str, arguments: Json) -> Json {
        let mut response = self.response(command, arguments);
        assert_eq!(response["success"], true, "{response}");
        response["body"].take()
    }

    #[track_caller]
    fn event(&mut self, name: &str) -> Json {
        self.take(|it| it["event"] == name)["body"].take()
    }

    /// Waits for a stop, and gives its line.
    #[track_caller]
    fn stop(&mut self) -> Json {
        self.event("stopped");
        self.call("stackTrace", json!({"threadId": 1}))["stackFrames"][0]["line"].take()
    }
}

impl Drop for Adapter {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn framed(body: &[u8]) -> Vec<u8> {
    [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat()
}

#[test]
fn a_client_that_we_did_not_write_goes_through_a_whole_session_by_the_extension() {
    let (project, client) = (project(""), checkout().join("tests/dap"));
    if !client.join("node_modules/@vscode/debugadapter-testsupport").exists() {
        run(Command::new("npm").arg("ci").current_dir(&client));
    }
    project.upgrade_editor_files();
    let _server = project.open();
    let mut node = Command::new("node");
    let output = node
        .arg(client.join("session.js"))
        .env("REKINDLE", env!("CARGO_BIN_EXE_rekindle"))
        .current_dir(&project.root)
        .output()
        .unwrap();
    assert_says!(
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()),
        "The session is complete."
    );
}

#[test]
fn at_a_breakpoint_the_game_stands_still_the_editor_works_and_nothing_is_a_hang() {
    let project = project(COUNT);
    let mut server = project.open();
    server.set("size", json!(2));
    let mut adapter = Adapter::breaking_at(&project, json!({"line": 5, "condition": "count == 2"}));
    server.play_paused();
    // The console's own limit must not run out either, and what follows it keeps its turn.
    let stepped = server.send("eval", json!({"code": "step(9) return frame()"}));
    let read =
        server.send("get", json!({"entity": "cube", "component": "Probe", "field": "speed"}));
    assert_eq!(adapter.stop(), 5);
    let began = Instant::now();
    eventually("every limit has passed", || {
        let status = server.ask("status");
        assert_eq!(json!([status["frame"], status["at_breakpoint"]]), json!([6, true]));
        began.elapsed() > 20 * HANG_LIMIT
    });
    assert_eq!(server.get("speed"), 1.0);
    server.set("size", json!(3));
    assert_says!(server.refusal("eval", json!({"code": "1"})), "waits at this breakpoint");
    assert_eq!(server.ask("save")["unsaved"], false);
    assert_eq!(
        server
            .call("why", json!({"entity": "cube", "component": "Probe", "field": "speed"}))
            .get("frame"),
        Some(&json!(3))
    );
    for (method, params) in [("step", json!({})), ("seek", json!({"frame": 1}))] {
        assert_says!(server.refusal(method, params), "a mod is at a breakpoint");
    }
    project.replace("src/lib.rs", "pub size: f32,", "pub size: f32, pub added: u8,");

    adapter.call("continue", json!({"threadId": 1}));
    assert_eq!(
        [stepped, read].map(|id| server.take(|it| it["id"] == id)["result"].take()),
        [json!(9), json!(3.0)]
    );
    server.reloaded();
    server.seek(7);
    assert_eq!([server.get("speed"), server.get("size")], [2.0, 3.0]);
    assert!(server.drain("log").iter().all(|it| it["level"] != "error"));
}

#[test]
fn a_hold_ends_with_resume_with_stop_with_the_client_and_with_the_editor() {
    let project = project(COUNT);
    let mut server = project.open();
    let mut adapter = Adapter::breaking_at(&project, json!({"line": 4}));
    assert_says!(
        Adapter::start(&project).response("attach", json!({}))["message"],
        "another debugger"
    );
    server.ask("play");
    for ending in ["resume", "stop"] {
        adapter.stop();
        server.ask(ending);
        adapter.event("continued");
    }
    assert_eq!(server.ask("status")["at_breakpoint"], false);
    assert_eq!(server.get("speed"), 0.0, "the rest of the turn has not reached the scene");

    server.ask("play");
    adapter.stop();
    drop(adapter);
    eventually("the game goes on", || server.get("speed").as_f64() > Some(3.0));
    let mut adapter = Adapter::breaking_at(&project, json!({"line": 5}));
    assert_eq!(adapter.stop(), 5, "a mod that is running already takes breakpoints");
    assert!(server.drain("log").iter().all(|it| it["level"] != "error"));
    assert!(server.finish().success());
    adapter.event("terminated");
}

#[test]
fn breakpoints_follow_a_save_and_a_first_turn_holds_nobody_up() {
    let project = project("local = 1");
    project.replace("Cargo.toml", "hang-limit = 0.2", "hang-limit = 300");
    let mut server = project.open();
    let mut adapter = Adapter::breaking_at(&project, json!({"line": 3}));
    project.write(MOD, "\u{feff}local unused = 5\r\nlocal function f(...)\r\n  -- moved\r\n  return 1\r\nend\r\nf(7)\r\nwhile true do\r\n  wait()\r\n  f()\r\nend");
    let played = server.send("play", json!({"paused": true}));
    assert_eq!(
        (adapter.event("breakpoint")["breakpoint"]["line"].take(), adapter.stop()),
        (json!(4), json!(4))
    );
    assert_eq!(adapter.call("evaluate", json!({"expression": "unused + ..."}))["result"], "12");
    assert_eq!(server.ask("status")["at_breakpoint"], true);

    adapter.write(&framed(br#"{"seq": 99, "type": "request", "command": "evaluate", "arguments": {"expression": "print('busy') while true do end"}}"#));
    server.log_with("busy");
    assert_eq!(server.ask("status")["frame"], 0);
    adapter.call("continue", json!({"threadId": 1}));
    assert_says!(adapter.take(|it| it["request_seq"] == 99)["message"], "interrupted");
    server.take(|it| it["id"] == played);

    let stepped = server.send("step", json!({"frames": 600}));
    adapter.stop();
    server.ask("pause");
    adapter.call("continue", json!({"threadId": 1}));
    assert_eq!(server.take(|it| it["id"] == stepped)["result"]["frame"], 1);
    server.ask("resume");
    adapter.stop();
    assert_says!(server.refusal("eval", json!({"code": "stop() play()"})), "at a breakpoint");
    assert_eq!(server.ask("status")["state"], "editing");
}

#[test]
fn a_mod_that_never_waits_is_paused_and_still_has_a_limit() {
    let project = project(
        "print('begun')\nlocal is_stuck = true\nwhile is_stuck do end\nprint('free')\ncoroutine.wrap(function() while true do end end)()",
    );
    let mut server = project.open();
    let mut adapter = Adapter::breaking_at(&project, json!({"line": 4, "condition": "is_stuck.x"}));
    server.send("play", json!({}));
    adapter.event("output");
    adapter.call("pause", json!({"threadId": 1}));
    assert_eq!(adapter.stop(), 3);
    adapter.call("evaluate", json!({"expression": "is_stuck = false"}));
    adapter.call("continue", json!({"threadId": 1}));
    assert_says!(adapter.event("stopped")["text"], "The condition has failed");
    adapter.call("continue", json!({"threadId": 1}));
    server.log_with("mods/count.lua:5: it ran for too long");
}

#[test]
fn malformed_messages_get_an_error_and_end_nothing() {
    let project = project(COUNT);
    assert_says!(
        Adapter::start(&project).response("attach", json!({}))["message"],
        "no editor of yours"
    );
    let mut server = project.open();
    let mut adapter = Adapter::breaking_at(&project, json!({"line": 4}));
    server.ask("play");
    adapter.stop();
    let too_long = [b"Content-Length: 99999999999\r\n\r\n".to_vec(), vec![b'x'; 200_000]].concat();
    let bodies: [&[u8]; 6] = [
        b"",
        b"{",
        b"\xff\xfe",
        b"[1]",
        br#"{"type": "request", "command": 5}"#,
        br#"{"type": "event"}"#,
    ];
    for bytes in bodies.map(framed).into_iter().chain([
        b"Content-Length: many\r\n\r\n".to_vec(),
        b"hello\n\n".to_vec(),
        too_long,
    ]) {
        adapter.write(&bytes);
        assert!(adapter.take(|it| it["success"] == false)["message"].is_string());
        adapter.call("threads", Json::Null);
    }
    for (command, arguments, cause) in [
        ("frobnicate", json!({}), "there is no request `frobnicate`"),
        ("setBreakpoints", json!({"source": 1}), "the arguments do not fit"),
        ("setExceptionBreakpoints", json!(7), "the arguments do not fit"),
        ("scopes", json!({"frameId": "top"}), "no such frame"),
        ("variables", json!({"variablesReference": 77}), "no such variables"),
        ("variables", json!([]), "no such variables"),
        ("evaluate", json!({"expression": {}}), "must be a string"),
        ("evaluate", json!({"expression": "1 +"}), "debugger:1"),
        ("evaluate", json!({"expression": "wait(1)"}), "needs a coroutine"),
        ("evaluate", json!({"expression": "coroutine.yield()"}), "cannot wait"),
        ("evaluate", json!({"expression": "('x'):rep(1 << 30)"}), "memory"),
    ] {
        assert_says!(adapter.response(command, arguments)["message"], cause);
    }
    for path in ["src/lib.rs", "mods/none.lua", "../outside.lua"] {
        let wanted = json!({"source": {"path": project.path(path)}, "breakpoints": [{"line": 1}]});
        assert_eq!(adapter.call("setBreakpoints", wanted)["breakpoints"][0]["verified"], false);
    }
    adapter.call("next", json!({"threadId": 1}));
    assert_eq!(adapter.stop(), 5);
}

#[test]
fn the_stubs_have_all_that_lua_has_of_rekindle() {
    let project = project("");
    project.upgrade_editor_files();
    let (stubs, mut server) = (project.read(".vscode/lua/rekindle.lua"), project.open());
    let standard = "_G _VERSION assert collectgarbage coroutine error getmetatable ipairs load math next pairs pcall print rawequal \
                    rawget rawlen rawset select setmetatable string table tonumber tostring type utf8 xpcall";
    let mut names = |code: &str| -> Vec<String> {
        serde_json::from_value(server.call("complete", json!({"code": code}))).unwrap()
    };
    let mut real: Vec<String> =
        names("").into_iter().filter(|it| standard.split(' ').all(|name| name != it)).collect();
    real.extend(names("find('cube'):").iter().map(|it| it.replace("find('cube')", "Entity")));
    let defined =
        stubs.lines().filter(|it| it.starts_with(char::is_lowercase) && !it.starts_with("local "));
    let mut stubbed: Vec<&str> = defined
        .map(|it| it.trim_start_matches("function ").split(['(', ' ']).next().unwrap())
        .collect();
    real.sort();
    stubbed.sort_unstable();
    assert_eq!(stubbed, real);
}
