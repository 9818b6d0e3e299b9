//! Colliders and bodies, on rapier.
//!
//! The components and transforms are the truth, and rapier's world follows them. An *owner* is an
//! entity with a body, or a collider with no body above it; each has one rigid body in rapier.

mod contacts;
mod query;
mod sync;

use super::World;
use super::tick::Clock;
use crate::component::BodyKind;
use crate::library::Failure;
use glam::{Quat, Vec3};
use rapier3d::prelude::{ColliderHandle, PhysicsWorld, Pose, RigidBodyHandle};
use rekindle::Transform;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Beyond this many metres, or metres a second, rapier's sums could overflow.
const MAX_MAGNITUDE: f32 = 1e9;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Physics {
    rapier: PhysicsWorld,
    links: BTreeMap<usize, Link>,
    /// The owner of each entity that is part of a link.
    owners: BTreeMap<usize, usize>,
    /// The owners that are left out while their transforms are unusable.
    benched: BTreeSet<usize>,
    /// The name of each bit of rapier's groups.
    layers: Vec<String>,
    /// The pairs of owners that touch, and whether only through triggers.
    touching: BTreeMap<(usize, usize), bool>,
    /// The pairs that have met, and will be told of it once the scripts of both have started.
    untold: BTreeMap<(usize, usize), contacts::Contact>,
}

/// An owner's part in rapier's world, with what that was last told or last said.
#[derive(Serialize, Deserialize)]
struct Link {
    handle: RigidBodyHandle,
    place: (Vec3, Quat),
    speed: (Vec3, Vec3),
    pieces: Vec<Piece>,
}

#[derive(Serialize, Deserialize)]
struct Piece {
    entity: usize,
    handle: ColliderHandle,
    /// Its entity's place on the owner, with its scale in the world.
    on_owner: Transform,
}

fn is_usable(vector: Vec3) -> bool {
    vector.abs().cmplt(Vec3::splat(MAX_MAGNITUDE)).all()
}

/// As `clamp`, but NaN gives `low`.
fn within(number: f32, low: f32, high: f32) -> f32 {
    if number.is_nan() { low } else { number.clamp(low, high) }
}

fn pose_of(transform: Transform) -> Option<Pose> {
    let rotation = glam::Vec4::from(transform.rotation).try_normalize().map(Quat::from_vec4)?;
    is_usable(transform.position).then(|| Pose::from_parts(transform.position, rotation))
}

impl World {
    /// Fast-forward takes several steps, because a longer one would let bodies through each other.
    pub(super) fn step_physics(&mut self) -> Result<(), Failure> {
        let Clock { dt, tick_seconds, .. } = self.state.clock;
        let steps = ((dt / tick_seconds) as f32).ceil();
        (0..steps as u32).try_for_each(|_| self.step_physics_by(dt as f32 / steps))
    }

    fn step_physics_by(&mut self, dt: f32) -> Result<(), Failure> {
        self.sync_physics();
        let Some(mut physics) = self.state.physics.take() else { return Ok(()) };
        self.unsettled.physical.append(&mut physics.benched);
        for (owner, link) in self.parents_first(&mut physics.links) {
            self.push_to_rapier(owner, link, &mut physics.rapier, dt);
        }
        self.rebuild_changed(&mut physics);
        physics.rapier.gravity = self.files.catalog.gravity;
        physics.rapier.integration_parameters.dt = dt;
        physics.rapier.step();
        for (owner, link) in self.parents_first(&mut physics.links) {
            self.pull_from_rapier(owner, link, &physics.rapier);
        }
        let changes = physics.update_contacts(|owner| self.state.is_about_to_start(owner));
        self.state.physics = Some(physics);
        self.announce_contacts(changes)
    }

    /// A child's place is relative to its parent's, so the parent must have moved already.
    fn parents_first<'a>(
        &self,
        links: &'a mut BTreeMap<usize, Link>,
    ) -> Vec<(usize, &'a mut Link)> {
        let mut links: Vec<_> = links.iter_mut().map(|(&owner, link)| (owner, link)).collect();
        links.sort_by_key(|(owner, _)| self.state.entities.lineage(*owner).count());
        links
    }

    fn push_to_rapier(
        &mut self,
        owner: usize,
        link: &mut Link,
        rapier: &mut PhysicsWorld,
        dt: f32,
    ) {
        let speed @ (velocity, spin) = self.speed_of(owner);
        let kind = self.state.entities.nodes[owner].parts.body.as_ref().map(|body| body.kind);
        let mut at = self.state.world_transform(owner);
        if kind == Some(BodyKind::Kinematic) && speed != Default::default() {
            at.position += velocity * dt;
            if spin != Vec3::ZERO {
                at.rotate(Quat::from_scaled_axis(spin * dt));
            }
            at = self.place_in_world(owner, at);
        }
        let is_reshaped =
            |piece: &Piece| self.state.on_owner(piece.entity, owner) != piece.on_owner;
        let Some(pose) = pose_of(at).filter(|_| !link.pieces.iter().any(is_reshaped)) else {
            self.unsettled.physical.insert(owner);
            return;
        };
        // Merely borrowing a body mutably has rapier look at it again.
        if std::mem::replace(&mut link.place, (at.position, at.rotation)) != link.place {
            match (kind, &mut rapier.bodies[link.handle]) {
                (Some(BodyKind::Kinematic), body) => body.set_next_kinematic_position(pose),
                (_, body) => body.set_position(pose, true),
            }
        }
        if kind == Some(BodyKind::Dynamic) && std::mem::replace(&mut link.speed, speed) != speed {
            rapier.bodies[link.handle].set_linvel(velocity, true);
            rapier.bodies[link.handle].set_angvel(spin, true);
        }
    }

    fn pull_from_rapier(&mut self, owner: usize, link: &mut Link, rapier: &PhysicsWorld) {
        let moved = &rapier.bodies[link.handle];
        let Some(body) =
            self.state.entities.nodes[owner].parts.body.as_mut().filter(|_| moved.is_dynamic())
        else {
            return;
        };
        link.speed = (moved.linvel(), moved.angvel());
        (body.velocity, body.spin) = link.speed;
        let Pose { translation: position, rotation, .. } = *moved.position();
        let at = self.place_in_world(owner, Transform { position, rotation, scale: Vec3::ONE });
        link.place = (at.position, at.rotation);
    }

    /// Moves and turns an entity to `at`, and returns where rounding has really put it.
    fn place_in_world(&mut self, entity: usize, at: Transform) -> Transform {
        let parent =
            self.state.entities.nodes[entity].parent.map(|it| self.state.world_transform(it));
        let Transform { position, rotation, .. } =
            parent.map_or(at, |parent| at.relative_to(&parent));
        let local = &mut self.state.transforms[entity];
        (local.position, local.rotation) = (position, rotation);
        self.state.world_transform(entity)
    }

    /// The velocity and spin of an owner's body, less what its locks forbid.
    fn speed_of(&mut self, owner: usize) -> (Vec3, Vec3) {
        let node = &mut self.state.entities.nodes[owner];
        let Some(body) = &mut node.parts.body else { return Default::default() };
        if is_usable(body.velocity) && is_usable(body.spin) {
            let unless =
                |locks: [bool; 3], speed: Vec3| Vec3::select(locks.into(), Vec3::ZERO, speed);
            return (
                unless(body.lock_position, body.velocity),
                unless(body.lock_rotation, body.spin),
            );
        }
        (body.velocity, body.spin) = Default::default();
        let message =
            format!("the velocity or spin of `{}` was NaN or huge, and is now zero", node.id);
        self.warn_once_about(Some(owner), message);
        Default::default()
    }
}
