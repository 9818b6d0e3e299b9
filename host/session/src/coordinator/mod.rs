//! The session's thread. It only passes things between the document, the builder, the play and Lua,
//! and none of those knows of it.

mod breakpoints;
mod filing;
mod handlers;
mod inquiries;
mod main_loop;
mod playing;
mod publish;
mod recordings;
mod reload;

use crate::api::error::SessionError;
use crate::api::event::Event;
use crate::api::options::{Options, Role};
use crate::author::Author;
use crate::build::BuilderSetup;
use crate::build::{Builder, Builds, Profile};
use crate::deferred::Deferred;
use crate::document::Document;
use crate::filing::Listing;
use crate::frontend::Frontend;
use crate::play::game::{Context, Play};
use crate::project::Scratch;
use crate::runtime::own::{OwnRunner, Runtime, limits_of};
use crate::runtime::services::{ServiceHandler, ServiceLog};
use crate::scripting::console::Console;
use crate::scripting::debugger::Debugger;
use crate::scripting::mods::Mods;
use crate::timeline::Analysis;
use crate::viewer::Viewer;
use rekindle_model::diagnostic::{Level, LogLine};
use rekindle_model::edit::PlayEdit;
use rekindle_model::settings::Settings;
use rekindle_runner::RunnerOptions;
use rekindle_world::Pin;
use std::fs::File;
use std::io;
use std::sync::Arc;

// Fields drop in order: processes end before their files go.
pub(crate) struct Coordinator {
    options: Options,
    settings: Settings,
    frontend: Frontend,
    runtime: Runtime,
    builds: Builds,
    play: Option<Play>,
    /// What the user changed by hand in the last play, on offer to the document.
    play_edits: Arc<[PlayEdit]>,
    viewer: Viewer,
    listing: Listing,
    analysis: Analysis,
    /// The fields whose changes pause the game.
    watched: Arc<[Pin]>,
    stepping: Stepping,
    /// Absent while it runs a chunk.
    console: Option<Console>,
    mods: Mods,
    debugger: Debugger,
    author: Author,
    deferred: Deferred,
    document: Document,
    /// The project's folder, by which it is followed if it is renamed.
    folder: Option<File>,
    /// Holds the library copies and the black boxes.
    cache: Scratch,
}

impl Coordinator {
    /// Opens the scene, and starts the first build.
    pub(crate) fn new(
        options: Options,
        frontend: Frontend,
        scratch: Scratch,
        services: ServiceHandler,
    ) -> io::Result<Self> {
        let (project, events) = (&options.project, frontend.events.clone());
        // The first build reports settings that cannot be read.
        let settings = project.settings().unwrap_or_default();
        let cache = Scratch::create_in_cache(project)?;
        let builder = spawn_builder(&options, &cache)?;
        project.sweep_drafts();
        let log = events.clone();
        let log: Arc<dyn Fn(LogLine) + Send + Sync> =
            Arc::new(move |line| log.emit(Event::Log(line)));
        let runner = RunnerOptions {
            executable: options.executable.clone(),
            project: project.root().into(),
            scratch: cache.folder().into(),
            limits: limits_of(&settings),
            printed: (options.role == Role::Editor).then_some(log),
        };
        let scene = options.scene.as_ref().unwrap_or(&settings.scene);
        let (play, play_edits, viewer, mods, author) = Default::default();
        Ok(Self {
            runtime: Runtime::new(runner, project.home().into(), ServiceLog::new(services)),
            builds: Builds::new(builder),
            analysis: Analysis::new(),
            watched: Arc::default(),
            stepping: Stepping::Freely,
            debugger: Debugger::default(),
            listing: Listing::default(),
            deferred: Deferred::new(),
            document: Document::open(&options, scene, scratch, events),
            folder: File::open(project.root()).ok(),
            cache,
            options,
            settings,
            frontend,
            play,
            play_edits,
            viewer,
            console: Some(Console::default()),
            mods,
            author,
        })
    }

    fn log(&self, level: Level, message: impl Into<String>) {
        self.frontend.events.log(level, message);
    }

    fn runner(&mut self) -> OwnRunner<'_> {
        self.runtime.with(&mut self.frontend).saving(&mut self.document)
    }

    /// Does `work` with the play, and has the timeline follow what came of that.
    fn with_play<R>(
        &mut self,
        work: impl FnOnce(&mut Play, &mut Context<'_>) -> Result<R, SessionError>,
    ) -> Result<R, SessionError> {
        let (play, build) =
            self.play.as_mut().zip(self.builds.current().cloned()).ok_or(NOT_PLAYING)?;
        let (runner, probes) = (
            self.runtime.with(&mut self.frontend).saving(&mut self.document),
            self.analysis.probes(),
        );
        let outcome = work(play, &mut Context { runner, build, probes });
        self.analysis.follow(play, &self.runtime);
        outcome
    }

    fn play_mut(&mut self) -> Result<&mut Play, SessionError> {
        Ok(self.play.as_mut().ok_or(NOT_PLAYING)?)
    }
}

/// How the running `step` stands.
#[derive(Clone, Copy, PartialEq)]
enum Stepping {
    Freely,
    /// It is on its way to a tick that was sought, and stops for no watched field.
    ToASeek,
    /// A watched field or the user has paused the game.
    CutShort,
}

const NOT_PLAYING: &str = "no game is running: play first";

fn spawn_builder(options: &Options, cache: &Scratch) -> io::Result<Builder> {
    Builder::spawn(BuilderSetup {
        project: options.project.clone(),
        scratch: cache.folder().into(),
        watches: options.watch,
        profile: if options.release { Profile::Release } else { Profile::Editor },
        executable: options.executable.clone(),
    })
}
