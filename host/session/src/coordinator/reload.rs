//! Takes new builds and settings into use. Whatever goes wrong, the last good build runs on.

use super::Coordinator;
use crate::api::error::SessionError;
use crate::api::event::{Event, Reloaded};
use crate::build::{Artifact, Build, BuildEvent, BuildNews};
use crate::history::MarkKind;
use crate::play::game::Play;
use crate::runtime::connection::Connection;
use crate::runtime::own::{Opened, limits_of};
use rekindle_model::diagnostic::{Diagnostic, Level};
use rekindle_model::schema::Migration;
use rekindle_model::settings::Settings;
use rekindle_runner::{Playback, Request};
use rekindle_world::Restore;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

enum ReloadError {
    Refused(Diagnostic),
    /// The user stopped the game meanwhile, so the build deserves another try.
    Interrupted,
}

/// Whether front ends are told of a reload.
#[derive(Clone, Copy, PartialEq)]
enum Notice {
    Reloaded,
    None,
}

impl Coordinator {
    pub(super) fn follow_builder(&mut self, event: BuildEvent) {
        match self.builds.follow(event) {
            Some(BuildNews::Settings(settings)) => self.adopt_settings(settings),
            Some(BuildNews::UpToDate) => self.log(Level::Debug, "the build is up to date"),
            Some(BuildNews::Failed(diagnostics)) => {
                self.frontend.events.emit(Event::BuildFailed(diagnostics))
            }
            Some(BuildNews::Disproved(trusted, diagnostics)) => {
                let outcome = self.load_again(&trusted, Notice::None);
                if outcome.is_ok() {
                    self.builds.forget_previous();
                }
                let message = outcome.map_or_else(
                    |why| format!("the full build has failed, and its patch stays in use: {why}"),
                    |()| "the full build has failed, so its patch is taken back".into(),
                );
                self.log(Level::Warning, message);
                self.frontend.events.emit(Event::BuildFailed(diagnostics));
            }
            Some(BuildNews::Warnings(all)) => self.frontend.events.emit(Event::Warnings(all)),
            None => {}
        }
    }

    fn adopt_settings(&mut self, mut settings: Settings) {
        // The builder may have read them before that scene was moved, or moved back.
        settings.scene = self.options.project.settings().map_or(settings.scene, |it| it.scene);
        let is_elsewhere = self.options.scene.is_none() && settings.scene != self.settings.scene;
        self.runtime.set_limits(limits_of(&settings));
        self.settings = settings;
        if is_elsewhere && self.document.status().has_unsaved_edits {
            let message =
                "the `scene` setting has changed; the open scene stays, as it has unsaved edits";
            self.log(Level::Warning, message);
        } else if is_elsewhere {
            self.switch_scene(None);
        }
    }

    /// Without a path, to the scene that the settings name.
    pub(super) fn switch_scene(&mut self, path: Option<PathBuf>) {
        self.document.switch_to(path.as_ref().unwrap_or(&self.settings.scene));
        (self.options.scene, self.play_edits) = (path, Arc::default());
        self.analysis.unpin_all();
        self.watched = Arc::default();
    }

    pub(super) fn load_pending_build(&mut self) {
        let Some(artifact) = self.builds.pending().filter(|_| !self.frontend.is_closed()) else {
            return;
        };
        match self.reload(&artifact, Notice::Reloaded) {
            Ok(()) => self.builds.conclude(false),
            Err(ReloadError::Refused(refusal)) if artifact.patch.is_some() => {
                self.builds
                    .build_in_full(refusal.message.replace("the library is", "the patch is"));
            }
            Err(ReloadError::Refused(refusal)) => {
                self.builds.conclude(true);
                self.frontend.events.emit(Event::BuildFailed(vec![refusal]));
            }
            Err(ReloadError::Interrupted) => {}
        }
    }

    pub(super) fn load_previous_build(&mut self) -> Result<(), String> {
        let previous = self.builds.previous().ok_or("there is no earlier build")?.clone();
        self.load_again(&previous, Notice::Reloaded)
    }

    fn load_again(&mut self, build: &Build, notice: Notice) -> Result<(), String> {
        let copy = build.artifact.duplicate().map_err(|problem| problem.to_string())?;
        self.reload(&Arc::new(copy), notice).map_err(|error| match error {
            ReloadError::Refused(refusal) => refusal.to_string(),
            ReloadError::Interrupted => "the reload was interrupted".into(),
        })
    }

    /// It is the present that is migrated. A past tick is then shown again, as it was.
    fn reload(&mut self, artifact: &Arc<Artifact>, notice: Notice) -> Result<(), ReloadError> {
        let shown = self.play.as_ref().and_then(|play| play.past().map(|_| play.frame()));
        if shown.is_some() {
            self.or_pause(|session| session.with_play(Play::return_to_present).map(drop));
        }
        let watched = self.watched_values();
        let outcome = self.swap(artifact, notice);
        self.pause_if_reload_changed(watched);
        let Some(play) = &self.play else { return outcome };
        let returned = match shown {
            _ if play.looped().is_some() && play.fault().is_none() && outcome.is_ok() => {
                self.start_lap()
            }
            Some(frame) => self.with_play(|play, cx| play.show_past(cx, frame)),
            None => Ok(()),
        };
        if let Err(error) = returned {
            let reason = self.recover_from(error);
            self.log(Level::Error, reason);
        }
        outcome
    }

    fn swap(&mut self, artifact: &Arc<Artifact>, notice: Notice) -> Result<(), ReloadError> {
        let began = Instant::now();
        let opened = match self.open(artifact) {
            // These say more about the runner than about the build, so a fresh one gets a try.
            Err(SessionError::Faulted(raw)) if raw.is_from_outside() || raw.is_out_of_memory => {
                self.open(artifact)
            }
            opened => opened,
        };
        let (build, orphaned) = opened.map_err(|error| self.refuse(error, artifact))?;
        self.document.set_schema(Arc::clone(&build.schema));
        let old = self.builds.take_into_use(build.clone());
        let mut migrations =
            old.as_ref().map_or(Vec::new(), |it| build.schema.changes_since(&it.schema));
        let (generation, retired) =
            (self.builds.generation(), self.runner().tell(&Request::Retire));

        orphaned.iter().for_each(|orphan| self.log(Level::Warning, &orphan.message));
        match &mut self.play {
            Some(play) => {
                play.clear_fault();
                self.frontend.marks.add(
                    play.frame(),
                    MarkKind::Reload,
                    &format_args!("build {generation}"),
                );
            }
            None if old.is_none() || !migrations.is_empty() => self.document.report_orphans(),
            None => {}
        }
        migrations.extend(orphaned);
        if notice == Notice::Reloaded {
            self.frontend.events.emit(Event::Reloaded(Reloaded {
                generation,
                patch: artifact.patch.is_some(),
                why_in_full: artifact.why_in_full.clone(),
                build_ms: milliseconds(artifact.took),
                swap_ms: milliseconds(began.elapsed()),
                migrations,
                warnings: artifact.warnings.clone(),
            }));
        }

        match (retired, old) {
            // The old code faulted in a `Drop`, which is no reason to refuse the new.
            (Err(SessionError::Faulted(raw)), Some(old)) => {
                drop(self.pause_at(&raw, &old.artifact, false))
            }
            (Err(error), _) => drop(self.recover_from(error)),
            (Ok(()), _) if self.play.is_some() => _ = self.or_pause(Self::begin),
            (Ok(()), _) => {}
        }
        Ok(())
    }

    /// Leaves a runner with the new library and the migrated game, or with the old ones, or none.
    fn open(&mut self, artifact: &Arc<Artifact>) -> Result<(Build, Vec<Migration>), SessionError> {
        if self.play.is_none() {
            let Opened { schema, orphaned } = self.runner().open(artifact, None, Playback::Live)?;
            return Ok((Build::new(Arc::clone(artifact), schema), orphaned));
        }
        self.with_play(|play, cx| {
            play.secure(cx)?;
            let game = Some((Arc::clone(&play.history().newest().checkpoint), Restore::Reload));
            let Opened { schema, orphaned } = cx.runner.open(artifact, game, play.playback())?;
            cx.build = Build::new(Arc::clone(artifact), schema);
            play.begin_build(cx).inspect_err(|_| cx.runner.runtime.kill())?;
            play.keep_to_budget(cx);
            Ok((cx.build.clone(), orphaned))
        })
    }

    fn refuse(&mut self, error: SessionError, artifact: &Artifact) -> ReloadError {
        let refusal = match error {
            SessionError::Refused(reason) | SessionError::NoRunner(reason) => {
                Diagnostic::error(format!("the library is refused: {reason}"))
            }
            SessionError::Faulted(raw) => artifact.explain(&raw).to_refusal(),
            SessionError::Aborted => {
                self.end_play();
                return ReloadError::Interrupted;
            }
        };
        self.or_pause(|session| match session.play {
            Some(_) => session.with_play(Play::ensure_runner),
            None => session.prepare_runner(),
        });
        ReloadError::Refused(refusal)
    }
}

fn milliseconds(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}
