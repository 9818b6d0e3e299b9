//! Takes new builds into use. Whatever goes wrong, the last good one runs on.

use super::engine::Engine;
use super::link::Trouble;
use super::{BuildState, Event, Progress, Reloaded};
use crate::build::{Artifact, BuildEvent, BuildRequest};
use crate::diagnostic::{Diagnostic, Level};
use crate::history::{Keep, Kept, MarkKind};
use crate::runner::{Answer, Cause, Playback, Request, Runner};
use crate::schema::{Migration, Schema};
use crate::world::Restore;
use serde_bytes::ByteBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A build that has been loaded.
#[derive(Clone)]
pub(super) struct Build {
    pub artifact: Arc<Artifact>,
    pub schema: Arc<Schema>,
    /// The size of the library.
    bytes: usize,
}

impl PartialEq for Build {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.artifact, &other.artifact)
    }
}

impl Kept for Build {
    fn bytes(&self) -> usize {
        self.bytes
    }
}

#[derive(Default)]
pub(super) struct Builds {
    pub current: Option<Build>,
    pub previous: Option<Build>,
    pub generation: u64,
    pub state: BuildState,
    /// Overrides the `auto-build` setting.
    pub automatic: Option<bool>,
    pub is_debug: bool,
    pub unanswered_checks: usize,
    /// Built, and not yet loaded.
    pending: Option<Arc<Artifact>>,
    has_failed: bool,
}

impl Builds {
    pub(super) fn schema(&self) -> Arc<Schema> {
        self.current.as_ref().map(|build| Arc::clone(&build.schema)).unwrap_or_default()
    }

    /// Whether what is on disk has been built and loaded, or has failed.
    pub(super) fn is_settled(&self) -> bool {
        self.unanswered_checks == 0 && !matches!(self.state, BuildState::Building(_))
    }

    fn conclude(&mut self, has_failed: bool) {
        self.has_failed = has_failed;
        self.state = if has_failed { BuildState::Failed } else { BuildState::Loaded };
    }
}

/// What a runner says of a library that it has opened.
struct Opened {
    build: Build,
    orphaned: Vec<Migration>,
}

impl Engine {
    pub(super) fn hear_builder(&mut self, event: BuildEvent) {
        match event {
            BuildEvent::Settings(settings) => self.adopt_settings(settings),
            BuildEvent::Started => self.builds.state = BuildState::Building(Progress::default()),
            BuildEvent::Progress(progress) => {
                // A cancelled cargo may have a last word.
                if let BuildState::Building(shown) = &mut self.builds.state {
                    *shown = progress;
                }
            }
            BuildEvent::Built(artifact) => {
                let current = self.builds.current.as_ref().filter(|_| !artifact.was_compiled);
                if current.is_some_and(|build| build.artifact.is_same_as(&artifact)) {
                    self.link.log(Level::Debug, "the build is up to date");
                    return self.builds.conclude(false);
                }
                self.builds.pending = Some(Arc::new(artifact));
            }
            BuildEvent::Failed(diagnostics) => self.fail(diagnostics),
            BuildEvent::Abandoned => self.builds.conclude(self.builds.has_failed),
            BuildEvent::Checked => self.builds.unanswered_checks -= 1,
        }
    }

    fn fail(&mut self, diagnostics: Vec<Diagnostic>) {
        self.builds.conclude(true);
        self.link.emit(Event::BuildFailed(diagnostics));
    }

    pub(super) fn load_pending_build(&mut self) {
        let is_open = !self.link.is_closed;
        let Some(artifact) = self.builds.pending.take().filter(|_| is_open) else { return };
        match self.reload(&artifact, artifact.took) {
            Ok(()) => self.builds.conclude(false),
            Err(Some(refusal)) => self.fail(vec![refusal]),
            Err(None) => self.builds.pending = Some(artifact),
        }
    }

    pub(super) fn set_debug(&mut self, is_debug: bool) {
        if std::mem::replace(&mut self.builds.is_debug, is_debug) != is_debug {
            self.builder.request(BuildRequest::SetDebug(is_debug));
        }
        if is_debug && self.runner.is_some() {
            self.or_pause(|engine| engine.ask(&Request::WelcomeDebuggers).map(drop));
        }
    }

    pub(super) fn revert_build(&mut self) -> Result<(), Trouble> {
        let previous =
            self.builds.previous.clone().ok_or("there is no earlier build".to_owned())?;
        let copy =
            previous.artifact.duplicate(self.scratch.folder()).map_err(|it| it.to_string())?;
        self.reload(&Arc::new(copy), Duration::ZERO).map_err(|refusal| {
            refusal.map_or("the reload was interrupted".to_owned(), |it| it.to_string()).into()
        })
    }

    /// The build that the runner has loaded.
    pub(super) fn shown_build(&self) -> Option<&Build> {
        let past = self.play.as_ref().and_then(|play| play.rewind.past.as_ref());
        past.map(|past| &past.build).or(self.builds.current.as_ref())
    }

    /// The error is the reason to refuse the build, or `None` if it deserves another try.
    ///
    /// It is the present that is migrated. A past tick is then shown again, as it was.
    fn reload(
        &mut self,
        artifact: &Arc<Artifact>,
        took: Duration,
    ) -> Result<(), Option<Diagnostic>> {
        let mut shown = None;
        self.or_pause(|engine| engine.return_to_present().map(|frame| shown = frame));
        let outcome = self.swap(artifact, took);
        let is_looping = self
            .play
            .as_ref()
            .is_some_and(|play| play.rewind.looped.is_some() && play.fault.is_none());
        let returned = match shown.filter(|_| self.play.is_some()) {
            _ if is_looping && outcome.is_ok() => self.start_lap(),
            Some(frame) => self.show_past(frame),
            None => Ok(()),
        };
        if let Err(trouble) = returned {
            let reason = self.deal_with(trouble);
            self.link.log(Level::Error, reason);
        }
        outcome
    }

    fn swap(&mut self, artifact: &Arc<Artifact>, took: Duration) -> Result<(), Option<Diagnostic>> {
        let began = Instant::now();
        self.secure_world();
        let mut opened = self.open(artifact);
        // These say more about the runner than about the build, so a fresh one gets a try.
        if matches!(&opened, Err(Trouble::Wrecked(it)) if it.is_from_outside() || it.is_out_of_memory)
        {
            opened = self.open(artifact);
        }
        let Opened { build, orphaned } =
            opened.map_err(|trouble| self.refuse(trouble, artifact))?;

        let mut migrations = self
            .builds
            .current
            .as_ref()
            .map_or(Vec::new(), |it| build.schema.changes_since(&it.schema));
        let is_layout_new = !migrations.is_empty() || self.builds.current.is_none();
        self.builds.previous = self.builds.current.replace(build);
        let retired = self.ask(&Request::Retire);
        self.viewer.invalidate();
        if let Some(play) = &mut self.play {
            play.clear_fault();
            self.link.marks.add(
                play.frame,
                MarkKind::Reload,
                &format_args!("build {}", self.builds.generation),
            );
        }

        orphaned.iter().for_each(|orphan| self.link.log(Level::Warning, &orphan.message));
        if is_layout_new && self.play.is_none() {
            self.report_orphans();
        }
        migrations.extend(orphaned);
        self.link.emit(Event::Reloaded(Reloaded {
            generation: self.builds.generation,
            build_ms: milliseconds(took),
            swap_ms: milliseconds(began.elapsed()),
            migrations,
            warnings: artifact.warnings.clone(),
        }));
        match (retired, self.builds.previous.clone()) {
            // The old code faulted in a `Drop`, which is no reason to refuse the new.
            (Err(Trouble::Wrecked(wreck)), Some(old)) => {
                drop(self.pause_at(&wreck, &old.artifact, 0))
            }
            (Err(trouble), _) => drop(self.deal_with(trouble)),
            (Ok(_), _) if self.play.is_some() => self.or_pause(Self::begin),
            (Ok(_), _) => {}
        }
        Ok(())
    }

    /// Makes the newest checkpoint the present. If the old code cannot even save its state, the
    /// present moves back to that checkpoint instead, or no fix could ever be loaded.
    pub(super) fn secure_world(&mut self) {
        if self.play.as_ref().is_some_and(|play| !play.history.newest().is_bare())
            && let Err(trouble) = self.checkpoint()
        {
            let is_innocent =
                matches!(&trouble, Trouble::Wrecked(wreck) if wreck.is_from_outside());
            self.trim_log(if is_innocent { Keep::All } else { Keep::Nothing });
            self.or_pause(|_| Err(trouble));
            self.secure_world();
        }
    }

    /// Leaves a runner with the new library and the migrated world, or with the old ones, or none.
    fn open(&mut self, artifact: &Arc<Artifact>) -> Result<Opened, Trouble> {
        let is_reusable = self.runner.as_ref().is_some_and(|it| it.has_limits_of(&self.settings))
            && matches!(self.ask(&Request::IsWorn), Ok(Answer::IsWorn(false)));
        let checkpoint =
            self.play.as_ref().map(|play| Arc::clone(&play.history.newest().checkpoint));
        let world = checkpoint.map(|checkpoint| (checkpoint, Restore::Reload));
        let answer = if is_reusable {
            let answer = self.ask(&Request::Open { library: artifact.path.to_path_buf(), world });
            if matches!(&answer, Err(Trouble::Wrecked(wreck)) if matches!(wreck.cause, Cause::Ended(_)))
            {
                self.runner = None;
            }
            answer?
        } else {
            let is_replaying = self.play.as_ref().is_some_and(|play| play.is_replaying());
            self.open_elsewhere(
                artifact,
                world,
                if is_replaying { Playback::Replay } else { Playback::Live },
            )?
        };
        let Answer::Opened { schema, orphaned } = answer else { return Err(Trouble::garbled()) };
        let bytes = artifact.path.metadata().map_or(0, |file| file.len() as usize);
        let build = Build { artifact: Arc::clone(artifact), schema: Arc::new(schema), bytes };
        // From here on, recovery must start from a state that the new build has saved.
        if self.play.is_some() {
            self.checkpoint_under(build.clone()).inspect_err(|_| self.runner = None)?;
            self.keep_to_budget();
        }
        self.builds.generation += 1;
        Ok(Opened { build, orphaned })
    }

    /// Opens a library in a fresh runner, which replaces the one in use only if that works.
    pub(super) fn open_elsewhere(
        &mut self,
        artifact: &Artifact,
        world: Option<(Arc<ByteBuf>, Restore)>,
        playback: Playback,
    ) -> Result<Answer, Trouble> {
        let mut runner = Runner::spawn(&self.runner_options())?;
        if self.builds.is_debug {
            self.link.ask(&mut runner, &Request::WelcomeDebuggers)?;
        }
        if let Some(play) = &self.play {
            self.link.supply(&mut runner, &play.assets.texts)?;
            self.link.ask(&mut runner, &Request::SetPlayback(playback))?;
        }
        let answer = self
            .link
            .ask(&mut runner, &Request::Open { library: artifact.path.to_path_buf(), world })?;
        self.runner = Some(runner);
        self.viewer.invalidate();
        Ok(answer)
    }

    fn refuse(&mut self, trouble: Trouble, artifact: &Artifact) -> Option<Diagnostic> {
        let refusal = match trouble {
            Trouble::Refused(reason) => {
                Some(Diagnostic::error(format!("the library is refused: {reason}")))
            }
            Trouble::Wrecked(wreck) => {
                Some(wreck.to_fault(&artifact.path, &artifact.sources).to_refusal())
            }
            Trouble::Interrupted => {
                self.deal_with(Trouble::Interrupted);
                return None;
            }
        };
        match (&self.runner, &self.play) {
            (None, Some(_)) => self.restore(0),
            (None, None) => self.or_pause(Self::ensure_runner),
            (Some(_), _) => {}
        }
        refusal
    }
}

fn milliseconds(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}
