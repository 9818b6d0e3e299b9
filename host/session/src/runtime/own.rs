//! The session's own runner, which holds the build in use and the game that is shown.

use crate::api::error::SessionError;
use crate::api::event::Event;
use crate::build::Artifact;
use crate::document::Document;
use crate::frontend::Frontend;
use crate::history::MarkKind;
use crate::project::Project;
use crate::project::write_atomically;
use crate::runtime::connection::{Connection, error_of, garbled};
use crate::runtime::models::Models;
use crate::runtime::services::ServiceLog;
use crate::runtime::spare::SpareSetup;
use crossbeam_channel::Receiver;
use crossbeam_channel::{after, never, select};
use rekindle_model::catalog::{Digest, KeptText, Texts};
use rekindle_model::diagnostic::Level;
use rekindle_model::schema::{Migration, Schema};
use rekindle_model::settings::Settings;
use rekindle_runner::pipe::comes_soon;
use rekindle_runner::{
    Answer, Cause, Limits, Message, Playback, RawFault, Request, Runner, RunnerOptions,
};
use rekindle_world::{Effect, Restore};
use serde_bytes::ByteBuf;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// After this long without an answer, the runner may be stuck, or stopped in a debugger.
const STALL: Duration = Duration::from_millis(200);

pub(crate) struct Runtime {
    process: Option<Process>,
    options: RunnerOptions,
    /// Where saved games go.
    home: PathBuf,
    welcomes_debuggers: bool,
    /// All the texts of this play, which each runner is sent as far as it lacks them.
    texts: Vec<(Digest, KeptText)>,
    models: Models,
    pub services: ServiceLog,
    staleness: Staleness,
}

/// A runner, with what it has been told.
struct Process {
    runner: Runner,
    library: PathBuf,
    /// Where it looks for shared libraries, which is fixed when it starts.
    native: Option<PathBuf>,
    text_count: usize,
    playback: Playback,
}

/// How much of the game may have changed since a front end was last shown it.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(crate) enum Staleness {
    #[default]
    Nothing,
    /// The game itself knows what has.
    Values,
    /// It is another game.
    Everything,
}

/// A checkpoint to open a library with.
pub(crate) type StoredGame = Option<(Arc<ByteBuf>, Restore)>;

/// What a runner says of a library that it has opened.
pub(crate) struct Opened {
    pub schema: Schema,
    pub orphaned: Vec<Migration>,
}

pub(crate) fn limits_of(settings: &Settings) -> Limits {
    let hang = Duration::from_secs_f64(settings.hang_limit);
    Limits { hang, memory_bytes: settings.memory_limit_mib << 20 }
}

impl Runtime {
    pub(crate) fn new(options: RunnerOptions, home: PathBuf, services: ServiceLog) -> Self {
        let (process, texts, models, staleness) = Default::default();
        Self {
            process,
            options,
            home,
            welcomes_debuggers: false,
            texts,
            models,
            services,
            staleness,
        }
    }

    /// Waiting for a runner means serving the front ends meanwhile.
    pub(crate) fn with<'a>(&'a mut self, frontend: &'a mut Frontend) -> OwnRunner<'a> {
        OwnRunner { runtime: self, frontend, document: None }
    }

    pub(crate) fn text_count(&self) -> usize {
        self.texts.len()
    }

    /// What a spare runner needs to play this game.
    pub(crate) fn spare_setup(&self) -> SpareSetup {
        SpareSetup {
            options: self.options.clone(),
            texts: self.texts.clone(),
            models: self.models.clone(),
        }
    }

    /// To wait on while nothing is asked. It disconnects if the runner dies.
    pub(crate) fn messages(&self) -> Receiver<Message> {
        self.process.as_ref().map_or_else(never, |it| it.runner.messages.clone())
    }

    pub(crate) fn pid(&self) -> Option<u32> {
        self.process.as_ref().map(|it| it.runner.pid())
    }

    pub(crate) fn is_running(&self) -> bool {
        self.process.is_some()
    }

    pub(crate) fn follow_move(&mut self, project: &Project) {
        (self.options.project, self.home) = (project.root().into(), project.home().into());
    }

    /// They hold for the next runner.
    pub(crate) fn set_limits(&mut self, limits: Limits) {
        self.options.limits = limits;
    }

    /// Whether there is a runner, and it has the limits that the settings state now.
    pub(crate) fn is_up_to_date(&self) -> bool {
        self.process.as_ref().is_some_and(|it| it.runner.limits() == self.options.limits)
    }

    pub(crate) fn share_texts(&mut self, texts: &Texts) {
        self.texts.extend_from_slice(&texts.all()[self.texts.len()..]);
    }

    /// Statics and all go with the runner.
    pub(crate) fn kill(&mut self) {
        self.process = None;
    }

    /// What is known of a runner that has died while nothing was asked of it.
    pub(crate) fn collect_dead(&mut self) -> Option<RawFault> {
        Some(self.process.take()?.runner.raw_fault_of_death())
    }

    /// Forgets all of a play.
    pub(crate) fn forget_play(&mut self) {
        self.process.iter_mut().for_each(|process| process.text_count = 0);
        self.texts.clear();
        self.models = Models::default();
        self.services.forget_before(u64::MAX);
        self.staleness = Staleness::Everything;
    }

    pub(crate) fn take_staleness(&mut self) -> Staleness {
        std::mem::take(&mut self.staleness)
    }
}

pub(crate) struct OwnRunner<'a> {
    pub runtime: &'a mut Runtime,
    pub frontend: &'a mut Frontend,
    /// What Save saves while a debugger holds the runner.
    document: Option<&'a mut Document>,
}

impl Connection for OwnRunner<'_> {
    fn ask(&mut self, request: &Request) -> Result<Answer, SessionError> {
        let Some(mut process) = self.runtime.process.take() else {
            return Err(SessionError::NoRunner("there is no runner".into()));
        };
        let answer = self.ask_process(&mut process, request);
        self.runtime.process = Some(process);
        answer
    }
}

impl<'a> OwnRunner<'a> {
    pub(crate) fn saving(self, document: &'a mut Document) -> Self {
        Self { document: Some(document), ..self }
    }

    /// Makes sure that a runner has a library loaded.
    pub(crate) fn ensure(&mut self, artifact: &Artifact) -> Result<(), SessionError> {
        if self.runtime.process.is_none() {
            self.open_afresh(artifact, None, Playback::Live)?;
        }
        Ok(())
    }

    pub(crate) fn welcome_debuggers(&mut self, is_wanted: bool) -> Result<(), SessionError> {
        self.runtime.welcomes_debuggers = is_wanted;
        if is_wanted && self.runtime.is_running() {
            self.tell(&Request::WelcomeDebuggers)?;
        }
        Ok(())
    }

    /// Opens a library, in the same runner if that is fit for it. It leaves a runner with the new
    /// library and the migrated game, or one with the old ones, or none.
    pub(crate) fn open(
        &mut self,
        artifact: &Artifact,
        game: StoredGame,
        playback: Playback,
    ) -> Result<Opened, SessionError> {
        let is_reusable = self.runtime.is_up_to_date()
            && self
                .runtime
                .process
                .as_ref()
                .is_some_and(|it| it.native.as_deref() == artifact.native_folder())
            && matches!(self.ask(&Request::IsWorn), Ok(Answer::IsWorn(false)));
        if !is_reusable {
            return self.open_afresh(artifact, game, playback);
        }
        let answer = self.ask(&Request::Open { library: artifact.files(), game });
        if matches!(&answer, Err(SessionError::Faulted(raw)) if matches!(raw.cause, Cause::Ended(_)))
        {
            self.runtime.kill();
        }
        opened(answer?)
    }

    /// Opens a library in a fresh runner, which replaces the one in use only if that works.
    pub(crate) fn open_afresh(
        &mut self,
        artifact: &Artifact,
        game: StoredGame,
        playback: Playback,
    ) -> Result<Opened, SessionError> {
        let runner = Runner::spawn(&self.runtime.options, artifact.native_folder())
            .map_err(SessionError::NoRunner)?;
        let native = artifact.native_folder().map(PathBuf::from);
        let (library, text_count) = Default::default();
        let mut process = Process { runner, library, native, text_count, playback: Playback::Live };
        if self.runtime.welcomes_debuggers {
            self.ask_process(&mut process, &Request::WelcomeDebuggers)?;
        }
        if playback != Playback::Live {
            self.ask_process(&mut process, &Request::SetPlayback(playback))?;
        }
        let open = Request::Open { library: artifact.files(), game };
        let answer = self.ask_process(&mut process, &open)?;
        self.runtime.process = Some(process);
        opened(answer)
    }

    /// Puts a checkpoint of this very library into a runner, in silence.
    pub(crate) fn restore(
        &mut self,
        artifact: &Artifact,
        checkpoint: Arc<ByteBuf>,
        how: Restore,
    ) -> Result<(), SessionError> {
        if self.runtime.process.as_ref().is_some_and(|it| it.library == *artifact.path) {
            self.tell(&Request::SetPlayback(Playback::Silent))?;
            return self.tell(&Request::Restore(checkpoint, how));
        }
        self.open_afresh(artifact, Some((checkpoint, how)), Playback::Silent).map(drop)
    }

    /// Deals with what a runner says besides its replies.
    pub(crate) fn pass_on(&mut self, message: Message) {
        let Frontend { events, marks, .. } = &mut *self.frontend;
        match message {
            Message::Log(line) => {
                line.frame.into_iter().for_each(|it| marks.add(it, MarkKind::Log, &line.message));
                events.emit(Event::Log(line));
            }
            Message::Effect(Effect::Sound(cue)) => events.emit(Event::Sound(cue)),
            Message::Effect(Effect::Traffic(traffic)) => events.emit(Event::Traffic(traffic)),
            Message::Effect(Effect::Save { path, text }) => {
                let file = self.runtime.home.join(&path);
                let (verb, outcome) = match text {
                    Some(text) => ("write", write_atomically(&file, text.as_bytes())),
                    None if file.symlink_metadata().is_err() => return,
                    None => ("delete", std::fs::remove_file(file)),
                };
                if let Err(error) = outcome {
                    let message = format!("cannot {verb} {path}, which is left as it was: {error}");
                    events.log(Level::Error, message);
                }
            }
            Message::Reply(_) | Message::ServiceCall(_) | Message::ModelWanted(..) => {}
        }
    }

    fn ask_process(
        &mut self,
        process: &mut Process,
        request: &Request,
    ) -> Result<Answer, SessionError> {
        let texts = &self.runtime.texts;
        let lacking = &texts[std::mem::replace(&mut process.text_count, texts.len())..];
        if !lacking.is_empty() {
            self.exchange(process, &Request::Texts(lacking.to_vec()))?;
        }
        let staleness = match request {
            Request::Tick { .. }
            | Request::PlayLog { .. }
            | Request::Apply(_)
            | Request::ApplyAll(_)
            | Request::Edit(_) => Staleness::Values,
            Request::Open { .. } | Request::Create(_) | Request::Restore(..) => {
                Staleness::Everything
            }
            _ => Staleness::Nothing,
        };
        if staleness > self.runtime.staleness {
            self.runtime.staleness = staleness;
        }
        let answer = self.exchange(process, request)?;
        match request {
            Request::Open { library, .. } => process.library.clone_from(&library.base),
            Request::SetPlayback(playback) => process.playback = *playback,
            _ => {}
        }
        Ok(answer)
    }

    fn exchange(
        &mut self,
        process: &mut Process,
        request: &Request,
    ) -> Result<Answer, SessionError> {
        let Process { runner, playback, .. } = process;
        runner.send(request);
        if request.is_quick() {
            comes_soon(|| !runner.messages.is_empty());
        }
        let (began, mut stall, mut commands) = (Instant::now(), after(STALL), never());
        loop {
            select! {
                recv(runner.messages) -> message => {
                    match message {
                        Ok(Message::Reply(reply)) => return reply.map_err(|it| error_of(it, runner)),
                        Ok(Message::ServiceCall(call)) => {
                            runner.send(&Request::ServiceAnswer(match playback {
                                Playback::Silent => self.runtime.services.answer_again(call),
                                _ => self.runtime.services.answer(call),
                            }));
                        }
                        Ok(Message::ModelWanted(path, extract, digest)) => {
                            runner.send(&self.runtime.models.answer(&self.runtime.options.project, &path, extract, digest));
                        }
                        Ok(aside) => self.pass_on(aside),
                        Err(_) => return Err(SessionError::Faulted(runner.raw_fault_of_death().into())),
                    }
                    continue;
                },
                recv(stall) -> _ => (stall, commands) = (after(STALL), self.frontend.inbox()),
                recv(commands) -> envelope => self.frontend.enqueue(envelope.ok()),
            }
            let is_at_breakpoint = rekindle_runner::os::is_at_breakpoint(runner.pid());
            if let Some(document) = self.document.as_mut().filter(|_| is_at_breakpoint) {
                self.frontend
                    .serve_saves(|overwrite| document.save(overwrite).map(|()| document.status()));
            }
            self.frontend.serve_while_stuck(began, is_at_breakpoint)?;
        }
    }
}

fn opened(answer: Answer) -> Result<Opened, SessionError> {
    match answer {
        Answer::Opened { schema, orphaned } => Ok(Opened { schema, orphaned }),
        _ => Err(garbled()),
    }
}
