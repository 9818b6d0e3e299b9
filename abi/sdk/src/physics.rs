use crate::{Body, Ctx, Entity, Joint};
use glam::{Quat, Vec3};
use rekindle_abi::*;

/// A half-line in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Of length 1.
    pub direction: Vec3,
}

impl Ray {
    /// `direction` may have any length.
    pub fn new(origin: Vec3, direction: Vec3) -> Self {
        Self { origin, direction: direction.normalize_or_zero() }
    }

    /// Where it meets the plane through `point` that faces `normal`, if it does.
    pub fn meet_plane(self, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let distance = (point - self.origin).dot(normal) / self.direction.dot(normal);
        (distance.is_finite() && distance >= 0.0).then(|| self.origin + self.direction * distance)
    }
}

/// What the collision hooks are told.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collision {
    /// The other entity: the one with the body, if its collider is on a child.
    pub other: Entity,
    /// The entity with the other's collider: `other`, or a child of that.
    pub collider: Entity,
    /// The same for this entity's.
    pub own_collider: Entity,
    /// Where they touch, or zero for a trigger or an exit.
    pub point: Vec3,
    /// The direction away from the other there, or zero likewise.
    pub normal: Vec3,
    /// Whether either is a trigger.
    pub is_trigger: bool,
}

impl Collision {
    pub(crate) fn new(
        ctx: &Ctx,
        RkCollision { other, point, normal, is_trigger }: RkCollision,
    ) -> Self {
        let colliders = ctx.link().colliders(ctx.entity(), Entity(other));
        Self {
            other: Entity(other),
            collider: Entity(colliders.other),
            own_collider: Entity(colliders.own),
            point: point.xyz.into(),
            normal: normal.xyz.into(),
            is_trigger,
        }
    }
}

/// Where a ray or a move met a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// What it met: the entity with the body, if its collider is on a child.
    pub entity: Entity,
    /// The entity with that collider.
    pub collider: Entity,
    /// The point on that.
    pub point: Vec3,
    /// The direction away from it there.
    pub normal: Vec3,
    /// The metres travelled.
    pub distance: f32,
}

impl Hit {
    fn new(RkHit { entity, point, normal, distance }: RkHit, collider: RkEntity) -> Option<Self> {
        let (entity, collider) = (Entity::if_set(entity)?, Entity(collider));
        Some(Self {
            entity,
            collider,
            point: point.xyz.into(),
            normal: normal.xyz.into(),
            distance,
        })
    }
}

/// What came of [`Ctx::move_and_slide`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slide {
    /// How far the entity moved. A platform that carries it does so later in the tick.
    pub moved: Vec3,
    /// The last thing in its way.
    pub hit: Option<Hit>,
    /// Whether it stands on a slope of at most 45 degrees, or its [`Character`](crate::Character)'s limit.
    pub is_grounded: bool,
}

/// A question about colliders, from [`Ctx::query`]. It never finds the entity that asks, and sees
/// the others where the last physics step left them, or where they were spawned.
#[derive(Clone, Copy)]
#[must_use = "a query asks nothing until `raycast`, a cast or an overlap"]
pub struct Query<'a> {
    ctx: &'a Ctx,
    layer: &'a str,
    with_triggers: bool,
}

impl<'a> Query<'a> {
    /// Sees only this layer.
    pub fn layer(self, layer: &'a str) -> Self {
        Self { layer, ..self }
    }

    /// Sees triggers too.
    pub fn with_triggers(self) -> Self {
        Self { with_triggers: true, ..self }
    }

    /// The nearest collider along a ray.
    pub fn raycast(self, ray: Ray, max_distance: f32) -> Option<Hit> {
        self.sphere_cast(ray, 0.0, max_distance)
    }

    /// The first collider that a sphere meets as its middle goes along a ray. One that it overlaps
    /// from the start is met at a distance of 0, here and below.
    pub fn sphere_cast(self, ray: Ray, radius: f32, max_distance: f32) -> Option<Hit> {
        self.cast(ray, (Vec3::ZERO, Quat::IDENTITY, radius), max_distance)
    }

    /// The same for an upright capsule, whose `height` includes its round ends.
    pub fn capsule_cast(
        self,
        ray: Ray,
        radius: f32,
        height: f32,
        max_distance: f32,
    ) -> Option<Hit> {
        let axis = Vec3::Y * (height - 2.0 * radius).max(0.0);
        self.cast(ray, (axis, Quat::IDENTITY, radius), max_distance)
    }

    /// The same for a box.
    pub fn box_cast(self, ray: Ray, size: Vec3, rotation: Quat, max_distance: f32) -> Option<Hit> {
        self.cast(ray, (size, rotation, 0.0), max_distance)
    }

    fn cast(self, ray: Ray, (size, rotation, radius): (Vec3, Quat, f32), most: f32) -> Option<Hit> {
        let probe =
            RkProbe { size: RkVec3 { xyz: size.into() }, rotation: rotation.into(), radius };
        let found = self.ctx.link().cast(probe, ray.origin, ray.direction, most, self.filter());
        Hit::new(found.hit, found.collider)
    }

    /// The entities that touch a sphere, oldest first.
    pub fn overlap_sphere(self, center: Vec3, radius: f32) -> Vec<Entity> {
        self.ctx.link().overlap(center, Vec3::ZERO, radius, self.filter())
    }

    /// The entities that touch a box along the world's axes, oldest first.
    pub fn overlap_box(self, center: Vec3, size: Vec3) -> Vec<Entity> {
        self.ctx.link().overlap(center, size, 0.0, self.filter())
    }

    fn filter(self) -> RkFilter {
        let Self { ctx, layer, with_triggers } = self;
        RkFilter { layer: RkStr::text(layer), except: ctx.entity().0, with_triggers }
    }
}

/// # Physics
impl Ctx {
    /// A question about the solid colliders of every layer.
    pub fn query(&self) -> Query<'_> {
        Query { ctx: self, layer: "", with_triggers: false }
    }

    /// Moves this entity through the world as far as its collider can, sliding along walls and up
    /// slopes of 45 degrees. Give it a kinematic body, and for stairs a [`Character`](crate::Character).
    pub fn move_and_slide(&mut self, motion: Vec3) -> Slide {
        let RkColliderSlide { slide, collider } = self.link().slide(self.entity(), motion);
        let (moved, mut world) = (Vec3::from(slide.moved.xyz), self.world_transform());
        world.position += moved;
        self.transform_mut().position = self.local_for(self.entity(), world).position;
        Slide { moved, hit: Hit::new(slide.hit, collider), is_grounded: slide.is_grounded }
    }

    /// What this entity has had a `collision_enter` for, and no `collision_exit` yet; oldest first.
    pub fn touching(&self) -> Vec<Entity> {
        self.touching_of(self.entity())
    }

    /// The same for another entity, which needs no script.
    pub fn touching_of(&self, entity: impl Into<Entity>) -> Vec<Entity> {
        self.link().touching(entity.into())
    }

    /// Holds an entity's body to another's, or with [`Entity::NONE`] to the world, in place of any
    /// joint that it had. `ctx.detach::<Joint>(entity)` lets it go.
    pub fn join(&mut self, entity: impl Into<Entity>, other: impl Into<Entity>, joint: Joint) {
        let entity = entity.into();
        self.set_component(entity, joint);
        self.link().join(entity, other.into());
    }

    /// The velocity of this entity's body, or zero.
    pub fn velocity(&self) -> Vec3 {
        self.velocity_of(self.entity()).unwrap_or_default()
    }

    /// The velocity of an entity's body.
    pub fn velocity_of(&self, entity: impl Into<Entity>) -> Option<Vec3> {
        Some(self.component::<Body>(entity)?.velocity)
    }

    /// Sets the velocity of an entity's body, dynamic or kinematic.
    pub fn set_velocity(&mut self, entity: impl Into<Entity>, velocity: Vec3) {
        self.edit(entity, |body: &mut Body| body.velocity = velocity);
    }

    /// Eases this entity's body towards a velocity, when called each tick, so that pushes still
    /// show. It gets most of the way in `1 / grip` seconds, at any tick rate.
    pub fn steer(&mut self, velocity: Vec3, grip: f32) {
        let kept = (-grip * self.dt()).exp();
        self.edit(self.entity(), |body: &mut Body| {
            body.velocity = velocity.lerp(body.velocity, kept)
        });
    }

    /// Gives an entity's body an impulse, in kilogram metres per second.
    pub fn push(&mut self, entity: impl Into<Entity>, impulse: Vec3) {
        self.edit(entity, |body: &mut Body| body.velocity += impulse / body.mass);
    }
}
