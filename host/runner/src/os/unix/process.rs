//! The runner's hold on its own process.

#![expect(unsafe_code, reason = "calls libc")]

use crate::os::{Death, Usage};
use std::ffi::c_void;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::time::Duration;

/// Whether `dlclose` really unmaps a library here.
pub(crate) const CAN_UNLOAD: bool = cfg!(all(target_os = "linux", target_env = "gnu"));

/// Every program has the terminal that started it.
pub fn join_terminal() {}

/// Every program has a stderr.
pub fn alert_if_unheard(_title: &str, _text: &str) {}

/// A path that starts this very executable, even after an upgrade has replaced its file.
pub fn own_executable() -> io::Result<std::path::PathBuf> {
    let link = std::path::Path::new("/proc/self/exe");
    if link.exists() { Ok(link.into()) } else { std::env::current_exe() }
}

/// Has a child show as `name`, whatever path it is started by.
pub fn name_process(command: &mut Command, name: &str) {
    command.arg0(name);
}

/// Makes allocations fail past `bytes`, at the line that asks for them, and turns off core dumps,
/// which would stall each recovery.
pub fn limit_memory(bytes: u64) {
    for (resource, limit) in [(libc::RLIMIT_DATA, bytes), (libc::RLIMIT_CORE, 0)] {
        // SAFETY: the pointer is valid. If it fails, a lower limit is already in force.
        unsafe { libc::setrlimit(resource, &libc::rlimit { rlim_cur: limit, rlim_max: limit }) };
    }
}

/// Lets a checkpoint cross a pipe without waking the reader for every few pages.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub fn widen_pipe(pipe: &impl AsRawFd) {
    // SAFETY: the descriptor is open. If it fails, the pipe stays as it is.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::fcntl(pipe.as_raw_fd(), libc::F_SETPIPE_SZ, 1 << 20)
    };
}

/// Whether reading would return at once, or comes to within `timeout`.
pub fn has_input(pipe: &impl AsRawFd, timeout: Duration) -> bool {
    let mut wanted = libc::pollfd { fd: pipe.as_raw_fd(), events: libc::POLLIN, revents: 0 };
    let milliseconds = timeout.as_millis().try_into().unwrap_or(i32::MAX);
    loop {
        // SAFETY: it is given one entry, which is writable.
        let ready = unsafe { libc::poll(&mut wanted, 1, milliseconds) };
        if ready >= 0 || io::Error::last_os_error().kind() != io::ErrorKind::Interrupted {
            return ready != 0;
        }
    }
}

/// Returns to the system what has been freed, which glibc would otherwise keep.
pub fn release_memory() {
    // SAFETY: always safe to call.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0)
    };
}

/// Ends the process without running exit handlers, which may be a behaviour's.
pub fn exit_now(status: i32) -> ! {
    // SAFETY: always safe to call.
    unsafe { libc::_exit(status) }
}

/// Opens a library, with all its symbols resolved now and none shared.
///
/// # Safety
/// Its initialisers run.
pub(crate) unsafe fn open_library(
    path: &std::path::Path,
) -> Result<libloading::Library, libloading::Error> {
    use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
    // SAFETY: passed on to the caller.
    unsafe { Library::open(Some(path), RTLD_NOW | RTLD_LOCAL) }.map(Into::into)
}

/// The address at which the library that holds `symbol` is mapped.
pub(crate) fn base_address(symbol: *const c_void) -> u64 {
    // SAFETY: `Dl_info` is plain data, and `dladdr` takes any address.
    unsafe {
        let mut info: libc::Dl_info = std::mem::zeroed();
        libc::dladdr(symbol, &mut info);
        info.dli_fbase as u64
    }
}

pub fn usage() -> Option<Usage> {
    /// The kernel lists a thread for a moment after it has been joined, with this flag.
    const PF_EXITING: u64 = 4;
    let is_alive = |task: &std::fs::DirEntry| {
        let stat = std::fs::read_to_string(task.path().join("stat")).unwrap_or_default();
        let flags =
            stat.rsplit_once(") ").and_then(|(_, rest)| rest.split(' ').nth(6)?.parse().ok());
        flags.is_some_and(|flags: u64| flags & PF_EXITING == 0)
    };
    let threads = std::fs::read_dir("/proc/self/task").ok()?.flatten().filter(is_alive).count();
    let resident_kib: u64 = super::debugger::status(std::process::id(), "VmRSS:")?.parse().ok()?;
    Some(Usage { threads: threads as u64, resident_bytes: resident_kib << 10 })
}

/// The status of a process that was killed.
pub fn killed() -> ExitStatus {
    ExitStatus::from_raw(libc::SIGKILL)
}

pub fn death_of(status: ExitStatus) -> Option<Death> {
    let signal = status.signal()?;
    let (description, is_from_outside) = match signal {
        libc::SIGSEGV => ("segmentation fault".into(), false),
        libc::SIGBUS => ("bus error".into(), false),
        libc::SIGILL | libc::SIGTRAP => ("illegal instruction".into(), false),
        libc::SIGFPE => ("arithmetic error".into(), false),
        libc::SIGABRT => ("aborted".into(), false),
        _ => (format!("the runner was killed from outside (signal {signal})"), true),
    };
    Some(Death { description, is_abort: signal == libc::SIGABRT, is_from_outside })
}

pub(super) fn lower_priority(group: u32) {
    // SAFETY: it takes no pointer. If it fails, the group merely keeps its share.
    unsafe { libc::setpriority(libc::PRIO_PGRP, group, 19) };
}
