//! An entity's children, in their order.

use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// Most entities have none, and then this is one word.
#[derive(Default, Serialize, Deserialize)]
#[expect(clippy::box_collection, reason = "it keeps a node small")]
pub(crate) struct Children(Option<Box<VecDeque<u32>>>);

impl Children {
    pub(crate) fn get(&self, index: usize) -> Option<usize> {
        Some(*self.0.as_ref()?.get(index)? as usize)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flat_map(|all| all.iter()).map(|&child| child as usize)
    }

    pub(crate) fn push(&mut self, child: usize) {
        self.0.get_or_insert_default().push_back(child as u32);
    }

    /// The oldest and the newest go quickest, as in a pool.
    pub(crate) fn remove(&mut self, child: usize) {
        let Some(all) = &mut self.0 else { return };
        let mut inwards =
            (0..all.len().div_ceil(2)).flat_map(|index| [index, all.len() - 1 - index]);
        inwards.find(|&index| all[index] as usize == child).map(|index| all.remove(index));
    }

    pub(crate) fn retain(&mut self, is_kept: impl Fn(usize) -> bool) {
        self.0.iter_mut().for_each(|all| all.retain(|&child| is_kept(child as usize)));
    }
}
