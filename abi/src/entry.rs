use crate::RkStr;
use core::ffi::{c_char, c_void};

/// The version of the frozen core. A host refuses a library that states another.
pub const RK_ABI_VERSION: u32 = 1;

/// How a call into the library ended.
pub type RkStatus = u32;
/// The call did its work.
pub const RK_OK: RkStatus = 0;
/// The call failed halfway, for the reason given to `RkHost.fault`.
pub const RK_FAULT: RkStatus = 1;
/// A value does not suit its field, for the reason given to `RkHost.fault`. Nothing changed.
pub const RK_REJECTED: RkStatus = 2;
/// The behaviour does not have this hook, so the host need not ask again.
pub const RK_UNUSED: RkStatus = 3;

/// The importance of a log line.
pub type RkLevel = u32;
/// Detail for the programmer.
pub const RK_LEVEL_DEBUG: RkLevel = 0;
/// Something happened.
pub const RK_LEVEL_INFO: RkLevel = 1;
/// Something looks wrong.
pub const RK_LEVEL_WARNING: RkLevel = 2;
/// Something is wrong.
pub const RK_LEVEL_ERROR: RkLevel = 3;

/// What every host offers. It outlives the library, and any thread may call it.
#[repr(C)]
pub struct RkHost {
    /// The host's `RK_ABI_VERSION`.
    pub abi_version: u32,
    /// The host's table of that name, or null.
    pub table: unsafe extern "C" fn(name: *const c_char) -> *const c_void,
    /// Writes a line to the console.
    pub log: unsafe extern "C" fn(level: RkLevel, message: RkStr),
    /// Gives the reason for a status that the running call is about to return. Call it where the
    /// trouble is: the host notes the stack. `file` may be empty.
    pub fault: unsafe extern "C" fn(message: RkStr, file: RkStr, line: u32),
}

/// The type of `rekindle_library`, the one symbol that a library exports.
#[repr(C)]
pub struct RkLibrary {
    /// The `RK_ABI_VERSION` that the library was built with. The first member in every version.
    pub abi_version: u32,
    /// Called once, before anything else. May be null.
    pub open: Option<unsafe extern "C" fn(host: *const RkHost) -> RkStatus>,
    /// Called once, after the last instance is destroyed. May be null. A host that ends its
    /// process calls neither this nor `destroy`.
    pub close: Option<unsafe extern "C" fn()>,
    /// The library's table of that name, or null. Tables stay valid until `close`.
    pub table: Option<unsafe extern "C" fn(name: *const c_char) -> *const c_void>,
}
