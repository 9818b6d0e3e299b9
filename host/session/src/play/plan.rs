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
    pub done: Vec<Entry>,
    /// What was refused, as its target does not exist yet. `later` has it too.
    pub too_early: Vec<Entry>,
    pub later: Vec<Entry>,
}

/// A field of an entity of a scene.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Tuned<'a> {
    scene: Option<&'a str>,
    entity: &'a str,
    component: &'a str,
    path: &'a FieldPath,
}

impl<'a> Tuned<'a> {
    /// What an entry sets or resets.
    pub(crate) fn by(entry: &'a Entry) -> Option<Self> {
        let Operation::Edit(Edit { entity, change }) = &entry.operation else { return None };
        let (Change::Set { component, path, .. } | Change::Reset { component, path }) = change
        else {
            return None;
        };
        Some(Self { scene: entry.scene.as_deref(), entity, component, path })
    }

    /// Whether this newer value makes `entry` pointless. A recording's entries name no scene.
    pub(crate) fn replaces(self, entry: &Entry) -> bool {
        Tuned::by(entry).is_some_and(|it| Tuned { scene: it.scene.or(self.scene), ..it } == self)
    }
}

/// Whether `entry` makes anew the component that a carried edit has set by then.
fn undoes(entry: &Entry, carried: &Entry) -> bool {
    let Operation::Edit(Edit { entity, change: Change::Attach { component } }) = &entry.operation
    else {
        return false;
    };
    let is_its = |it: Tuned<'_>| it.entity == entity && it.component == component;
    entry.frame <= carried.frame && Tuned::by(carried).is_some_and(is_its)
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
            logged.cloned().partition(|it| !it.is_scripted && Tuned::by(it).is_some());
        carried.extend(tuning);
        // The user's newest value of each field wins.
        let mut tuned = HashSet::new();
        let newest = carried.iter().rev();
        let newest = newest.filter(|it| Tuned::by(it).is_none_or(|it| tuned.insert(it)));
        let mut newest: Vec<Entry> = newest.cloned().collect();
        let again = newest.iter().filter(|set| later.iter().any(|it| undoes(it, set))).cloned();
        later.extend(again.collect::<Vec<Entry>>());
        newest.reverse();
        let is_untuned = |entry: &&Entry| {
            Tuned::by(entry).is_none() || !tuned.iter().any(|it| it.replaces(entry))
        };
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
            match game.apply_entry(&entry) {
                Ok(()) => begun.done.push(entry),
                Err(SessionError::Refused(_)) => {
                    begun.too_early.push(begun.later.push_mut(entry).clone())
                }
                Err(error) => return Err(error),
            }
        }
        begun.later.sort_by_key(|entry| (entry.frame, !entry.is_within(entry.frame)));
        Ok(begun)
    }
}
