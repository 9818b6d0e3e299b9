//! A session, with the latest of what it has said.

mod heard;

pub(crate) use heard::{ConsoleLine, Heard, TrafficLine};

use crate::sound::Speaker;
use rekindle_host::control::{Audience, Listener};
use rekindle_host::diagnostic::{Diagnostic, Level, LogLine};
use rekindle_host::session::{Command, Event, Options, Reply, Session, Status};
use rekindle_host::value::Value;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// What a front end holds. Reading it never waits for the session.
pub struct Client {
    /// Before the session, so that it closes while its folder is still there.
    _socket: Option<Listener>,
    session: Session,
    options: Options,
    shared: Arc<Shared>,
}

struct Shared {
    tap: Box<dyn Fn(&Event) + Send + Sync>,
    heard: Mutex<Heard>,
    /// Only a window has one.
    speaker: Mutex<Option<Speaker>>,
    /// Has the front end look again.
    wake: Mutex<Option<Box<dyn Fn() + Send>>>,
}

impl Client {
    /// Opens a session. `tap` sees each event first.
    pub fn open(
        options: Options,
        tap: impl Fn(&Event) + Send + Sync + 'static,
    ) -> Result<Self, Diagnostic> {
        let shared = Arc::new(Shared {
            tap: Box::new(tap),
            heard: Mutex::default(),
            speaker: Mutex::default(),
            wake: Mutex::default(),
        });
        let listener = Arc::clone(&shared);
        let audience = Audience::default();
        let clients = audience.clone();
        let session = Session::open(options.clone(), move |event| {
            clients.tell(&event);
            listener.hear(event);
        })?;
        // What does not follow its sources is over too soon to be steered.
        let socket = options.watch.then(|| Listener::open(&session, &audience)).transpose();
        let socket =
            socket.inspect_err(|problem| shared.announce(Level::Warning, problem.to_string()));
        Ok(Self { _socket: socket.ok().flatten(), session, options, shared })
    }

    /// Sends a command and waits for its reply.
    pub fn call(&self, command: Command) -> Result<Reply, String> {
        self.session.remote().call(command)
    }

    /// Sends a command. If it is refused, the console says why.
    pub(crate) fn send(&self, command: Command) {
        self.send_then(command, drop);
    }

    pub(crate) fn send_then(&self, command: Command, then: impl FnOnce(Reply) + Send + 'static) {
        let shared = Arc::clone(&self.shared);
        self.session.remote().send(command, move |reply| match reply {
            Ok(reply) => then(reply),
            Err(reason) => shared.complain(reason),
        });
    }

    /// Puts what `describe` makes of the reply in the console, or else the refusal.
    pub(crate) fn send_and_say(
        &self,
        command: Command,
        describe: fn(Reply) -> Result<String, String>,
    ) {
        let shared = Arc::clone(&self.shared);
        self.session.remote().send(command, move |reply| match reply.and_then(describe) {
            Ok(text) if text.is_empty() => {}
            Ok(text) => shared.announce(Level::Info, text),
            Err(reason) => shared.announce(Level::Error, reason),
        });
    }

    /// Changes the scene's entities; [`Self::take_created`] then gives the new ones.
    pub(crate) fn arrange(&self, command: impl Into<Command>) {
        let shared = Arc::clone(&self.shared);
        self.send_then(command.into(), move |reply| {
            if let Reply::Value(Value::List(ids)) = reply {
                let ids = ids.iter().filter_map(Value::as_str).map(str::to_owned).collect();
                shared.update(|heard| heard.created = Some(ids));
            }
        });
    }

    pub(crate) fn take_created(&self) -> Option<Vec<String>> {
        self.heard().created.take()
    }

    pub(crate) fn complain(&self, reason: String) {
        self.shared.complain(reason);
    }

    /// Logs why an asset cannot be shown: once, however many views come upon it.
    pub(crate) fn report_asset(&self, complaint: String) {
        let is_new = self.heard().reported.insert(complaint.clone());
        if is_new {
            self.shared.announce(Level::Error, complaint);
        }
    }

    /// The project's folder, and the revision of its assets.
    pub(crate) fn asset_source(&self) -> (PathBuf, u64) {
        (self.options.project.root().to_owned(), self.heard().status.assets_revision)
    }

    /// Plays the game's sounds from now on.
    pub(crate) fn play_sounds(&self) {
        let shared = Arc::downgrade(&self.shared);
        let say = move |level, message| {
            if let Some(shared) = shared.upgrade() {
                shared.announce(level, message);
            }
        };
        *lock(&self.shared.speaker) = Some(Speaker::new(self.options.project.root().into(), say));
    }

    pub(crate) fn options(&self) -> &Options {
        &self.options
    }

    /// Why a command was refused, if one has been since this was last asked.
    pub(crate) fn take_refusal(&self) -> Option<String> {
        self.heard().refusal.take()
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
    fn hear(&self, event: Event) {
        (self.tap)(&event);
        lock(&self.speaker).iter_mut().for_each(|speaker| speaker.hear(&event));
        self.update(|heard| heard.hear(event));
    }

    /// Logs a line as if it were the session's, so that the tap sees it too.
    fn announce(&self, level: Level, message: String) {
        self.hear(Event::Log(LogLine::new(level, message)));
    }

    fn complain(&self, reason: String) {
        self.update(|heard| {
            heard.refusal = Some(reason.clone());
            heard.say(Level::Error, reason);
        });
    }

    fn update(&self, change: impl FnOnce(&mut Heard)) {
        change(&mut lock(&self.heard));
        lock(&self.wake).iter().for_each(|wake| wake());
    }
}

/// The data stays usable after a panic on another thread.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
