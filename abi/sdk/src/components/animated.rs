//! The components that pose a model.

use crate::Field;
use glam::Vec3;

/// Plays a clip of the entity's model or sprite.
#[derive(Field, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Animator {
    /// The clip's name. With none, a model is at rest.
    pub clip: String,
    /// A factor on the speed of every clip. Below 0, they play backwards.
    pub speed: f32,
    /// Whether the clip stays at its end, and does not loop.
    pub once: bool,
    /// The seconds in which one clip gives way to the next.
    #[field(range = 0.0..=2.0)]
    pub fade: f32,
}

impl Default for Animator {
    fn default() -> Self {
        Self { clip: String::new(), speed: 1.0, once: false, fade: 0.0 }
    }
}

/// Hides parts of the entity's model.
#[derive(Field, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Parts {
    /// Their names in the model. What hangs on a hidden part is hidden too.
    pub hidden: Vec<String>,
}

/// Holds the entity to a bone of its parent's model, and so sets its position and rotation.
#[derive(Field, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Socket {
    /// The name of a bone, or of any other part of the model.
    pub bone: String,
    /// The way from the bone, along its axes.
    pub offset: Vec3,
    /// Degrees about the bone's X, Y and Z.
    pub turn: Vec3,
}
