//! A session, with the latest of what it has said.

use rekindle_host::diagnostic::{Diagnostic, Level};
use rekindle_host::session::{Command, Event, LogLine, Options, Reply, Session, Status, View};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

const MAX_CONSOLE_LINES: usize = 5000;

/// What a front end holds. Reading it never waits for the session.
pub struct Client {
    session: Session,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    heard: Mutex<Heard>,
    /// Has the front end look again.
    wake: Mutex<Option<Box<dyn Fn() + Send>>>,
}

#[derive(Default)]
pub(crate) struct Heard {
    pub status: Status,
    pub view: Arc<View>,
    /// What the newest build complained of.
    pub diagnostics: Vec<Diagnostic>,
    pub console: VecDeque<LogLine>,
    was_refused: bool,
}

impl Client {
    /// Opens a session. `tap` sees each event first.
    pub fn open(
        options: Options,
        tap: impl Fn(&Event) + Send + Sync + 'static,
    ) -> Result<Self, Diagnostic> {
        let shared = Arc::new(Shared::default());
        let listener = Arc::clone(&shared);
        let session = Session::open(options, move |event| {
            tap(&event);
            listener.update(|heard| heard.hear(event));
        })?;
        Ok(Self { session, shared })
    }

    /// Sends a command and waits for its reply.
    pub fn call(&self, command: Command) -> Result<Reply, String> {
        self.session.call(command)
    }

    /// Sends a command. If it is refused, the console says why.
    pub(crate) fn send(&self, command: Command) {
        let shared = Arc::clone(&self.shared);
        self.session.send(command, move |reply| {
            if let Err(reason) = reply {
                shared.update(|heard| {
                    heard.was_refused = true;
                    heard.say(Level::Error, reason);
                });
            }
        });
    }

    /// Whether a command has been refused since this was last asked.
    pub(crate) fn take_refusal(&self) -> bool {
        std::mem::take(&mut self.heard().was_refused)
    }

    pub(crate) fn on_change(&self, wake: impl Fn() + Send + 'static) {
        *lock(&self.shared.wake) = Some(Box::new(wake));
    }

    /// The session waits while this is held.
    pub(crate) fn heard(&self) -> MutexGuard<'_, Heard> {
        lock(&self.shared.heard)
    }

    /// The last status that the session published.
    pub fn status(&self) -> Status {
        self.heard().status.clone()
    }
}

impl Shared {
    fn update(&self, change: impl FnOnce(&mut Heard)) {
        change(&mut lock(&self.heard));
        lock(&self.wake).iter().for_each(|wake| wake());
    }
}

impl Heard {
    fn hear(&mut self, event: Event) {
        match event {
            Event::Status(status) => self.status = *status,
            Event::View(view) => self.view = Arc::new(view),
            Event::Reloaded(reloaded) => {
                self.say(Level::Info, reloaded.to_string());
                reloaded
                    .migrations
                    .iter()
                    .for_each(|it| self.say(Level::Debug, it.message.clone()));
                self.diagnostics = reloaded.warnings;
            }
            Event::BuildFailed(diagnostics) => self.diagnostics = diagnostics,
            Event::Fault(fault) => self.say(Level::Error, fault.to_string()),
            Event::Log(line) => self.log(line),
        }
    }

    fn say(&mut self, level: Level, message: String) {
        self.log(LogLine { level, message, entity: None, frame: None });
    }

    fn log(&mut self, line: LogLine) {
        if self.console.len() == MAX_CONSOLE_LINES {
            self.console.pop_front();
        }
        self.console.push_back(line);
    }
}

/// The data stays usable after a panic on another thread.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
