//! One client: its requests in order, and a queue of what it has yet to read.

use super::turns::Turns;
use crate::api::command;
use crate::api::command::AnyCommand;
use crate::api::dap::DebugClient;
use crate::api::params::ParseError;
use crate::api::reply::Reply;
use crate::api::table::Rule;
use crate::frontend::Envelope;
use crate::session::Remote;
use crossbeam_channel::{Receiver, Sender};
use serde_json::{Value as Json, json};
use std::io::{self, BufRead, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::JoinHandle;

/// A JSON-RPC error: its code and message.
type Error = (i32, String);

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
pub(super) const REFUSED: i32 = -32000;

/// The method under which `rekindle dap` passes on requests, and gets events. It is no part of the protocol.
pub(super) const DAP: &str = "$dap";

const MAX_REQUEST_BYTES: u64 = 16 << 20;
/// A client with this many responses still to come, or to read, waits before it is heard again.
const MAX_UNANSWERED: usize = 256;
const MAX_UNREAD_NOTIFICATIONS: usize = 1024;

/// Holds a place in a bounded channel until it is dropped.
struct Ticket(Receiver<()>);

impl Drop for Ticket {
    fn drop(&mut self) {
        // Its own place is there to take back.
        let _ = self.0.try_recv();
    }
}

#[derive(Clone)]
struct Tickets(Sender<()>, Receiver<()>);

impl Tickets {
    fn new(count: usize) -> Self {
        let (taken, returned) = crossbeam_channel::bounded(count);
        Self(taken, returned)
    }

    fn wait_for_one(&self) -> Ticket {
        // It cannot disconnect, as `self` has both ends.
        let _ = self.0.send(());
        Ticket(self.1.clone())
    }

    fn try_for_one(&self) -> Option<Ticket> {
        self.0.try_send(()).ok().map(|()| Ticket(self.1.clone()))
    }
}

/// Lines for a thread to write, so that the session never waits for a client to read a response.
#[derive(Clone)]
pub(super) struct Outbox {
    lines: Sender<(String, Ticket)>,
    notifications: Tickets,
    /// Whether a notification waits for room rather than be dropped.
    is_patient: bool,
    /// As the last status has it.
    pub is_at_breakpoint: Arc<AtomicBool>,
}

impl PartialEq for Outbox {
    fn eq(&self, other: &Self) -> bool {
        self.lines.same_channel(&other.lines)
    }
}

impl Outbox {
    /// For a client that owns the session, and may hold it up by not reading.
    pub(super) fn patient(
        output: impl Write + Send + 'static,
    ) -> io::Result<(Self, JoinHandle<()>)> {
        Self::new(output).map(|(outbox, writer)| (Self { is_patient: true, ..outbox }, writer))
    }

    /// The thread ends when every clone is gone, and all is written.
    pub(super) fn new(
        mut output: impl Write + Send + 'static,
    ) -> io::Result<(Self, JoinHandle<()>)> {
        let (lines, queue) = crossbeam_channel::unbounded::<(String, Ticket)>();
        let writer =
            std::thread::Builder::new().name("control output".into()).spawn(move || {
                for (line, _ticket) in queue {
                    // A client that has gone has closed its other end too, which ends the connection.
                    let _ = output.write_all(line.as_bytes()).and_then(|()| output.flush());
                }
            })?;
        Ok((
            Self {
                lines,
                notifications: Tickets::new(MAX_UNREAD_NOTIFICATIONS),
                is_patient: false,
                is_at_breakpoint: Arc::default(),
            },
            writer,
        ))
    }

    pub(super) fn notify(&self, message: &Json) {
        let ticket = if self.is_patient {
            Some(self.notifications.wait_for_one())
        } else {
            self.notifications.try_for_one()
        };
        ticket.into_iter().for_each(|ticket| self.write(message, ticket));
    }

    /// A request without an id is a notification, and gets no response.
    fn respond(&self, id: Option<Json>, outcome: Result<Json, Error>, ticket: Ticket) {
        let Some(id) = id else { return };
        let response = match outcome {
            Ok(result) => json!({"jsonrpc": "2.0", "id": id, "result": result}),
            Err((code, message)) => {
                json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
            }
        };
        self.write(&response, ticket);
    }

    fn write(&self, message: &Json, ticket: Ticket) {
        // The writer outlives every outbox.
        let _ = self.lines.send((format!("{message}\n"), ticket));
    }
}

/// Carries out the requests in `input`, and returns when it has ended and all are answered.
pub(super) fn serve(session: Remote, mut input: impl BufRead, outbox: &Outbox) {
    let mut connection =
        Connection { turns: Turns::new(session), outbox, has_awaited_build: false, debugger: None };
    let (unanswered, mut line) = (Tickets::new(MAX_UNANSWERED), Vec::new());
    while input.by_ref().take(MAX_REQUEST_BYTES).read_until(b'\n', &mut line).is_ok_and(|n| n > 0) {
        if line.len() as u64 == MAX_REQUEST_BYTES && !line.ends_with(b"\n") {
            let message = format!("a request may be at most {} MiB", MAX_REQUEST_BYTES >> 20);
            outbox.respond(
                Some(Json::Null),
                Err((INVALID_REQUEST, message)),
                unanswered.wait_for_one(),
            );
            // A read error here ends the loop at its next turn.
            let _ = input.skip_until(b'\n');
        } else if !line.trim_ascii().is_empty() {
            connection.handle(&line, unanswered.wait_for_one());
        }
        line.clear();
    }
    if let Some(client) = connection.debugger {
        connection.turns.session.send(command::DetachDebugger { client }, drop);
    }
    drop(Vec::from_iter((0..MAX_UNANSWERED).map(|_| unanswered.wait_for_one())));
}

struct Connection<'a> {
    turns: Turns,
    outbox: &'a Outbox,
    has_awaited_build: bool,
    debugger: Option<DebugClient>,
}

impl Connection<'_> {
    fn handle(&mut self, line: &[u8], ticket: Ticket) {
        let mut request: Json = match serde_json::from_slice(line) {
            Ok(request) => request,
            Err(error) => {
                return self.outbox.respond(
                    Some(Json::Null),
                    Err((PARSE_ERROR, error.to_string())),
                    ticket,
                );
            }
        };
        let id = request.get("id").cloned();
        let params = request.get_mut("params").map(Json::take).filter(|params| !params.is_null());
        let Some(method) = request["method"].as_str() else {
            let message = "a request is one object with a `method`".to_owned();
            return self.outbox.respond(
                id.or(Some(Json::Null)),
                Err((INVALID_REQUEST, message)),
                ticket,
            );
        };
        if method == DAP {
            return self.pass_to_debugger(params.unwrap_or_default(), id, ticket);
        }
        let error = match AnyCommand::parse(method, params.unwrap_or_else(|| json!({}))) {
            Ok(command) => return self.execute(command, id, ticket),
            Err(error @ ParseError::UnknownMethod(_)) => (METHOD_NOT_FOUND, error.to_string()),
            Err(error @ ParseError::InvalidParams(_)) => (INVALID_PARAMS, error.to_string()),
        };
        self.outbox.respond(id, Err(error), ticket);
    }

    fn pass_to_debugger(&mut self, request: Json, id: Option<Json>, ticket: Ticket) {
        let (outbox, events) = (self.outbox.clone(), self.outbox.clone());
        // No event may be dropped, and there is at most one for each request and each stop.
        let send = move |event| {
            events.write(
                &json!({"jsonrpc": "2.0", "method": DAP, "params": event}),
                Ticket(crossbeam_channel::never()),
            )
        };
        let client = self.debugger.get_or_insert_with(|| DebugClient::new(send)).clone();
        let command = request["command"].as_str().unwrap_or_default().to_owned();
        let arguments =
            Some(&request["arguments"]).filter(|it| it.is_object()).cloned().unwrap_or(json!({}));
        self.turns.session.send(
            command::DebugRequest { client, command, arguments },
            move |reply| {
                outbox.respond(id, reply.map_err(|message| (REFUSED, message)), ticket);
            },
        );
    }

    fn execute(&mut self, command: AnyCommand, id: Option<Json>, ticket: Ticket) {
        // Fields mean little until there is a schema, and a script may ask straight away.
        let is_at_breakpoint = self.outbox.is_at_breakpoint.load(Relaxed);
        if command.has(Rule::NeedsBuild) && !std::mem::replace(&mut self.has_awaited_build, true) {
            self.turns.send(Envelope::new(command::AwaitFirstBuild.into(), Box::new(drop)), false);
        }
        let outbox = self.outbox.clone();
        let respond = move |outcome: Result<Box<dyn Reply>, String>| {
            let result = outcome.map(|reply| reply.to_json());
            outbox.respond(id, result.map_err(|message| (REFUSED, message)), ticket);
        };
        self.has_awaited_build |= command.has(Rule::AwaitsBuild);
        self.turns.send(Envelope::new(command, Box::new(respond)), is_at_breakpoint);
    }
}
