//! Watches a project and builds it, on a thread of its own.

mod artifact;
mod cargo;
mod diagnostics;
mod inputs;
mod layout;
mod ledger;
mod watch;
mod worker;

pub(crate) use artifact::Artifact;
pub(crate) use layout::{Profile, Sources};

use crate::diagnostic::Diagnostic;
use crate::project::{Project, Settings};
use crossbeam_channel::{Receiver, Sender};
use std::path::PathBuf;
use std::thread::JoinHandle;

pub(crate) enum BuildRequest {
    /// Build now, whether or not anything changed.
    Build,
    /// Look for changes now, and then send [`BuildEvent::Checked`].
    Check,
    /// Overrides the `auto-build` setting.
    SetAutomatic(bool),
    /// While true, no change starts a build.
    Hold(bool),
    /// Chooses whether builds are for a debugger, and builds.
    SetDebug(bool),
    Quit,
}

pub(crate) enum BuildEvent {
    Settings(Settings),
    /// Also sent when a newer save restarts a build.
    Started,
    Progress(Progress),
    Built(Artifact),
    Failed(Vec<Diagnostic>),
    /// The sources are back to those of the last build, so the running one was stopped.
    Abandoned,
    Checked,
}

/// How far a build is.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Progress {
    /// The packages that are done.
    pub done: usize,
    /// All packages.
    pub total: usize,
    /// The package that was compiled last.
    pub package: String,
}

/// Dropping it stops the watching, and any cargo that is running.
pub(crate) struct Builder {
    pub events: Receiver<BuildEvent>,
    requests: Sender<BuildRequest>,
    thread: Option<JoinHandle<()>>,
}

impl Builder {
    /// Starts the first build. Libraries are copied into `scratch`. Unless it `watches`, only a
    /// request starts another.
    pub(crate) fn spawn(
        project: Project,
        scratch: PathBuf,
        watches: bool,
        profile: Profile,
    ) -> std::io::Result<Self> {
        let (requests, inbox) = crossbeam_channel::unbounded();
        let (outbox, events) = crossbeam_channel::unbounded();
        let work =
            move || worker::Worker::new(project, scratch, watches, profile, outbox).run(&inbox);
        let thread = std::thread::Builder::new().name("builder".into()).spawn(work)?;
        Ok(Self { events, requests, thread: Some(thread) })
    }

    pub(crate) fn request(&self, request: BuildRequest) {
        // If the thread has panicked, `events` says so by disconnecting.
        let _ = self.requests.send(request);
    }
}

impl Drop for Builder {
    fn drop(&mut self) {
        self.request(BuildRequest::Quit);
        self.thread.take().map(JoinHandle::join);
    }
}
