//! The character controller: `move_and_slide`, and riding on moving platforms.

use super::gap::{SKIN_METRES, Volume};
use super::mover::{Bump, Mover, Obstacle};
use super::numbers::{check_query, is_usable, pose_of};
use crate::game::Game;
use crate::state::physics::{Contact, Footing, Physics, Slid};
use glam::Vec3;
use rapier3d::prelude::{Aabb, Collider, ColliderHandle, Pose, QueryFilter};
use rekindle::Transform;
use rekindle_abi::*;

/// Code that puts an entity farther than this from where its slide ended has overruled the slide.
const OVERRULED_METRES: f32 = 0.025;

impl Physics {
    fn first_solid(&self, owner: usize) -> Option<&Collider> {
        let pieces = self.proxies.get(&owner)?.pieces.iter();
        pieces.map(|piece| &self.rapier.colliders[piece.handle]).find(|it| !it.is_sensor())
    }

    fn collider_of(&self, entity: usize) -> Option<ColliderHandle> {
        let pieces = &self.proxies.get(self.owners.get(&entity)?)?.pieces;
        pieces.iter().find(|piece| piece.entity == entity).map(|piece| piece.handle)
    }

    fn is_dynamic(&self, collider: &Collider) -> bool {
        collider.parent().is_some_and(|body| self.rapier.bodies[body].is_dynamic())
    }

    /// Where the coming step will leave a collider.
    fn next_pose(&self, collider: &Collider, dt: f32) -> Option<Pose> {
        let body = &self.rapier.bodies[collider.parent()?];
        let pose = match body.is_dynamic() {
            true => body.predict_position_using_velocity(dt),
            false => *body.next_position(),
        };
        Some(pose * *collider.position_wrt_parent()?)
    }

    /// `own` at `pose`, among the solids within `reach`. `see` gives the pose of each and whether it
    /// can push, or leaves it out.
    fn mover(
        &self,
        (own, pose): (&Collider, Pose),
        reach: Vec3,
        see: impl Fn(ColliderHandle, &Collider) -> Option<(Pose, bool)>,
    ) -> Mover {
        let volume = |collider, at| Volume::new(collider, at).shifted(-pose.translation);
        let (Aabb { mins, maxs }, reach) =
            (own.shape().compute_aabb(&pose), reach + 2.0 * SKIN_METRES);
        let filter = QueryFilter::new().exclude_sensors().groups(own.collision_groups());
        let query = self.rapier.query_pipeline_with_filter(filter);
        let near = query.intersect_aabb_conservative(Aabb::new(mins - reach, maxs + reach));
        let mut obstacles: Vec<Obstacle> = near
            .filter(|(_, other)| other.parent() != own.parent())
            .filter_map(|(handle, other)| {
                let (at, can_push) = see(handle, other)?;
                Some(Obstacle { handle, volume: volume(other, at), can_push })
            })
            .collect();
        // Ties must not depend on the shape of rapier's tree.
        obstacles.sort_unstable_by_key(|it| it.handle.into_raw_parts());
        Mover { own: volume(own, pose), obstacles, bumps: Vec::new() }
    }

    fn footing_on(&self, handle: ColliderHandle, pose: Pose) -> Option<Footing> {
        let pieces = &self.proxies.get(&(self.rapier.colliders[handle].user_data as usize))?.pieces;
        let piece = pieces.iter().find(|piece| piece.handle == handle)?;
        Some(Footing { entity: piece.entity, pose })
    }

    /// Keeps what `owner` ran into for the next step to tell of. `origin` is that of the mover.
    fn note_bumps(&mut self, owner: usize, bumps: impl Iterator<Item = Bump>, origin: Vec3) {
        let Some(slid) = self.slides.get_mut(&owner) else { return };
        for Bump { handle, gap, .. } in bumps {
            let other = self.rapier.colliders[handle].user_data as usize;
            if slid.bumps.iter().all(|(known, _)| *known != other) {
                let (point, normal) = (origin + gap.point, gap.normal);
                slid.bumps.push((other, Contact { point, normal, is_trigger: false }));
            }
        }
    }
}

impl Game {
    /// `None` if the entity has no solid collider.
    pub(crate) fn slide(&mut self, entity: usize, motion: Vec3) -> Result<Option<RkSlide>, String> {
        check_query(&[motion])?;
        self.sync_physics();
        let Some(mut physics) = self.state.physics.take() else { return Ok(None) };
        let slide = self.slide_in(&mut physics, entity, motion);
        self.state.physics = Some(physics);
        Ok(slide)
    }

    fn slide_in(&self, physics: &mut Physics, entity: usize, motion: Vec3) -> Option<RkSlide> {
        let (own, at) = (physics.first_solid(entity)?, self.state.world_transform(entity));
        let pose = pose_of(at)? * *own.position_wrt_parent()?;
        let footing = physics.slides.get(&entity).and_then(|slid| slid.footing);
        let stood_on = footing.and_then(|footing| physics.collider_of(footing.entity));
        // Two characters that each saw the other where the last step left it would overlap. The
        // ground is seen there, because the next step makes up for its move.
        let pose_now = |handle: ColliderHandle, other: &Collider| {
            let owner = other.user_data as usize;
            let has_slid = Some(handle) != stood_on && physics.slides.contains_key(&owner);
            let now = has_slid.then(|| pose_of(self.state.world_transform(owner))).flatten();
            now.zip(other.position_wrt_parent()).map_or(*other.position(), |(now, on)| now * *on)
        };
        let see = |handle, other: &Collider| {
            Some((pose_now(handle, other), Some(handle) == stood_on || !physics.is_dynamic(other)))
        };
        let snap = Mover::snap_length(&Volume::new(own, pose), motion);
        let reach = Vec3::splat(motion.length() + physics.longest_slide) + Vec3::Y * snap;
        let mut mover = physics.mover((own, pose), reach, see);
        if let Some(depth) = mover.depth() {
            mover = physics.mover((own, pose), reach + 2.0 * depth, see);
            mover.get_clear();
        }
        let pushes = mover.bumps.len();
        let ground = mover.move_and_slide(motion);
        let footing = ground.and_then(|Bump { handle, .. }| {
            physics.footing_on(handle, pose_now(handle, &physics.rapier.colliders[handle]))
        });
        let hit = mover.bumps[pushes..].last().map(|Bump { handle, gap, travelled }| RkHit {
            entity: self
                .state
                .entities
                .handle(physics.rapier.colliders[*handle].user_data as usize),
            point: RkVec3 { xyz: (pose.translation + gap.point).into() },
            normal: RkVec3 { xyz: gap.normal.into() },
            distance: *travelled,
        });
        let moved = mover.own.center;
        let since_step = (pose.translation + moved).distance(own.translation());
        physics.longest_slide = physics.longest_slide.max(since_step);
        let slid = physics.slides.entry(entity).or_default();
        (slid.arrival, slid.footing) = (at.position + moved, footing);
        slid.parent = slid.parent.or_else(|| self.placed_parent(entity));
        physics.note_bumps(entity, mover.bumps.into_iter().chain(ground), pose.translation);
        let moved = RkVec3 { xyz: moved.into() };
        Some(RkSlide { moved, hit: hit.unwrap_or_default(), is_grounded: ground.is_some() })
    }

    /// Forgets the slides of entities that are no longer where those took them.
    pub(super) fn forget_overruled_slides(&self, physics: &mut Physics) {
        physics.longest_slide = 0.0;
        physics.slides.retain(|&owner, slid| {
            self.state.world_transform(owner).position.distance(slid.arrival) <= OVERRULED_METRES
        });
    }

    /// A platform that is teleported leaves its riders behind.
    pub(crate) fn drop_riders_of(&mut self, root: usize) {
        let entities = &self.state.entities;
        for slid in self.state.physics.iter_mut().flat_map(|it| it.slides.values_mut()) {
            slid.footing.take_if(|ground| entities.lineage(ground.entity).any(|it| it == root));
        }
    }

    /// Moves each character as its ground will move in the coming step. So it never lags behind,
    /// whichever script ran first.
    pub(super) fn carry_riders(&mut self, physics: &mut Physics, dt: f32) {
        let standing = physics.slides.iter().filter(|(_, slid)| slid.footing.is_some());
        let mut riders: Vec<_> = standing.map(|(&owner, slid)| (slid.arrival.y, owner)).collect();
        // One may stand on another.
        riders.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, rider) in riders {
            self.carry(physics, rider, dt);
        }
        physics
            .slides
            .iter_mut()
            .for_each(|(&owner, slid)| slid.parent = self.placed_parent(owner));
    }

    fn placed_parent(&self, entity: usize) -> Option<(usize, Transform)> {
        self.state.entities.nodes[entity].parent.map(|it| (it, self.state.world_transform(it)))
    }

    /// How far a parent has moved a point of `rider` since the last step.
    fn moved_by_parent(&self, rider: usize, slid: &Slid, point: Vec3) -> Vec3 {
        match slid.parent.zip(self.placed_parent(rider)) {
            Some((before, now)) if before.0 == now.0 && before.1 != now.1 => {
                point - (before.1 * Transform::at(point).relative_to(&now.1)).position
            }
            _ => Vec3::ZERO,
        }
    }

    /// `None` if there is nothing to do.
    fn carry(&mut self, physics: &mut Physics, rider: usize, dt: f32) -> Option<()> {
        let footing = physics.slides.get(&rider)?.footing?;
        let ground = &physics.rapier.colliders[physics.collider_of(footing.entity)?];
        let next = physics.next_pose(ground, dt).filter(|next| *next != footing.pose)?;
        // Friction carries a dynamic body, and a parent its child.
        let own = physics.first_solid(rider).filter(|own| !physics.is_dynamic(own))?;
        if self.state.entities.lineage(rider).any(|it| it == ground.user_data as usize) {
            return None;
        }
        let pose = physics.next_pose(own, dt)?;
        let foot = pose.translation - Vec3::Y * Volume::new(own, pose).extent(Vec3::Y);
        // A parent that it shares with the ground has done a part of the carrying.
        let done = self.moved_by_parent(rider, physics.slides.get(&rider)?, foot);
        let arm = foot - done - footing.pose.translation;
        let turned = match next.rotation == footing.pose.rotation {
            true => arm,
            false => (next.rotation * footing.pose.rotation.inverse()).normalize() * arm,
        };
        let shift = next.translation - footing.pose.translation + (turned - arm) - done;
        if !is_usable(shift) || shift.length() < 1e-6 {
            return None;
        }
        let mut mover = physics.mover((own, pose), Vec3::splat(shift.length()), |_, other| {
            // These may be riding along.
            let slid = physics.slides.get(&(other.user_data as usize));
            let is_cargo = physics.is_dynamic(other) || slid.is_some_and(|it| it.footing.is_some());
            let is_in_the_way = other.parent() != ground.parent() && !is_cargo;
            physics.next_pose(other, dt).filter(|_| is_in_the_way).map(|at| (at, false))
        });
        mover.glide(shift, |_| false);

        let mut at = self.state.world_transform(rider);
        at.position += mover.own.center;
        let at = self.state.place_in_world(rider, at);
        let proxy = physics.proxies.get_mut(&rider)?;
        proxy.place = (at.position, at.rotation);
        match &mut physics.rapier.bodies[proxy.handle] {
            body if body.is_kinematic() => body.set_next_kinematic_position(pose_of(at)?),
            body => body.set_position(pose_of(at)?, true),
        }
        let slid = physics.slides.get_mut(&rider)?;
        (slid.arrival, slid.footing) = (at.position, Some(Footing { pose: next, ..footing }));
        physics.note_bumps(rider, mover.bumps.into_iter(), pose.translation);
        Some(())
    }
}
