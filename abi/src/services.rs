use crate::{RkBytes, RkStr, RkValue, RkValueType, RkWorld};
use core::ffi::CStr;

/// The name of the host's `RkServiceTable`. Older hosts do not have it.
pub const RK_SERVICE_TABLE: &CStr = c"rekindle.services/1";

/// The functions that a program which embeds Rekindle adds for behaviours.
#[repr(C)]
pub struct RkServiceTable {
    /// Calls the service of that name, and returns its answer as the type `answer`. Null, with a
    /// warning, if there is no such service or a value does not suit it.
    pub call: unsafe extern "C" fn(
        world: *mut RkWorld,
        name: RkStr,
        request: RkValue,
        answer: *const RkValueType,
    ) -> RkBytes,
}
