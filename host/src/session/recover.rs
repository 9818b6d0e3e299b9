//! Keeps a runner going, and brings the world back when one is lost.

use super::Event;
use super::engine::Engine;
use super::link::Trouble;
use super::reload::Build;
use super::replay::{Divergence, divergence, play_log};
use crate::build::Artifact;
use crate::diagnostic::Level;
use crate::diagnostic::LogLine;
use crate::history::{Keep, MarkKind, Segment};
use crate::runner::{Answer, Fault, Playback, Request, RunnerOptions, Wreck};
use crate::world::Restore;
use std::sync::Arc;

/// The ways to bring a world back, each asking less of the behaviours than the one before. The
/// later ones are for behaviours that are not deterministic, and fault where they did not before.
const ATTEMPTS: [(Restore, Keep); 4] = [
    (Restore::Recover, Keep::All),
    (Restore::RecoverQuietly, Keep::All),
    (Restore::RecoverQuietly, Keep::Edits),
    (Restore::RecoverQuietly, Keep::Nothing),
];

impl Engine {
    pub(super) fn runner_options(&self) -> RunnerOptions {
        let listener = Arc::clone(&self.link.listener);
        let log: Arc<dyn Fn(LogLine) + Send + Sync> =
            Arc::new(move |line| listener(Event::Log(line)));
        RunnerOptions {
            executable: self.options.executable.clone(),
            project: self.options.project.root().into(),
            scratch: self.scratch.folder().into(),
            settings: self.settings.clone(),
            printed: self.options.edits.then_some(log),
        }
    }

    /// Makes sure that a runner has the current build loaded, if there is such a build.
    pub(super) fn ensure_runner(&mut self) -> Result<(), Trouble> {
        if let (None, Some(build)) = (&self.runner, self.builds.current.clone()) {
            self.open_elsewhere(&build.artifact, None, Playback::Live)?;
        }
        Ok(())
    }

    pub(super) fn ask(&mut self, request: &Request) -> Result<Answer, Trouble> {
        let runner = self.runner.as_mut().ok_or_else(|| "there is no runner".to_owned())?;
        if let Some(play) = &self.play {
            self.link.supply(runner, &play.assets.texts)?;
        }
        self.link.ask(runner, request)
    }

    /// Does `work`, for which nobody awaits a result: a fault in it is a pause, and no error.
    pub(super) fn or_pause(&mut self, work: impl FnOnce(&mut Self) -> Result<(), Trouble>) {
        match work(self) {
            Ok(()) => {}
            Err(Trouble::Refused(reason)) => self.give_up(&reason),
            Err(trouble) => drop(self.deal_with(trouble)),
        }
    }

    /// Puts the session in order again, and returns what to tell the one who asked.
    pub(super) fn deal_with(&mut self, trouble: Trouble) -> String {
        match (trouble, self.shown_build().cloned()) {
            (Trouble::Refused(reason), _) => reason,
            (Trouble::Wrecked(wreck), Some(build)) => {
                self.pause_at(&wreck, &build.artifact, 0).to_string()
            }
            _ => {
                self.end_play();
                "the game was stopped".into()
            }
        }
    }

    pub(super) fn mourn_idle_runner(&mut self) {
        let (Some(mut runner), Some(build)) = (self.runner.take(), self.shown_build().cloned())
        else {
            return;
        };
        let wreck = runner.autopsy();
        // Otherwise a behaviour's own thread crashed, and `reloaded` might start it all over again.
        let is_innocent = wreck.is_from_outside();
        self.pause_at(&wreck, &build.artifact, usize::from(!is_innocent));
        if is_innocent {
            self.or_pause(Self::ensure_runner);
        }
    }

    /// Brings the world back to the last good tick, and then announces the fault in `culprit`.
    pub(super) fn pause_at(
        &mut self,
        wreck: &Wreck,
        culprit: &Artifact,
        first_attempt: usize,
    ) -> Fault {
        self.runner = None;
        let mut fault = wreck.to_fault(&culprit.path, &culprit.sources);
        if self.play.is_none() {
            self.link.log(Level::Error, fault.to_string());
            return fault;
        }
        self.restore(first_attempt);
        // A hook in the log may have started the thread that crashed. It is not replayed twice.
        if first_attempt > 0
            && self.play.as_ref().is_some_and(|play| !play.history.newest().is_bare())
        {
            self.or_pause(Self::checkpoint);
        }
        if let Some(Ok(Answer::Id(id))) = wreck.entity.map(|index| self.ask(&Request::IdOf(index)))
        {
            fault.entity = id;
        }
        self.play.iter_mut().for_each(|play| play.fault = Some(fault.clone()));
        self.link.marks.add(
            self.play.as_ref().map_or(0, |play| play.frame),
            MarkKind::Fault,
            &fault,
        );
        self.link.emit(Event::Fault(fault.clone()));
        self.publish_status();
        fault
    }

    /// Rebuilds the newest state of the history in a fresh runner, or else ends the game.
    pub(super) fn restore(&mut self, first_attempt: usize) {
        self.viewer.invalidate();
        self.insights.forget_trails();
        let Some(play) = &mut self.play else { return };
        play.rewind.past = None;
        let reached = play.history.end();
        for (how, keep) in &ATTEMPTS[first_attempt..] {
            self.trim_log(*keep);
            match self.replay(*how) {
                Ok(frame) if frame == reached => return,
                Ok(frame) => {
                    let message = format!(
                        "the ticks after {frame} could not be played again, so the game is back at \
                         that tick: a behaviour may depend on a static, a `skip` field or the clock"
                    );
                    return self.link.log(Level::Warning, message);
                }
                Err(Trouble::Interrupted) => return drop(self.deal_with(Trouble::Interrupted)),
                Err(_) => {}
            }
        }
        self.give_up("the game cannot be restored");
    }

    pub(super) fn trim_log(&mut self, keep: Keep) {
        for action in self.play.iter_mut().flat_map(|play| play.history.trim_log(keep)) {
            self.link.log(Level::Warning, format!("a live edit is lost: {action}"));
        }
    }

    /// Returns the tick that it reached.
    fn replay(&mut self, how: Restore) -> Result<u64, Trouble> {
        self.runner = None;
        let present = self.playing()?.history.newest().clone();
        // A build that could not take over from the past has left an older one's checkpoint.
        let newest = self.builds.current.clone().ok_or(Trouble::Interrupted)?;
        if let Some(divergence) = self.enact(&present, how)? {
            self.link.log(Level::Warning, divergence.message);
        }
        if present.build != newest {
            let world = Some((self.take_checkpoint()?, Restore::Reload));
            self.open_elsewhere(&newest.artifact, world, Playback::Silent)?;
            self.checkpoint()?;
        }
        self.tell_playback()?;
        Ok(present.end)
    }

    /// Has a runner play a segment in silence. After trouble there is no runner.
    pub(super) fn enact(
        &mut self,
        segment: &Segment<Build>,
        how: Restore,
    ) -> Result<Option<Divergence>, Trouble> {
        self.viewer.invalidate();
        let checkpoint = Arc::clone(&segment.checkpoint);
        let watch = self.history_watch();
        let play = |engine: &mut Self| {
            if engine
                .runner
                .as_ref()
                .is_some_and(|runner| runner.library == *segment.build.artifact.path)
            {
                engine.ask(&Request::SetPlayback(Playback::Silent))?;
                engine.ask(&Request::Restore(checkpoint, how))?;
            } else {
                engine.open_elsewhere(
                    &segment.build.artifact,
                    Some((checkpoint, how)),
                    Playback::Silent,
                )?;
            }
            play_log(&mut |it| engine.ask(it), (segment.frame, segment.end), &segment.log, &watch)
        };
        let notes = play(self).inspect_err(|_| self.runner = None)?;
        let play = self.playing()?;
        (play.frame, play.needs_begin) = (segment.end, segment.end == 0);
        let divergence = divergence(segment, &notes);
        if divergence.is_none() {
            play.history.complete_prints(notes.prints);
            self.insights.note(notes.readings);
        }
        Ok(divergence)
    }

    fn give_up(&mut self, reason: &str) {
        self.link.log(Level::Error, reason);
        self.deal_with(Trouble::Interrupted);
    }
}
