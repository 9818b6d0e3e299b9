//! Moves the present on, and writes the history of that.

use crate::api::error::SessionError;
use crate::author::Author;
use crate::history::{Entry, MarkKind, Script, Segment};
use crate::play::game::{Context, Play, PlayNews, Quit};
use crate::play::plan::Tuned;
use crate::project::Project;
use crate::runtime::connection::Connection;
use glam::Vec3;
use rekindle_model::diagnostic::Level;
use rekindle_model::presentation::Delivered;
use rekindle_model::settings::Settings;
use rekindle_model::view::GLOBALS;
use rekindle_runner::{Playback, Request};
use rekindle_world::{Alarm, Hashing, Operation, TickHash, TickOptions};
use std::time::{Duration, Instant};

/// How long the runner ticks before the session gets a turn.
const BATCH: Duration = Duration::from_millis(20);
/// One of this size takes about a millisecond.
const LARGE_CHECKPOINT_BYTES: usize = 256 << 10;

impl Play {
    /// Does something for the user or a mod.
    pub(crate) fn act(
        &mut self,
        cx: &mut Context<'_>,
        operation: Operation,
        author: Author,
    ) -> Result<(), SessionError> {
        let (is_scripted, is_lead_in) = (author.is_mod(), author == Author::RestartedMod);
        let script = is_scripted
            .then(|| cx.runner.frontend.running_mod.clone().map_or(Script::Restart, Script::Mod));
        let mut entry =
            Entry { is_scripted, script, is_lead_in, ..Entry::new(self.frame, operation) };
        note_scene(cx, &mut entry)?;
        self.perform(cx, entry)
    }

    /// Does it in the scene that is playing.
    pub(super) fn perform(
        &mut self,
        cx: &mut Context<'_>,
        entry: Entry,
    ) -> Result<(), SessionError> {
        cx.runner.apply(&entry.operation)?;
        if !entry.is_scripted {
            self.drop_replayed_edits_like(&entry);
        }
        self.note_done(cx, entry);
        Ok(())
    }

    /// Logs what the runner has done. In the past it waits for the game to go on instead, and the
    /// runner only shows its effect.
    pub(super) fn note_done(&mut self, cx: &mut Context<'_>, entry: Entry) {
        let is_by_hand = !entry.is_scripted
            && !matches!(
                entry.operation,
                Operation::Begin | Operation::Input(_) | Operation::Catalog(_)
            );
        if self.past().is_some() {
            self.tuning.push(entry);
            return self.news.push(PlayNews::Tuned);
        }
        if is_by_hand {
            Tuned::by(&entry).into_iter().for_each(|field| self.tuning.forget(field));
            cx.runner.frontend.marks.add(self.frame, MarkKind::Edit, &entry.operation);
        }
        self.history.log(entry);
    }

    /// The user's new value of a field wins over those that a replay has yet to get to.
    pub(super) fn drop_replayed_edits_like(&mut self, entry: &Entry) {
        if let Some((field, replay)) = Tuned::by(entry).zip(self.state.replay_mut()) {
            replay.entries.retain(|entry| !field.replaces(entry));
        }
    }

    /// Whether the first `start`s may have yet to run.
    pub(crate) fn needs_begin(&self) -> bool {
        self.needs_begin
    }

    pub(crate) fn begin(&mut self, cx: &mut Context<'_>) -> Result<(), SessionError> {
        self.needs_begin = false;
        self.act(cx, Operation::Begin, Author::User)
    }

    pub(crate) fn is_asset_scan_due(&self) -> bool {
        self.assets.is_scan_due()
    }

    /// Tells the game of files and settings that have changed.
    pub(crate) fn follow_assets(
        &mut self,
        cx: &mut Context<'_>,
        project: &Project,
        settings: &Settings,
    ) -> Result<(), SessionError> {
        let Some(catalog) = self.assets.scan(project, settings) else { return Ok(()) };
        cx.runner.runtime.share_texts(&self.assets.texts);
        let outcome = cx.runner.apply(&Operation::Catalog(catalog));
        // It runs no hook, so if the runner has died, the next one takes it from the log.
        self.note_done(cx, Entry::new(self.frame, Operation::Catalog(catalog)));
        outcome
    }

    /// Runs at least one tick and at most `count`, or up to `alarm`. Returns the game time, and the
    /// messages of the alarm's topics.
    pub(crate) fn run_ticks(
        &mut self,
        cx: &mut Context<'_>,
        count: u64,
        is_drawn: bool,
        alarm: Alarm,
    ) -> Result<(f64, Vec<Delivered>), SessionError> {
        self.feed_replay(cx, true)?;
        if self.state.is_live() && !self.input.unsent.is_empty() {
            self.act(cx, Operation::Input(self.input.unsent.clone()), Author::User)?;
            self.input.unsent.clear();
        }
        let count = count.min(self.ticks_to_next_stop());
        let alarm = Alarm { scenes: !self.undo.done().is_empty(), quit: true, ..alarm };
        let options = TickOptions { is_drawn, alarm, ..self.tick_options(cx) };
        let (done, report) = cx.runner.tick(count, BATCH, options).inspect_err(|error| {
            if let SessionError::Faulted(raw) = error {
                self.note_ticks(
                    raw.finished_frame.saturating_sub(self.frame).min(count),
                    Vec::new(),
                );
            }
        })?;
        self.note_ticks(done, report.tick_hashes);
        // Ending a replay would throw away the history that is being looked into.
        let holds = self.holds_at_quit || self.is_replaying();
        self.quit = report.has_quit.then_some(if holds { Quit::Held } else { Quit::Due });
        self.note_readings(report.readings);
        report.loaded_scene.map(|scene| self.tune_again(cx, &scene)).transpose()?;
        self.feed_replay(cx, false)?;
        Ok((report.time, report.overheard))
    }

    fn ticks_to_next_stop(&self) -> u64 {
        let replay = self.state.replay();
        let stops = [
            replay.and_then(|it| it.entries.front()).map(|it| it.frame),
            replay.map(|it| it.end),
            self.looped.map(|(_, to)| to),
            Some(self.history.next_keyframe()),
        ];
        let ahead = stops.into_iter().flatten().filter(|&stop| stop > self.frame);
        ahead.min().map_or(u64::MAX, |stop| stop - self.frame)
    }

    fn note_ticks(&mut self, count: u64, hashes: Vec<TickHash>) {
        self.frame += count;
        self.history.log_ticks(count, hashes);
    }

    pub(super) fn note_readings(&mut self, readings: Vec<(u64, Vec<Vec3>)>) {
        self.news.extend((!readings.is_empty()).then_some(PlayNews::Readings(readings)));
    }

    /// What the history and the plots need to know of each tick.
    pub(super) fn tick_options(&self, cx: &Context<'_>) -> TickOptions {
        let hashing = if self.history.can_rewind() { Hashing::Affordably } else { Hashing::Never };
        TickOptions { hashing, probes: cx.probes.clone(), ..TickOptions::default() }
    }

    /// Gives a replay what is due: all that belongs to this tick's state, and perhaps the next's
    /// input. An entry whose hook faults stays, for the retry.
    pub(super) fn feed_replay(
        &mut self,
        cx: &mut Context<'_>,
        with_input: bool,
    ) -> Result<(), SessionError> {
        let frame = self.frame;
        let is_due = |entry: &&Entry| entry.is_within(frame) || with_input && entry.frame == frame;
        while let Some(entry) = self.state.replay().and_then(|it| it.entries.front().filter(is_due))
        {
            let mut entry = Entry { is_lead_in: false, ..entry.clone() };
            note_scene(cx, &mut entry)?;
            for entry in try_apply(cx, vec![entry])? {
                self.note_done(cx, entry);
            }
            self.state.replay_mut().map(|replay| replay.entries.pop_front());
        }
        if self.state.replay().is_some_and(|replay| frame >= replay.end) {
            self.go_live(cx)?;
        }
        Ok(())
    }

    pub(super) fn go_live(&mut self, cx: &mut Context<'_>) -> Result<(), SessionError> {
        let unplayed = self.state.replay_mut().map(|it| std::mem::take(&mut it.entries));
        self.forget_steps_of(unplayed.into_iter().flatten());
        self.state.branch(None);
        self.input.hand_back();
        self.tell_playback(cx)
    }

    pub(crate) fn playback(&self) -> Playback {
        if self.is_replaying() { Playback::Replay } else { Playback::Live }
    }

    pub(super) fn tell_playback(&self, cx: &mut Context<'_>) -> Result<(), SessionError> {
        cx.runner.tell(&Request::SetPlayback(self.playback()))
    }

    pub(crate) fn checkpoint_if_due(&mut self, cx: &mut Context<'_>) -> Result<(), SessionError> {
        if self.history.is_checkpoint_due() {
            self.checkpoint(cx)?;
            self.keep_to_budget(cx);
        }
        Ok(())
    }

    /// From here on, recovery starts from a state that `cx.build` has saved.
    pub(crate) fn checkpoint(&mut self, cx: &mut Context<'_>) -> Result<(), SessionError> {
        let (began, checkpoint) = (Instant::now(), cx.runner.checkpoint()?);
        self.history.add(Segment::new(cx.build.clone(), self.frame, checkpoint), began.elapsed());
        Ok(())
    }

    /// Begins the history of a build that has just taken the game over. A second checkpoint shows at
    /// once whether that can save it, but would be a third of a large world's stall.
    pub(crate) fn begin_build(&mut self, cx: &mut Context<'_>) -> Result<(), SessionError> {
        if self.history.newest().checkpoint.len() < LARGE_CHECKPOINT_BYTES {
            return self.checkpoint(cx);
        }
        self.history.hand_on(cx.build.clone());
        Ok(())
    }

    /// Not for a seek's own checkpoint, which must not cost the tick that is sought.
    pub(crate) fn keep_to_budget(&mut self, cx: &mut Context<'_>) {
        let was_whole = self.history.first() == 0 && self.history.can_rewind();
        self.history.shed(|first| cx.runner.runtime.services.forget_before(first));
        if was_whole && self.history.first() > 0 {
            let budget = self.history.budget() >> 20;
            let message = format!(
                "the history has filled its {budget} MiB, so its oldest ticks are dropped from now on: `history-budget-mib` sets how much it keeps"
            );
            cx.log(Level::Info, message);
        }
    }
}

/// Ties what the user does to entities to the scene that is playing, unless it has one.
pub(super) fn note_scene(cx: &mut Context<'_>, entry: &mut Entry) -> Result<(), SessionError> {
    let is_about_entities = match &entry.operation {
        Operation::Edit(edit) => edit.entity != GLOBALS,
        operation => matches!(operation, Operation::Add { .. } | Operation::Arrange(_)),
    };
    if is_about_entities && !entry.is_scripted && entry.scene.is_none() {
        entry.scene = Some(cx.runner.scene()?);
    }
    Ok(())
}

/// Gives those that the game took. Under other code or at another tick, it may not.
pub(super) fn try_apply(
    cx: &mut Context<'_>,
    entries: Vec<Entry>,
) -> Result<Vec<Entry>, SessionError> {
    let outcomes = cx.runner.apply_entries(&entries)?.into_iter().zip(entries);
    let if_taken = |(refusal, entry): (Option<String>, Entry)| {
        let Some(reason) = refusal else { return Some(entry) };
        cx.log(Level::Warning, format!("an edit is left out ({}): {reason}", entry.operation));
        None
    };
    Ok(outcomes.filter_map(if_taken).collect())
}
