//! One step of the simulation: from the transforms to rapier, and back.

use super::sweep::Sweep;
use crate::failure::Failure;
use crate::game::Game;
use crate::state::clock::Clock;
use crate::state::physics::{BodyProxy, Pair, Piece};
use crate::systems::physics::numbers::{is_usable, pose_of};
use glam::{Quat, Vec3};
use rapier3d::prelude::{PhysicsWorld, Pose};
use rekindle::Transform;
use rekindle_model::component::BodyKind;
use std::collections::{BTreeMap, BTreeSet};

impl Game {
    /// Fast-forward takes several steps, because a longer one would let bodies through each other.
    pub(crate) fn step_physics(&mut self) -> Result<(), Failure> {
        let Clock { dt, tick_seconds, .. } = self.state.clock;
        let steps = ((dt / tick_seconds) as f32).ceil();
        (0..steps as u32).try_for_each(|_| self.step_physics_by(dt as f32 / steps))
    }

    fn step_physics_by(&mut self, dt: f32) -> Result<(), Failure> {
        if !self.unsettled.switched_off.is_empty() {
            self.part_from_absent_colliders()?;
        }
        self.sync_physics();
        let Some(mut physics) = self.state.physics.take() else { return Ok(()) };
        self.unsettled.physical.append(&mut physics.suspended);
        self.forget_overruled_slides(&mut physics);
        self.sync_joints(&mut physics);
        let mut moved_though_fixed = Vec::new();
        for (owner, proxy) in self.parents_first(&mut physics.proxies) {
            let before = proxy.place;
            self.push_to_rapier(owner, proxy, &mut physics.rapier, dt);
            if proxy.place != before && physics.rapier.bodies[proxy.handle].is_fixed() {
                moved_though_fixed.push(owner);
            }
        }
        moved_though_fixed.into_iter().for_each(|it| self.check_for_missed_trigger(it, &physics));
        if !self.unsettled.physical.is_empty() {
            self.rebuild_changed(&mut physics);
            self.sync_joints(&mut physics);
        }
        self.carry_riders(&mut physics, dt);
        let poses = physics.poses();
        physics.rapier.gravity = self.files.catalog.gravity;
        physics.rapier.integration_parameters.dt = dt;
        physics.rapier.step();
        physics.clear_dead_pairs_if_due();
        for (owner, proxy) in self.parents_first(&mut physics.proxies) {
            self.pull_from_rapier(owner, proxy, &physics.rapier);
            keep_drifting(proxy, &mut physics.rapier);
        }
        let sweeps = self.find_sweeps(&physics, &poses, dt);
        let swept: BTreeSet<Pair> = sweeps.iter().flat_map(Sweep::pairs).collect();
        let is_about_to_run = |entity| self.state.is_about_to_run(entity);
        let (parted, met) =
            physics.update_contacts(&poses, is_about_to_run, |it| swept.contains(&it));
        self.state.physics = Some(physics);
        self.announce_exits(parted)?;
        self.announce_enters(met)?;
        sweeps.into_iter().try_for_each(|sweep| self.announce_sweep(sweep))
    }

    /// A child's place is relative to its parent's, so the parent must have moved already.
    fn parents_first<'a>(
        &self,
        proxies: &'a mut BTreeMap<usize, BodyProxy>,
    ) -> Vec<(usize, &'a mut BodyProxy)> {
        let mut proxies: Vec<_> =
            proxies.iter_mut().map(|(&owner, proxy)| (owner, proxy)).collect();
        proxies.sort_by_cached_key(|(owner, _)| self.state.entities.lineage(*owner).count());
        proxies
    }

    fn push_to_rapier(
        &mut self,
        owner: usize,
        proxy: &mut BodyProxy,
        rapier: &mut PhysicsWorld,
        dt: f32,
    ) {
        let speed @ (velocity, spin) = self.speed_of(owner);
        let kind = self.state.entities.nodes[owner].built_ins.body.as_ref().map(|body| body.kind);
        let mut at = self.state.world_transform(owner);
        if kind == Some(BodyKind::Kinematic) && speed != Default::default() {
            at.position += velocity * dt;
            if spin != Vec3::ZERO {
                at.rotate(Quat::from_scaled_axis(spin * dt));
            }
            at = self.state.place_in_world(owner, at);
        }
        let is_reshaped =
            |piece: &Piece| self.state.on_owner(piece.entity, owner) != piece.on_owner;
        let Some(pose) = pose_of(at).filter(|_| !proxy.pieces.iter().any(is_reshaped)) else {
            self.unsettled.physical.insert(owner);
            return;
        };
        // Merely borrowing a body mutably has rapier look at it again.
        if std::mem::replace(&mut proxy.place, (at.position, at.rotation)) != proxy.place {
            match (kind, &mut rapier.bodies[proxy.handle]) {
                (Some(BodyKind::Kinematic), body) => body.set_next_kinematic_position(pose),
                (_, body) => body.set_position(pose, true),
            }
        }
        let is_steered = std::mem::replace(&mut proxy.speed, speed) != speed;
        if kind != Some(BodyKind::Dynamic) {
            return;
        } else if is_steered {
            rapier.bodies[proxy.handle].set_linvel(velocity, true);
            rapier.bodies[proxy.handle].set_angvel(spin, true);
        }
        // By itself, rapier stops a fast body only at fixed ones.
        let is_thin = |it: &Piece| {
            rapier.colliders[it.handle].shape().ccd_thickness() < velocity.length() * dt
        };
        let is_bullet = proxy.pieces.iter().any(is_thin);
        if rapier.bodies[proxy.handle].is_ccd_enabled() != is_bullet {
            rapier.bodies[proxy.handle].enable_ccd(is_bullet);
        }
    }

    fn pull_from_rapier(&mut self, owner: usize, proxy: &mut BodyProxy, rapier: &PhysicsWorld) {
        let moved = &rapier.bodies[proxy.handle];
        if !moved.is_dynamic() {
            return;
        }
        let Some(body) = &mut self.state.entities.nodes[owner].built_ins.body else { return };
        proxy.speed = (moved.linvel(), moved.angvel());
        (body.velocity, body.spin) = proxy.speed;
        let Pose { translation: position, rotation, .. } = *moved.position();
        let at =
            self.state.place_in_world(owner, Transform { position, rotation, scale: Vec3::ONE });
        proxy.place = (at.position, at.rotation);
    }

    /// The velocity and spin of an owner's body, less what its locks forbid.
    pub(crate) fn speed_of(&mut self, owner: usize) -> (Vec3, Vec3) {
        let node = &mut self.state.entities.nodes[owner];
        // Borrowing them mutably would unshare the components.
        let Some(body) = &node.built_ins.body else { return Default::default() };
        if is_usable(body.velocity) && is_usable(body.spin) {
            let unless =
                |locks: [bool; 3], speed: Vec3| Vec3::select(locks.into(), Vec3::ZERO, speed);
            return (
                unless(body.lock_position, body.velocity),
                unless(body.lock_rotation, body.spin),
            );
        }
        node.built_ins.body.iter_mut().for_each(|it| (it.velocity, it.spin) = Default::default());
        let message =
            format!("the velocity or spin of `{}` was NaN or huge, and is now zero", node.id);
        self.warn_once_about(Some(owner), message);
        Default::default()
    }
}

/// rapier puts whatever is slow to sleep, which stops it. That is right only for a body that
/// something is slowing.
fn keep_drifting(proxy: &BodyProxy, rapier: &mut PhysicsWorld) {
    let body = &rapier.bodies[proxy.handle];
    let is_drowsy = body.is_dynamic() && body.activation().time_since_can_sleep > 0.0;
    if is_drowsy && proxy.speed != Default::default() && body.linear_damping() == 0.0 {
        let mut pairs = proxy.pieces.iter().flat_map(|it| rapier.contact_pairs_with(it.handle));
        if !pairs.any(|pair| pair.has_any_active_contact()) {
            drop(pairs);
            rapier.bodies[proxy.handle].wake_up(true);
        }
    }
}
