//! Finds what a fast body has met between two steps, where rapier would not stop it: all that a
//! kinematic body or a trigger crosses, and the triggers that any body does.
//!
//! Each hook runs with the body where it met the other. Unless a hook stops or turns it there, it ends
//! the step where it would have anyway. A move by code has no velocity to stop, so it ends at a solid.

use super::gap::{Gap, SKIN_METRES};
use super::volume::Volume;
use crate::failure::Failure;
use crate::game::Game;
use crate::state::entities::Fate;
use crate::state::physics::{BodyProxy, ColliderId, Contact, Pair, Physics};
use glam::Vec3;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::{ShapeCastOptions, cast_shapes};
use rapier3d::prelude::{Collider, Pose, QueryFilter};
use rekindle::Transform;

/// How far short of a solid a body waits for its scripts to start: too far to touch it.
const WAITING_METRES: f32 = 3.0 * SKIN_METRES;

pub(super) struct Sweep {
    owner: usize,
    /// Where the step has left it, and the way that it came.
    end: Vec3,
    motion: Vec3,
    is_by_code: bool,
    /// Nearest first.
    crossings: Vec<Crossing>,
}

struct Crossing {
    /// Of the motion.
    share: f32,
    other: usize,
    is_solid: bool,
    /// From the other to the body.
    contact: Contact,
}

impl Sweep {
    pub(super) fn pairs(&self) -> impl Iterator<Item = Pair> {
        self.crossings.iter().map(|it| (it.other.min(self.owner), it.other.max(self.owner)))
    }
}

impl Physics {
    /// What `own` has met on its way here, if that was longer than itself.
    fn crossings_of(&self, own: &Collider, is_dynamic: bool, motion: Vec3) -> Vec<Crossing> {
        let (shape, end, owner) = (own.shape(), *own.position(), own.user_data as usize);
        if !shape.is_convex()
            || motion.length() <= Volume::new(shape, end).length(motion.normalize())
        {
            return Vec::new();
        }
        let at =
            |share: f32| Pose::from_parts(end.translation - motion * (1.0 - share), end.rotation);
        let cross = |(_, other): (_, &Collider)| {
            let (is_trigger, other_owner) =
                (own.is_sensor() || other.is_sensor(), other.user_data as usize);
            let is_new = !self.touching.contains((owner.min(other_owner), owner.max(other_owner)));
            (other_owner != owner && is_new && (is_trigger || !is_dynamic)).then_some(())?;
            let (options, still) = (ShapeCastOptions::with_max_time_of_impact(1.0), Vec3::ZERO);
            let hit = cast_shapes(
                &at(0.0),
                motion,
                shape,
                other.position(),
                still,
                other.shape(),
                options,
            );
            let share = hit.ok()??.time_of_impact;
            let gap =
                Gap::between((shape, at(share)), (other.shape(), *other.position()), SKIN_METRES);
            let (point, normal) =
                gap.filter(|_| !is_trigger).map(|it| (it.point, it.normal)).unwrap_or_default();
            let contact =
                Contact { point, normal, is_trigger, colliders: [other, own].map(ColliderId::of) };
            Some(Crossing { share, other: other_owner, is_solid: !other.is_sensor(), contact })
        };
        let query = self
            .rapier
            .query_pipeline_with_filter(QueryFilter::new().groups(own.collision_groups()));
        let way = shape.compute_aabb(&at(0.0)).merged(&shape.compute_aabb(&end));
        query.intersect_aabb_conservative(way).filter_map(cross).collect()
    }
}

impl Game {
    /// To call after a step, with the `poses` from before it.
    pub(super) fn find_sweeps(&self, physics: &Physics, poses: &[Pose], dt: f32) -> Vec<Sweep> {
        let nodes = &self.state.entities.nodes;
        let sweep = |(&owner, proxy): (&usize, &BodyProxy)| {
            let (body, rigid) =
                (nodes[owner].built_ins.body.as_ref()?, &physics.rapier.bodies[proxy.handle]);
            let travelled = rigid.translation()
                - poses.get(proxy.handle.into_raw_parts().0 as usize)?.translation;
            let motion = match rigid.is_kinematic() {
                true if !body.continuous || travelled == Vec3::ZERO => proxy.speed.0 * dt,
                _ => travelled,
            };
            (motion.length_squared() > 1e-12).then_some(())?;
            let colliders =
                proxy.pieces.iter().map(|piece| &physics.rapier.colliders[piece.handle]);
            let mut crossings: Vec<Crossing> = colliders
                .flat_map(|own| physics.crossings_of(own, rigid.is_dynamic(), motion))
                .collect();
            crossings.sort_by(|a, b| {
                a.share.total_cmp(&b.share).then(nodes[a.other].serial.cmp(&nodes[b.other].serial))
            });
            (!crossings.is_empty()).then_some(Sweep {
                owner,
                end: proxy.place.0,
                motion,
                is_by_code: rigid.is_kinematic() && body.velocity == Vec3::ZERO,
                crossings,
            })
        };
        let mut sweeps: Vec<Sweep> = physics.proxies.iter().filter_map(sweep).collect();
        sweeps.sort_by_key(|it| nodes[it.owner].serial);
        sweeps
    }

    pub(super) fn announce_sweep(
        &mut self,
        Sweep { owner, end, motion, is_by_code, crossings }: Sweep,
    ) -> Result<(), Failure> {
        if self.state.world_transform(owner).position != end || self.is_out_of_play(owner) {
            return Ok(());
        }
        let arrival = self.state.transforms[owner].position;
        let velocity_of = |game: &Self| {
            game.state.entities.nodes[owner].built_ins.body.as_ref().map(|it| it.velocity)
        };
        let velocity = velocity_of(self);
        for Crossing { share, other, is_solid, contact } in crossings {
            let (pair, contact) = contact.between(other, owner);
            let is_known = self.state.physics.as_ref().is_none_or(|it| it.touching.contains(pair));
            if is_known || self.unsettled.switched_off.contains(&other) {
                continue;
            }
            let must_wait = self.state.is_about_to_run(owner) || self.state.is_about_to_run(other);
            let share =
                if must_wait { (share - WAITING_METRES / motion.length()).max(0.0) } else { share };
            let at = Transform {
                position: end - motion * (1.0 - share),
                ..self.state.world_transform(owner)
            };
            let rotation = self.state.transforms[owner].rotation;
            self.state.place_in_world(owner, at);
            self.state.transforms[owner].rotation = rotation;
            let placed = self.state.transforms[owner].position;
            if !must_wait {
                self.state.physics.iter_mut().for_each(|it| it.touching.begin(pair, contact));
                self.announce_enters(vec![(pair, contact)])?;
            }
            let is_steered =
                self.state.transforms[owner].position != placed || velocity_of(self) != velocity;
            if must_wait || is_steered || is_by_code && is_solid || self.is_out_of_play(owner) {
                // rapier has it at the end of its way.
                self.note_physical_change(owner);
                return Ok(());
            }
        }
        self.state.transforms[owner].position = arrival;
        Ok(())
    }

    fn is_out_of_play(&self, owner: usize) -> bool {
        let entities = &self.state.entities;
        self.unsettled.switched_off.contains(&owner)
            || entities.lineage(owner).any(|it| entities.nodes[it].fate != Fate::Living)
    }
}
