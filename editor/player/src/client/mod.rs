//! A session, with the latest of what it has said.

mod hosting;
mod mirror;

pub use mirror::{ConsoleLine, SessionMirror, TrafficLine};

use crate::host::Host;
use crate::render::Complaint;
use crate::sound::Speaker;
use rekindle_model::diagnostic::{Diagnostic, Level, LogLine};
use rekindle_model::input::InputEvent;
use rekindle_model::presentation::Cue;
use rekindle_session::control::{Audience, Listener};
use rekindle_session::project::Project;
use rekindle_session::{AnyCommand, Command, Event, Options, Session, Status, command};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

/// What a front end holds. Reading it never waits for the session.
pub struct Client {
    /// Before the session, so that it closes while its folder is still there.
    _socket: Option<Listener>,
    session: Session,
    options: Options,
    shared: Arc<Shared>,
}

/// A reply that may have yet to come.
pub type Asked<T> = Arc<OnceLock<Result<T, String>>>;

struct Shared {
    tap: Box<dyn Fn(&Event) + Send + Sync>,
    mirror: Mutex<SessionMirror>,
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
            mirror: Mutex::default(),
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
    pub fn call<C: Command + Into<AnyCommand>>(&self, command: C) -> Result<C::Reply, String> {
        self.session.remote().call(command)
    }

    /// Sends a command. If it is refused, the console says why.
    pub fn send(&self, command: impl Into<AnyCommand>) {
        let shared = Arc::clone(&self.shared);
        let complain =
            move |reply: Result<_, String>| drop(reply.map_err(|it| shared.complain(it)));
        self.session.remote().send_any(command.into(), complain);
    }

    pub fn send_then<C: Command + Into<AnyCommand>>(
        &self,
        command: C,
        then: impl FnOnce(C::Reply) + Send + 'static,
    ) {
        let shared = Arc::clone(&self.shared);
        self.session.remote().send(command, move |reply| match reply {
            Ok(reply) => {
                then(reply);
                shared.update(|_| {});
            }
            Err(reason) => shared.complain(reason),
        });
    }

    /// Puts what `describe` makes of the reply in the console, or else the refusal.
    pub fn send_and_say<C: Command + Into<AnyCommand>>(
        &self,
        command: C,
        describe: fn(C::Reply) -> Result<String, String>,
    ) {
        let shared = Arc::clone(&self.shared);
        self.session.remote().send(command, move |reply| match reply.and_then(describe) {
            Ok(text) if text.is_empty() => {}
            Ok(text) => shared.announce(Level::Info, text),
            Err(reason) => shared.announce(Level::Error, reason),
        });
    }

    /// Changes the scene's entities; [`Self::take_created`] then gives the new ones.
    pub fn arrange(&self, command: impl Command<Reply = Vec<String>> + Into<AnyCommand>) {
        let shared = Arc::clone(&self.shared);
        self.send_then(command, move |ids| shared.update(|mirror| mirror.created = Some(ids)));
    }

    pub fn take_created(&self) -> Option<Vec<String>> {
        self.mirror().created.take()
    }

    pub fn complain(&self, reason: String) {
        self.shared.complain(reason);
    }

    /// Sends a command, and leaves its reply or its refusal in what it returns.
    pub fn ask<C: Command + Into<AnyCommand>>(&self, command: C) -> Asked<C::Reply>
    where
        C::Reply: Sync,
    {
        let (asked, shared) = (Asked::default(), Arc::clone(&self.shared));
        let answer = Arc::clone(&asked);
        self.session
            .remote()
            .send(command, move |reply| shared.update(|_| drop(answer.set(reply))));
        asked
    }

    /// Plays a sound of the project once.
    pub fn audition(&self, path: &str) {
        let cue = Cue { path: path.to_owned(), volume: 1.0, pitch: 1.0, pan: 0.0 };
        lock(&self.shared.speaker).iter_mut().for_each(|speaker| speaker.play(cue.clone()));
    }

    /// The project, wherever its folder is now.
    pub fn project(&self) -> Project {
        let root = Some(self.mirror().status.root.clone()).filter(|it| it.is_absolute());
        root.map_or_else(|| self.options.project.clone(), |it| self.options.project.moved_to(it))
    }

    /// Plays the game's sounds from now on.
    pub fn play_sounds(&self) {
        let shared = Arc::downgrade(&self.shared);
        let say = move |level, message| {
            if let Some(shared) = shared.upgrade() {
                shared.announce(level, message);
            }
        };
        *lock(&self.shared.speaker) = Some(Speaker::new(self.options.project.root().into(), say));
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Why a command was refused, if one has been since this was last asked.
    pub fn take_refusal(&self) -> Option<String> {
        self.mirror().refusal.take()
    }

    pub fn on_change(&self, wake: impl Fn() + Send + 'static) {
        *lock(&self.shared.wake) = Some(Box::new(wake));
    }

    /// The session waits while this is held.
    pub fn mirror(&self) -> MutexGuard<'_, SessionMirror> {
        lock(&self.shared.mirror)
    }

    /// The last status that the session published.
    pub fn status(&self) -> Status {
        self.mirror().status.clone()
    }
}

impl Host for Client {
    fn asset_source(&self) -> (PathBuf, u64) {
        let root = self.project().root().to_owned();
        (root, self.mirror().status.assets_revision)
    }

    fn report_asset(&self, (level, complaint): Complaint) {
        let is_new = self.mirror().reported.insert(complaint.clone());
        if is_new {
            self.shared.announce(level, complaint);
        }
    }

    fn withdraw(&self, complaint: &str) {
        self.shared.update(|mirror| mirror.withdraw(complaint));
    }

    fn feed(&self, events: Vec<InputEvent>) {
        self.send(command::FeedInput { events });
    }
}

impl Shared {
    fn hear(&self, event: Event) {
        (self.tap)(&event);
        lock(&self.speaker).iter_mut().for_each(|speaker| hosting::sound_out(speaker, &event));
        self.update(|mirror| mirror.hear(event));
    }

    /// Logs a line as if it were the session's, so that the tap sees it too.
    fn announce(&self, level: Level, message: String) {
        self.hear(Event::Log(LogLine::new(level, message)));
    }

    fn complain(&self, reason: String) {
        self.update(|mirror| {
            mirror.refusal = Some(reason.clone());
            mirror.say(Level::Error, reason);
        });
    }

    fn update(&self, change: impl FnOnce(&mut SessionMirror)) {
        change(&mut lock(&self.mirror));
        lock(&self.wake).iter().for_each(|wake| wake());
    }
}

/// The data stays usable after a panic on another thread.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
