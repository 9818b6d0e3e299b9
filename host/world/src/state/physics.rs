//! rapier's world, and how it maps to entities.
//!
//! The components and transforms are the truth, and rapier's world follows them. An *owner* is an
//! entity with a body, or a collider with no body above it; each has one rigid body in rapier.

use glam::{Quat, Vec3};
use rapier3d::prelude::{
    Collider, ColliderHandle, ImpulseJointHandle, PhysicsWorld, Pose, RigidBodyHandle,
};
use rekindle::Transform;
use rekindle_abi::RkEntity;
use rekindle_model::catalog::Digest;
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
    pub touching: Touches,
    /// By the entity that has the component. One that is yet to be made has no link.
    pub joints: BTreeMap<usize, Option<Link>>,
    /// What stands for the world in a joint.
    pub ground: Option<RigidBodyHandle>,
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
    /// In the order of the pair.
    pub colliders: [ColliderId; 2],
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Touches {
    all: BTreeMap<Pair, Touch>,
    /// The same pairs, the higher first.
    turned: BTreeSet<Pair>,
}

impl Touches {
    pub(crate) fn contains(&self, pair: Pair) -> bool {
        self.all.contains_key(&pair)
    }

    pub(crate) fn get_mut(&mut self, pair: Pair) -> Option<&mut Touch> {
        self.all.get_mut(&pair)
    }

    pub(crate) fn begin(&mut self, pair: Pair, Contact { is_trigger, colliders, .. }: Contact) {
        self.turned.insert((pair.1, pair.0));
        self.all.insert(pair, Touch { is_trigger, untold_scripts: Vec::new(), colliders });
    }

    pub(crate) fn end(&mut self, has_ended: impl Fn(Pair) -> bool) -> Vec<(Pair, Touch)> {
        let ended: Vec<(Pair, Touch)> =
            self.all.extract_if(.., |pair, _| has_ended(*pair)).collect();
        ended.iter().for_each(|(pair, _)| _ = self.turned.remove(&(pair.1, pair.0)));
        ended
    }

    /// The owners that touch this one.
    pub(crate) fn of(&self, owner: usize) -> impl Iterator<Item = usize> {
        let own = (owner, 0)..=(owner, usize::MAX);
        self.all.range(own.clone()).map(|it| it.0).chain(self.turned.range(own)).map(|pair| pair.1)
    }
}

/// The handle of the entity that has a collider. rapier keeps it beside the owner's slot.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct ColliderId(u64);

impl ColliderId {
    pub(crate) fn user_data(owner: usize, RkEntity { index, generation }: RkEntity) -> u128 {
        u128::from(generation) << 96 | u128::from(index) << 64 | owner as u128
    }

    pub(crate) fn of(collider: &Collider) -> Self {
        Self((collider.user_data >> 64) as u64)
    }

    pub(crate) fn entity(self) -> RkEntity {
        RkEntity { index: self.0 as u32, generation: (self.0 >> 32) as u32 }
    }
}

/// A joint as it was made. It outlasts rapier's, which goes whenever one of its bodies is made anew.
#[derive(Serialize, Deserialize)]
pub(crate) struct Link {
    /// The hash of what its frames follow from.
    pub setup: u64,
    /// On the other body, and on its own.
    pub frames: [Pose; 2],
    /// The metres between them at first.
    pub length: f32,
    /// With the hash of the whole component that it was made from.
    pub built: Option<(ImpulseJointHandle, u64)>,
}

/// What a collider of triangles is made from. A checkpoint has this in place of the triangles.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mould {
    pub source: MouldSource,
    pub scale: Vec3,
    pub is_convex: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum MouldSource {
    /// An index into `Shape::ALL`.
    Shape(usize),
    Model(String, Digest),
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
    pub mould: Option<Box<Mould>>,
}

/// A contact of two owners. `normal` points from the first to the second.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Contact {
    pub point: Vec3,
    pub normal: Vec3,
    pub is_trigger: bool,
    pub colliders: [ColliderId; 2],
}

impl Contact {
    /// The pair of these two owners, and the contact as that has it.
    pub(crate) fn between(self, first: usize, second: usize) -> (Pair, Self) {
        let [a, b] = self.colliders;
        match first < second {
            true => ((first, second), self),
            false => ((second, first), Self { normal: -self.normal, colliders: [b, a], ..self }),
        }
    }
}
