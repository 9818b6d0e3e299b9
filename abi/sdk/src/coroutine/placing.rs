//! Fits a journal to new code, from the steps that a dry run of that code reaches.
//!
//! The past never runs again. A finished step is matched wherever it now is; a new one before the
//! pending step is skipped; a deleted one is dropped. If the pending step is gone, the coroutine
//! goes on after the last match.

use super::journal::{Done, Journal, Kept, Key, Kind, Pending};

/// A dry run that has skipped this many steps is in an endless loop.
const MAX_SKIPPED: usize = 10_000;

pub(super) struct Search {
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
    pub(super) fn new(old: Journal) -> Self {
        let is_matched = vec![false; old.done.len()];
        Self { old, is_matched, reached: Vec::new(), candidate: None, is_stuck: false }
    }

    /// `sites` are the hashes of the plain steps in the new code.
    pub(super) fn meet(&mut self, key: Key, sites: &[u32]) -> Verdict {
        let is_complete = !self.is_matched.contains(&false);
        if is_complete && self.old.pending.is_none() {
            return Verdict::Stop;
        }
        // A step whose text was edited stands where one of its kind has vanished.
        let next = self.is_matched.iter().rposition(|&it| it).map_or(0, |last| last + 1);
        let pending = self.old.pending.as_ref().map(|pending| pending.key);
        let was_edited = |old: Key| {
            let has_vanished =
                old.kind != Kind::Scope && old.label != 0 && !sites.contains(&old.label);
            has_vanished && self.candidate.is_none() && Key { label: key.label, ..old } == key
        };
        let is_free = |(done, is_matched): (&Done, &bool)| !is_matched && done.key == key;
        let same = self.old.done.iter().zip(&self.is_matched).position(is_free);
        let edited =
            self.old.done.get(next).filter(|it| pending != Some(key) && was_edited(it.key));
        if let Some(index) = same.or(edited.map(|_| next)) {
            self.is_matched[index] = true;
            let result = self.old.done[index].result.clone();
            self.reached.push((Done { key, result: result.clone() }, true));
            return Verdict::Return(result);
        }
        if pending.is_some_and(|old| old == key || next == self.old.done.len() && was_edited(old)) {
            if self.candidate.is_none_or(|(place, _)| self.last_match() > place) {
                self.candidate = Some((self.reached.len(), key));
            }
            if let Some(pending) = self.old.pending.take_if(|_| is_complete) {
                return Verdict::Enter(Pending { key, ..pending });
            }
        }
        self.is_stuck = !key.can_be_skipped();
        if self.is_stuck || self.reached.len() > self.old.done.len() + MAX_SKIPPED {
            return Verdict::Stop;
        }
        self.reached.push((Done { key, result: Kept::default() }, false));
        Verdict::Return(Kept::default())
    }

    /// `entered` is the pending step, if the dry run got to enter it.
    pub(super) fn conclude(mut self, entered: Option<Pending>) -> (Journal, Placed) {
        let place = self.candidate.map_or(self.last_match(), |(place, _)| place);
        let passed = self.candidate.zip(self.old.pending.take_if(|_| self.candidate.is_some()));
        // Behind a step that it cannot get past there may be more of the past.
        let has_begun = |it: &Pending| it.branches.iter().any(Journal::has_done_anything);
        let has_past_left =
            self.is_matched.contains(&false) || self.old.pending.as_ref().is_some_and(has_begun);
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
