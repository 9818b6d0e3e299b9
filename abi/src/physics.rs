use crate::{RkEntities, RkEntity, RkStr, RkVec3, RkWorld};
use core::ffi::CStr;

/// The name of the host's `RkPhysicsTable`.
pub const RK_PHYSICS_TABLE: &CStr = c"rekindle.physics/1";

/// The name of the host's `RkColliderTable`. Older hosts do not have it.
pub const RK_COLLIDER_TABLE: &CStr = c"rekindle.colliders/1";

/// The event of the two collision hooks.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct RkCollision {
    /// The other entity.
    pub other: RkEntity,
    /// Where they touch, or zero for a trigger or an exit.
    pub point: RkVec3,
    /// The direction away from the other there, or zero likewise.
    pub normal: RkVec3,
    /// Whether either is a trigger.
    pub is_trigger: bool,
}

/// Where a ray or a moving shape met a collider.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct RkHit {
    /// What it met, or no entity.
    pub entity: RkEntity,
    /// The point on that.
    pub point: RkVec3,
    /// The direction away from it there.
    pub normal: RkVec3,
    /// The metres travelled.
    pub distance: f32,
}

/// How far a collider can move.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct RkSlide {
    /// The motion that is possible.
    pub moved: RkVec3,
    /// The last thing in its way.
    pub hit: RkHit,
    /// Whether it ends up standing on something.
    pub is_grounded: bool,
}

/// Which colliders a query sees.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct RkFilter {
    /// Only this layer, unless it is empty.
    pub layer: RkStr,
    /// Not this entity's.
    pub except: RkEntity,
    /// Whether triggers count.
    pub with_triggers: bool,
}

/// Questions about colliders, in world space. They see each where the last physics step left it.
#[repr(C)]
pub struct RkPhysicsTable {
    /// The nearest collider along a ray. `direction` has length 1.
    pub raycast: unsafe extern "C" fn(
        world: *mut RkWorld,
        origin: RkVec3,
        direction: RkVec3,
        max_distance: f32,
        filter: RkFilter,
    ) -> RkHit,
    /// The entities that touch a box along the axes, grown by `radius`; oldest first.
    pub overlap: unsafe extern "C" fn(
        world: *mut RkWorld,
        center: RkVec3,
        size: RkVec3,
        radius: f32,
        filter: RkFilter,
    ) -> RkEntities,
    /// Slides the entity's collider along what is in its way. The caller moves the entity.
    pub slide:
        unsafe extern "C" fn(world: *mut RkWorld, entity: RkEntity, motion: RkVec3) -> RkSlide,
}

/// A shape to cast: a box, grown by `radius`. With neither size nor radius, it is a ray.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct RkProbe {
    /// The box's edges.
    pub size: RkVec3,
    /// How it is turned: a unit quaternion, x, y, z and w.
    pub rotation: [f32; 4],
    /// In metres.
    pub radius: f32,
}

/// A hit, with the part of the body that was met.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct RkColliderHit {
    /// The hit.
    pub hit: RkHit,
    /// The entity with that collider.
    pub collider: RkEntity,
}

/// A slide, likewise.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct RkColliderSlide {
    /// The slide.
    pub slide: RkSlide,
    /// The entity with the collider of its hit.
    pub collider: RkEntity,
}

/// The entities with the two colliders through which two bodies touch.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct RkColliders {
    /// That of the entity which asks.
    pub own: RkEntity,
    /// That of the other.
    pub other: RkEntity,
}

/// Physics that tells the colliders of a body apart, and joints.
#[repr(C)]
pub struct RkColliderTable {
    /// The first collider that a shape meets on its way. `direction` has length 1.
    pub cast: unsafe extern "C" fn(
        world: *mut RkWorld,
        probe: RkProbe,
        origin: RkVec3,
        direction: RkVec3,
        max_distance: f32,
        filter: RkFilter,
    ) -> RkColliderHit,
    /// As `RkPhysicsTable.slide`.
    pub slide: unsafe extern "C" fn(
        world: *mut RkWorld,
        entity: RkEntity,
        motion: RkVec3,
    ) -> RkColliderSlide,
    /// Those that the entity's body has met and not yet parted from; oldest first.
    pub touching: unsafe extern "C" fn(world: *mut RkWorld, entity: RkEntity) -> RkEntities,
    /// For the collision hooks: the colliders of an event.
    pub colliders:
        unsafe extern "C" fn(world: *mut RkWorld, entity: RkEntity, other: RkEntity) -> RkColliders,
    /// Has the entity's `Joint` hold it to another, or with none to the world.
    pub join: unsafe extern "C" fn(world: *mut RkWorld, entity: RkEntity, other: RkEntity),
}
