//! The control protocol: JSON-RPC 2.0, one message a line. `docs/protocol.md` is its reference.

mod audience;
mod connection;
mod dap;
mod dap_messages;
mod socket;
mod turns;

pub use rekindle_runner::os::LocalStream;

pub use audience::Audience;
pub use dap::adapt;
pub use socket::{Listener, connect};

use crate::api::options::Options;
use crate::session::Session;
use connection::Outbox;
use rekindle_model::diagnostic::Diagnostic;
use std::io::{BufRead, Write};

/// Runs a session under the control of `input` until that ends. It has a socket too.
pub fn serve(
    options: Options,
    input: impl BufRead,
    output: impl Write + Send + 'static,
) -> Result<(), Diagnostic> {
    let failed = |error| Diagnostic::error(format!("cannot serve: {error}"));
    let (outbox, writer) = Outbox::patient(output).map_err(failed)?;
    let audience = Audience::default();
    audience.members().push(outbox.clone());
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
