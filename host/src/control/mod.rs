//! The control protocol: JSON-RPC 2.0, one message a line. `docs/protocol.md` is its reference.

mod methods;
mod results;

pub use results::world_to_json;

use crate::diagnostic::Diagnostic;
use crate::session::{Command, Event, Options, Session};
use crossbeam_channel::Sender;
use serde_json::{Value as Json, json};
use std::convert::Infallible;
use std::io::{BufRead, Read, Write};
use std::sync::{Arc, Mutex, PoisonError};

const MAX_REQUEST_BYTES: u64 = 16 << 20;

/// A JSON-RPC error: its code and message.
type Error = (i32, String);

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
const REFUSED: i32 = -32000;

/// Runs a session under the control of `input` until that ends.
pub fn serve(
    options: Options,
    mut input: impl BufRead,
    output: impl Write + Send + 'static,
) -> Result<(), Diagnostic> {
    let output = Output(Arc::new(Mutex::new(output)));
    let notify = output.clone();
    let session = Session::open(options, move |event: Event| {
        if let Some((method, params)) = results::notification(&event) {
            notify.write(&json!({"jsonrpc": "2.0", "method": method, "params": params}));
        }
    })?;
    let (unanswered, all_answered) = crossbeam_channel::bounded(0);
    let mut connection = Connection { session, output, has_awaited_build: false, unanswered };
    let mut line = Vec::new();
    while input.by_ref().take(MAX_REQUEST_BYTES).read_until(b'\n', &mut line).is_ok_and(|n| n > 0) {
        if line.len() as u64 == MAX_REQUEST_BYTES && !line.ends_with(b"\n") {
            let message = format!("a request may be at most {} MiB", MAX_REQUEST_BYTES >> 20);
            connection.output.respond(Some(Json::Null), Err((INVALID_REQUEST, message)));
            // A read error here ends the loop at its next turn.
            let _ = input.skip_until(b'\n');
        } else if !line.trim_ascii().is_empty() {
            connection.handle(&line);
        }
        line.clear();
    }
    drop(connection.unanswered);
    all_answered.iter().for_each(drop);
    Ok(())
}

#[derive(Clone)]
struct Output(Arc<Mutex<dyn Write + Send>>);

impl Output {
    fn write(&self, message: &Json) {
        let mut output = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // A client that has stopped reading closes its other end too, which ends the session.
        let _ = output.write_all(format!("{message}\n").as_bytes()).and_then(|()| output.flush());
    }

    /// A request without an id is a notification, and gets no response.
    fn respond(&self, id: Option<Json>, outcome: Result<Json, Error>) {
        let Some(id) = id else { return };
        self.write(&match outcome {
            Ok(result) => json!({"jsonrpc": "2.0", "id": id, "result": result}),
            Err((code, message)) => {
                json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
            }
        });
    }
}

struct Connection {
    session: Session,
    output: Output,
    has_awaited_build: bool,
    /// Each request holds a clone until it is answered.
    unanswered: Sender<Infallible>,
}

impl Connection {
    fn handle(&mut self, line: &[u8]) {
        let mut request: Json = match serde_json::from_slice(line) {
            Ok(request) => request,
            Err(error) => {
                return self
                    .output
                    .respond(Some(Json::Null), Err((PARSE_ERROR, error.to_string())));
            }
        };
        let id = request.get("id").cloned();
        let params = request.get_mut("params").map(Json::take).filter(|params| !params.is_null());
        let Some(method) = request["method"].as_str() else {
            let message = "a request is one object with a `method`".to_owned();
            return self.output.respond(id.or(Some(Json::Null)), Err((INVALID_REQUEST, message)));
        };
        match methods::parse(method, params.unwrap_or_else(|| json!({}))) {
            Ok(command) => self.execute(command, id),
            Err(error) => self.output.respond(id, Err(error)),
        }
    }

    fn execute(&mut self, command: Command, id: Option<Json>) {
        // Fields mean little until there is a schema, and a script may ask straight away.
        let needs_schema = matches!(
            command,
            Command::Get { .. }
                | Command::Edit { .. }
                | Command::Arrange(_)
                | Command::Entities
                | Command::MakePrefab(_)
                | Command::ApplyOverrides(_)
        );
        if needs_schema && !std::mem::replace(&mut self.has_awaited_build, true) {
            let _ = self.session.call(Command::AwaitBuild);
        }
        // These wait for a build while the session goes on, so later requests are held back here.
        let is_deferred = command.awaits_build();
        let is_edit = matches!(command, Command::Edit { .. });
        self.has_awaited_build |= is_deferred;
        let (output, unanswered) = (self.output.clone(), self.unanswered.clone());
        let respond = move |outcome: Result<_, String>| {
            let result =
                outcome.map(|reply| if is_edit { Json::Null } else { results::reply(&reply) });
            output.respond(id, result.map_err(|message| (REFUSED, message)));
            drop(unanswered);
        };
        if is_deferred {
            respond(self.session.call(command))
        } else {
            self.session.send(command, respond)
        }
    }
}
