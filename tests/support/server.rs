use super::{PATIENCE, eventually, lines_of};
use serde_json::{Value as Json, json};
use std::io::Write;
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::Receiver;

/// A running `rekindle serve`.
pub struct Server {
    pub child: Child,
    input: Option<ChildStdin>,
    lines: Receiver<String>,
    /// What has arrived and no test has asked for yet.
    pub unread: Vec<Json>,
    last_id: u64,
}

impl Server {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let lines = lines_of(child.stdout.take().unwrap());
        Self { input: child.stdin.take(), child, lines, unread: Vec::new(), last_id: 0 }
    }

    pub fn write_line(&mut self, line: &str) {
        self.input.as_ref().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    /// Sends a request and returns its id, without waiting.
    pub fn send(&mut self, method: &str, params: Json) -> u64 {
        self.last_id += 1;
        let request =
            json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params});
        self.write_line(&request.to_string());
        self.last_id
    }

    /// Takes the first message that `is_wanted`, waiting for it if need be.
    #[track_caller]
    pub fn take(&mut self, is_wanted: impl Fn(&Json) -> bool) -> Json {
        if let Some(index) = self.unread.iter().position(&is_wanted) {
            return self.unread.remove(index);
        }
        loop {
            let line = self.lines.recv_timeout(PATIENCE);
            let line = line.unwrap_or_else(|error| panic!("{error}, after {:#?}", self.unread));
            let message: Json = serde_json::from_str(&line).unwrap();
            if is_wanted(&message) {
                return message;
            }
            self.unread.push(message);
        }
    }

    #[track_caller]
    pub fn response(&mut self, method: &str, params: Json) -> Json {
        let id = self.send(method, params);
        self.take(|message| message["id"] == id)
    }

    #[track_caller]
    pub fn call(&mut self, method: &str, params: Json) -> Json {
        let mut response = self.response(method, params);
        assert!(response["error"].is_null(), "{method}: {response}, after {:#?}", self.unread);
        response["result"].take()
    }

    /// Calls a method without parameters.
    #[track_caller]
    pub fn ask(&mut self, method: &str) -> Json {
        self.call(method, json!({}))
    }

    #[track_caller]
    pub fn refusal(&mut self, method: &str, params: Json) -> String {
        let response = self.response(method, params);
        response["error"]["message"].as_str().unwrap_or_else(|| panic!("{response}")).to_owned()
    }

    #[track_caller]
    pub fn play_paused(&mut self) -> Json {
        self.call("play", json!({"paused": true}))
    }

    #[track_caller]
    pub fn step(&mut self, frames: u64) -> Json {
        self.call("step", json!({"frames": frames}))
    }

    #[track_caller]
    pub fn seek(&mut self, frame: u64) -> Json {
        self.call("seek", json!({"frame": frame}))
    }

    /// Presses a button and lets it go, between two ticks.
    #[track_caller]
    pub fn tap(&mut self, control: &str) {
        for is_down in [true, false] {
            self.call("input", json!({"control": control, "value": is_down}));
        }
    }

    /// A field of the `Probe` on `cube`.
    #[track_caller]
    pub fn get(&mut self, field: &str) -> Json {
        self.get_of("cube", "Probe", field)
    }

    #[track_caller]
    pub fn get_of(&mut self, entity: &str, component: &str, field: &str) -> Json {
        self.call("get", json!({"entity": entity, "component": component, "field": field}))
    }

    #[track_caller]
    pub fn set(&mut self, field: &str, value: Json) {
        self.call(
            "set",
            json!({"entity": "cube", "component": "Probe", "field": field, "value": value}),
        );
    }

    /// What the code in use makes of `answer` in one more tick.
    #[track_caller]
    pub fn answer(&mut self) -> Json {
        self.step(1);
        self.get("answer")
    }

    #[track_caller]
    fn build_outcome(&mut self, expected: &str) -> Json {
        let mut outcome =
            self.take(|it| it["method"] == "reloaded" || it["method"] == "build_failed");
        assert_eq!(outcome["method"], expected, "{outcome:#}");
        outcome["params"].take()
    }

    #[track_caller]
    pub fn reloaded(&mut self) -> Json {
        self.build_outcome("reloaded")
    }

    /// The diagnostics of the next build, which must fail.
    #[track_caller]
    pub fn build_failed(&mut self) -> Json {
        self.build_outcome("build_failed")["diagnostics"].take()
    }

    #[track_caller]
    pub fn fault(&mut self) -> Json {
        self.take(|message| message["method"] == "fault")["params"].take()
    }

    #[track_caller]
    pub fn log_with(&mut self, text: &str) -> Json {
        let has_text =
            |it: &Json| it["params"]["message"].as_str().is_some_and(|it| it.contains(text));
        self.take(|message| message["method"] == "log" && has_text(message))["params"].take()
    }

    /// Takes the notifications of one kind that have arrived by now.
    pub fn drain(&mut self, method: &str) -> Vec<Json> {
        self.ask("status");
        let found = self.unread.extract_if(.., |message| message["method"] == method);
        found.map(|mut message| message["params"].take()).collect()
    }

    pub fn runner_pid(&mut self) -> Json {
        self.ask("status")["runner_pid"].take()
    }

    /// Closes its input, and waits for it to end.
    pub fn finish(&mut self) -> ExitStatus {
        self.input = None;
        eventually("the server ends", || self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap()
    }

    pub fn kill(&mut self) {
        // These fail only if it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}
