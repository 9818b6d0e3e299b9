//! The handle to the builder's thread.

use super::events::{BuildEvent, BuildRequest, BuilderSetup};
use super::worker::Worker;
use crossbeam_channel::{Receiver, Sender};
use std::thread::JoinHandle;

/// Dropping it stops the watching, and any cargo that is running.
pub(crate) struct Builder {
    pub events: Receiver<BuildEvent>,
    requests: Sender<BuildRequest>,
    thread: Option<JoinHandle<()>>,
}

impl Builder {
    /// Starts the first build.
    pub(crate) fn spawn(setup: BuilderSetup) -> std::io::Result<Self> {
        let (requests, inbox) = crossbeam_channel::unbounded();
        let (outbox, events) = crossbeam_channel::unbounded();
        let work = move || Worker::new(setup, outbox).run(&inbox);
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
