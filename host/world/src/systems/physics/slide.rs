//! The character controller: `move_and_slide`, and riding on moving platforms.

use super::gap::SKIN_METRES;
use super::mover::{Bump, Gait, Mover, Obstacle};
use super::numbers::{check_query, is_usable, pose_of};
use super::volume::Volume;
use crate::game::Game;
use crate::state::physics::{ColliderId, Contact, Footing, Physics, Slid};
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
    fn mover<'a>(
        &'a self,
        (own, pose): (&'a Collider, Pose),
        (reach, gait): (Vec3, Gait),
        see: impl Fn(ColliderHandle, &Collider) -> Option<(Pose, bool)>,
    ) -> Mover<'a> {
        let (Aabb { mins, maxs }, reach) =
            (own.shape().compute_aabb(&pose), reach + 2.0 * SKIN_METRES);
        let (region, mut obstacles) = (Aabb::new(mins - reach, maxs + reach), Vec::new());
        let filter = QueryFilter::new().exclude_sensors().groups(own.collision_groups());
        let query = self.rapier.query_pipeline_with_filter(filter);
        for (handle, _) in query.intersect_aabb_conservative(region) {
            let other = &self.rapier.colliders[handle];
            let seen = see(handle, other).filter(|_| other.parent() != own.parent());
            let Some((at, can_push)) = seen else { continue };
            let parts = Volume::parts(other.shape(), at, region).into_iter();
            obstacles.extend(parts.map(|it| Obstacle {
                handle,
                volume: it.shifted(-pose.translation),
                can_push,
            }));
        }
        // Ties must not depend on the shape of rapier's tree.
        obstacles.sort_by_key(|it| it.handle.into_raw_parts());
        let own = Volume::new(own.shape(), pose).shifted(-pose.translation);
        Mover { own, gait, obstacles, bumps: Vec::new() }
    }

    fn footing_on(&self, handle: ColliderHandle, pose: Pose) -> Option<Footing> {
        let pieces = &self.proxies.get(&(self.rapier.colliders[handle].user_data as usize))?.pieces;
        let piece = pieces.iter().find(|piece| piece.handle == handle)?;
        Some(Footing { entity: piece.entity, pose })
    }

    /// Keeps what `owner` ran into for the next step to tell of. `origin` is that of the mover.
    fn note_bumps(&mut self, owner: usize, bumps: impl Iterator<Item = Bump>, origin: Vec3) {
        let own = self.first_solid(owner).map(ColliderId::of).unwrap_or_default();
        let Some(slid) = self.slides.get_mut(&owner) else { return };
        for Bump { handle, gap, .. } in bumps {
            let other = self.rapier.colliders[handle].user_data as usize;
            if slid.bumps.iter().all(|(known, _)| *known != other) {
                let (point, normal) = (origin + gap.point, gap.normal);
                let colliders = [ColliderId::of(&self.rapier.colliders[handle]), own];
                slid.bumps.push((other, Contact { point, normal, is_trigger: false, colliders }));
            }
        }
    }
}

impl Game {
    pub(crate) fn slide(&mut self, entity: usize, motion: Vec3) -> Result<RkColliderSlide, String> {
        check_query(&[motion])?;
        self.sync_physics();
        let mut physics = self.state.physics.take();
        let slide = physics.as_mut().and_then(|physics| self.slide_in(physics, entity, motion));
        let is_mesh = |it: &Collider| it.shape().as_trimesh().is_some();
        if physics.as_ref().and_then(|it| it.first_solid(entity)).is_some_and(is_mesh) {
            self.warn_once("`move_and_slide` takes a `mesh` collider for the box around it: use a capsule or `convex`".into());
        }
        self.state.physics = physics;
        Ok(slide.unwrap_or_else(|| {
            self.warn_once(
                "`move_and_slide` needs a solid collider, and passes through everything without"
                    .into(),
            );
            let slide = RkSlide { moved: RkVec3 { xyz: motion.into() }, ..RkSlide::default() };
            RkColliderSlide { slide, ..RkColliderSlide::default() }
        }))
    }

    fn gait_of(&self, entity: usize) -> Gait {
        Gait::of(self.state.entities.nodes[entity].built_ins.character.as_deref())
    }

    /// `None` if the entity has no solid collider.
    fn slide_in(
        &self,
        physics: &mut Physics,
        entity: usize,
        motion: Vec3,
    ) -> Option<RkColliderSlide> {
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
        let gait = self.gait_of(entity);
        let snap = gait.snap_length(&Volume::new(own.shape(), pose), motion);
        let climb =
            if gait.step_height > 0.0 { Vec3::new(0.1, gait.step_height, 0.1) } else { Vec3::ZERO };
        let reach = Vec3::splat(motion.length() + physics.longest_slide) + Vec3::Y * snap + climb;
        let mut mover = physics.mover((own, pose), (reach, gait), see);
        let start = mover.own.center;
        if let Some(depth) = mover.depth() {
            mover = physics.mover((own, pose), (reach + 2.0 * depth, gait), see);
            mover.get_clear();
        }
        let pushes = mover.bumps.len();
        let ground = mover.move_and_slide(motion);
        let footing = ground.and_then(|Bump { handle, .. }| {
            physics.footing_on(handle, pose_now(handle, &physics.rapier.colliders[handle]))
        });
        let hit = mover.bumps[pushes..].last().map(|Bump { handle, gap, travelled }| {
            let collider = &physics.rapier.colliders[*handle];
            self.hit_on(collider, pose.translation + gap.point, gap.normal, *travelled)
        });
        let (moved, bumps) = (mover.own.center - start, mover.bumps);
        let since_step = (pose.translation + moved).distance(own.translation());
        physics.longest_slide = physics.longest_slide.max(since_step);
        let slid = physics.slides.entry(entity).or_default();
        (slid.arrival, slid.footing) = (at.position + moved, footing);
        slid.parent = slid.parent.or_else(|| self.placed_parent(entity));
        physics.note_bumps(entity, bumps.into_iter().chain(ground), pose.translation);
        let moved = RkVec3 { xyz: moved.into() };
        let RkColliderHit { hit, collider } = hit.unwrap_or_default();
        Some(RkColliderSlide {
            slide: RkSlide { moved, hit, is_grounded: ground.is_some() },
            collider,
        })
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
        let foot = pose.translation - Vec3::Y * Volume::new(own.shape(), pose).extent(Vec3::NEG_Y);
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
        let mut mover = physics.mover(
            (own, pose),
            (Vec3::splat(shift.length()), self.gait_of(rider)),
            |_, other| {
                // These may be riding along.
                let slid = physics.slides.get(&(other.user_data as usize));
                let is_cargo =
                    physics.is_dynamic(other) || slid.is_some_and(|it| it.footing.is_some());
                let is_in_the_way = other.parent() != ground.parent() && !is_cargo;
                physics.next_pose(other, dt).filter(|_| is_in_the_way).map(|at| (at, false))
            },
        );
        let start = mover.own.center;
        mover.glide(shift, false);
        let (moved, bumps) = (mover.own.center - start, mover.bumps);

        let mut at = self.state.world_transform(rider);
        at.position += moved;
        let at = self.state.place_in_world(rider, at);
        let proxy = physics.proxies.get_mut(&rider)?;
        proxy.place = (at.position, at.rotation);
        match &mut physics.rapier.bodies[proxy.handle] {
            body if body.is_kinematic() => body.set_next_kinematic_position(pose_of(at)?),
            body => body.set_position(pose_of(at)?, true),
        }
        let slid = physics.slides.get_mut(&rider)?;
        (slid.arrival, slid.footing) = (at.position, Some(Footing { pose: next, ..footing }));
        physics.note_bumps(rider, bumps.into_iter(), pose.translation);
        Some(())
    }
}
