//! What a game in a runner reports to, and asks.

use crate::pipe::{comes_soon, read_frame};
use crate::protocol::{Answer, Message, Request};
use crate::{black_box, os, uplink};
use crossbeam_channel::{Receiver, Sender};
use rekindle_model::catalog::{Digest, KeptText};
use rekindle_model::diagnostic::LogLine;
use rekindle_model::extract::Extract;
use rekindle_model::value::Value;
use rekindle_world::{Activity, Environment, Failure, Monitor, ServiceCall};
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader};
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
pub(crate) struct Shared {
    /// One thread at a time waits for the next request.
    input: Mutex<BufReader<File>>,
    texts: Mutex<HashMap<Digest, KeptText>>,
    is_replaying: AtomicBool,
}

impl Shared {
    pub(crate) fn new(input: BufReader<File>) -> Self {
        Self { input: input.into(), texts: Mutex::default(), is_replaying: AtomicBool::new(false) }
    }

    pub(crate) fn next_request(&self) -> io::Result<Request> {
        read_frame(&mut *self.input.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// The same if one comes within a moment. None is in the buffer, as each waits for its reply.
    pub(crate) fn prompt_request(&self) -> Option<Request> {
        let mut input = self.input.lock().unwrap_or_else(PoisonError::into_inner);
        comes_soon(|| os::has_input(input.get_ref(), Duration::ZERO))
            .then(|| read_frame(&mut *input).ok())?
    }

    pub(crate) fn texts(&self) -> MutexGuard<'_, HashMap<Digest, KeptText>> {
        self.texts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn set_replaying(&self, is_replaying: bool) {
        self.is_replaying.store(is_replaying, Relaxed);
    }
}

/// What a library's thread says to the main thread.
pub(crate) enum FromLibrary {
    Reply(Result<Answer, Failure>),
    /// It has replied by itself, and perhaps read a request that is not for it.
    Replied(Option<Request>),
    /// The next request is its answer.
    Question(Message),
}

/// A library's thread's end of its channels to the main thread.
pub(crate) struct RunnerEnvironment {
    pub shared: Arc<Shared>,
    pub inbox: Receiver<Request>,
    pub outbox: Sender<FromLibrary>,
}

impl Environment for RunnerEnvironment {
    fn text(&self, digest: Digest) -> Option<Arc<str>> {
        self.shared.texts().get(&digest).map(KeptText::text)
    }

    fn is_replaying(&self) -> bool {
        self.shared.is_replaying.load(Relaxed)
    }

    fn model(&self, path: &str, extract: Extract, digest: Digest) -> Arc<str> {
        let answer = self.ask(Message::ModelWanted(path.to_owned(), extract, digest));
        let text: Arc<str> =
            answer.as_ref().ok().and_then(Value::as_str).unwrap_or_default().into();
        self.shared.texts().insert(digest, KeptText::Plain(Arc::clone(&text)));
        text
    }

    fn call_service(&self, call: ServiceCall) -> Result<Value, String> {
        self.ask(Message::ServiceCall(call))
    }
}

impl RunnerEnvironment {
    fn ask(&self, question: Message) -> Result<Value, String> {
        match self.outbox.send(FromLibrary::Question(question)).map(|()| self.inbox.recv()) {
            Ok(Ok(Request::ServiceAnswer(answer))) => answer,
            _ => Err("the session has ended".into()),
        }
    }
}
