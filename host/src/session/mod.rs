//! One open project. Every front end sends it the same [`Command`]s and reads the same [`Event`]s.
//!
//! The session has a thread of its own, so no front end ever waits for cargo or the runner.

mod advance;
mod assets;
mod command;
mod document;
mod editing;
mod engine;
mod event;
mod link;
mod mods;
mod play;
mod prefabs;
mod publish;
mod queries;
mod recordings;
mod recover;
mod reload;
mod replay;
mod rewind;
pub(crate) mod rpc;
mod scene_file;
mod scout;
mod scripting;
mod timeline;
mod undo;

pub use crate::build::Progress;
pub use crate::history::{Mark, MarkKind};
pub use crate::recording::{Difference, Mismatch};
pub use crate::world::{Cost, Letter, Pin};
pub use command::{Command, PlayOptions, Reply};
pub use event::{BuildState, DocumentStatus, Event, Reloaded, Span, State, Status, View};
pub use queries::Filter;
pub use recordings::Verdict;
pub use scripting::Evaluation;
pub use timeline::{Plot, Timeline, Trails};

use crate::diagnostic::Diagnostic;
use crate::project::Project;
use crossbeam_channel::Sender;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::thread::JoinHandle;
use std::time::Instant;

/// How a session is set up.
#[derive(Clone, Debug)]
pub struct Options {
    /// The project.
    pub project: Project,
    /// The `rekindle` executable, to start runners from.
    pub executable: PathBuf,
    /// The scene to open instead of the project's own.
    pub scene: Option<PathBuf>,
    /// Whether to follow changes to the sources.
    pub watch: bool,
    /// Whether to build with cargo's release profile.
    pub release: bool,
    /// Whether to send [`Event::View`]s.
    pub views: bool,
    /// Whether this session may edit. One that does not leaves unsaved work for an editor to
    /// offer, lets behaviours print straight to stderr, and cannot rewind.
    pub edits: bool,
}

/// The handle to a session. Dropping it ends the session and its processes.
pub struct Session {
    inbox: Option<Arc<Sender<Envelope>>>,
    remote: Remote,
    folder: PathBuf,
    thread: Option<JoinHandle<()>>,
}

/// Sends a session commands from any thread, and does not keep it from ending.
#[derive(Clone)]
pub struct Remote(Weak<Sender<Envelope>>);

type Listener = Arc<dyn Fn(Event) + Send + Sync>;

struct Envelope {
    command: Command,
    sent_at: Instant,
    reply: Box<dyn FnOnce(Result<Reply, String>) + Send>,
}

impl Session {
    /// Opens the scene and starts the first build. `listener` is called on other threads.
    pub fn open(
        options: Options,
        listener: impl Fn(Event) + Send + Sync + 'static,
    ) -> Result<Self, Diagnostic> {
        let (inbox, commands) = crossbeam_channel::unbounded();
        let failed =
            |error| Diagnostic::error(format!("cannot start a session in the project: {error}"));
        let engine = engine::Engine::new(options, commands, Arc::new(listener)).map_err(failed)?;
        let (inbox, folder) = (Arc::new(inbox), engine.scratch.folder().to_owned());
        let thread = std::thread::Builder::new().name("session".into()).spawn(|| engine.run());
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
    /// Queues a command. `reply` is called once it has taken effect, after the events it caused.
    pub fn send(
        &self,
        command: Command,
        reply: impl FnOnce(Result<Reply, String>) + Send + 'static,
    ) {
        let envelope = Envelope { command, sent_at: Instant::now(), reply: Box::new(reply) };
        let unsent = match self.0.upgrade() {
            Some(inbox) => inbox.send(envelope).err().map(|refused| refused.0),
            None => Some(envelope),
        };
        unsent.into_iter().for_each(|envelope| (envelope.reply)(Err(ENDED.into())));
    }

    /// Sends a command and waits for its reply.
    pub fn call(&self, command: Command) -> Result<Reply, String> {
        let (sender, reply) = crossbeam_channel::bounded(1);
        self.send(command, move |reply| drop(sender.send(reply)));
        reply.recv().unwrap_or_else(|_| Err(ENDED.into()))
    }
}

const ENDED: &str = "the session has ended";

impl Drop for Session {
    fn drop(&mut self) {
        self.inbox = None;
        self.thread.take().map(JoinHandle::join);
    }
}
