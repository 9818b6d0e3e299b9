//! Fits a journal to new code, from the steps that a dry run of that code reaches.
//!
//! The past never runs again. A finished step is matched wherever it now is; a new one before the
//! pending step is skipped; a deleted one is dropped. If the pending step is gone, the coroutine
//! goes on after the last match.

use super::journal::{Done, Journal, Kept, Key, Kind, Pending};
use std::rc::Rc;

/// A dry run that has skipped this many steps is in an endless loop.
const MAX_SKIPPED: usize = 10_000;

/// The labels in a routine's text, as it was when the journal was written and as it is now. Only
/// their counts tell an edited `wait(1.0)` from a step inserted before the next `wait(1.0)`.
#[derive(Clone)]
pub(super) struct Edit {
    pub old: Rc<[u32]>,
    pub new: &'static [u32],
}

impl Edit {
    fn has_removed(&self, key: Key) -> bool {
        count(&self.old, key) > count(self.new, key)
    }

    fn has_added(&self, key: Key) -> bool {
        count(&self.old, key) < count(self.new, key)
    }
}

fn count(labels: &[u32], key: Key) -> usize {
    labels.iter().filter(|&&label| label == key.label).count()
}

pub(super) struct Search {
    edit: Edit,
    old: Journal,
    is_matched: Vec<bool>,
    /// The steps that the new code has reached, and whether each is one of the old.
    reached: Vec<(Done, bool)>,
    /// The best place so far for the pending step, with the key that it has there.
    candidate: Option<(usize, Key)>,
    /// Whether the dry run met a new step whose result it cannot know.
    is_stuck: bool,
}

/// What a step is to do in a dry run.
pub(super) enum Verdict {
    Return(Kept),
    /// It is the pending one.
    Enter(Pending),
    Stop,
}

/// What came of a search.
pub(super) enum Placed {
    Fully,
    /// The pending step was passed over in the hope of a better place, so its inside is unplaced.
    Outwardly,
    Nowhere,
}

impl Search {
    pub(super) fn new(old: Journal, edit: Edit) -> Self {
        let is_matched = vec![false; old.done.len()];
        Self { edit, old, is_matched, reached: Vec::new(), candidate: None, is_stuck: false }
    }

    pub(super) fn meet(&mut self, key: Key) -> Verdict {
        if let Some(index) = self.find_done(key) {
            self.is_matched[index] = true;
            let result = self.old.done[index].result.clone();
            self.reached.push((Done { key, result: result.clone() }, true));
            return Verdict::Return(result);
        }
        let (is_complete, pending) =
            (self.is_complete(), self.old.pending.as_ref().map(|it| it.key));
        // A scope with a new label is another scope, as a new line of dialogue must be shown.
        let is_edited =
            |old: Key| is_complete && old.kind != Kind::Scope && self.was_edited(old, key);
        if pending.is_some_and(|old| old == key || is_edited(old)) {
            if self.candidate.is_none_or(|(place, _)| self.last_match() > place) {
                self.candidate = Some((self.reached.len(), key));
            }
            if let Some(pending) = self.old.pending.take_if(|_| is_complete) {
                return Verdict::Enter(Pending { key, ..pending });
            }
        } else if is_complete && pending.is_none_or(|old| self.edit.has_removed(old)) {
            return Verdict::Stop;
        }
        self.is_stuck = !key.can_be_skipped();
        if self.is_stuck || self.reached.len() > self.old.done.len() + MAX_SKIPPED {
            return Verdict::Stop;
        }
        self.reached.push((Done { key, result: Kept::default() }, false));
        Verdict::Return(Kept::default())
    }

    /// The finished step that `key` is: the next one, edited or not, or else one that has moved.
    fn find_done(&self, key: Key) -> Option<usize> {
        let (done, next) = (&self.old.done, self.next());
        if done.get(next).is_some_and(|old| self.was_edited(old.key, key)) {
            return Some(next);
        }
        let mut nearest_first = (next..done.len()).chain(0..next);
        nearest_first.find(|&index| {
            let is_passed = index < next || self.candidate.is_some();
            let is_deleted_twin = is_passed && self.edit.has_removed(key);
            done[index].key == key && !self.is_matched[index] && !is_deleted_twin
        })
    }

    /// A step whose text was edited is a new one that stands where one of its kind has gone.
    fn was_edited(&self, old: Key, new: Key) -> bool {
        Key { label: new.label, ..old } == new
            && self.edit.has_removed(old)
            && self.edit.has_added(new)
    }

    /// Whether each finished step has been met, or is known to be deleted.
    fn is_complete(&self) -> bool {
        let next = self.next();
        // A new twin of the pending step may stand before the edited form of a finished one.
        let is_unsure = self.old.pending.as_ref().is_some_and(|it| self.edit.has_added(it.key));
        self.old.done.iter().enumerate().all(|(index, &Done { key, .. })| {
            let could_come = || index >= next && (is_unsure || self.edit.new.contains(&key.label));
            self.is_matched[index] || self.edit.has_removed(key) && !could_come()
        })
    }

    /// The finished step after the furthest that has been met.
    fn next(&self) -> usize {
        self.is_matched.iter().rposition(|&it| it).map_or(0, |last| last + 1)
    }

    /// `entered` is the pending step, if the dry run got to enter it.
    pub(super) fn conclude(mut self, entered: Option<Pending>) -> (Journal, Placed) {
        let place = self.candidate.map_or(self.last_match(), |(place, _)| place);
        let passed = self.candidate.zip(self.old.pending.take_if(|_| self.candidate.is_some()));
        // Behind a step that it cannot get past there may be more of the past.
        let has_begun = |it: &Pending| it.branches.iter().any(Journal::has_done_anything);
        let has_past_left = !self.is_complete() || self.old.pending.as_ref().is_some_and(has_begun);
        let placed = match (&passed, self.candidate) {
            (Some(_), _) => Placed::Outwardly,
            (None, None) if self.is_stuck && has_past_left => Placed::Nowhere,
            (None, _) => Placed::Fully,
        };
        let later = self.reached.split_off(place).into_iter().filter(|(_, is_old)| *is_old);
        let journal = Journal {
            done: self.reached.into_iter().map(|(done, _)| done).collect(),
            pending: entered.or(passed.map(|((_, key), pending)| Pending { key, ..pending })),
            spent: later.map(|(done, _)| done).chain(self.old.spent).collect(),
        };
        (journal, placed)
    }

    /// The number of steps up to and including the last old one.
    fn last_match(&self) -> usize {
        self.reached.iter().rposition(|(_, is_old)| *is_old).map_or(0, |last| last + 1)
    }
}

impl Journal {
    fn has_done_anything(&self) -> bool {
        let mut branches = self.pending.iter().flat_map(|pending| &pending.branches);
        !self.done.is_empty() || branches.any(Self::has_done_anything)
    }
}
