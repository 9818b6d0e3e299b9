//! What it takes to debug a runner, and to tell that someone does.

#![cfg_attr(target_os = "linux", expect(unsafe_code, reason = "calls libc"))]

use std::ffi::CStr;

/// Gives this process a name to pick it by, and lets any of its user's processes attach to it
/// where only a parent could.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub fn welcome_debuggers(name: &CStr) {
    // SAFETY: the name ends in NUL. The second call fails on a kernel that has no such restriction.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::prctl(libc::PR_SET_NAME, name.as_ptr());
        libc::prctl(libc::PR_SET_PTRACER, libc::PR_SET_PTRACER_ANY);
    }
}

/// Whether a debugger is attached to a process.
pub fn is_debugged(pid: u32) -> bool {
    status(pid, "TracerPid:").is_some_and(|tracer| tracer != "0")
}

/// Whether a debugger holds a process still.
pub fn is_at_breakpoint(pid: u32) -> bool {
    status(pid, "State:").is_some_and(|state| state == "t")
}

/// The first word after `key` in what Linux says of a process.
pub(super) fn status(pid: u32, key: &str) -> Option<String> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let rest = status.lines().find_map(|line| line.strip_prefix(key))?;
    rest.split_whitespace().next().map(str::to_owned)
}
