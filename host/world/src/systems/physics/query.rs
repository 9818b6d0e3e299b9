//! Rays, overlaps and slides.

use super::numbers::is_usable;
use crate::game::Game;
use crate::state::physics::Physics;
use crate::systems::physics::numbers::{MAX_MAGNITUDE, pose_of, within};
use glam::Vec3;
use rapier3d::control::{CharacterLength, KinematicCharacterController};
use rapier3d::prelude::{
    Collider, ColliderHandle, Pose, QueryFilter, QueryPipeline, Ray, Shape, SharedShape,
};
use rekindle_abi::*;

/// What a slide leaves between its collider and the others.
const SKIN_METRES: f32 = 0.01;

/// An `RkFilter` whose layer has been read.
type Filter<'a> = (RkFilter, &'a str);

fn usable(vectors: &[Vec3]) -> Result<(), String> {
    let is_usable = vectors.iter().copied().all(is_usable);
    if is_usable {
        Ok(())
    } else {
        Err("a physics query holds NaN or a huge number, and finds nothing".into())
    }
}

fn to_abi(vector: Vec3) -> RkVec3 {
    RkVec3 { xyz: vector.into() }
}

impl Game {
    pub(crate) fn raycast(
        &mut self,
        origin: Vec3,
        direction: Vec3,
        max_distance: f32,
        filter: Filter<'_>,
    ) -> Result<RkHit, String> {
        usable(&[origin, direction])?;
        let ray = Ray::new(origin, direction);
        let found = self.ask(filter, |query| {
            query.cast_ray_and_get_normal(&ray, within(max_distance, 0.0, MAX_MAGNITUDE), true)
        });
        let hit = found.flatten().filter(|_| direction != Vec3::ZERO).map(|(collider, hit)| {
            self.hit(collider, ray.point_at(hit.time_of_impact), hit.normal, hit.time_of_impact)
        });
        Ok(hit.unwrap_or_default())
    }

    /// Returns owners, oldest first.
    pub(crate) fn overlap(
        &mut self,
        center: Vec3,
        size: Vec3,
        radius: f32,
        filter: Filter<'_>,
    ) -> Result<Vec<usize>, String> {
        usable(&[center, size, Vec3::splat(radius)])?;
        let (half, radius) = (size.abs() / 2.0, radius.abs());
        let shape = match (half == Vec3::ZERO, radius == 0.0) {
            (true, _) => SharedShape::ball(radius),
            (_, true) => SharedShape::cuboid(half.x, half.y, half.z),
            _ => SharedShape::round_cuboid(half.x, half.y, half.z, radius),
        };
        let found = self.ask(filter, |query| {
            let found = query.intersect_shape(Pose::from_translation(center), &*shape);
            found.map(|(_, collider)| collider.user_data as usize).collect()
        });
        let mut owners: Vec<usize> = found.unwrap_or_default();
        owners.sort_unstable_by_key(|&owner| self.state.entities.nodes[owner].serial);
        owners.dedup();
        Ok(owners)
    }

    /// `None` if the entity has no solid collider.
    pub(crate) fn slide(&mut self, entity: usize, motion: Vec3) -> Result<Option<RkSlide>, String> {
        usable(&[motion])?;
        self.sync_physics();
        let slide = |physics: &Physics| {
            let proxy = physics.proxies.get(&entity)?;
            let mut colliders =
                proxy.pieces.iter().map(|piece| &physics.rapier.colliders[piece.handle]);
            let own = colliders.find(|collider| !collider.is_sensor())?;
            let pose = pose_of(self.state.world_transform(entity))? * *own.position_wrt_parent()?;
            let filter = QueryFilter::new().exclude_sensors().exclude_rigid_body(proxy.handle);
            let query =
                physics.rapier.query_pipeline_with_filter(filter.groups(own.collision_groups()));
            Some(self.slide_shape(&query, own.shape(), pose, motion))
        };
        Ok(self.state.physics.as_deref().and_then(slide))
    }

    /// Goes along the ground, and then up or down. Given both at once, rapier takes the rounding in
    /// a flat floor's normal for a slope that must not be slid down, and drops the whole move.
    fn slide_shape(
        &self,
        query: &QueryPipeline<'_>,
        shape: &dyn Shape,
        from: Pose,
        motion: Vec3,
    ) -> RkSlide {
        let offset = CharacterLength::Absolute(SKIN_METRES);
        let mut controller = KinematicCharacterController { offset, ..Default::default() };
        controller.snap_to_ground.take_if(|_| motion.y > 0.0);
        let mut legs = vec![motion.with_y(0.0), Vec3::Y * motion.y];
        legs.retain(|leg| *leg != Vec3::ZERO);
        // Even standing still finds the ground, and gets out of what has moved into it.
        let last = legs.pop().unwrap_or_default();
        // The time is that for which a moving platform carries it, so only one leg has any.
        let legs =
            legs.into_iter().map(|leg| (leg, 0.0)).chain([(last, self.state.clock.dt as f32)]);
        let (mut moved, mut slide) = (Vec3::ZERO, RkSlide::default());
        for (leg, dt) in legs {
            let pose = Pose::from_translation(moved) * from;
            let went = controller.move_shape(dt, query, shape, &pose, leg, |met| {
                let distance = moved.length() + met.translation_applied.length();
                slide.hit = self.hit(met.handle, met.hit.witness1, met.hit.normal1, distance);
            });
            moved += went.translation;
            slide.is_grounded = went.grounded;
        }
        RkSlide { moved: to_abi(moved), ..slide }
    }

    /// `None` if there is nothing that the filter would let through.
    fn ask<R>(
        &mut self,
        (filter, layer): Filter<'_>,
        ask: impl FnOnce(&QueryPipeline<'_>) -> R,
    ) -> Option<R> {
        self.sync_physics();
        let bit = self
            .state
            .physics
            .as_ref()
            .and_then(|it| it.layers.iter().position(|known| known == layer));
        if bit.is_none() && !layer.is_empty() {
            self.check_spelling("layer", layer);
            return None;
        }
        let physics = self.state.physics.as_ref()?;
        let except =
            self.state.entities.slot(filter.except).and_then(|entity| physics.owners.get(&entity));
        let is_seen = |_: ColliderHandle, collider: &Collider| {
            let layers = collider.collision_groups().memberships.bits();
            (filter.with_triggers || !collider.is_sensor())
                && Some(&(collider.user_data as usize)) != except
                && (layer.is_empty() || bit.is_some_and(|bit| layers & (1 << bit) != 0))
        };
        Some(ask(&physics
            .rapier
            .query_pipeline_with_filter(QueryFilter::new().predicate(&is_seen))))
    }

    fn hit(&self, collider: ColliderHandle, point: Vec3, normal: Vec3, distance: f32) -> RkHit {
        let owner =
            self.state.physics.as_ref().map(|it| it.rapier.colliders[collider].user_data as usize);
        let entity = owner.map(|owner| self.state.entities.handle(owner)).unwrap_or_default();
        RkHit { entity, point: to_abi(point), normal: to_abi(normal), distance }
    }
}
