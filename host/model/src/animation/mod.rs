//! Poses and particles. The world keeps only clips, times and births; all else is worked out from
//! those where it is needed, so it rewinds with them.

mod clip;
mod layer;
mod misuse;
mod particles;
mod repertoire;
mod rig;

pub use clip::{Channel, Clip, Interpolation, Node, Property};
pub use layer::{Layer, Request, play};
pub use misuse::misuses;
pub use particles::{Births, Particle, Plume};
pub use repertoire::Clips;
pub use rig::{Posture, Rig};

use serde::{Deserialize, Serialize};

/// What a view needs of all that moves by itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Animation {
    /// Game time.
    pub time: f64,
    /// How much of that the last tick took.
    pub dt: f64,
    /// By ascending index into the outline.
    pub layers: Vec<(usize, Vec<Layer>)>,
    pub plumes: Vec<Plume>,
}

impl Animation {
    pub fn layers_of(&self, index: usize) -> &[Layer] {
        let found = self.layers.binary_search_by_key(&index, |it| it.0);
        found.map_or(&[], |at| &self.layers[at].1)
    }

    /// Whether it looked different a tick ago.
    pub fn is_moving(&self) -> bool {
        let mut layers = self.layers.iter().flat_map(|it| &it.1);
        self.dt > 0.0 && (!self.plumes.is_empty() || layers.any(Layer::is_moving))
    }
}
