//! Looking at the past, and going on from there.
//!
//! A seek changes nothing in the history. Only going on does: that migrates the past state to the
//! newest build, carries the user's newest values back to it, and replaces the future.

use super::engine::Engine;
use super::link::Trouble;
use super::mods::Phase;
use super::reload::Build;
use super::replay::{Divergence, USUAL_SUSPECTS};
use crate::diagnostic::Level;
use crate::edit::{Change, Edit};
use crate::history::Entry;
use crate::runner::{Playback, Request};
use crate::world::{Action, Restore};
use serde_bytes::ByteBuf;
use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Rewind {
    /// Present while the world is that of a past tick.
    pub past: Option<Past>,
    /// What the user has done while looking at the past. It counts once the game goes on.
    pub tuning: Vec<Action>,
    /// What a replay has yet to be given, and the tick that it ends with.
    pub script: VecDeque<Entry>,
    pub script_end: u64,
    /// The ticks that are replayed over and over.
    pub looped: Option<(u64, u64)>,
    /// Why the last seek fell short.
    pub divergence: Option<String>,
}

/// A past state, untouched by tuning.
#[derive(Clone)]
pub(super) struct Past {
    pub build: Build,
    pub checkpoint: Arc<ByteBuf>,
}

/// What is to happen after a past tick.
pub(super) struct Plan {
    /// To do at once. Each has the tick at which to try again, if it is too early for it.
    carried: Vec<Entry>,
    script: Vec<Entry>,
    pub end: u64,
}

impl Plan {
    /// Does what is carried back, and returns the rest.
    pub(super) fn begin(
        mut self,
        mut act: impl FnMut(Action) -> Result<(), Trouble>,
    ) -> Result<(Vec<Entry>, Vec<Action>), Trouble> {
        let mut too_early = Vec::new();
        for entry in self.carried {
            match act(entry.action.clone()) {
                Err(Trouble::Refused(_)) => {
                    too_early.push(self.script.push_mut(entry).action.clone())
                }
                outcome => outcome?,
            }
        }
        self.script.sort_by_key(|entry| (entry.frame, !entry.is_within(entry.frame)));
        Ok((self.script, too_early))
    }
}

/// The field that an action sets or resets.
fn tuned_field(action: &Action) -> Option<(&str, &str, String)> {
    let Action::Edit(edit) = action else { return None };
    let (Change::Set { component, path, .. } | Change::Reset { component, path }) = &edit.change
    else {
        return None;
    };
    Some((&edit.entity, component, path.to_string()))
}

/// Whether `entry` makes anew the component that a carried edit has set by then.
fn undoes(entry: &Entry, carried: &Entry) -> bool {
    let Action::Edit(Edit { entity, change: Change::Attach { component } }) = &entry.action else {
        return false;
    };
    let is_its = |(id, name, _): (&str, &str, String)| id == entity && name == component;
    entry.frame <= carried.frame && tuned_field(&carried.action).is_some_and(is_its)
}

impl Rewind {
    pub(super) fn note_tuning(&mut self, action: Action) {
        self.forget_tuning_of(&action);
        self.tuning.push(action);
    }

    pub(super) fn forget_tuning_of(&mut self, action: &Action) {
        let field = tuned_field(action);
        self.tuning.retain(|earlier| field.is_none() || tuned_field(earlier) != field);
    }

    /// Drops the replay's edits of a field that the user has just tuned.
    pub(super) fn give_way_to(&mut self, action: &Action) {
        if let Some(field) = tuned_field(action) {
            self.script.retain(|entry| tuned_field(&entry.action).as_ref() != Some(&field));
        }
    }
}

impl Engine {
    /// Pauses, and shows a tick as it was.
    pub(super) fn seek(&mut self, frame: u64) -> Result<(), Trouble> {
        let play = self.playing()?;
        let (first, end) = (play.history.first(), play.history.end());
        let last = end.max(play.rewind.script_end);
        if !(first..=last).contains(&frame) {
            return Err(format!("the history has ticks {first} to {last}").into());
        }
        play.pause();
        play.rewind.divergence = None;
        if frame < end {
            return self.show_past(frame);
        }
        self.return_to_present()?;
        for action in std::mem::take(&mut self.playing()?.rewind.tuning) {
            self.playing()?.rewind.give_way_to(&action);
            self.act_or_warn(action, false)?;
        }
        if frame > end { self.step(frame - end) } else { Ok(()) }
    }

    pub(super) fn show_past(&mut self, mut frame: u64) -> Result<(), Trouble> {
        if self.playing()?.rewind.past.is_none() {
            self.secure_world();
        }
        let (mut how, mut cause) = (Restore::Recover, None);
        let way = loop {
            let history = &self.playing()?.history;
            let way = history.way_to(frame.clamp(history.first(), history.end()));
            let divergence = match self.enact(&way, how) {
                Ok(None) => break way,
                Ok(Some(divergence)) => divergence,
                Err(Trouble::Wrecked(wreck)) if how == Restore::Recover => {
                    how = Restore::RecoverQuietly;
                    let fault =
                        wreck.to_fault(&way.build.artifact.path, &way.build.artifact.sources);
                    let message = format!(
                        "the past did not fault, but playing it again does ({fault}); {USUAL_SUSPECTS}"
                    );
                    Divergence { frame: way.frame + 1, message }
                }
                Err(trouble) => return Err(trouble),
            };
            frame = divergence.frame - 1;
            cause = Some(divergence.message);
        };
        let cause = cause.map(|cause| {
            format!("{cause}. Tick {} is the last before that which can be shown", way.end)
        });
        cause.iter().for_each(|cause| self.link.log(Level::Warning, cause));
        let play = self.playing()?;
        (play.fault, play.rewind.divergence) = (None, cause);
        play.rewind.past =
            Some(Past { build: way.build.clone(), checkpoint: way.checkpoint.clone() });
        if !way.is_bare() {
            let checkpoint = self.take_checkpoint()?;
            self.playing()?.rewind.past = Some(Past { build: way.build, checkpoint });
        }
        self.insights.forget_trails();
        Ok(())
    }

    /// Returns the tick that was shown, if that was a past one.
    pub(super) fn return_to_present(&mut self) -> Result<Option<u64>, Trouble> {
        let Some(play) = self.play.as_ref().filter(|play| play.rewind.past.is_some()) else {
            return Ok(None);
        };
        let (shown, present) = (play.frame, play.history.newest().clone());
        self.enact(&present, Restore::Recover)?;
        self.playing()?.rewind.past = None;
        self.insights.forget_trails();
        self.playing()?.hand_back_controls();
        self.tell_playback()?;
        Ok(Some(shown))
    }

    /// What going on from the past tick that is shown would do. A trail, for which no mod runs,
    /// takes what they did the first time.
    pub(super) fn plan(&mut self, with_mods_deeds: bool) -> Result<Plan, Trouble> {
        let play = self.playing()?;
        let (frame, rewind) = (play.frame, &play.rewind);
        let now = |action: Action| Entry::new(frame, action);
        let is_recording = play.mods.phase == Phase::Recorded;
        let is_repeated = |entry: &&Entry| match entry.action {
            Action::Begin => false,
            Action::Catalog(_) => is_recording,
            _ => with_mods_deeds || is_recording || !entry.is_scripted,
        };
        let later = play.history.log_after(frame).filter(is_repeated).cloned();
        let (mut carried, mut script): (Vec<Entry>, Vec<Entry>) =
            later.partition(|it| !it.is_scripted && tuned_field(&it.action).is_some());
        carried.extend(rewind.tuning.iter().cloned().map(now));

        // The user's newest value of each field wins.
        let mut tuned = HashSet::new();
        let newest = carried
            .iter()
            .rev()
            .filter(|it| tuned_field(&it.action).is_none_or(|field| tuned.insert(field)));
        let mut newest: Vec<Entry> = newest.cloned().collect();
        let again = newest.iter().filter(|set| script.iter().any(|it| undoes(it, set))).cloned();
        script.extend(again.collect::<Vec<Entry>>());
        let at_first = (play.history.first() == 0).then_some(play.origin.catalog);
        let known = play.history.catalog_at(frame).or(at_first);
        let catalog = play.assets.newest().filter(|&newest| Some(newest) != known);
        newest.extend(catalog.map(|catalog| now(Action::Catalog(catalog))));
        newest.reverse();
        let is_untuned =
            |entry: &&Entry| tuned_field(&entry.action).is_none_or(|field| !tuned.contains(&field));
        script.extend(rewind.script.iter().filter(is_repeated).filter(is_untuned).cloned());
        Ok(Plan { carried: newest, script, end: play.history.end().max(rewind.script_end) })
    }

    /// Goes on from the tick that is shown, with the recorded input or else with live input.
    pub(super) fn go_on(&mut self, replays: bool) -> Result<(), Trouble> {
        let play = self.playing()?;
        play.rewind.looped.take_if(|_| !replays);
        let Some(past) = play.rewind.past.clone() else {
            return match (replays, play.is_replaying()) {
                (true, false) => {
                    Err("there is nothing to replay: seek to a past tick first".to_owned().into())
                }
                (false, true) => {
                    play.mods.restart();
                    self.end_replay()
                }
                _ => Ok(()),
            };
        };
        self.follow_assets()?;
        let plan = self.plan(false)?;
        let newest = self.bring_up_to_date(past)?;

        let play = self.playing()?;
        let frame = play.frame;
        play.history.forget_after(frame);
        play.rewind =
            Rewind { looped: play.rewind.looped, script_end: plan.end, ..Rewind::default() };
        self.link.marks.forget_after(frame);
        self.checkpoint_under(newest)?;
        self.note_new_future(frame);
        self.tell_playback()?;
        let (script, too_early) = plan.begin(|action| self.act(action))?;
        let mods = &mut self.playing()?.mods;
        if !replays || mods.phase != Phase::Recorded {
            mods.restart();
        }
        if replays {
            self.playing()?.rewind.script = script.into();
            return self.follow_script(false);
        }
        for action in too_early {
            self.link.log(
                Level::Warning,
                format!("an edit is left out, as its target does not exist yet: {action}"),
            );
        }
        self.end_replay()
    }

    /// Leaves the runner with the newest build and that past state, or else as it was.
    fn bring_up_to_date(&mut self, past: Past) -> Result<Build, Trouble> {
        let newest = self.builds.current.clone().ok_or(Trouble::Interrupted)?;
        if past.build == newest {
            if !self.playing()?.rewind.tuning.is_empty() {
                self.ask(&Request::Restore(past.checkpoint, Restore::Recover))?;
            }
            return Ok(newest);
        }
        let opened = self.open_elsewhere(
            &newest.artifact,
            Some((past.checkpoint, Restore::Reload)),
            Playback::Replay,
        );
        opened.map_err(|trouble| match trouble {
            Trouble::Wrecked(wreck) => {
                let fault = wreck.to_fault(&newest.artifact.path, &newest.artifact.sources);
                format!("the newest build cannot go on from this tick: {fault}").into()
            }
            other => other,
        })?;
        Ok(newest)
    }

    /// Gives a replay what is due: all that belongs to this tick's state, and perhaps the next's input.
    pub(super) fn follow_script(&mut self, with_input: bool) -> Result<(), Trouble> {
        loop {
            let play = self.playing()?;
            let (frame, is_over) =
                (play.frame, play.rewind.script_end != 0 && !play.is_replaying());
            let is_due =
                |entry: &mut Entry| entry.is_within(frame) || with_input && entry.frame == frame;
            match play.rewind.script.pop_front_if(is_due) {
                Some(entry) => self.act_or_warn(entry.action, entry.is_scripted)?,
                None if is_over => return self.end_replay(),
                None => return Ok(()),
            }
        }
    }

    fn act_or_warn(&mut self, action: Action, is_scripted: bool) -> Result<(), Trouble> {
        match self.perform(action.clone(), is_scripted) {
            Err(Trouble::Refused(reason)) => {
                self.link.log(Level::Warning, format!("an edit is left out ({action}): {reason}"))
            }
            outcome => outcome?,
        }
        Ok(())
    }

    fn end_replay(&mut self) -> Result<(), Trouble> {
        let play = self.playing()?;
        (play.rewind.script, play.rewind.script_end) = Default::default();
        play.hand_back_controls();
        self.tell_playback()
    }

    pub(super) fn tell_playback(&mut self) -> Result<(), Trouble> {
        let playback =
            if self.playing()?.is_replaying() { Playback::Replay } else { Playback::Live };
        self.ask(&Request::SetPlayback(playback)).map(drop)
    }

    pub(super) fn set_loop(&mut self, range: Option<(u64, u64)>) -> Result<(), Trouble> {
        let play = self.playing()?;
        let (first, last) = (play.history.first(), play.history.end().max(play.rewind.script_end));
        if range.is_some_and(|(from, to)| from < first || to <= from || to > last) {
            return Err(format!(
                "a loop goes from one tick to a later one, within {first} to {last}"
            )
            .into());
        }
        play.rewind.looped = range;
        self.start_lap()
    }

    /// Replays the loop from its start, if there is one.
    pub(super) fn start_lap(&mut self) -> Result<(), Trouble> {
        let play = self.playing()?;
        let Some((from, _)) = play.rewind.looped else { return Ok(()) };
        let from = from.max(play.history.first());
        self.seek(from)?;
        let rewind = &mut self.playing()?.rewind;
        if let Some(divergence) = &rewind.divergence {
            rewind.looped = None;
            return Err(format!("the loop cannot start: {divergence}").into());
        }
        self.go_on(true)?;
        self.playing()?.resume();
        Ok(())
    }
}
