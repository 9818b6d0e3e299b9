//! Making, testing and opening recordings. A spare runner plays them, so the game is not disturbed.

use super::Coordinator;
use super::playing::Rescan;
use crate::api::command;
use crate::api::error::SessionError;
use crate::api::event::Status;
use crate::api::reply::{Reply, Responder};
use crate::frontend::Envelope;
use crate::play::assets::Assets;
use crate::play::game::PlayOptions;
use crate::recording;
use crate::runtime::spare::SpareRunner;
use crate::trial::Trial;
use rekindle_model::diagnostic::Level;

impl Coordinator {
    pub(super) fn trial_of_file(&self, name: &str, is_current: bool) -> Result<Trial, String> {
        let project = &self.options.project;
        let mut trial = Trial::read(project, name, self.build_to_play()?)?;
        let changed = trial.changed_files(project).join(", ");
        if is_current {
            trial.take_current_files(project, &self.settings)?;
        }
        if !changed.is_empty() {
            let advice = if is_current {
                ""
            } else {
                "; it plays its own copy, unless it is given --current-scenes"
            };
            self.log(Level::Info, format!("Changed since {name} was recorded: {changed}{advice}"));
        }
        Ok(trial)
    }

    pub(super) fn trial_of_play(&self, name: &str, overwrite: bool) -> Result<Trial, String> {
        let name = recording::path_of(name)?;
        let play = self.play.as_ref().filter(|play| play.frame() > 0);
        let (play, build) =
            (play.ok_or("there is nothing to record: play first")?, self.build_to_play()?);
        if self.options.project.root().join(&name).exists() && !overwrite {
            return Err(format!("{name} exists already: choose another name"));
        }
        if play.history().segments().any(|it| it.frame < play.frame() && it.build != *build) {
            let message = format!(
                "The code changed during this play, so {name} replays all of it with the newest"
            );
            self.log(Level::Info, message);
        }
        Trial::of_play(&self.options.project, name, play, build)
    }

    /// Replies with what `judge` makes of the trial, on another thread.
    pub(super) fn answer_from_trial<T: Reply>(
        &mut self,
        trial: Result<Trial, String>,
        responder: Responder<T>,
        judge: impl FnOnce(Trial, &mut SpareRunner) -> Result<T, String> + Send + 'static,
    ) {
        match trial {
            Ok(trial) => {
                let work = |trial, spare: &mut SpareRunner| responder.send(judge(trial, spare));
                self.deferred.keep(trial.spawn(self.runtime.spare_setup(), work));
            }
            Err(reason) => responder.send(Err(reason)),
        }
    }

    /// Tells of the fault that an exported game has recorded, if it has.
    pub(super) fn tick_before_fault(&self, Trial { recording, name, .. }: &Trial) -> Option<u64> {
        self.log(
            Level::Warning,
            format!("{name} ends in the next tick: {}", recording.fault.as_ref()?),
        );
        Some(recording.frames.saturating_sub(1))
    }

    /// Finds the tick to open a recording at, and then asks again with that.
    pub(super) fn open_where_it_differs(&mut self, trial: Trial, responder: Responder<Status>) {
        let (setup, events) = (self.runtime.spare_setup(), self.frontend.events.clone());
        self.deferred.open_after(|resend| {
            trial.spawn(setup, move |mut trial, spare| {
                let verdict = match trial.judge(spare, false) {
                    Ok(verdict) => verdict,
                    Err(reason) => return responder.send(Err(reason)),
                };
                let level =
                    if verdict.failed_at().is_some() { Level::Warning } else { Level::Info };
                events.log(level, format!("{}: {verdict}", trial.name));
                let frame = verdict.failed_at().or(Some(trial.recording.frames));
                // Nobody listens once the session has ended.
                let _ = resend.send(Envelope::forward(
                    command::OpenRecording {
                        path: trial.name,
                        frame,
                        current_scenes: trial.is_current,
                    },
                    responder,
                ));
            })
        });
    }

    /// Plays a recording up to `frame`, and pauses. The rest of it is a replay.
    pub(super) fn play_recording(
        &mut self,
        Trial { recording, texts, .. }: Trial,
        frame: u64,
    ) -> Result<(), SessionError> {
        let (origin, assets) = (recording.origin.clone(), Assets::recorded(texts));
        self.create_play(
            origin,
            None,
            assets,
            PlayOptions { paused: true, ..PlayOptions::default() },
        )?;
        let frame = frame.min(recording.frames);
        if self
            .or_pause(|session| session.with_play(|play, cx| play.follow_recording(cx, recording)))
        {
            self.step_play(frame, Rescan::Now)?;
        }
        Ok(())
    }
}
