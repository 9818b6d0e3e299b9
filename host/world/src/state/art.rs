//! Clips and the births of particles. Poses and particles are worked out from those.

use glam::Vec3;
use rekindle_model::animation::{Layer, Plume};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// The entities are given by their slots.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Art {
    pub animators: BTreeMap<usize, Vec<Layer>>,
    pub sockets: BTreeSet<usize>,
    pub emitters: BTreeMap<usize, Source>,
    /// By their numbers. They outlive their emitters.
    pub plumes: BTreeMap<u32, Plume>,
    /// How many plumes have been made.
    pub plume_count: u32,
    /// How many particles the plumes hold.
    pub particle_count: u32,
}

/// How far an emitter has come.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Source {
    /// The part of a particle that its rate has added up to.
    pub owed: f64,
    /// The one that it last added to.
    pub plume: Option<u32>,
    /// Since its entity last became active.
    pub has_burst: bool,
    /// Where it was at the end of the last tick, unless it has jumped since.
    pub place: Option<Vec3>,
}

impl Art {
    pub(crate) fn forget(&mut self, entity: usize) {
        self.animators.remove(&entity);
        self.sockets.remove(&entity);
        self.emitters.remove(&entity);
    }
}
