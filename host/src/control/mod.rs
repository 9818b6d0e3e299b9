//! The control protocol: JSON-RPC 2.0, one message a line. `docs/protocol.md` is its reference.

mod connection;
mod socket;

pub use crate::os::LocalStream;
pub use crate::session::rpc::world_to_json;
pub use socket::{Listener, connect};

use crate::diagnostic::Diagnostic;
use crate::session::{Event, Options, Session, rpc};
use connection::Outbox;
use serde_json::json;
use std::io::{BufRead, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The clients that are told what happens in a session.
#[derive(Clone, Default)]
pub struct Audience(Arc<Mutex<Vec<Outbox>>>);

impl Audience {
    /// Passes an event on, if the protocol has it.
    pub fn tell(&self, event: &Event) {
        let Some((method, params)) =
            rpc::notification(event).filter(|_| !self.members().is_empty())
        else {
            return;
        };
        let message = json!({"jsonrpc": "2.0", "method": method, "params": params});
        let members = self.members().clone();
        members.iter().for_each(|member| member.notify(&message));
    }

    fn members(&self) -> MutexGuard<'_, Vec<Outbox>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn dismiss(&self, outbox: &Outbox) {
        self.members().retain(|member| member != outbox);
    }
}

/// Runs a session under the control of `input` until that ends. It has a socket too.
pub fn serve(
    options: Options,
    input: impl BufRead,
    output: impl Write + Send + 'static,
) -> Result<(), Diagnostic> {
    let failed = |error| Diagnostic::error(format!("cannot serve: {error}"));
    let (outbox, writer) = Outbox::patient(output).map_err(failed)?;
    let audience = Audience(Arc::new(Mutex::new(vec![outbox.clone()])));
    let listeners = audience.clone();
    let session = Session::open(options, move |event| listeners.tell(&event))?;
    // It can do without.
    let socket =
        Listener::open(&session, &audience).inspect_err(|problem| eprintln!("warning: {problem}"));
    connection::serve(session.remote().clone(), input, &outbox);
    audience.dismiss(&outbox);
    drop((socket, session, outbox));
    writer.join().map_err(|_| Diagnostic::error("cannot write the last responses"))
}
