//! What it takes to debug a runner, and to tell that someone does.

#![expect(unsafe_code, reason = "calls Win32")]

use std::ffi::CStr;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use windows_sys::Win32::System::Diagnostics::Debug::CheckRemoteDebuggerPresent;
use windows_sys::Win32::System::Threading::{OpenProcess, PROCESS_QUERY_INFORMATION};

/// Any of a user's processes may attach already, and a process cannot change its name.
pub fn welcome_debuggers(_name: &CStr) {}

/// Whether a debugger is attached to a process.
pub fn is_debugged(pid: u32) -> bool {
    // SAFETY: the handle is new, or null.
    let process =
        unsafe { HandleOrNull::from_raw_handle(OpenProcess(PROCESS_QUERY_INFORMATION, 0, pid)) };
    OwnedHandle::try_from(process).is_ok_and(|process| {
        let mut is_present = 0;
        // SAFETY: the handle is open, and the pointer is valid.
        unsafe { CheckRemoteDebuggerPresent(process.as_raw_handle(), &mut is_present) };
        is_present != 0
    })
}

/// Windows does not tell.
pub fn is_at_breakpoint(_pid: u32) -> bool {
    false
}
