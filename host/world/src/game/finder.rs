//! An index of the entities by name, tag and component, made when a game first looks for one.
//!
//! A change only adds entries. Those that no longer hold are dropped when a search meets them, so
//! the index has no need to know what an entity was before.

use crate::game::touched::Touched;
use crate::state::State;
use crate::state::entities::{Fate, GLOBAL_SLOT};
use rekindle::{Component, Transform};
use rekindle_abi::*;
use rekindle_model::component::unqualified;
use std::collections::BTreeSet;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The index is made again once it has this many entries more than twice those that it began with.
const SLACK: usize = 1024;

/// Of one sort of key.
pub(crate) struct Finder {
    by: RkBy,
    /// The hash of a key, and an entity's serial and slot.
    entries: BTreeSet<(u64, u64, u32)>,
    max_entries: usize,
    pub touched: Touched,
}

impl Finder {
    pub(crate) fn new(by: RkBy, state: &State) -> Self {
        let entries: BTreeSet<_> =
            state.entities.living().flat_map(|it| entries_of(by, state, it)).collect();
        Self { by, max_entries: 2 * entries.len() + SLACK, entries, touched: Touched::default() }
    }

    /// The oldest entities that `has_key`, among the active ones or the others. Names go by neither.
    pub(crate) fn find(
        &mut self,
        state: &State,
        (key, is_active): (&str, bool),
        limit: usize,
        has_key: impl Fn(usize) -> bool,
    ) -> Vec<usize> {
        self.catch_up(state);
        let (hash, mut found, mut stale) = (hash(self.by, key, is_active), Vec::new(), Vec::new());
        for &entry @ (_, serial, slot) in self.entries.range((hash, 0, 0)..=(hash, u64::MAX, 0)) {
            let slot = slot as usize;
            if found.len() == limit {
                break;
            }
            let is_there = state.entities.is_alive(slot, serial)
                && (self.by == RK_BY_NAME || state.entities.nodes[slot].is_active == is_active);
            if is_there && has_key(slot) {
                found.push(slot);
            } else if !is_there || entries_of(self.by, state, slot).all(|it| it != entry) {
                stale.push(entry);
            }
        }
        stale.iter().for_each(|entry| _ = self.entries.remove(entry));
        found
    }

    fn catch_up(&mut self, state: &State) {
        let is_entity =
            |&slot: &usize| slot != GLOBAL_SLOT && state.entities.nodes[slot].fate != Fate::Gone;
        let touched = self.touched.take().into_iter().filter(is_entity);
        self.entries.extend(touched.flat_map(|slot| entries_of(self.by, state, slot)));
        if self.entries.len() > self.max_entries {
            *self = Self::new(self.by, state);
        }
    }
}

fn entries_of(by: RkBy, state: &State, slot: usize) -> impl Iterator<Item = (u64, u64, u32)> {
    let node = &state.entities.nodes[slot];
    let components = || {
        let scripts = state.scripts[slot].iter().map(|script| script.behaviour.as_str());
        scripts.chain(node.built_ins.names()).chain([Transform::NAME])
    };
    ((by == RK_BY_NAME).then(|| node.label()).into_iter())
        .chain((by == RK_BY_TAG).then(|| node.built_ins.tags()).into_iter().flatten())
        .chain((by == RK_BY_COMPONENT).then(components).into_iter().flatten())
        .map(move |key| (hash(by, key, node.is_active), node.serial, slot as u32))
}

fn hash(by: RkBy, key: &str, is_active: bool) -> u64 {
    let key = if by == RK_BY_COMPONENT { unqualified(key) } else { key };
    xxh3_64_with_seed(key.as_bytes(), u64::from(is_active || by == RK_BY_NAME))
}
