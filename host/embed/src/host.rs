use crate::entity::Entity;
use crate::event::{Error, Event, refused};
use crossbeam_channel::{Receiver, Sender, select};
use rekindle::Control;
use rekindle::glam::Vec2;
use rekindle_model::input::{InputEvent, WHEEL};
use rekindle_model::service::Services;
use rekindle_model::settings::Settings;
use rekindle_model::snapshot::Snapshot;
use rekindle_model::value::Value;
use rekindle_model::view::GLOBALS;
use rekindle_session::project::{FileStamp, Project};
use rekindle_session::{AnyCommand, Command, Options, Role, Session, State, Status, command};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

const MAX_UNREAD_EVENTS: usize = 1024;
const ENDED: &str = "the host has ended";

static IS_INITIALISED: AtomicBool = AtomicBool::new(false);

/// Call it first in `main`, before any window opens. In the child processes that run the
/// behaviours and mods, it never returns.
pub fn init() {
    rekindle_session::serve_if_child();
    IS_INITIALISED.store(true, Relaxed);
}

/// One project, playing its scene. The game moves only when it is told to [`tick`](Self::tick).
pub struct Host {
    /// Before the session, which may be waiting for an answer as it is dropped.
    calls: Receiver<ServiceCall>,
    session: Session,
    events: Receiver<Event>,
    services: Services,
    settings: Settings,
    /// What `settings` were read from.
    manifest: Option<FileStamp>,
    status: Status,
    snapshot: Snapshot,
    /// Each control's last value, and the changes that the game has yet to get.
    held: HashMap<String, Vec2>,
    unsent: Vec<InputEvent>,
    /// Whether the next tick is tried even at a fault.
    retries: bool,
}

struct ServiceCall {
    name: String,
    request: Value,
    answer: Sender<Result<Value, String>>,
}

impl Host {
    /// Opens the project in this folder, and starts to build it in the background.
    pub fn open(project: impl AsRef<Path>) -> Result<Self, Error> {
        if !IS_INITIALISED.load(Relaxed) {
            return Err(Error::Refused("call `rekindle_embed::init()` first in `main`".into()));
        }
        let project = Project::open(project.as_ref()).map_err(refused)?;
        let settings = project.settings().map_err(refused)?;
        let options = Options::new(project).map_err(|error| Error::Refused(error.to_string()))?;
        let options = Options { role: Role::Embedded, watch: true, ..options };

        let (tell, events) = crossbeam_channel::bounded(MAX_UNREAD_EVENTS);
        let oldest = events.clone();
        let listener = move |event| {
            if let Some(event) = Event::of(event) {
                tell.is_full().then(|| oldest.try_recv());
                // Another thread's event may have taken the room.
                let _ = tell.try_send(event);
            }
        };
        let (ask, calls) = crossbeam_channel::unbounded();
        let forward = move |name: &str, request| {
            let (answer, answered) = crossbeam_channel::bounded(1);
            ask.send(ServiceCall { name: name.to_owned(), request, answer }).map_err(|_| ENDED)?;
            answered.recv().map_err(|_| ENDED)?
        };
        let session =
            Session::open_with_services(options, listener, Box::new(forward)).map_err(refused)?;
        let (services, status, snapshot, held, unsent) = Default::default();
        Ok(Self {
            calls,
            session,
            events,
            services,
            settings,
            manifest: None,
            status,
            snapshot,
            held,
            unsent,
            retries: false,
        })
    }

    /// Adds a function for behaviours to call with `ctx.service(name, request)`. The two sides'
    /// types meet by their serde form, as in a scene file: a `Vec3` is `[x, y, z]`.
    ///
    /// It runs on this thread, inside [`tick`](Self::tick) or [`seek`](Self::seek). Its answers
    /// are kept in the history, so the ticks that a seek or a recovery repeats do not call it again.
    pub fn service<Q: DeserializeOwned, A: Serialize>(
        &mut self,
        name: &str,
        answer: impl FnMut(Q) -> A + 'static,
    ) {
        self.services.add(name, answer);
    }

    /// Holds a key, a button, a stick or an action such as `"move"` at a value, from the next tick
    /// on. A button is down with `Vec2::X`, and up with `Vec2::ZERO`.
    pub fn set_input(&mut self, control: impl Control, value: Vec2) -> Result<(), Error> {
        for event in self.settings.actions.events(control.name(), value).map_err(Error::Refused)? {
            let before = self.held.insert(event.control.clone(), event.value);
            // The wheel's value is a turn, and no state.
            if before != Some(event.value) || event.control == WHEEL {
                self.unsent.push(event);
            }
        }
        Ok(())
    }

    /// Runs one tick, and before the first every `start`. After a seek it goes on from the tick
    /// that is shown, with the newest code, and the later ticks are forgotten.
    pub fn tick(&mut self) -> Result<(), Error> {
        self.status = self.call(command::GetStatus)?;
        self.follow_actions();
        if self.status.generation == 0 {
            self.forget_taps();
            return Err(Error::NotBuilt);
        } else if self.status.state == State::Editing {
            self.status = self.call(command::Play { paused: true, seed: 0 })?;
        }
        if std::mem::take(&mut self.retries) || self.status.fault.is_none() {
            if !self.unsent.is_empty() {
                let events = std::mem::take(&mut self.unsent);
                self.call(command::FeedInput { events })?;
            }
            self.status = self.call(command::Tick)?;
        }
        self.forget_taps();
        self.look()?;
        self.status.fault.as_ref().map_or(Ok(()), |fault| Err(Error::Fault(fault.to_string())))
    }

    /// Shows a tick of [`history`](Self::history) as it was. It forgets nothing, so it can go
    /// forward again.
    pub fn seek(&mut self, frame: u64) -> Result<(), Error> {
        (self.status, self.retries) = (self.call(command::Seek { frame })?, true);
        self.look()
    }

    /// The number of the tick that is shown.
    pub fn frame(&self) -> u64 {
        self.status.frame
    }

    /// The ticks that can be shown.
    pub fn history(&self) -> RangeInclusive<u64> {
        self.status.span.first..=self.status.span.present
    }

    /// The time that one tick stands for, by the project's `tick-rate`.
    pub fn tick_length(&self) -> Duration {
        Duration::from_secs_f64(self.settings.tick_rate.recip())
    }

    /// The active entities of the tick that is shown, oldest first.
    pub fn entities(&self) -> impl Iterator<Item = Entity<'_>> {
        let rows = self.snapshot.outline.iter().zip(&self.snapshot.transforms);
        let shown = rows.filter(|(row, _)| row.is_active && row.id != GLOBALS);
        shown.map(|(row, &transform)| Entity { row, transform })
    }

    /// What has happened since this was last asked, oldest first: at most the last 1,024 events.
    pub fn events(&mut self) -> impl Iterator<Item = Event> + use<> {
        self.events.try_iter().collect::<Vec<Event>>().into_iter()
    }

    /// While no tick runs, only the way that each control ends up counts.
    fn forget_taps(&mut self) {
        let mut seen = HashSet::from([WHEEL.to_owned()]);
        self.unsent.reverse();
        self.unsent.retain(|event| seen.insert(event.control.clone()));
    }

    /// A manifest that cannot be read is reported by its build.
    fn follow_actions(&mut self) {
        let stamp = FileStamp::of(&self.status.root.join("Cargo.toml"));
        if std::mem::replace(&mut self.manifest, stamp) != stamp
            && let Ok(settings) = Project::open(&self.status.root).and_then(|it| it.settings())
        {
            self.settings.actions = settings.actions;
        }
    }

    fn look(&mut self) -> Result<(), Error> {
        self.snapshot = self.call(command::GetView)?.snapshot;
        Ok(())
    }

    /// Answers the behaviours' calls until the command is done.
    fn call<C: Command + Into<AnyCommand>>(&mut self, command: C) -> Result<C::Reply, Error> {
        let (respond, reply) = crossbeam_channel::bounded(1);
        self.session.remote().send(command, move |outcome| drop(respond.send(outcome)));
        loop {
            select! {
                recv(reply) -> outcome => {
                    return outcome.unwrap_or_else(|_| Err(ENDED.into())).map_err(Error::Refused);
                }
                recv(self.calls) -> call => {
                    let ServiceCall { name, request, answer } = call.map_err(|_| Error::Refused(ENDED.into()))?;
                    // The session waits for it.
                    let _ = answer.send(self.services.call(&name, &request));
                }
            }
        }
    }
}
