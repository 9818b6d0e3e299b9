use crate::{RkBytes, RkEntity, RkSchema, RkStatus, RkTransform, RkWorld};
use core::ffi::{CStr, c_void};

/// The name of the library's `RkBehaviourTable`.
pub const RK_BEHAVIOUR_TABLE: &CStr = c"rekindle.behaviours/1";

/// A moment in the life of an instance. A library answers `RK_UNUSED` to one it does not know.
pub type RkHook = u32;
/// Once per instance, before any other hook.
pub const RK_HOOK_START: RkHook = 0;
/// Each tick. If `RkCall.argument` is 1, `RkCall.events` has `uint32_t`s that divide the instances
/// into runs, which a library is free to ignore. Within a run the states go up in even steps, and the
/// entities have one generation and indices that count up.
pub const RK_HOOK_UPDATE: RkHook = 1;
/// Each tick, after every update.
pub const RK_HOOK_LATE_UPDATE: RkHook = 2;
/// The script or its entity was switched back on.
pub const RK_HOOK_ENABLED: RkHook = 3;
/// The script or its entity was switched off.
pub const RK_HOOK_DISABLED: RkHook = 4;
/// A field was edited from outside.
pub const RK_HOOK_CHANGED: RkHook = 5;
/// The instance was rebuilt from its saved fields.
pub const RK_HOOK_RELOADED: RkHook = 6;
/// The script or its entity is about to be removed.
pub const RK_HOOK_DESTROYED: RkHook = 7;
/// The button `RkCall.argument` was pressed.
pub const RK_HOOK_BUTTON: RkHook = 8;
/// The entity began to touch another. The event is an `RkCollision`.
pub const RK_HOOK_COLLISION_ENTER: RkHook = 9;
/// It has ceased to. The event is an `RkCollision`.
pub const RK_HOOK_COLLISION_EXIT: RkHook = 10;
/// The script's subscriptions were cleared, and it may make them again.
pub const RK_HOOK_SUBSCRIBE: RkHook = 11;
/// A message has arrived. The event is an `RkMessage`.
pub const RK_HOOK_MESSAGE: RkHook = 12;
/// A task is due. The event is an `RkTask`.
pub const RK_HOOK_RESUME_TASK: RkHook = 13;
/// There is new code, in which a task must find its place without acting. The event is an `RkTask`.
pub const RK_HOOK_PLACE_TASK: RkHook = 14;

/// A behaviour on an entity.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct RkInstance {
    /// What `create` returned.
    pub state: *mut c_void,
    /// The entity that it is attached to, which is alive.
    pub entity: RkEntity,
}

/// A request to run one hook on many instances of one behaviour.
#[repr(C)]
#[derive(Debug)]
pub struct RkCall {
    /// The hook.
    pub hook: RkHook,
    /// Depends on the hook.
    pub argument: u32,
    /// The instances, in the order to run them.
    pub instances: *const RkInstance,
    /// The length of `instances`.
    pub instance_count: usize,
    /// One event for each instance, if the hook has them.
    pub events: *const c_void,
    /// Before running an instance, store its `entity.index` here, so that log lines and faults
    /// name the entity.
    pub cursor: *mut u32,
    /// The first argument of the functions in the host's tables.
    pub world: *mut RkWorld,
    /// The local transform of each entity, by `RkEntity.index`, to read and write.
    pub transforms: *mut RkTransform,
    /// 0 before the first tick, then the number of the tick.
    pub frame: u64,
    /// Game time in seconds.
    pub time: f64,
    /// The game time that this tick takes.
    pub dt: f32,
}

/// The table that every library has. `behaviour` is an index into `RkSchema.behaviours`, and
/// `field` one into that behaviour's `fields`. No function may be null.
#[repr(C)]
pub struct RkBehaviourTable {
    /// Describes the library; valid until `close`. Null is a fault.
    pub schema: Option<unsafe extern "C" fn() -> *const RkSchema>,
    /// Makes an instance that holds its defaults. Null is a fault.
    pub create: Option<unsafe extern "C" fn(behaviour: u32) -> *mut c_void>,
    /// Frees an instance.
    pub destroy: Option<unsafe extern "C" fn(behaviour: u32, state: *mut c_void) -> RkStatus>,
    /// Points `value` at the field's encoding, which stays valid until the next call.
    pub save: Option<
        unsafe extern "C" fn(
            behaviour: u32,
            state: *mut c_void,
            field: u32,
            value: *mut RkBytes,
        ) -> RkStatus,
    >,
    /// Sets a field from an encoding of its type.
    pub load: Option<
        unsafe extern "C" fn(
            behaviour: u32,
            state: *mut c_void,
            field: u32,
            value: RkBytes,
        ) -> RkStatus,
    >,
    /// Runs a hook, and stops at the first instance that faults.
    pub run: Option<unsafe extern "C" fn(behaviour: u32, call: *const RkCall) -> RkStatus>,
}
