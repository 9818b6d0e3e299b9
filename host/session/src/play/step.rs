//! One step of the undo stack of a running game.

use crate::history::Entry;
use crate::play::plan::{Tuned, last_of_each};
use crate::play::tuning::Point;
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

/// An edit, after the scene or prefab of its entity if that has one.
pub(super) type FiledEdit = (Option<String>, Entry);

pub(super) struct LiveStep {
    pub number: u64,
    /// What was pending for the past before it, and after it.
    pub tuning: [Point; 2],
    edits: Vec<FiledEdit>,
    /// How many there were when the pointless ones were last dropped.
    tidy_count: usize,
    /// Last to be made first.
    reversal: Vec<Entry>,
    /// The hashes of the fields that it has.
    reversed: HashSet<u64>,
    hasher: RandomState,
}

impl LiveStep {
    pub(super) fn new(number: u64, tuning: Point) -> Self {
        let (edits, tidy_count, reversal, reversed, hasher) = Default::default();
        Self { number, tuning: [tuning; 2], edits, tidy_count, reversal, reversed, hasher }
    }

    /// A drag or a loop may add any number. Of each field it keeps the oldest value and the newest.
    pub(super) fn add(
        &mut self,
        edit: FiledEdit,
        reversal: impl DoubleEndedIterator<Item = Entry>,
    ) {
        let is_first = |entry: &Entry| {
            Tuned::by(entry).is_none_or(|it| self.reversed.insert(self.hasher.hash_one(it)))
        };
        self.reversal.extend(reversal.rev().filter(is_first));
        self.edits.push(edit);
        if self.edits.len() > 2 * self.tidy_count {
            self.edits = self.edits().into_iter().cloned().collect();
            self.tidy_count = self.edits.len();
        }
    }

    pub(super) fn edits(&self) -> Vec<&FiledEdit> {
        last_of_each(self.edits.iter(), |(_, entry)| entry)
    }

    pub(super) fn reversal(&self) -> impl Iterator<Item = &Entry> {
        self.reversal.iter().rev()
    }
}
