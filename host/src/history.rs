//! Checkpoints and the tick log. They are kept in the editor, so that they outlive the runner.
//!
//! Any recorded state is a checkpoint plus the log entries after it. The newest checkpoint is
//! renewed as often as that is cheap, so that recovery has little or nothing to replay; older
//! ones are kept far enough apart for ten minutes to fit the budget.

use crate::world::Action;
use serde_bytes::ByteBuf;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Checkpoints take at most one part in this many of the time.
const DUTY: u32 = 25;
const HORIZON_TICKS: usize = 10 * 60 * 60;
const MIN_SPACING_TICKS: usize = 60;

/// Something that changed the world.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Entry {
    /// The first `start`s ran.
    Begin,
    Ticks(u64),
    Act(Action),
}

/// A checkpoint and what happened after it, all under one build.
pub(crate) struct Segment {
    pub frame: u64,
    pub checkpoint: Arc<ByteBuf>,
    pub log: Vec<Entry>,
    /// The generation of the build.
    build: u64,
    /// What the checkpoint and the log take.
    bytes: usize,
}

pub(crate) struct History {
    older: VecDeque<Segment>,
    newest: Segment,
    older_bytes: usize,
    budget: usize,
    next_due: Instant,
}

/// A checkpoint, and where it is from.
pub(crate) struct Taken {
    pub frame: u64,
    pub build: u64,
    pub checkpoint: ByteBuf,
    pub cost: Duration,
}

impl From<Taken> for Segment {
    fn from(Taken { frame, build, checkpoint, .. }: Taken) -> Self {
        Self {
            frame,
            build,
            bytes: checkpoint.len(),
            checkpoint: Arc::new(checkpoint),
            log: Vec::new(),
        }
    }
}

impl Segment {
    fn push(&mut self, entry: Entry) {
        if let (Entry::Ticks(more), Some(Entry::Ticks(ticks))) = (&entry, self.log.last_mut()) {
            *ticks += more;
            return;
        }
        self.bytes += size_of::<Entry>();
        if let Entry::Act(action) = &entry {
            self.bytes += postcard::to_stdvec(action).map_or(0, |bytes| bytes.len());
        }
        self.log.push(entry);
    }
}

impl History {
    pub(crate) fn new(first: Taken, budget: usize) -> Self {
        let next_due = Instant::now() + first.cost * DUTY;
        Self { older: VecDeque::new(), newest: first.into(), older_bytes: 0, budget, next_due }
    }

    /// What recovery starts from.
    pub(crate) fn newest(&self) -> &Segment {
        &self.newest
    }

    pub(crate) fn bytes(&self) -> usize {
        self.older_bytes + self.newest.bytes
    }

    pub(crate) fn log(&mut self, entry: Entry) {
        self.newest.push(entry);
    }

    pub(crate) fn is_checkpoint_due(&self) -> bool {
        !self.newest.log.is_empty() && Instant::now() >= self.next_due
    }

    pub(crate) fn add(&mut self, taken: Taken) {
        self.next_due = Instant::now() + taken.cost * DUTY;
        let previous = std::mem::replace(&mut self.newest, taken.into());
        let spacing =
            (2 * previous.checkpoint.len() * HORIZON_TICKS / self.budget).max(MIN_SPACING_TICKS);
        match self.older.back_mut() {
            Some(last)
                if last.build == previous.build && previous.frame < last.frame + spacing as u64 =>
            {
                self.older_bytes -= last.bytes;
                previous.log.into_iter().for_each(|entry| last.push(entry));
                self.older_bytes += last.bytes;
            }
            _ => {
                self.older_bytes += previous.bytes;
                self.older.push_back(previous);
            }
        }
        while self.bytes() > self.budget
            && let Some(oldest) = self.older.pop_front()
        {
            self.older_bytes -= oldest.bytes;
        }
    }

    /// Forgets what cannot be replayed after the newest checkpoint, and returns the edits among it.
    pub(crate) fn trim_log(&mut self, keep: Keep) -> Vec<Action> {
        let is_lost = |entry: &mut Entry| match (keep, entry) {
            // Keys would stick, and files go stale.
            (Keep::All, _) | (_, Entry::Act(Action::Input(_) | Action::Catalog(_))) => false,
            (Keep::Edits, entry) => !matches!(entry, Entry::Act(_)),
            (Keep::Nothing, _) => true,
        };
        let lost = self.newest.log.extract_if(.., is_lost);
        lost.filter_map(|entry| if let Entry::Act(action) = entry { Some(action) } else { None })
            .collect()
    }
}

/// How much of a log to keep.
#[derive(Clone, Copy)]
pub(crate) enum Keep {
    All,
    Edits,
    Nothing,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn taken(frame: u64, size: usize) -> Taken {
        Taken { frame, build: 1, checkpoint: ByteBuf::from(vec![0; size]), cost: Duration::ZERO }
    }

    fn play(ticks: u64, size: usize, budget: usize) -> History {
        let mut history = History::new(taken(0, size), budget);
        for frame in 1..=ticks {
            history.log(Entry::Ticks(1));
            history.add(taken(frame, size));
            assert!(history.bytes() <= budget.max(size));
        }
        history
    }

    #[test]
    fn the_log_leads_from_each_kept_checkpoint_to_the_next() {
        let history = play(200, 10, 1 << 20);
        let kept: Vec<_> = history.older.iter().map(|it| (it.frame, it.log.clone())).collect();
        let expected = [(0, 60), (60, 60), (120, 60), (180, 20)];
        assert_eq!(kept, expected.map(|(frame, ticks)| (frame, vec![Entry::Ticks(ticks)])));
    }

    #[test]
    fn a_large_world_is_kept_less_often_so_that_ten_minutes_fit() {
        let history = play(36_000, 10_000, 1 << 20);
        assert_eq!(history.older[0].frame, 0);
        assert_eq!(history.older[1].frame, 686);
    }

    #[test]
    fn past_the_budget_the_oldest_goes_and_the_newest_never_does() {
        assert!(play(100_000, 1000, 100_000).older[0].frame > 0);
        assert_eq!(play(10, 1000, 10).newest().frame, 10);
    }
}
