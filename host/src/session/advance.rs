//! Moves the present on, and writes the history of that.

use super::engine::Engine;
use super::link::Trouble;
use super::mods::Phase;
use super::reload::Build;
use super::scripting::Author;
use crate::diagnostic::Level;
use crate::history::{Entry, MarkKind, Segment};
use crate::runner::{Answer, Request};
use crate::world::{Action, Notes, Printing, Watch};
use serde_bytes::ByteBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long the runner ticks before the session gets a turn.
const BATCH: Duration = Duration::from_millis(20);

impl Engine {
    /// Does something for the user or a mod.
    pub(super) fn act(&mut self, action: Action) -> Result<(), Trouble> {
        if self.author == Author::Mod {
            return self.perform(action, true);
        }
        self.perform(action.clone(), false)?;
        self.playing()?.rewind.give_way_to(&action);
        Ok(())
    }

    /// In the past, the action waits for the game to go on, and the world only shows what it does.
    pub(super) fn perform(&mut self, action: Action, is_scripted: bool) -> Result<(), Trouble> {
        self.playing()?;
        self.viewer.note_tick();
        self.ask(&Request::Act(action.clone()))?;
        let Some(play) = &mut self.play else { return Err(Trouble::Interrupted) };
        if play.rewind.past.is_some() {
            play.rewind.note_tuning(action);
            self.insights.renew_trails();
            return Ok(());
        }
        if !is_scripted && !matches!(action, Action::Begin | Action::Input(_) | Action::Catalog(_))
        {
            self.link.marks.add(play.frame, MarkKind::Edit, &action);
            play.rewind.forget_tuning_of(&action);
        }
        let is_lead_in = is_scripted && play.mods.phase == Phase::Restarting;
        play.history.log(Entry { is_scripted, is_lead_in, ..Entry::new(play.frame, action) });
        Ok(())
    }

    pub(super) fn begin(&mut self) -> Result<(), Trouble> {
        if std::mem::take(&mut self.playing()?.needs_begin) {
            self.perform(Action::Begin, false)?;
            self.follow_mods();
        }
        Ok(())
    }

    /// Runs at least one tick, and at most `count`.
    pub(super) fn advance(&mut self, count: u64) -> Result<(), Trouble> {
        self.begin()?;
        self.restart_mods_if_due()?;
        // A mod may have led a behaviour into a fault.
        if self.playing()?.fault.is_some() {
            return Ok(());
        }
        self.follow_script(true)?;
        let play = self.playing()?;
        if !play.is_replaying() && !play.input.is_empty() {
            let input = std::mem::take(&mut play.input);
            self.perform(Action::Input(input), false)?;
        }

        let play = self.playing()?;
        let rewind = &play.rewind;
        let stops = [
            rewind.script.front().map(|it| it.frame),
            Some(rewind.script_end),
            rewind.looped.map(|it| it.1),
            Some(play.history.next_keyframe()),
        ];
        let count = stops
            .into_iter()
            .flatten()
            .filter(|&stop| stop > play.frame)
            .map(|stop| stop - play.frame)
            .fold(count, u64::min);
        let alarm = play.mods.alarm();
        let watch = Watch { is_drawn: self.options.views, alarm, ..self.history_watch() };
        self.viewer.note_tick();
        let outcome = self.ask(&Request::Tick { count, budget: BATCH, watch });

        let play = self.playing()?;
        let ((done, Notes { prints, readings, time, overheard }), trouble) = match outcome {
            Ok(Answer::Ticked(done, notes)) => ((done, notes), None),
            Ok(_) => return Err(Trouble::garbled()),
            Err(Trouble::Wrecked(wreck)) => {
                let done = wreck.finished_frame.saturating_sub(play.frame).min(count);
                ((done, Notes::default()), Some(Trouble::Wrecked(wreck)))
            }
            Err(trouble) => return Err(trouble),
        };
        play.frame += done;
        play.history.log_ticks(done, prints);
        self.insights.note(readings);
        trouble.map_or(Ok(()), Err)?;
        self.follow_script(false)?;
        self.playing()?.mods.time = time;
        self.wake_mods(&overheard);
        let is_due = self.play.as_ref().is_some_and(|play| play.history.is_checkpoint_due());
        if is_due {
            self.checkpoint()?;
            self.keep_to_budget();
        }
        Ok(())
    }

    /// What the history and the plots need to know of each tick.
    pub(super) fn history_watch(&self) -> Watch {
        let can_rewind = self.play.as_ref().is_some_and(|play| play.history.can_rewind());
        let printing = if can_rewind { Printing::Affordably } else { Printing::Never };
        Watch { printing, probes: self.insights.probes(), ..Watch::default() }
    }

    pub(super) fn checkpoint(&mut self) -> Result<(), Trouble> {
        self.checkpoint_under(self.builds.current.clone().ok_or(Trouble::Interrupted)?)
    }

    pub(super) fn checkpoint_under(&mut self, build: Build) -> Result<(), Trouble> {
        let (began, checkpoint) = (Instant::now(), self.take_checkpoint()?);
        let play = self.playing()?;
        play.history.add(Segment::new(build, play.frame, checkpoint), began.elapsed());
        Ok(())
    }

    /// Not for a seek's own checkpoint, which must not cost the tick that is sought.
    pub(super) fn keep_to_budget(&mut self) {
        let Some(play) = &mut self.play else { return };
        let was_whole = play.history.first() == 0 && play.history.can_rewind();
        play.history.shed();
        if was_whole && play.history.first() > 0 {
            let budget = self.settings.history_budget_mib;
            let message = format!(
                "the history has filled its {budget} MiB, so its oldest ticks are dropped from now on: `history-budget-mib` sets how much it keeps"
            );
            self.link.log(Level::Info, message);
        }
    }

    pub(super) fn take_checkpoint(&mut self) -> Result<Arc<ByteBuf>, Trouble> {
        match self.ask(&Request::Checkpoint)? {
            Answer::Checkpoint(checkpoint) => Ok(Arc::new(checkpoint)),
            _ => Err(Trouble::garbled()),
        }
    }
}
