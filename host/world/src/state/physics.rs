//! rapier's world, and how it maps to entities.
//!
//! The components and transforms are the truth, and rapier's world follows them. An *owner* is an
//! entity with a body, or a collider with no body above it; each has one rigid body in rapier.

use glam::{Quat, Vec3};
use rapier3d::prelude::{ColliderHandle, PhysicsWorld, Pose, RigidBodyHandle};
use rekindle::Transform;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Physics {
    pub rapier: PhysicsWorld,
    pub proxies: BTreeMap<usize, BodyProxy>,
    /// The owner of each entity that is part of a link.
    pub owners: BTreeMap<usize, usize>,
    /// The owners that are left out while their transforms are unusable.
    pub suspended: BTreeSet<usize>,
    /// The name of each bit of rapier's groups.
    pub layers: Vec<String>,
    /// The pairs of owners that touch.
    pub touching: BTreeMap<Pair, Touch>,
    /// The pairs that have met, and will be told of it once the scripts of both run.
    pub untold: BTreeMap<Pair, Contact>,
    /// The owners that are where `move_and_slide` took them.
    pub slides: BTreeMap<usize, Slid>,
    /// How far a slide has taken any of them from where rapier has it.
    pub longest_slide: f32,
    /// How many colliders have been removed since their pairs were last cleared out.
    pub removals: usize,
}

/// Two owners, the lower first.
pub(crate) type Pair = (usize, usize);

#[derive(Serialize, Deserialize)]
pub(crate) struct Touch {
    /// Whether they touch only through triggers.
    pub is_trigger: bool,
    /// The serials of the scripts that were spared the enter, and so get no exit.
    pub untold_scripts: Vec<u64>,
}

/// What came of an owner's last slide.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Slid {
    pub arrival: Vec3,
    pub footing: Option<Footing>,
    /// Its parent, and where that was in the world at the last step.
    pub parent: Option<(usize, Transform)>,
    /// The owners that it has run into since the last step. The normals point at it.
    pub bumps: Vec<(usize, Contact)>,
}

/// The entity whose collider is stood on, and where that collider was at the time.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Footing {
    pub entity: usize,
    pub pose: Pose,
}

/// An owner's part in rapier's world, with what that was last told or last said.
#[derive(Serialize, Deserialize)]
pub(crate) struct BodyProxy {
    pub handle: RigidBodyHandle,
    pub place: (Vec3, Quat),
    pub speed: (Vec3, Vec3),
    pub pieces: Vec<Piece>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Piece {
    pub entity: usize,
    pub handle: ColliderHandle,
    /// Its entity's place on the owner, with its scale in the world.
    pub on_owner: Transform,
}

/// A contact of two owners. `normal` points from the first to the second.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Contact {
    pub point: Vec3,
    pub normal: Vec3,
    pub is_trigger: bool,
}
