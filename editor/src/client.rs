//! A session, with the latest of what it has said.

use crate::sound::Speaker;
use rekindle_host::control::{Audience, Listener};
use rekindle_host::diagnostic::{Diagnostic, Level};
use rekindle_host::presentation::{Delivered, Traffic};
use rekindle_host::schema::MigrationKind;
use rekindle_host::session::{
    Command, Event, LogLine, Options, Reply, Session, State, Status, Timeline, View,
};
use rekindle_host::value::Value;
use std::collections::{HashSet, VecDeque};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

const MAX_CONSOLE_LINES: usize = 5000;
const MAX_TRAFFIC_LINES: usize = 2000;
const REPEAT_LOOKBACK: usize = 8;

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

#[derive(Default)]
pub(crate) struct Heard {
    pub status: Status,
    pub view: Arc<View>,
    pub timeline: Arc<Timeline>,
    /// What the newest build complained of.
    pub diagnostics: Vec<Diagnostic>,
    pub console: VecDeque<Arc<ConsoleLine>>,
    /// The messages of the last play, oldest first.
    pub traffic: VecDeque<Arc<TrafficLine>>,
    /// The entities that the last arrangement added.
    created: Option<Vec<String>>,
    /// Why the last command was refused.
    refusal: Option<String>,
    /// What has been said of damaged assets since any asset last changed.
    reported: HashSet<String>,
}

/// A log line, and how often it has come.
#[derive(Clone)]
pub(crate) struct ConsoleLine {
    pub line: LogLine,
    pub count: u64,
}

/// A line of the Messages panel.
pub(crate) struct TrafficLine {
    pub frame: u64,
    /// A message, or else how many of that tick were left out.
    pub message: Result<Delivered, usize>,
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
        self.hear(Event::Log(LogLine { level, message, entity: None, frame: None }));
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

impl Heard {
    fn hear(&mut self, event: Event) {
        match event {
            Event::Status(status) => {
                if status.assets_revision != self.status.assets_revision {
                    self.reported.clear();
                }
                if self.status.state == State::Editing && status.state != State::Editing {
                    self.traffic.clear();
                }
                self.status = *status;
            }
            Event::View(view) => self.view = Arc::new(view),
            Event::Reloaded(reloaded) => {
                self.say(Level::Info, reloaded.to_string());
                // Orphans have had a warning of their own.
                let others =
                    reloaded.migrations.iter().filter(|it| it.kind != MigrationKind::Orphaned);
                others.for_each(|it| self.say(Level::Debug, it.message.clone()));
                self.diagnostics = reloaded.warnings;
            }
            Event::BuildFailed(diagnostics) => self.diagnostics = diagnostics,
            Event::Fault(fault) => self.log(LogLine {
                level: Level::Error,
                message: fault.to_string(),
                entity: fault.entity,
                frame: None,
            }),
            Event::Log(line) => self.log(line),
            Event::Traffic(Traffic { frame, messages, more }) => {
                let lines = messages.into_iter().map(Ok).chain((more > 0).then_some(Err(more)));
                self.traffic.extend(lines.map(|message| Arc::new(TrafficLine { frame, message })));
                self.traffic.drain(..self.traffic.len().saturating_sub(MAX_TRAFFIC_LINES));
            }
            Event::Timeline(timeline) => self.timeline = timeline,
            Event::Sound(_) => {}
        }
    }

    pub(crate) fn say(&mut self, level: Level, message: String) {
        self.log(LogLine { level, message, entity: None, frame: None });
    }

    fn log(&mut self, line: LogLine) {
        // Several entities that each log every tick repeat in turn, not one after the other.
        let is_same = |it: &LogLine| {
            (it.level, &it.message, &it.entity) == (line.level, &line.message, &line.entity)
        };
        let lookback = if line.entity.is_some() { REPEAT_LOOKBACK } else { 1 };
        if let Some(known) =
            self.console.iter_mut().rev().take(lookback).find(|it| is_same(&it.line))
        {
            *known = Arc::new(ConsoleLine { count: known.count + 1, line });
            return;
        }
        if self.console.len() == MAX_CONSOLE_LINES {
            self.console.pop_front();
        }
        self.console.push_back(Arc::new(ConsoleLine { line, count: 1 }));
    }
}

/// The data stays usable after a panic on another thread.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
