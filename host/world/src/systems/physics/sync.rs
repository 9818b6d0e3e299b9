//! Makes rigid bodies and colliders from components.

use crate::game::Game;
use crate::state::State;
use crate::state::entities::Fate;
use crate::state::physics::{BodyProxy, ColliderId, Physics, Piece};
use crate::systems::physics::numbers::{pose_of, within};
use glam::Vec3;
use rapier3d::prelude::{ActiveCollisionTypes, ColliderBuilder, Group, InteractionGroups};
use rapier3d::prelude::{
    CoefficientCombineRule, InteractionTestMode, Pose, RigidBodyBuilder, SharedShape,
};
use rekindle::Transform;
use rekindle_model::component::{Body, BodyKind, Collider, Solid};
use std::collections::BTreeSet;

const MAX_LAYERS: usize = 32;
/// A body may fall asleep below this many metres a second. rapier's own limit stops a rolling ball.
const RESTING_SPEED: f32 = 0.001;

impl State {
    /// The place of `entity` on `owner`, with its scale in the world. It does not depend on where
    /// the owner is, so it stays exactly the same while that moves.
    pub(crate) fn on_owner(&self, entity: usize, owner: usize) -> Transform {
        match self.entities.nodes[entity].parent.filter(|_| entity != owner) {
            Some(parent) => self.on_owner(parent, owner) * self.transforms[entity],
            None => Transform { scale: self.world_transform(owner).scale, ..Transform::IDENTITY },
        }
    }

    /// Moves and turns an entity to `at`, and returns where rounding has really put it.
    pub(super) fn place_in_world(&mut self, entity: usize, at: Transform) -> Transform {
        let parent = self.entities.nodes[entity].parent.map(|it| self.world_transform(it));
        let Transform { position, rotation, .. } =
            parent.map_or(at, |parent| at.relative_to(&parent));
        let local = &mut self.transforms[entity];
        (local.position, local.rotation) = (position, rotation);
        self.world_transform(entity)
    }

    pub(super) fn owner_of(&self, entity: usize) -> usize {
        let has_body = |index: &usize| self.entities.nodes[*index].built_ins.body.is_some();
        self.entities.lineage(entity).find(has_body).unwrap_or(entity)
    }

    fn is_present(&self, entity: usize) -> bool {
        let node = &self.entities.nodes[entity];
        node.is_active && node.fate < Fate::Leaving
    }
}

impl Game {
    /// Has the colliders and bodies from `root` down made anew before they are next used.
    pub(crate) fn note_physical_change(&mut self, root: usize) {
        let (entities, physics) = (&self.state.entities, &self.state.physics);
        let is_physical = |entity: &usize| {
            let built_ins = &entities.nodes[*entity].built_ins;
            built_ins.collider.is_some()
                || built_ins.body.is_some()
                || built_ins.joint.is_some()
                || physics.as_ref().is_some_and(|it| it.owners.contains_key(entity))
        };
        self.unsettled.physical.extend(entities.family(root).into_iter().filter(is_physical));
    }

    /// Notes the owners that have no active collider left, now that `family` has been switched.
    pub(crate) fn note_switched_off(&mut self, family: &[usize]) {
        let (nodes, Some(physics)) = (&self.state.entities.nodes, &self.state.physics) else {
            return;
        };
        let inactive = family.iter().filter(|&&entity| !nodes[entity].is_active);
        let is_off = |owner: &&usize| {
            let mut pieces = physics.proxies.get(owner).into_iter().flat_map(|it| &it.pieces);
            pieces.all(|piece| !nodes[piece.entity].is_active)
        };
        let owners = inactive.filter_map(|entity| physics.owners.get(entity));
        self.unsettled.switched_off.extend(owners.filter(is_off));
    }

    pub(crate) fn sync_physics(&mut self) {
        if !self.unsettled.physical.is_empty() {
            let mut physics = self.state.physics.take().unwrap_or_default();
            self.rebuild_changed(&mut physics);
            self.state.physics = Some(physics);
        }
    }

    pub(crate) fn rebuild_changed(&mut self, physics: &mut Physics) {
        let changed = std::mem::take(&mut self.unsettled.physical);
        for &entity in
            changed.iter().filter(|it| self.state.entities.nodes[**it].built_ins.joint.is_some())
        {
            physics.joints.entry(entity).or_default();
        }
        let owners = |&entity: &usize| {
            [physics.owners.get(&entity).copied(), Some(self.state.owner_of(entity)), Some(entity)]
        };
        let owners: BTreeSet<usize> = changed.iter().flat_map(owners).flatten().collect();
        owners.iter().for_each(|&owner| physics.remove_proxy(owner));
        for owner in owners {
            let built_ins = &self.state.entities.nodes[owner].built_ins;
            let is_physical = built_ins.body.is_some() || built_ins.collider.is_some();
            if is_physical && self.state.is_present(owner) && self.state.owner_of(owner) == owner {
                self.add_proxy(owner, physics);
            }
        }
    }

    fn add_proxy(&mut self, owner: usize, physics: &mut Physics) {
        let (at, speed) = (self.state.world_transform(owner), self.speed_of(owner));
        let (state, body) =
            (&self.state, self.state.entities.nodes[owner].built_ins.body.as_deref().copied());
        let colliders = state.entities.family(owner).into_iter().filter_map(|entity| {
            let collider = state.entities.nodes[entity].built_ins.collider.as_deref()?;
            (state.is_present(entity) && state.owner_of(entity) == owner)
                .then_some((entity, collider))
        });
        let place = |(entity, collider): (usize, &'_ Collider)| {
            let on_owner = state.on_owner(entity, owner);
            Some((
                entity,
                collider.clone(),
                on_owner,
                pose_of(on_owner * Transform::at(collider.center))?,
            ))
        };
        let colliders: Option<Vec<(usize, Collider, Transform, Pose)>> =
            colliders.map(place).collect();
        let Some((pose, colliders)) = pose_of(at).zip(colliders).filter(|_| at.scale.is_finite())
        else {
            physics.suspended.insert(owner);
            return;
        };
        let mass = body.map_or(1.0, |body| within(body.mass, 1e-3, 1e9));
        let solid_count = colliders.iter().filter(|(_, collider, ..)| !collider.trigger).count();
        let rigid = rigid_body(body, speed).pose(pose).additional_mass(if solid_count == 0 {
            mass
        } else {
            0.0
        });
        let mut rigid = rigid.build();
        // rapier compares half the speed with this.
        rigid.activation_mut().normalized_linear_threshold = RESTING_SPEED / 2.0;
        rigid.activation_mut().angular_threshold = RESTING_SPEED;
        let handle = physics.rapier.insert_body(rigid);
        let mut pieces = Vec::new();
        for (entity, collider, on_owner, offset) in colliders {
            let (mould, shape) = self.mould(entity, owner, on_owner.scale).unzip();
            let built = collider_of(
                &collider,
                shape.unwrap_or_else(|| primitive(&collider, on_owner.scale)),
            )
            .position(offset)
            .mass(if collider.trigger { 0.0 } else { mass / solid_count as f32 })
            .collision_groups(self.groups_of(&collider, &mut physics.layers))
            .user_data(ColliderId::user_data(owner, self.state.entities.handle(entity)));
            let rapier = &mut physics.rapier;
            let handle = rapier.insert_collider(built, Some(handle));
            // Otherwise no query would see it before the next step.
            rapier.broad_phase.set_aabb(
                &rapier.integration_parameters,
                handle,
                rapier.colliders[handle].compute_aabb(),
            );
            self.check_for_script_on_child(entity);
            physics.owners.insert(entity, owner);
            pieces.push(Piece { entity, handle, on_owner, mould: mould.map(Box::new) });
        }
        physics.owners.insert(owner, owner);
        physics
            .proxies
            .insert(owner, BodyProxy { handle, place: (at.position, at.rotation), speed, pieces });
    }

    fn groups_of(&mut self, collider: &Collider, layers: &mut Vec<String>) -> InteractionGroups {
        let mut bit_of = |name: &String| {
            let index = layers.iter().position(|known| known == name).unwrap_or(layers.len());
            if index == MAX_LAYERS {
                self.warn_once(format!(
                    "there are at most {MAX_LAYERS} layers, so `{name}` counts as the last"
                ));
            } else if index == layers.len() {
                layers.push(name.clone());
            }
            Group::from_bits_retain(1 << index.min(MAX_LAYERS - 1))
        };
        let own = bit_of(&collider.layer);
        let ignored: Group = collider.ignores.iter().map(bit_of).collect();
        InteractionGroups::new(own, !ignored, InteractionTestMode::And)
    }
}

impl Physics {
    fn remove_proxy(&mut self, owner: usize) {
        self.suspended.remove(&owner);
        let Some(proxy) = self.proxies.remove(&owner) else { return };
        self.rapier.remove_body(proxy.handle);
        self.removals += proxy.pieces.len();
        for entity in proxy.pieces.iter().map(|piece| piece.entity).chain([owner]) {
            self.owners.remove(&entity);
        }
    }
}

fn rigid_body(body: Option<Body>, (velocity, spin): (Vec3, Vec3)) -> RigidBodyBuilder {
    match body.map(|body| (body.kind, body)) {
        Some((BodyKind::Kinematic, _)) => RigidBodyBuilder::kinematic_position_based(),
        Some((BodyKind::Dynamic, body)) => {
            let ([x, y, z], [about_x, about_y, about_z]) = (body.lock_position, body.lock_rotation);
            RigidBodyBuilder::dynamic()
                .linvel(velocity)
                .angvel(spin)
                .gravity_scale(if body.gravity_scale.is_finite() {
                    body.gravity_scale
                } else {
                    0.0
                })
                .linear_damping(within(body.damping, 0.0, 1e6))
                .angular_damping(within(body.damping, 0.0, 1e6))
                .enabled_translations(!x, !y, !z)
                .enabled_rotations(!about_x, !about_y, !about_z)
        }
        _ => RigidBodyBuilder::fixed(),
    }
}

fn primitive(collider: &Collider, scale: Vec3) -> SharedShape {
    match Solid::of(collider, scale) {
        Solid::Box { half_size: half } => SharedShape::cuboid(half.x, half.y, half.z),
        Solid::Sphere { radius } | Solid::Capsule { radius, half_height: 0.0 } => {
            SharedShape::ball(radius)
        }
        Solid::Capsule { radius, half_height } => SharedShape::capsule_y(half_height, radius),
        Solid::Cylinder { radius, half_height } => SharedShape::cylinder(half_height, radius),
    }
}

fn collider_of(collider: &Collider, shape: SharedShape) -> ColliderBuilder {
    ColliderBuilder::new(shape)
        .sensor(collider.trigger)
        .friction(within(collider.friction, 0.0, 100.0))
        .restitution(within(collider.bounce, 0.0, 1.0))
        // Ice is slippery and a ball bounces, whatever they meet.
        .friction_combine_rule(CoefficientCombineRule::Min)
        .restitution_combine_rule(CoefficientCombineRule::Max)
        .active_collision_types(
            ActiveCollisionTypes::default()
                | ActiveCollisionTypes::KINEMATIC_KINEMATIC
                | ActiveCollisionTypes::KINEMATIC_FIXED,
        )
}
