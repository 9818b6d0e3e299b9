//! Clears out the pairs of removed colliders that rapier's broad phase keeps for ever.
//!
//! It loses track of a collider's pairs when a new one takes its index before the next step. Holding
//! indices back would avoid that, but they decide the solver's order, and so what recordings expect.
//! The pairs are private, so this goes through their serialised form.

use crate::state::physics::Physics;
use rapier3d::parry::partitioning::Bvh;
use rapier3d::prelude::{BroadPhaseBvh, ColliderHandle};
use serde::{Deserialize, Serialize};

/// It waits for as many removals as there are colliders, and for at least this many.
const MIN_REMOVALS: usize = 64;

/// The first fields of a `BroadPhaseBvh`.
#[derive(Serialize, Deserialize)]
struct Head {
    tree: Bvh,
    pairs: Vec<((ColliderHandle, ColliderHandle), u32)>,
    /// By index: a generation, and the colliders that it is paired with.
    neighbours: Vec<(u32, Vec<ColliderHandle>)>,
}

impl Physics {
    /// To call right after a step. No result depends on whether it has been.
    pub(super) fn clear_dead_pairs_if_due(&mut self) {
        if self.removals >= self.rapier.colliders.len().max(MIN_REMOVALS) {
            self.removals = 0;
            self.without_dead_pairs().into_iter().for_each(|it| self.rapier.broad_phase = it);
        }
    }

    fn without_dead_pairs(&self) -> postcard::Result<BroadPhaseBvh> {
        let bytes = postcard::to_stdvec(&self.rapier.broad_phase)?;
        let (mut head, tail) = postcard::take_from_bytes::<Head>(&bytes)?;
        let exists = |handle: &ColliderHandle| self.rapier.colliders.contains(*handle);
        head.pairs.retain(|((first, second), _)| exists(first) && exists(second));
        head.neighbours.iter_mut().for_each(|(_, others)| others.retain(exists));
        postcard::from_bytes(&[&postcard::to_stdvec(&head)?, tail].concat())
    }
}
