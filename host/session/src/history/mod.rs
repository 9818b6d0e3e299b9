//! Checkpoints and the tick log. They are kept in the editor, so that they outlive the runner.
//!
//! Any recorded state is a checkpoint plus the log entries after it. The newest checkpoint is
//! renewed as often as that is cheap, so that recovery has little or nothing to replay; older
//! ones are kept far enough apart for ten minutes to fit the budget.

mod marks;
mod segment;
#[cfg(test)]
mod tests;

pub(crate) use marks::Marks;
pub use marks::{Mark, MarkKind};
pub(crate) use segment::{Entry, Script, Segment, UndoPart};

use rekindle_model::catalog::Digest;
use rekindle_world::{Operation, TickHash};
use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

/// Renewing the newest checkpoint takes at most one part in this many of the time.
const DUTY: u32 = 100;
const HORIZON_TICKS: usize = 10 * 60 * 60;
const MIN_SPACING_TICKS: usize = 60;
/// How much log a game that cannot rewind keeps, for the recording of a fault.
const PLAYERS_LOG_BYTES: usize = 32 << 20;

/// What the history needs to know of a build.
pub(crate) trait Kept: Clone + PartialEq {
    fn bytes(&self) -> usize;
}

pub(crate) struct History<B> {
    /// Oldest first, and never empty.
    segments: VecDeque<Segment<B>>,
    /// The log of the segments that were dropped, which a recording needs. Absent if it outgrew
    /// its share of the budget.
    prologue: Option<Vec<Entry>>,
    prologue_bytes: usize,
    /// What all but the newest segment take, their builds included.
    older_bytes: usize,
    /// With 0, there is only the newest segment.
    budget: usize,
    next_due: Instant,
    /// The time that the newest checkpoint took.
    pub cost: Duration,
}

/// How much of a log to keep.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Keep {
    All,
    Edits,
    Nothing,
}

impl<B: Kept> History<B> {
    /// `cost` is the time that the checkpoint took, here and in [`Self::add`].
    pub(crate) fn new(first: Segment<B>, cost: Duration, budget: usize) -> Self {
        let (segments, next_due) = ([first].into(), Instant::now() + cost * DUTY);
        Self {
            segments,
            prologue: Some(Vec::new()),
            prologue_bytes: 0,
            older_bytes: 0,
            budget,
            next_due,
            cost,
        }
    }

    /// What recovery starts from.
    pub(crate) fn newest(&self) -> &Segment<B> {
        &self.segments[self.segments.len() - 1]
    }

    fn newest_mut(&mut self) -> &mut Segment<B> {
        self.segments.back_mut().expect("there is always a segment")
    }

    pub(crate) fn segments(&self) -> impl DoubleEndedIterator<Item = &Segment<B>> {
        self.segments.iter()
    }

    /// The oldest tick that can be shown.
    pub(crate) fn first(&self) -> u64 {
        self.segments[0].frame
    }

    /// The present.
    pub(crate) fn end(&self) -> u64 {
        self.newest().end
    }

    pub(crate) fn bytes(&self) -> usize {
        self.prologue_bytes
            + self.older_bytes
            + self.newest().checkpoint.len()
            + self.newest().log_bytes
    }

    pub(crate) fn can_rewind(&self) -> bool {
        self.budget > 0
    }

    /// It is entered at the present.
    pub(crate) fn log(&mut self, entry: Entry) {
        let frame = self.end();
        self.newest_mut().push(Entry { frame, ..entry });
    }

    /// Takes from a replay the prints of the last ticks, if a fault has lost the first ones.
    pub(crate) fn complete_hashes(&mut self, mut tick_hashes: Vec<TickHash>) {
        let newest = self.newest_mut();
        let known = newest.tick_hashes.last().map_or(newest.frame, |tick_hash| tick_hash.frame);
        tick_hashes.retain(|tick_hash| tick_hash.frame > known);
        newest.extend_to(newest.end, tick_hashes);
    }

    /// The last change of the catalog up to the state of `frame`.
    pub(crate) fn catalog_at(&self, frame: u64) -> Option<Digest> {
        let log = self.segments.iter().flat_map(|it| &it.log).rev();
        log.filter(|entry| entry.is_within(frame)).find_map(|entry| match entry.operation {
            Operation::Catalog(digest) => Some(digest),
            _ => None,
        })
    }

    pub(crate) fn log_ticks(&mut self, count: u64, tick_hashes: Vec<TickHash>) {
        let end = self.end() + count;
        self.newest_mut().extend_to(end, tick_hashes);
    }

    /// The tick that needs a checkpoint however fast the game runs, so that no seek is long.
    pub(crate) fn next_keyframe(&self) -> u64 {
        let kept = self.segments.len() - 1 - usize::from(self.is_newest_passing());
        self.segments[kept].frame.saturating_add(self.spacing())
    }

    pub(crate) fn is_checkpoint_due(&self) -> bool {
        !self.newest().is_bare()
            && (Instant::now() >= self.next_due || self.end() >= self.next_keyframe())
    }

    fn spacing(&self) -> u64 {
        let spacing = (2 * self.newest().checkpoint.len() * HORIZON_TICKS).checked_div(self.budget);
        spacing.map_or(u64::MAX, |spacing| spacing.max(MIN_SPACING_TICKS) as u64)
    }

    /// Whether the newest checkpoint is too near the one before to be kept once there is a newer.
    fn is_newest_passing(&self) -> bool {
        let (newest, before) = (self.newest(), self.segments.iter().nth_back(1));
        before.is_some_and(|it| {
            it.build == newest.build && newest.frame < it.frame.saturating_add(self.spacing())
        })
    }

    pub(crate) fn add(&mut self, segment: Segment<B>, cost: Duration) {
        (self.next_due, self.cost) = (Instant::now() + cost * DUTY, cost);
        if self.is_newest_passing() {
            self.drop_newest_checkpoint();
        }
        self.segments.push_back(segment);
        self.weigh();
    }

    /// Has a new build go on from the newest checkpoint, which must be the present.
    pub(crate) fn hand_on(&mut self, build: B) {
        let segment = Segment { build, is_inherited: true, ..self.newest().beginning() };
        self.add(segment, self.cost);
    }

    /// Has the segment before lead up to the present. False if there is none.
    pub(crate) fn drop_newest_checkpoint(&mut self) -> bool {
        let has_older = self.segments.len() > 1;
        let Some(dropped) = self.segments.pop_back_if(|_| has_older) else { return false };
        let older = self.newest_mut();
        dropped.log.into_iter().for_each(|entry| older.push(entry));
        // Another build's hashes would be no measure of this one's ticks.
        let is_same_build = older.build == dropped.build;
        older.extend_to(dropped.end, dropped.tick_hashes.into_iter().filter(|_| is_same_build));
        self.weigh();
        true
    }

    pub(crate) fn budget(&self) -> usize {
        self.budget
    }

    /// Drops the oldest segments until the rest fit the budget. `beside` is told the first tick
    /// that is left, and gives what else is kept for the ticks from there on.
    pub(crate) fn shed(&mut self, mut beside: impl FnMut(u64) -> usize) {
        // The log needs room to grow until the next checkpoint.
        while self.bytes() + beside(self.first()) > self.budget - self.budget / 64
            && self.segments.len() > 1
            && let Some(oldest) = self.segments.pop_front()
        {
            self.prologue_bytes += oldest.log.iter().map(Entry::bytes).sum::<usize>();
            self.prologue.iter_mut().for_each(|prologue| prologue.extend_from_slice(&oldest.log));
            let share = if self.can_rewind() { self.budget / 4 } else { PLAYERS_LOG_BYTES };
            self.prologue.take_if(|_| self.prologue_bytes > share);
            self.prologue_bytes *= usize::from(self.prologue.is_some());
            self.weigh();
        }
    }

    fn weigh(&mut self) {
        let weight = |(it, next): (&Segment<B>, &Segment<B>)| {
            it.checkpoint.len()
                + it.log_bytes
                + if it.build == next.build { 0 } else { it.build.bytes() }
        };
        self.older_bytes = self.segments.iter().zip(self.segments.iter().skip(1)).map(weight).sum();
    }

    /// The segment that shows `frame` with the build that played it, or with a later one under
    /// which that state was edited.
    fn index_of(&self, frame: u64) -> usize {
        let covering = self.segments.partition_point(|it| it.end < frame)
            ..self.segments.partition_point(|it| it.frame <= frame);
        let is_edited = |index: &usize| {
            let mut log = self.segments[*index].log.iter().take_while(|it| it.frame <= frame);
            log.any(|entry| {
                entry.is_within(frame) && !matches!(entry.operation, Operation::Catalog(_))
            })
        };
        let chosen = covering.clone().skip(1).rfind(is_edited).unwrap_or(covering.start);
        let is_same_build =
            |index: &usize| self.segments[*index].build == self.segments[chosen].build;
        (chosen..covering.end).take_while(is_same_build).last().unwrap_or(chosen)
    }

    /// The way to the state of a tick from [`Self::first`] to [`Self::end`].
    pub(crate) fn way_to(&self, frame: u64) -> Segment<B> {
        self.segments[self.index_of(frame)].up_to(frame)
    }

    /// All that leads to that state, oldest first.
    pub(crate) fn whole_way_to(&self, frame: u64) -> Vec<Segment<B>> {
        self.segments.range(..self.index_of(frame)).cloned().chain([self.way_to(frame)]).collect()
    }

    /// Each segment, with the ticks from `first` on that a seek shows by it.
    pub(crate) fn showing(&self, first: u64) -> Vec<(Segment<B>, RangeInclusive<u64>)> {
        let ticks_of = |(index, it): (usize, &Segment<B>)| {
            let is_elsewhere = |frame: u64| u64::from(self.index_of(frame) != index);
            let ticks = first.max(it.frame + is_elsewhere(it.frame))
                ..=it.end.checked_sub(is_elsewhere(it.end))?;
            (!ticks.is_empty()).then(|| (it.clone(), ticks))
        };
        self.segments.iter().enumerate().filter_map(ticks_of).collect()
    }

    /// All that was done after the state of `frame`.
    pub(crate) fn log_after(&self, frame: u64) -> impl Iterator<Item = &Entry> {
        let later = self.segments.range(self.index_of(frame)..).flat_map(|segment| &segment.log);
        later.filter(move |entry| !entry.is_within(frame))
    }

    /// What is kept of the log that leads to the state of `frame`.
    pub(crate) fn log_up_to(&self, frame: u64) -> impl Iterator<Item = &Entry> {
        self.segments.iter().flat_map(|it| &it.log).filter(move |entry| entry.is_within(frame))
    }

    /// All that was done since Play, unless that has been lost.
    pub(crate) fn whole_log(&self) -> Option<impl Iterator<Item = &Entry>> {
        Some(self.prologue.as_ref()?.iter().chain(self.segments.iter().flat_map(|it| &it.log)))
    }

    /// Makes `frame` the present.
    pub(crate) fn forget_after(&mut self, frame: u64) {
        let last = self.way_to(frame);
        self.segments.truncate(self.index_of(frame));
        self.segments.push_back(last);
        self.weigh();
    }

    /// Forgets what cannot be replayed after the newest checkpoint, and returns the edits among it.
    pub(crate) fn trim_log(&mut self, keep: Keep) -> Vec<Operation> {
        if keep == Keep::All {
            return Vec::new();
        }
        let newest = self.newest_mut();
        let bare = newest.beginning();
        let mut lost = Vec::new();
        for entry in std::mem::replace(newest, bare).log {
            match entry.operation {
                Operation::Begin => {}
                // Without these, keys would stick and files go stale.
                Operation::Input(_) | Operation::Catalog(_) => self.log(entry),
                _ if keep == Keep::Edits => self.log(entry),
                _ => lost.push(entry.operation),
            }
        }
        lost
    }
}
