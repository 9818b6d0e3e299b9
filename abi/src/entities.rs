use crate::{RkBytes, RkEntity, RkStr, RkValue, RkValueType, RkVec3, RkWorld};
use core::ffi::{CStr, c_void};

/// The name of the host's `RkEntityTable`.
pub const RK_ENTITY_TABLE: &CStr = c"rekindle.entities/1";

/// What to know entities by.
pub type RkBy = u32;
/// Its name.
pub const RK_BY_NAME: RkBy = 0;
/// One of its tags.
pub const RK_BY_TAG: RkBy = 1;
/// The name of one of its components or behaviours.
pub const RK_BY_COMPONENT: RkBy = 2;

/// A list of entities, valid until the next call to the host.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct RkEntities {
    /// The first.
    pub ptr: *const RkEntity,
    /// How many there are.
    pub len: usize,
}

/// Making, finding and changing entities. A change to a dead entity is a warning and does nothing.
#[repr(C)]
pub struct RkEntityTable {
    /// Adds an entity with nothing but a transform. May fault, and moves the transforms.
    pub create:
        unsafe extern "C" fn(world: *mut RkWorld, name: RkStr, position: RkVec3) -> RkEntity,
    /// Adds an instance of a prefab, or gives no entity. May fault, moves the transforms, and calls
    /// the library's `create`, `load` and `save`.
    pub spawn:
        unsafe extern "C" fn(world: *mut RkWorld, prefab: RkStr, position: RkVec3) -> RkEntity,
    /// Removes an entity and its children at the end of the tick.
    pub destroy: unsafe extern "C" fn(world: *mut RkWorld, entity: RkEntity),
    /// Whether it will be removed at the end of the tick.
    pub is_doomed: unsafe extern "C" fn(world: *mut RkWorld, entity: RkEntity) -> bool,
    /// Whether it and all its parents are switched on.
    pub is_active: unsafe extern "C" fn(world: *mut RkWorld, entity: RkEntity) -> bool,
    /// Sets its own switch. Its scripts follow at the end of the tick.
    pub set_active: unsafe extern "C" fn(world: *mut RkWorld, entity: RkEntity, is_active: bool),
    /// Gives it another name, which ends the life of the text that `name` gave for it.
    pub set_name: unsafe extern "C" fn(world: *mut RkWorld, entity: RkEntity, name: RkStr),
    /// Gives it another parent, or none, and keeps its local transform. False if that is refused.
    pub set_parent:
        unsafe extern "C" fn(world: *mut RkWorld, entity: RkEntity, parent: RkEntity) -> bool,
    /// Says that it has jumped in this tick, so that it is not drawn on the way.
    pub note_jump: unsafe extern "C" fn(world: *mut RkWorld, entity: RkEntity),
    /// Whether it has this trait.
    pub has:
        unsafe extern "C" fn(world: *mut RkWorld, entity: RkEntity, by: RkBy, key: RkStr) -> bool,
    /// The first `limit` entities with this trait, oldest first. Only a name finds inactive ones.
    pub find:
        unsafe extern "C" fn(world: *mut RkWorld, by: RkBy, key: RkStr, limit: u32) -> RkEntities,
    /// Adds a behaviour or a component with its defaults, unless it is there. May fault, and calls
    /// the library's `create`.
    pub attach: unsafe extern "C" fn(world: *mut RkWorld, entity: RkEntity, component: RkStr),
    /// Removes a component at once, or a behaviour at the end of the tick.
    pub detach: unsafe extern "C" fn(world: *mut RkWorld, entity: RkEntity, component: RkStr),
    /// Sets a script's switch. The script follows at the end of the tick.
    pub set_enabled: unsafe extern "C" fn(
        world: *mut RkWorld,
        entity: RkEntity,
        behaviour: u32,
        is_enabled: bool,
    ),
    /// The state of the entity's script, or null. It lives at least until `run` returns.
    pub script:
        unsafe extern "C" fn(world: *mut RkWorld, entity: RkEntity, behaviour: u32) -> *mut c_void,
    /// The state of a global. It lives until `run` returns, or a saved game is loaded.
    pub global: unsafe extern "C" fn(world: *mut RkWorld, behaviour: u32) -> *mut c_void,
    /// A built-in component as a struct of type `of`, whose members are matched by name.
    pub component: unsafe extern "C" fn(
        world: *mut RkWorld,
        entity: RkEntity,
        name: RkStr,
        of: *const RkValueType,
    ) -> RkBytes,
    /// Sets the members of a built-in component that `value` has, and adds it if need be.
    pub set_component:
        unsafe extern "C" fn(world: *mut RkWorld, entity: RkEntity, name: RkStr, value: RkValue),
    /// A property as a value of type `of`.
    pub property: unsafe extern "C" fn(
        world: *mut RkWorld,
        entity: RkEntity,
        name: RkStr,
        of: *const RkValueType,
    ) -> RkBytes,
    /// Sets a property, or adds it.
    pub set_property:
        unsafe extern "C" fn(world: *mut RkWorld, entity: RkEntity, name: RkStr, value: RkValue),
    /// Removes a property.
    pub remove_property: unsafe extern "C" fn(world: *mut RkWorld, entity: RkEntity, name: RkStr),
}
