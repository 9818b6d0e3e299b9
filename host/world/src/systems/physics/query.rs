//! Rays and overlaps.

use crate::game::Game;
use crate::systems::physics::numbers::{MAX_MAGNITUDE, check_query, within};
use glam::Vec3;
use rapier3d::prelude::{
    Collider, ColliderHandle, Pose, QueryFilter, QueryPipeline, Ray, SharedShape,
};
use rekindle_abi::*;

/// An `RkFilter` whose layer has been read.
type Filter<'a> = (RkFilter, &'a str);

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
        check_query(&[origin, direction])?;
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
        check_query(&[center, size, Vec3::splat(radius)])?;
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
