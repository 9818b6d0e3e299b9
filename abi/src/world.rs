use crate::RkStr;
use core::ffi::CStr;

/// The name of the host's `RkWorldTable`.
pub const RK_WORLD_TABLE: &CStr = c"rekindle.world/1";

/// The host's world. Opaque.
pub enum RkWorld {}

/// A handle to an entity. All zeroes is no entity.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RkEntity {
    /// The entity's slot, which another may take after it dies.
    pub index: u32,
    /// Tells the occupants of a slot apart. Starts at 1.
    pub generation: u32,
}

/// A place relative to the parent. Y is up and -Z is forward. The host aligns it to 16 bytes.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct RkTransform {
    /// A unit quaternion: x, y, z and w.
    pub rotation: [f32; 4],
    /// In metres.
    pub position: [f32; 3],
    /// A factor per axis.
    pub scale: [f32; 3],
    /// Never read.
    pub padding: [u32; 2],
}

/// The hierarchy, time and chance. A dead entity has no name, no parent and no children.
#[repr(C)]
pub struct RkWorldTable {
    /// Whether the handle names a living entity.
    pub is_alive: unsafe extern "C" fn(world: *mut RkWorld, entity: RkEntity) -> bool,
    /// The entity's name; valid until `run` returns, or the entity is renamed.
    pub name: unsafe extern "C" fn(world: *mut RkWorld, entity: RkEntity) -> RkStr,
    /// The entity's parent, or no entity.
    pub parent: unsafe extern "C" fn(world: *mut RkWorld, entity: RkEntity) -> RkEntity,
    /// The child at `index`, or no entity past the last.
    pub child: unsafe extern "C" fn(world: *mut RkWorld, entity: RkEntity, index: u32) -> RkEntity,
    /// The next 64 bits from the world's seeded generator.
    pub random: unsafe extern "C" fn(world: *mut RkWorld) -> u64,
    /// What takes the place of `RkCall.transforms` after a function that moves them.
    pub transforms: unsafe extern "C" fn(world: *mut RkWorld) -> *mut RkTransform,
    /// Whether a function that may fault has done so. `run` should then return `RK_FAULT` at once.
    pub has_faulted: unsafe extern "C" fn(world: *mut RkWorld) -> bool,
    /// The seconds of game time in one of real time.
    pub time_scale: unsafe extern "C" fn(world: *mut RkWorld) -> f32,
    /// Sets that, from the next tick on.
    pub set_time_scale: unsafe extern "C" fn(world: *mut RkWorld, scale: f32),
    /// The length of a tick at time scale 1.
    pub tick_seconds: unsafe extern "C" fn(world: *mut RkWorld) -> f64,
    /// Whether this tick has been played before.
    pub is_replaying: unsafe extern "C" fn(world: *mut RkWorld) -> bool,
}
