//! The handle to a session, which has a thread of its own.

use crate::api::command::AnyCommand;
use crate::api::event::Event;
use crate::api::options::Options;
use crate::api::reply::Reply;
use crate::api::reply::downcast;
use crate::api::table::Command;
use crate::coordinator::Coordinator;
use crate::frontend::{Envelope, Events, Frontend};
use crate::project::Scratch;
use crate::runtime::services::{ServiceHandler, no_service};
use crossbeam_channel::Sender;
use rekindle_model::diagnostic::Diagnostic;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::Weak;
use std::thread::JoinHandle;

const ENDED: &str = "the session has ended";

/// Dropping it ends the session and its processes.
pub struct Session {
    inbox: Option<Arc<Sender<Envelope>>>,
    remote: Remote,
    folder: PathBuf,
    thread: Option<JoinHandle<()>>,
}

/// Sends a session commands from any thread, and does not keep it from ending.
#[derive(Clone)]
pub struct Remote(Weak<Sender<Envelope>>);

impl Session {
    /// Opens the scene and starts the first build. `listener` is called on other threads.
    pub fn open(
        options: Options,
        listener: impl Fn(Event) + Send + Sync + 'static,
    ) -> Result<Self, Diagnostic> {
        Self::open_with_services(options, listener, Box::new(|name, _| no_service(name)))
    }

    /// The same for a program that answers `ctx.service`.
    pub fn open_with_services(
        options: Options,
        listener: impl Fn(Event) + Send + Sync + 'static,
        services: ServiceHandler,
    ) -> Result<Self, Diagnostic> {
        let failed =
            |error| Diagnostic::error(format!("cannot start a session in the project: {error}"));
        let (inbox, commands) = crossbeam_channel::unbounded();
        let scratch = Scratch::create(&options.project).map_err(failed)?;
        let (inbox, folder) = (Arc::new(inbox), scratch.folder().to_owned());
        let frontend = Frontend::new(commands, Events::new(listener));
        let coordinator = Coordinator::new(options, frontend, scratch, services).map_err(failed)?;
        let thread = std::thread::Builder::new().name("session".into()).spawn(|| coordinator.run());
        let remote = Remote(Arc::downgrade(&inbox));
        Ok(Self { inbox: Some(inbox), remote, folder, thread: Some(thread.map_err(failed)?) })
    }

    /// The way to send it commands.
    pub fn remote(&self) -> &Remote {
        &self.remote
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }
}

impl Remote {
    /// Queues a command. `respond` is called once it has taken effect, after the events it caused.
    pub fn send<C: Command + Into<AnyCommand>>(
        &self,
        command: C,
        respond: impl FnOnce(Result<C::Reply, String>) + Send + 'static,
    ) {
        self.send_any(command.into(), |reply| respond(reply.map(downcast)));
    }

    /// Sends a command and waits for its reply.
    pub fn call<C: Command + Into<AnyCommand>>(&self, command: C) -> Result<C::Reply, String> {
        self.call_any(command.into()).map(downcast)
    }

    /// As [`Self::send`], for a caller that takes any reply.
    pub fn send_any(
        &self,
        command: AnyCommand,
        respond: impl FnOnce(Result<Box<dyn Reply>, String>) + Send + 'static,
    ) {
        let envelope = Envelope::new(command, Box::new(respond));
        let unsent = match self.0.upgrade() {
            Some(inbox) => inbox.send(envelope).err().map(|refused| refused.0),
            None => Some(envelope),
        };
        unsent.into_iter().for_each(|envelope| envelope.refuse(ENDED));
    }

    pub(crate) fn call_any(&self, command: AnyCommand) -> Result<Box<dyn Reply>, String> {
        let (sender, reply) = crossbeam_channel::bounded(1);
        self.send_any(command, move |reply| drop(sender.send(reply)));
        reply.recv().unwrap_or_else(|_| Err(ENDED.into()))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.inbox = None;
        self.thread.take().map(JoinHandle::join);
    }
}

/// A session starts its runners, its Lua interpreters and its wrapper of rustc as copies of its own executable. In such a
/// copy this does that work, and never returns. It is the first thing for `main` to call.
pub fn serve_if_child() {
    crate::build::serve_if_wrapper();
    match std::env::args_os().nth(1).as_deref().and_then(|argument| argument.to_str()) {
        Some(rekindle_runner::SUBCOMMAND) => rekindle_runner::main(),
        Some(crate::lua::SUBCOMMAND) => crate::lua::main(),
        _ => {}
    }
}
