//! What the user has done while looking at the past. It counts once the game goes on.

use crate::history::Entry;
use crate::play::plan::{Tuned, last_of_each};

#[derive(Default)]
pub(super) struct Tuning {
    /// Also those that a later one has made pointless.
    entries: Vec<Entry>,
    /// Counts the removals, after which earlier points mean nothing.
    epoch: u64,
}

/// How far it had come at some moment.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Point {
    epoch: u64,
    count: usize,
}

impl Tuning {
    pub(super) fn entries(&self) -> Vec<&Entry> {
        last_of_each(self.entries.iter(), |entry| entry)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(super) fn push(&mut self, entry: Entry) {
        self.entries.push(entry);
    }

    pub(super) fn forget(&mut self, field: Tuned<'_>) {
        self.epoch += self.entries.extract_if(.., |earlier| field.replaces(earlier)).count() as u64;
    }

    pub(super) fn clear(&mut self) {
        *self = Self { entries: Vec::new(), epoch: self.epoch + 1 };
    }

    pub(super) fn point(&self) -> Point {
        Point { epoch: self.epoch, count: self.entries.len() }
    }

    /// Forgets what has been added since.
    pub(super) fn go_back_to(&mut self, point: Point) {
        if point.epoch == self.epoch {
            self.entries.truncate(point.count);
        }
    }
}
