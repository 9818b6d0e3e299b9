//! Keeps rapier's joints in step with the `Joint` components.

use super::numbers::{is_usable, pose_of, within};
use crate::game::Game;
use crate::state::physics::{Link, Physics};
use glam::{Quat, Vec3};
use rapier3d::prelude::{GenericJoint, GenericJointBuilder, JointAxesMask, JointAxis, Pose};
use rapier3d::prelude::{RigidBodyBuilder, RigidBodyHandle, SpringJoint};
use rekindle::{Component, Field, Transform};
use rekindle_model::component::{Joint, JointKind};
use rekindle_model::scene::physics_check::{idle_joint, loose_joint, wide_limits};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// How hard a motor makes for its speed, within its torque.
const MOTOR_GAIN: f32 = 1e4;

impl Game {
    /// Sets the other end of an entity's joint, and has that made anew. `other` is `None` for the
    /// world, and `Some(None)` for an entity that is gone.
    pub(crate) fn join(
        &mut self,
        entity: usize,
        other: Option<Option<usize>>,
    ) -> Result<(), String> {
        if other == Some(None) {
            self.change_built_ins(entity, Joint::NAME, |it| it.joint = None);
            return Err(
                "nothing can be joined to an entity that is gone; ask `is_alive` first".into()
            );
        }
        let to = other.flatten().map(|it| self.state.entities.nodes[it].id.to_string());
        self.change_built_ins(entity, Joint::NAME, |it| {
            it.joint.get_or_insert_default().to = to.unwrap_or_default()
        });
        if let Some(physics) = &mut self.state.physics {
            let link = physics.joints.insert(entity, None);
            physics.unlink(link.flatten());
        }
        Ok(())
    }

    pub(super) fn sync_joints(&mut self, physics: &mut Physics) {
        for (entity, link) in std::mem::take(&mut physics.joints) {
            let node = &self.state.entities.nodes[entity];
            let Some(joint) = node.built_ins.joint.as_deref().cloned() else {
                physics.unlink(link);
                continue;
            };
            let setup = (joint.kind, joint.to.clone(), joint.anchor, joint.axis, joint.far_anchor);
            let (setup, mut link) = (hash(&setup, node.serial), link);
            physics.unlink(link.take_if(|it| it.setup != setup));
            let link = self.sync_joint((entity, &joint, setup), link, physics);
            physics.joints.insert(entity, link);
        }
    }

    fn sync_joint(
        &mut self,
        (entity, joint, setup): (usize, &Joint, u64),
        link: Option<Link>,
        physics: &mut Physics,
    ) -> Option<Link> {
        let whole = hash(joint, 0);
        let is_current =
            |(handle, built)| built == whole && physics.rapier.impulse_joints.contains(handle);
        if link.as_ref().and_then(|it| it.built).is_some_and(is_current) {
            return link;
        }
        let (other, bodies) = match self.ends_of(entity, joint, physics) {
            Ok(Some(ends)) => ends,
            // Once it has held, an end that is destroyed simply lets go.
            Err(warning) if link.is_none() => {
                self.warn_once_about(Some(entity), warning);
                return None;
            }
            _ => return link,
        };
        let mut link = link.or_else(|| self.measure_link(entity, other, joint, setup))?;
        link.built.take().map(|(handle, _)| physics.rapier.remove_impulse_joint(handle));
        if let Some(warning) = wide_limits(self.state.entities.nodes[entity].label(), joint) {
            self.warn_once_about(Some(entity), warning);
        }
        let made = rapier_joint(joint, &link);
        link.built = Some((physics.rapier.insert_impulse_joint(bodies[0], bodies[1], made), whole));
        Some(link)
    }

    /// The other entity, and the other body and its own. `None` while one is switched off.
    fn ends_of(
        &self,
        entity: usize,
        joint: &Joint,
        physics: &mut Physics,
    ) -> Result<Option<Ends>, String> {
        let (entities, name) = (&self.state.entities, self.state.entities.nodes[entity].label());
        let other = match joint.to.as_str() {
            "" => None,
            id => Some(entities.index_of(id).ok_or_else(|| loose_joint(name, id))?),
        };
        if other.into_iter().chain([entity]).any(|it| !entities.nodes[it].is_active) {
            return Ok(None);
        }
        let body_of =
            |it: usize| physics.proxies.get(&self.state.owner_of(it)).map(|proxy| proxy.handle);
        let own = body_of(entity).ok_or_else(|| idle_joint(name))?;
        let theirs = match other {
            Some(other) => body_of(other)
                .filter(|it| *it != own)
                .ok_or_else(|| loose_joint(name, &joint.to))?,
            None => *physics
                .ground
                .get_or_insert_with(|| physics.rapier.insert_body(RigidBodyBuilder::fixed())),
        };
        let can_move = [theirs, own].iter().any(|it| physics.rapier.bodies[*it].is_dynamic());
        can_move.then_some(Some((other, [theirs, own]))).ok_or_else(|| idle_joint(name))
    }

    /// From where the two are now.
    fn measure_link(
        &mut self,
        entity: usize,
        other: Option<usize>,
        joint: &Joint,
        setup: u64,
    ) -> Option<Link> {
        let place =
            |it: Option<usize>| it.map_or(Transform::IDENTITY, |it| self.state.world_transform(it));
        let (own, axis) = (place(Some(entity)), joint.axis.try_normalize());
        let near = own.transform_point(joint.anchor);
        let far = if joint.kind == JointKind::Spring {
            place(other).transform_point(joint.far_anchor)
        } else {
            near
        };
        // rapier's hinge turns about X.
        let rotation = own.rotation * Quat::from_rotation_arc(Vec3::X, axis.unwrap_or(Vec3::Y));
        let frame = |it: Option<usize>, point: Vec3| {
            let body = pose_of(place(it.map(|it| self.state.owner_of(it))))?;
            Some(body.inverse() * pose_of(Transform { rotation, ..Transform::at(point) })?)
        };
        let frames = frame(other, far).zip(frame(Some(entity), near));
        if frames.is_none() || !is_usable(far) || axis.is_none() && joint.kind == JointKind::Hinge {
            let name = self.state.entities.nodes[entity].label();
            let warning = format!(
                "the joint of `{name}` is left out: its `axis` is zero, or a number is NaN or huge"
            );
            self.warn_once_about(Some(entity), warning);
            return None;
        }
        Some(Link { setup, frames: frames?.into(), length: near.distance(far), built: None })
    }
}

type Ends = (Option<usize>, [RigidBodyHandle; 2]);

impl Physics {
    fn unlink(&mut self, link: Option<Link>) {
        link.and_then(|it| it.built).map(|(handle, _)| self.rapier.remove_impulse_joint(handle));
    }
}

fn hash(value: &impl Field, seed: u64) -> u64 {
    let mut bytes = Vec::new();
    value.save(&mut bytes);
    xxh3_64_with_seed(&bytes, seed)
}

fn rapier_joint(joint: &Joint, link: &Link) -> GenericJoint {
    let tame = |number: f32| within(number, 0.0, 1e9);
    let mut made = match joint.kind {
        JointKind::Spring => {
            let length = joint.length.map_or(link.length, tame);
            SpringJoint::new(length, tame(joint.stiffness), tame(joint.damping)).data
        }
        JointKind::Hinge => hinge(joint),
        _ => GenericJoint::new(JointAxesMask::LOCKED_FIXED_AXES),
    };
    let [theirs, own]: [Pose; 2] = link.frames;
    // Parts that are held together mostly overlap.
    made.set_local_frame1(theirs)
        .set_local_frame2(own)
        .set_contacts_enabled(joint.kind == JointKind::Spring);
    made
}

fn hinge(&Joint { limits, motor_speed, motor_torque, .. }: &Joint) -> GenericJoint {
    let mut hinge = GenericJointBuilder::new(JointAxesMask::LOCKED_REVOLUTE_AXES);
    if let Some(limits) = limits {
        let ends = [limits.min_element(), limits.max_element()];
        hinge =
            hinge.limits(JointAxis::AngX, ends.map(|it| within(it, -180.0, 180.0).to_radians()));
    }
    if motor_torque > 0.0 && motor_speed.is_finite() {
        hinge = hinge.motor_velocity(JointAxis::AngX, motor_speed.to_radians(), MOTOR_GAIN);
        hinge = hinge.motor_max_force(JointAxis::AngX, motor_torque);
    }
    hinge.build()
}
