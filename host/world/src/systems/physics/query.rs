//! Rays, casts and overlaps.

use super::gap::{Gap, SKIN_METRES};
use crate::game::Game;
use crate::state::physics::ColliderId;
use crate::systems::physics::numbers::{MAX_MAGNITUDE, check_query, pose_of, within};
use glam::{Quat, Vec3};
use rapier3d::parry::query::ShapeCastOptions;
use rapier3d::prelude::{
    Collider, ColliderHandle, Pose, QueryFilter, QueryPipeline, Ray, SharedShape,
};
use rekindle::Transform;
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
    ) -> Result<RkColliderHit, String> {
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

    pub(crate) fn cast(
        &mut self,
        probe: RkProbe,
        (origin, direction): (Vec3, Vec3),
        max_distance: f32,
        filter: Filter<'_>,
    ) -> Result<RkColliderHit, String> {
        let (size, rotation) = (Vec3::from(probe.size.xyz), Quat::from_array(probe.rotation));
        if size == Vec3::ZERO && probe.radius == 0.0 {
            return self.raycast(origin, direction, max_distance, filter);
        }
        check_query(&[origin, direction, size, Vec3::splat(probe.radius), rotation.xyz()])?;
        let start = pose_of(Transform { rotation, ..Transform::at(origin) });
        let start = start.ok_or("a cast's rotation is none, so it finds nothing")?;
        let (shape, most) =
            (grown_box(size, probe.radius), within(max_distance, 0.0, MAX_MAGNITUDE));
        let options = ShapeCastOptions::with_max_time_of_impact(most);
        let found = self.ask(filter, |query| {
            let (handle, hit) = query.cast_shape(&start, direction, &*shape, options)?;
            let (other, distance) = (&query.colliders[handle], hit.time_of_impact);
            let at = Pose::from_parts(origin + direction * distance, start.rotation);
            let gap = Gap::between((&*shape, at), (other.shape(), *other.position()), SKIN_METRES);
            let (point, normal) =
                gap.map_or((hit.witness1, hit.normal1), |it| (it.point, it.normal));
            Some((handle, point, normal, distance))
        });
        let found = found.flatten().filter(|_| direction != Vec3::ZERO);
        Ok(found
            .map(|(collider, point, normal, distance)| self.hit(collider, point, normal, distance))
            .unwrap_or_default())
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
        let shape = grown_box(size, radius);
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

    fn hit(
        &self,
        collider: ColliderHandle,
        point: Vec3,
        normal: Vec3,
        distance: f32,
    ) -> RkColliderHit {
        let collider = self.state.physics.as_ref().map(|it| &it.rapier.colliders[collider]);
        collider.map(|it| self.hit_on(it, point, normal, distance)).unwrap_or_default()
    }

    pub(super) fn hit_on(
        &self,
        collider: &Collider,
        point: Vec3,
        normal: Vec3,
        distance: f32,
    ) -> RkColliderHit {
        let entity = self.state.entities.handle(collider.user_data as usize);
        let hit = RkHit { entity, point: to_abi(point), normal: to_abi(normal), distance };
        RkColliderHit { hit, collider: ColliderId::of(collider).entity() }
    }
}

fn grown_box(size: Vec3, radius: f32) -> SharedShape {
    let (half, radius) = (size.abs() / 2.0, radius.abs());
    match half.to_array() {
        [0.0, 0.0, 0.0] => SharedShape::ball(radius),
        _ if radius == 0.0 => SharedShape::cuboid(half.x, half.y, half.z),
        [0.0, half_height, 0.0] => SharedShape::capsule_y(half_height, radius),
        _ => SharedShape::round_cuboid(half.x, half.y, half.z, radius),
    }
}
