//! Everything that depends on the operating system. `unix` and `windows` offer the same items.

mod stdio;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
use unix as imp;
#[cfg(windows)]
use windows as imp;

pub use imp::debugger::{is_at_breakpoint, is_debugged, welcome_debuggers};
pub use imp::files::{lockable, path_of, revision_of};
pub use imp::process::own_executable;
pub(crate) use imp::process::{CAN_UNLOAD, base_address, open_library};
pub use imp::process::{
    alert_if_unheard, has_input, join_terminal, limit_memory, release_memory, usage,
};
pub use imp::process::{death_of, exit_now, killed, name_process, widen_pipe};
pub use imp::signals::{observe_traps, sample, with_overflow_watch};
pub use imp::socket::LocalStream;
pub use imp::socket::{LocalListener, connect, listen};
pub use imp::tether::Tether;
pub use stdio::{Silence, take_stdio};

/// The variable that lists the folders in which a process looks for shared libraries.
pub(crate) const LIBRARY_PATH: &str = cfg_select! {
    windows => "PATH",
    target_vendor = "apple" => "DYLD_LIBRARY_PATH",
    _ => "LD_LIBRARY_PATH",
};

/// Why the observer of traps is called.
#[derive(Default)]
pub struct Trap<'a> {
    /// That of another thread, innermost first. If it is empty, the trap is on this one.
    pub stack: &'a [u64],
    /// The instruction that was interrupted, if one was.
    pub instruction: Option<u64>,
    pub is_stack_overflow: bool,
    /// Whether it is an abort that follows a failed allocation.
    pub is_out_of_memory: bool,
}

/// What this process uses.
#[derive(Clone, Copy)]
pub struct Usage {
    pub threads: u64,
    pub resident_bytes: u64,
}

/// How a process ended, if not by exiting.
pub struct Death {
    pub description: String,
    pub is_abort: bool,
    pub is_from_outside: bool,
}
