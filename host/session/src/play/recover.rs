//! Brings the game back to its last good tick, after a fault or the loss of its runner.

use crate::api::error::SessionError;
use crate::api::event::Event;
use crate::build::{Artifact, Build};
use crate::history::{Keep, MarkKind, Segment};
use crate::play::game::{Context, Play, PlayNews};
use crate::runtime::connection::Connection;
use crate::runtime::divergence::{Divergence, divergence};
use rekindle_model::diagnostic::Level;
use rekindle_runner::{Answer, Fault, Playback, RawFault, Request};
use rekindle_world::Restore;
use std::sync::Arc;

/// The ways to bring a game back, each asking less of the behaviours than the one before. The later
/// ones are for behaviours that are not deterministic, and fault where they did not before.
const ATTEMPTS: [(Restore, Keep); 4] = [
    (Restore::Recover, Keep::All),
    (Restore::RecoverQuietly, Keep::All),
    (Restore::RecoverQuietly, Keep::Edits),
    (Restore::RecoverQuietly, Keep::Nothing),
];

impl Play {
    /// The build that the runner has loaded.
    pub(crate) fn shown_build<'a>(&'a self, newest: &'a Build) -> &'a Build {
        self.past().map_or(newest, |past| &past.build)
    }

    /// Restores the game, and then announces the fault in `culprit`. With `is_quiet` no `reloaded`
    /// runs, as it might start the thread again that has crashed.
    pub(crate) fn pause_at(
        &mut self,
        cx: &mut Context<'_>,
        raw: &RawFault,
        culprit: &Artifact,
        is_quiet: bool,
    ) -> Result<Fault, SessionError> {
        cx.runner.runtime.kill();
        let mut fault = culprit.explain(raw);
        let mut restored = self.restore(cx, is_quiet);
        // A hook in the log may have started that thread too, so it is not replayed twice.
        if is_quiet
            && restored.is_ok()
            && !self.history.newest().is_bare()
            && self.checkpoint(cx).is_err()
        {
            restored = self.restore(cx, true);
        }
        if let Some(Ok(Answer::Id(id))) =
            raw.entity.map(|index| cx.runner.ask(&Request::IdOf(index)))
        {
            fault.entity = id;
        }
        self.state.stop_at(fault.clone());
        cx.runner.frontend.marks.add(self.frame, MarkKind::Fault, &fault);
        cx.runner.frontend.events.emit(Event::Fault(fault.clone()));
        restored.map(|()| fault)
    }

    /// Makes sure of a runner that has the game, and the limits that the settings state now.
    pub(crate) fn ensure_runner(&mut self, cx: &mut Context<'_>) -> Result<(), SessionError> {
        if cx.runner.runtime.is_up_to_date()
            || self.past().is_some() && cx.runner.runtime.is_running()
        {
            return Ok(());
        }
        if cx.runner.runtime.is_running() {
            self.secure(cx)?;
        }
        self.restore(cx, false)
    }

    /// Rebuilds the present in a fresh runner.
    pub(crate) fn restore(
        &mut self,
        cx: &mut Context<'_>,
        is_quiet: bool,
    ) -> Result<(), SessionError> {
        self.state.return_to_present();
        self.news.push(PlayNews::Jumped);
        let reached = self.history.end();
        self.frame = reached;
        let (whole, trimmed) =
            ATTEMPTS[usize::from(is_quiet)..].split_at(2 - usize::from(is_quiet));
        let mut is_restored = self.try_each(cx, whole)?;
        if !is_restored && self.drop_bad_checkpoints(cx)? {
            is_restored = self.try_each(cx, whole)?;
        }
        if !is_restored && !self.try_each(cx, trimmed)? {
            cx.log(Level::Error, "the game cannot be restored");
            return Err(SessionError::Aborted);
        }
        if self.frame != reached {
            let message = format!(
                "the ticks after {} could not be played again, so the game is back at that tick: \
                 a behaviour may depend on a static, a `skip` field or the clock",
                self.frame
            );
            cx.log(Level::Warning, message);
        }
        Ok(())
    }

    /// Says whether one of the attempts has worked.
    fn try_each(
        &mut self,
        cx: &mut Context<'_>,
        attempts: &[(Restore, Keep)],
    ) -> Result<bool, SessionError> {
        for &(how, keep) in attempts {
            self.trim_log(cx, keep);
            if has_worked(self.replay_present(cx, how))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Goes back to the newest checkpoint that can be restored, and says whether that is an older
    /// one. A stray write can damage what a runner saves long before it crashes.
    fn drop_bad_checkpoints(&mut self, cx: &mut Context<'_>) -> Result<bool, SessionError> {
        let mut has_dropped = false;
        loop {
            let Segment { build, checkpoint, frame, .. } = self.history.newest().clone();
            cx.runner.runtime.kill();
            let restored = cx.runner.restore(&build.artifact, checkpoint, Restore::RecoverQuietly);
            if has_worked(restored)? || !self.history.drop_newest_checkpoint() {
                return Ok(has_dropped);
            }
            if !std::mem::replace(&mut has_dropped, true) {
                let message = format!(
                    "the checkpoint of tick {frame} cannot be restored, so an older one is used: \
                     look for a stray write in unsafe code"
                );
                cx.log(Level::Warning, message);
            }
        }
    }

    fn trim_log(&mut self, cx: &Context<'_>, keep: Keep) {
        for operation in self.history.trim_log(keep) {
            cx.log(Level::Warning, format!("a live edit is lost: {operation}"));
        }
    }

    fn replay_present(&mut self, cx: &mut Context<'_>, how: Restore) -> Result<(), SessionError> {
        cx.runner.runtime.kill();
        let present = self.history.newest().clone();
        if let Some(divergence) = self.replay_segment(cx, &present, how)? {
            cx.log(Level::Warning, divergence.message);
        }
        // The newest build's own checkpoint may have been a bad one.
        if present.build != cx.build {
            let game = Some((cx.runner.checkpoint()?, Restore::Reload));
            cx.runner.open_afresh(&cx.build.artifact, game, Playback::Silent)?;
            self.checkpoint(cx)?;
        }
        self.tell_playback(cx)
    }

    /// Has a runner play a segment in silence. After an error there is no runner.
    pub(super) fn replay_segment(
        &mut self,
        cx: &mut Context<'_>,
        segment: &Segment<Build>,
        how: Restore,
    ) -> Result<Option<Divergence>, SessionError> {
        let (options, checkpoint) = (self.tick_options(cx), Arc::clone(&segment.checkpoint));
        let report = cx
            .runner
            .restore(&segment.build.artifact, checkpoint, segment.restore(how))
            .and_then(|()| cx.runner.play_log(&segment.log, segment.end, &options))
            .inspect_err(|_| cx.runner.runtime.kill())?;
        (self.frame, self.needs_begin) = (segment.end, segment.end == 0);
        let divergence = divergence(segment, &report);
        if divergence.is_none() {
            self.history.complete_hashes(report.tick_hashes);
            self.note_readings(report.readings);
        }
        Ok(divergence)
    }

    /// Makes the newest checkpoint the present. If the code cannot even save its state, the present
    /// moves back to that checkpoint instead, or no fix could ever be loaded.
    pub(crate) fn secure(&mut self, cx: &mut Context<'_>) -> Result<(), SessionError> {
        while !self.history.newest().is_bare() {
            match self.checkpoint(cx) {
                Err(SessionError::Faulted(raw)) => {
                    let is_last_resort = self.history.newest().is_uneventful();
                    self.trim_log(
                        cx,
                        if raw.is_from_outside() { Keep::All } else { Keep::Nothing },
                    );
                    self.pause_at(cx, &raw, &cx.build.artifact.clone(), false)?;
                    // The build before has saved all that there is.
                    if is_last_resort && !raw.is_from_outside() {
                        break;
                    }
                }
                Err(SessionError::NoRunner(_)) => self.restore(cx, false)?,
                outcome => outcome?,
            }
        }
        Ok(())
    }
}

/// An error is what no other attempt could get past.
fn has_worked(outcome: Result<(), SessionError>) -> Result<bool, SessionError> {
    match outcome {
        Err(SessionError::Refused(_) | SessionError::Faulted(_)) => Ok(false),
        outcome => outcome.map(|()| true),
    }
}
