//! Looking at the past, and going on from there.
//!
//! A seek changes nothing in the history. Only going on does: that migrates the past state to the
//! newest build, carries the user's newest values back to it, and replaces the future. All of that is
//! tried on the runner first, so a hook that faults halfway changes nothing.

use crate::api::error::SessionError;
use crate::history::{Entry, Segment};
use crate::play::advance::try_apply;
use crate::play::game::{Context, ModPhase, Past, Play, PlayNews};
use crate::play::plan::{Begun, Plan};
use crate::play::state::Replay;
use crate::recording::Recording;
use crate::recording::verdict::USUAL_SUSPECTS;
use crate::runtime::connection::Connection;
use crate::runtime::divergence::Divergence;
use rekindle_model::diagnostic::Level;
use rekindle_runner::{Playback, Request};
use rekindle_world::{Operation, Restore};
use std::time::Instant;

impl Play {
    /// Pauses, and shows a tick as it was. Returns how many ticks of a replay lie between the
    /// present and that tick, for the caller to run.
    pub(crate) fn seek(&mut self, cx: &mut Context<'_>, frame: u64) -> Result<u64, SessionError> {
        let (first, end, last) = (self.history.first(), self.history.end(), self.last());
        if !(first..=last).contains(&frame) {
            return Err(format!("the history has ticks {first} to {last}").into());
        }
        self.pause();
        if frame < end {
            return self.show_past(cx, frame).map(|()| 0);
        }
        let shown = self.return_to_present(cx)?;
        match (self.commit_tuning(cx), shown) {
            (Err(error), Some(shown)) => Err(self.back_out(
                cx,
                shown,
                error,
                "the edits made in the past fault in the present",
            )),
            (outcome, _) => outcome.map(|()| frame - end),
        }
    }

    /// Makes the edits of the past in the present: all of them, or after a fault none.
    pub(crate) fn commit_tuning(&mut self, cx: &mut Context<'_>) -> Result<(), SessionError> {
        let taken = try_apply(cx, self.tuning.entries().into_iter().cloned().collect())?;
        self.tuning.clear();
        for entry in taken {
            self.drop_replayed_edits_like(&entry);
            self.note_done(cx, entry);
        }
        Ok(())
    }

    /// Shows `frame` again after a failure on the way from it, which becomes a refusal.
    fn back_out(
        &mut self,
        cx: &mut Context<'_>,
        frame: u64,
        error: SessionError,
        what: &str,
    ) -> SessionError {
        let cause = match error {
            SessionError::Faulted(raw) => cx.build.artifact.explain(&raw).to_string(),
            SessionError::Refused(reason) => reason,
            other => return other,
        };
        cx.runner.runtime.kill();
        self.show_past(cx, frame).err().unwrap_or_else(|| format!("{what}: {cause}").into())
    }

    pub(crate) fn show_past(
        &mut self,
        cx: &mut Context<'_>,
        mut frame: u64,
    ) -> Result<(), SessionError> {
        if self.past().is_none() {
            self.secure(cx)?;
        }
        let (mut how, mut cause) = (Restore::Recover, None);
        let way = loop {
            let way = self.history.way_to(frame.clamp(self.history.first(), self.history.end()));
            let divergence = match self.replay_segment(cx, &way, how) {
                Ok(None) => break way,
                Ok(Some(divergence)) => divergence,
                Err(SessionError::Faulted(raw)) if how == Restore::Recover => {
                    how = Restore::RecoverQuietly;
                    let fault = way.build.artifact.explain(&raw);
                    let message = format!(
                        "the past did not fault, but playing it again does ({fault}); {USUAL_SUSPECTS}"
                    );
                    Divergence { frame: way.frame + 1, message }
                }
                Err(error) => return Err(error),
            };
            frame = divergence.frame - 1;
            cause = Some(divergence.message);
        };
        let divergence = cause.map(|cause| {
            format!("{cause}. Tick {} is the last before that which can be shown", way.end)
        });
        divergence.iter().for_each(|cause| cx.log(Level::Warning, cause));
        // Already, so that a fault in saving it is blamed on its own build.
        let past =
            Past { build: way.build.clone(), checkpoint: way.checkpoint.clone(), divergence };
        self.state.show_past(past.clone());
        if !way.is_bare() {
            self.state.show_past(Past { checkpoint: cx.runner.checkpoint()?, ..past });
        }
        self.news.push(PlayNews::Jumped);
        Ok(())
    }

    /// Returns the tick that was shown, if that was a past one.
    pub(crate) fn return_to_present(
        &mut self,
        cx: &mut Context<'_>,
    ) -> Result<Option<u64>, SessionError> {
        if self.past().is_none() {
            return Ok(None);
        }
        let (shown, present) = (self.frame, self.history.newest().clone());
        self.state.return_to_present();
        self.input.hand_back();
        self.news.push(PlayNews::Jumped);
        self.replay_segment(cx, &present, Restore::Recover)?;
        self.tell_playback(cx).map(|()| Some(shown))
    }

    /// What going on from the past tick that is shown would do. A trail, for which no mod runs,
    /// takes what they did the first time.
    pub(crate) fn plan(&self, with_what_mods_did: bool) -> Plan {
        let is_recording = self.mod_phase == ModPhase::Recorded;
        let undone = self.steps_to_leave_out();
        let is_repeated = |entry: &&Entry| match entry.operation {
            _ if entry.undo.is_some_and(|it| undone.contains(&it.step)) => false,
            Operation::Begin => false,
            Operation::Catalog(_) => is_recording,
            _ => with_what_mods_did || is_recording || !entry.is_scripted,
        };
        let mut plan = Plan::new(
            self.history.log_after(self.frame).filter(is_repeated),
            self.tuning.entries().into_iter().map(|it| Entry { frame: self.frame, ..it.clone() }),
            self.state.replay().into_iter().flat_map(|it| &it.entries).filter(is_repeated),
            self.last(),
        );
        let at_first = (self.history.first() == 0).then_some(self.origin.catalog);
        let known = self.history.catalog_at(self.frame).or(at_first);
        if let Some(catalog) = self.assets.newest().filter(|&newest| Some(newest) != known) {
            plan.do_first(Entry::new(self.frame, Operation::Catalog(catalog)));
        }
        plan
    }

    /// Goes on from the tick that is shown, with the recorded input or else with live input.
    pub(crate) fn go_on(
        &mut self,
        cx: &mut Context<'_>,
        replays: bool,
    ) -> Result<(), SessionError> {
        match (self.past().cloned(), replays, self.is_replaying()) {
            (Some(past), ..) => self.branch_from(cx, past, replays)?,
            (None, true, false) => {
                return Err("there is nothing to replay: seek to a past tick first".into());
            }
            (None, false, true) => {
                self.mod_phase = ModPhase::RestartDue;
                self.go_live(cx)?;
            }
            (None, ..) => {}
        }
        self.looped.take_if(|_| !replays);
        Ok(())
    }

    fn branch_from(
        &mut self,
        cx: &mut Context<'_>,
        past: Past,
        replays: bool,
    ) -> Result<(), SessionError> {
        let (frame, plan, began) = (self.frame, self.plan(false), Instant::now());
        let end = plan.end;
        let tried = self.bring_up_to_date(cx, past).and_then(|()| {
            let checkpoint = cx.runner.checkpoint()?;
            cx.runner.tell(&Request::SetPlayback(Playback::Replay))?;
            Ok((checkpoint, began.elapsed(), plan.begin(&mut cx.runner)?, cx.runner.scene()?))
        });
        let (checkpoint, cost, Begun { done, too_early, later }, scene) =
            tried.map_err(|error| {
                self.back_out(cx, frame, error, "the newest build cannot go on from this tick")
            })?;

        self.history.forget_after(frame);
        self.history.add(Segment::new(cx.build.clone(), frame, checkpoint), cost);
        cx.runner.frontend.marks.forget_after(frame);
        self.news.push(PlayNews::Branched(frame));
        self.tuning.clear();
        self.state.branch(Some(Replay { entries: later.into(), end }));
        done.into_iter().for_each(|entry| self.note_done(cx, entry));
        if !replays || self.mod_phase != ModPhase::Recorded {
            self.mod_phase = ModPhase::RestartDue;
        }
        if replays {
            return self.feed_replay(cx, false);
        }
        // Another scene gets its tuning when it is loaded.
        let is_lost = |it: &Entry| it.scene.as_ref().is_none_or(|made_in| *made_in == scene);
        for Entry { operation, .. } in too_early.into_iter().filter(is_lost) {
            let message =
                format!("an edit is left out, as its target does not exist yet: {operation}");
            cx.log(Level::Warning, message);
        }
        self.go_live(cx)
    }

    /// Gives the runner the newest build, with that past state as it was before any tuning.
    fn bring_up_to_date(&self, cx: &mut Context<'_>, past: Past) -> Result<(), SessionError> {
        if past.build != cx.build {
            let game = Some((past.checkpoint, Restore::Reload));
            cx.runner.open_afresh(&cx.build.artifact, game, Playback::Replay)?;
        } else if !self.tuning.is_empty() {
            cx.runner.restore(&cx.build.artifact, past.checkpoint, Restore::Recover)?;
        }
        Ok(())
    }

    pub(crate) fn set_loop(&mut self, range: Option<(u64, u64)>) -> Result<(), SessionError> {
        let (first, last) = (self.history.first(), self.last());
        if range.is_some_and(|(from, to)| from < first || to <= from || to > last) {
            let reach = format!("within {first} to {last}");
            return Err(format!("a loop goes from one tick to a later one, {reach}").into());
        }
        self.looped = range;
        Ok(())
    }

    /// Has the play, which no hook has run in yet, take its input and edits from a recording.
    pub(crate) fn follow_recording(
        &mut self,
        cx: &mut Context<'_>,
        recording: Recording,
    ) -> Result<(), SessionError> {
        (self.needs_begin, self.mod_phase) = (false, ModPhase::Recorded);
        for entry in &recording.log {
            match &entry.operation {
                Operation::Input(events) => self.input.learn_from(events),
                Operation::Add { id, .. } => {
                    let number = id.strip_prefix("#+").and_then(|it| it.parse::<u32>().ok());
                    self.added = self.added.max(number.unwrap_or(0) as usize);
                }
                _ => {}
            }
        }
        self.state.branch(Some(Replay { entries: recording.log.into(), end: recording.frames }));
        self.tell_playback(cx)?;
        self.feed_replay(cx, false)
    }
}
