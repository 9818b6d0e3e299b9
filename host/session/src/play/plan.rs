//! What going on from a past tick does: the user's newest values are carried back to it, and the
//! rest of what happened is replayed.

use crate::api::error::SessionError;
use crate::history::Entry;
use crate::runtime::connection::Connection;
use rekindle_model::edit::{Change, Edit};
use rekindle_model::value::FieldPath;
use rekindle_world::Operation;
use std::collections::{HashMap, HashSet};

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

/// The entity and the component that an entry makes anew, which undoes a carried edit of that.
fn attached_by(entry: &Entry) -> Option<(&str, &str)> {
    let Operation::Edit(Edit { entity, change: Change::Attach { component } }) = &entry.operation
    else {
        return None;
    };
    Some((entity, component))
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
        let newest = last_of_each(carried.iter(), |entry| entry);
        let first_attached: HashMap<_, u64> =
            later.iter().rev().filter_map(|it| Some((attached_by(it)?, it.frame))).collect();
        let is_undone = |set: &&&Entry| {
            let attached =
                Tuned::by(set).and_then(|it| first_attached.get(&(it.entity, it.component)));
            attached.is_some_and(|&frame| frame <= set.frame)
        };
        let again: Vec<Entry> =
            newest.iter().rev().filter(is_undone).map(|&it| it.clone()).collect();
        later.extend(again);
        let fields = newest.iter().filter_map(|entry| Tuned::by(entry));
        let tuned: HashSet<Tuned<'_>> =
            fields.flat_map(|it| [it, Tuned { scene: None, ..it }]).collect();
        later.extend(
            unplayed.filter(|it| Tuned::by(it).is_none_or(|it| !tuned.contains(&it))).cloned(),
        );
        Self { carried: newest.into_iter().cloned().collect(), later, end }
    }

    pub(crate) fn do_first(&mut self, entry: Entry) {
        self.carried.insert(0, entry);
    }

    /// Does what is carried back.
    pub(crate) fn begin(self, game: &mut impl Connection) -> Result<Begun, SessionError> {
        let mut begun = Begun { done: Vec::new(), too_early: Vec::new(), later: self.later };
        for (refusal, entry) in game.apply_entries(&self.carried)?.into_iter().zip(self.carried) {
            match refusal {
                None => begun.done.push(entry),
                Some(_) => begun.too_early.push(begun.later.push_mut(entry).clone()),
            }
        }
        begun.later.sort_by_key(|entry| (entry.frame, !entry.is_within(entry.frame)));
        Ok(begun)
    }
}

/// Leaves out each edit of a field that a later one makes pointless.
pub(super) fn last_of_each<'a, T>(
    items: impl DoubleEndedIterator<Item = &'a T>,
    entry_of: fn(&T) -> &Entry,
) -> Vec<&'a T> {
    let mut seen = HashSet::new();
    let is_last = |item: &&'a T| Tuned::by(entry_of(item)).is_none_or(|it| seen.insert(it));
    let mut kept: Vec<&T> = items.rev().filter(is_last).collect();
    kept.reverse();
    kept
}
