//! `rekindle dap`: a debug adapter that passes its client's requests to the project's running editor.

use super::connection::DAP;
use super::dap_messages::{read_message, write_message};
use super::socket::connect;
use crate::project::Project;
use rekindle_runner::os::LocalStream;
use serde_json::{Value as Json, json};
use std::io::{BufRead, BufReader, Write};
use std::net::Shutdown;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;

/// Serves one client until it disconnects, or its input ends.
pub fn adapt(folder: &Path, mut input: impl BufRead, output: impl Write + Send + 'static) {
    let (mut client, mut editor) =
        (Client { output: Arc::new(Mutex::new((0, Box::new(output)))), line_shift: 0 }, None);
    while let Some(message) = read_message(&mut input) {
        let mut request = match message {
            Ok(request)
                if request["type"] == "request"
                    && request["command"].is_string()
                    && request["seq"].is_u64() =>
            {
                request
            }
            Ok(other) => {
                client.respond(
                    &other,
                    Err("a request has a `seq`, the `type` \"request\" and a `command`".into()),
                );
                continue;
            }
            Err(cause) => {
                client.respond(&Json::Null, Err(cause));
                continue;
            }
        };
        match request["command"].as_str().unwrap_or_default() {
            "initialize" if request["arguments"]["pathFormat"] == "uri" => {
                client.respond(&request, Err("sources are named by paths, not URIs".into()))
            }
            "initialize" => {
                client.line_shift = i64::from(request["arguments"]["linesStartAt1"] == false);
                client.respond(&request, Ok(capabilities()));
                client.send(json!({"type": "event", "event": "initialized"}));
            }
            "disconnect" => {
                editor.take().into_iter().for_each(Editor::leave);
                return client.respond(&request, Ok(json!({})));
            }
            _ => {
                shift_lines(&mut request["arguments"], client.line_shift);
                let reached = editor.take().map_or_else(|| Editor::reach(folder, &client), Ok);
                match reached.and_then(|it| it.pass_on(&request)) {
                    Ok(reached) => editor = Some(reached),
                    Err(cause) => client.respond(&request, Err(cause)),
                }
            }
        }
    }
    editor.into_iter().for_each(Editor::leave);
}

fn capabilities() -> Json {
    json!({
        "supportsConfigurationDoneRequest": true,
        "supportsConditionalBreakpoints": true,
        "supportsEvaluateForHovers": true,
        "supportsSetExpression": true,
        "supportsExceptionInfoRequest": true,
        "exceptionBreakpointFilters": [{"filter": "error", "label": "Errors in mods", "default": true}],
    })
}

/// In a breakpoint, and in the lists of those and of frames.
fn shift_lines(body: &mut Json, by: i64) {
    let parts = body.as_object_mut().into_iter().flat_map(|it| it.values_mut());
    let items = parts.flat_map(|it| match it {
        Json::Array(items) => items.as_mut_slice(),
        only => std::slice::from_mut(only),
    });
    for line in items.filter_map(|it| it.get_mut("line")) {
        line.as_i64().into_iter().for_each(|number| *line = number.saturating_add(by).into());
    }
}

#[derive(Clone)]
struct Client {
    /// After the number of the last message.
    output: Arc<Mutex<(u64, Box<dyn Write + Send>)>>,
    /// What makes its lines count from 1.
    line_shift: i64,
}

impl Client {
    fn send(&self, mut message: Json) {
        let (count, output) = &mut *self.output.lock().unwrap_or_else(PoisonError::into_inner);
        *count += 1;
        message["seq"] = (*count).into();
        // A client that has gone has closed its other end too, which ends the adapter.
        let _ = write_message(output, &message);
    }

    fn respond(&self, request: &Json, outcome: Result<Json, String>) {
        let (seq, command) =
            (request["seq"].as_u64().unwrap_or(0), request["command"].as_str().unwrap_or_default());
        let mut response = json!({"type": "response", "request_seq": seq, "command": command, "success": outcome.is_ok()});
        match outcome {
            Ok(mut body) => {
                shift_lines(&mut body, -self.line_shift);
                response["body"] = body;
            }
            Err(message) => (response["message"], response["body"]) = (message.into(), json!({})),
        }
        self.send(response);
    }

    /// Takes a message of the control protocol.
    fn hear(&self, mut message: Json) {
        let mut params = message["params"].take();
        let event = match message["method"].as_str() {
            Some(DAP) => {
                shift_lines(&mut params["body"], -self.line_shift);
                params
            }
            Some("log") => {
                let category = if params["level"] == "error" { "stderr" } else { "stdout" };
                json!({"event": "output", "body": {"category": category, "output": format!("{}\n", params["message"].as_str().unwrap_or_default())}})
            }
            Some(_) => return,
            None => {
                let refusal = message["error"]["message"].as_str().map(str::to_owned);
                return self.respond(
                    &message["id"],
                    refusal.map_or_else(|| Ok(message["result"].clone()), Err),
                );
            }
        };
        self.send(json!({"type": "event", "event": event["event"], "body": event["body"]}));
    }
}

struct Editor {
    socket: LocalStream,
    listener: JoinHandle<()>,
}

impl Editor {
    fn reach(folder: &Path, client: &Client) -> Result<Self, String> {
        let socket =
            Project::open(folder).and_then(|it| connect(&it)).map_err(|it| it.to_string())?;
        let (messages, client) =
            (BufReader::new(socket.try_clone().map_err(|it| it.to_string())?), client.clone());
        let listener = std::thread::spawn(move || {
            let lines = messages.lines().map_while(Result::ok);
            lines
                .filter_map(|line| serde_json::from_str(&line).ok())
                .for_each(|it| client.hear(it));
            client.send(json!({"type": "event", "event": "terminated"}));
        });
        Ok(Self { socket, listener })
    }

    fn pass_on(self, request: &Json) -> Result<Self, String> {
        let id = json!({"seq": request["seq"], "command": request["command"]});
        let written = writeln!(
            &self.socket,
            "{}",
            json!({"jsonrpc": "2.0", "id": id, "method": DAP, "params": request})
        );
        written.map(|()| self).map_err(|_| "the editor has closed".into())
    }

    /// The editor answers what it has been asked, and lets the game go on.
    fn leave(self) {
        // Either fails only if it has gone already.
        let _ = self.socket.shutdown(Shutdown::Write);
        let _ = self.listener.join();
    }
}
