use crate::{RkEntity, RkStr, RkWorld};
use core::ffi::CStr;

/// The name of a library's `RkTraitTable`. It need not have one.
pub const RK_TRAIT_TABLE: &CStr = c"rekindle.traits/1";
/// The name of the host's `RkImplementorTable`. Older hosts do not have it.
pub const RK_IMPLEMENTOR_TABLE: &CStr = c"rekindle.implementors/1";

/// Which behaviours stand in for which traits. A trait's name starts with `dyn `, and goes wherever
/// the name of a component does: in `has`, in `find` and in the type of a reference.
#[repr(C)]
pub struct RkTraitTable {
    /// The names of a behaviour's traits, one to a line. They stay valid until the next call.
    pub implemented: unsafe extern "C" fn(behaviour: u32) -> RkStr,
}

/// Finds a script by its trait.
#[repr(C)]
pub struct RkImplementorTable {
    /// The behaviour's name of the entity's first script with that trait. One that is enabled goes
    /// before one that is not.
    pub implementor:
        unsafe extern "C" fn(world: *mut RkWorld, entity: RkEntity, name: RkStr) -> RkStr,
}
