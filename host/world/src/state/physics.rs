//! rapier's world, and how it maps to entities.
//!
//! The components and transforms are the truth, and rapier's world follows them. An *owner* is an
//! entity with a body, or a collider with no body above it; each has one rigid body in rapier.

use glam::{Quat, Vec3};
use rapier3d::prelude::{ColliderHandle, PhysicsWorld, RigidBodyHandle};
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
    /// The pairs of owners that touch, and whether only through triggers.
    pub touching: BTreeMap<(usize, usize), bool>,
    /// The pairs that have met, and will be told of it once the scripts of both have started.
    pub untold: BTreeMap<(usize, usize), Contact>,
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
