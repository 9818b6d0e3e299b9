//! What a game in a runner reports to, and asks.

use crate::protocol::{Answer, Request};
use crate::{black_box, uplink};
use crossbeam_channel::{Receiver, Sender};
use rekindle_model::catalog::Digest;
use rekindle_model::diagnostic::LogLine;
use rekindle_model::value::Value;
use rekindle_world::{Activity, Environment, Failure, Monitor, ServiceCall};
use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// The black box, the pipe to the session, and the clock.
pub(crate) struct RunnerMonitor {
    pub began: Instant,
}

impl Monitor for RunnerMonitor {
    fn activity(&self) -> &Activity {
        &black_box::own().activity
    }

    fn log(&self, line: LogLine) {
        uplink::log(line);
    }

    fn now(&self) -> Duration {
        self.began.elapsed()
    }

    fn capture_stack(&self) {
        black_box::own().trace(None);
    }
}

/// What the session has told this runner, for all the libraries that it comes to load.
#[derive(Default)]
pub(crate) struct Shared {
    texts: Mutex<HashMap<Digest, Arc<str>>>,
    is_replaying: AtomicBool,
}

impl Shared {
    pub(crate) fn texts(&self) -> MutexGuard<'_, HashMap<Digest, Arc<str>>> {
        self.texts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn set_replaying(&self, is_replaying: bool) {
        self.is_replaying.store(is_replaying, Relaxed);
    }
}

/// What a library's thread says to the main thread.
pub(crate) enum FromLibrary {
    Reply(Result<Answer, Failure>),
    /// The next request is its answer.
    ServiceCall(ServiceCall),
}

/// A library's thread's end of its channels to the main thread.
pub(crate) struct RunnerEnvironment {
    pub shared: Arc<Shared>,
    pub inbox: Receiver<Request>,
    pub outbox: Sender<FromLibrary>,
}

impl Environment for RunnerEnvironment {
    fn text(&self, digest: Digest) -> Option<Arc<str>> {
        self.shared.texts().get(&digest).cloned()
    }

    fn is_replaying(&self) -> bool {
        self.shared.is_replaying.load(Relaxed)
    }

    fn call_service(&self, call: ServiceCall) -> Result<Value, String> {
        match self.outbox.send(FromLibrary::ServiceCall(call)).map(|()| self.inbox.recv()) {
            Ok(Ok(Request::ServiceAnswer(answer))) => answer,
            _ => Err("the session has ended".into()),
        }
    }
}
