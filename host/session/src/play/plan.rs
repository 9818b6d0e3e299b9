//! What going on from a past tick does: the user's newest values are carried back to it, and the
//! rest of what happened is replayed.

use crate::api::error::SessionError;
use crate::history::Entry;
use crate::runtime::connection::Connection;
use rekindle_model::edit::{Change, Edit};
use rekindle_model::value::FieldPath;
use rekindle_world::Operation;
use std::collections::HashSet;

pub(crate) struct Plan {
    /// To do at once. Each has the tick at which to try again, if it is too early for it.
    carried: Vec<Entry>,
    later: Vec<Entry>,
    pub end: u64,
}

/// A plan that has been begun.
pub(crate) struct Begun {
    pub done: Vec<Operation>,
    /// What was refused, as its target does not exist yet. `later` has it too.
    pub too_early: Vec<Operation>,
    pub later: Vec<Entry>,
}

/// The entity, component and field that an operation sets or resets.
pub(crate) fn tuned_field(operation: &Operation) -> Option<(&str, &str, &FieldPath)> {
    let Operation::Edit(edit) = operation else { return None };
    let (Change::Set { component, path, .. } | Change::Reset { component, path }) = &edit.change
    else {
        return None;
    };
    Some((&edit.entity, component, path))
}

/// Whether `entry` makes anew the component that a carried edit has set by then.
fn undoes(entry: &Entry, carried: &Entry) -> bool {
    let Operation::Edit(Edit { entity, change: Change::Attach { component } }) = &entry.operation
    else {
        return false;
    };
    let is_its = |(id, name, _): (&str, &str, _)| id == entity && name == component;
    entry.frame <= carried.frame && tuned_field(&carried.operation).is_some_and(is_its)
}

impl Plan {
    /// `logged` is what happened after the tick, `tuning` what the user has done since, and
    /// `unplayed` what a replay has yet to get to.
    pub(crate) fn new<'a>(
        logged: impl Iterator<Item = &'a Entry>,
        tuning: impl Iterator<Item = Entry>,
        unplayed: impl Iterator<Item = &'a Entry>,
        end: u64,
    ) -> Self {
        let (mut carried, mut later): (Vec<Entry>, Vec<Entry>) =
            logged.cloned().partition(|it| !it.is_scripted && tuned_field(&it.operation).is_some());
        carried.extend(tuning);
        // The user's newest value of each field wins.
        let mut tuned = HashSet::new();
        let newest = carried.iter().rev();
        let newest =
            newest.filter(|it| tuned_field(&it.operation).is_none_or(|it| tuned.insert(it)));
        let mut newest: Vec<Entry> = newest.cloned().collect();
        let again = newest.iter().filter(|set| later.iter().any(|it| undoes(it, set))).cloned();
        later.extend(again.collect::<Vec<Entry>>());
        newest.reverse();
        let is_untuned =
            |it: &&Entry| tuned_field(&it.operation).is_none_or(|it| !tuned.contains(&it));
        later.extend(unplayed.filter(is_untuned).cloned());
        Self { carried: newest, later, end }
    }

    pub(crate) fn do_first(&mut self, entry: Entry) {
        self.carried.insert(0, entry);
    }

    /// Does what is carried back.
    pub(crate) fn begin(self, game: &mut impl Connection) -> Result<Begun, SessionError> {
        let mut begun = Begun { done: Vec::new(), too_early: Vec::new(), later: self.later };
        for entry in self.carried {
            match game.apply(&entry.operation) {
                Ok(()) => begun.done.push(entry.operation),
                Err(SessionError::Refused(_)) => {
                    begun.too_early.push(begun.later.push_mut(entry).operation.clone())
                }
                Err(error) => return Err(error),
            }
        }
        begun.later.sort_by_key(|entry| (entry.frame, !entry.is_within(entry.frame)));
        Ok(begun)
    }
}
