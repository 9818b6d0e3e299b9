//! The runner's hold on its own process.

#![expect(unsafe_code, reason = "calls libc")]

use std::ffi::c_void;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

/// Whether `dlclose` really unmaps a library here.
pub(crate) const CAN_UNLOAD: bool = cfg!(all(target_os = "linux", target_env = "gnu"));

/// A path that starts this very executable, even after an upgrade has replaced its file.
pub fn own_executable() -> io::Result<std::path::PathBuf> {
    let link = std::path::Path::new("/proc/self/exe");
    if link.exists() { Ok(link.into()) } else { std::env::current_exe() }
}

/// Takes stdin and stdout for the protocol. Behaviours then read nothing and print to stderr.
pub(crate) fn take_stdio() -> io::Result<(File, File)> {
    let input = io::stdin().as_fd().try_clone_to_owned()?;
    let output = io::stdout().as_fd().try_clone_to_owned()?;
    redirect(libc::STDIN_FILENO, &File::open("/dev/null")?)?;
    redirect(libc::STDOUT_FILENO, &io::stderr())?;
    Ok((input.into(), output.into()))
}

/// Discards all that is printed while it lives.
pub(crate) struct Silence(OwnedFd);

impl Silence {
    pub(crate) fn begin() -> io::Result<Self> {
        let silence = Self(io::stderr().as_fd().try_clone_to_owned()?);
        redirect_output(&File::options().write(true).open("/dev/null")?)?;
        Ok(silence)
    }
}

impl Drop for Silence {
    fn drop(&mut self) {
        // Both descriptors are open, so this cannot fail.
        let _ = redirect_output(&self.0);
    }
}

fn redirect_output(to: &impl AsRawFd) -> io::Result<()> {
    redirect(libc::STDOUT_FILENO, to).and_then(|()| redirect(libc::STDERR_FILENO, to))
}

fn redirect(standard: i32, to: &impl AsRawFd) -> io::Result<()> {
    // SAFETY: `to` is open, and nothing owns the standard descriptor that is replaced.
    let result = unsafe { libc::dup2(to.as_raw_fd(), standard) };
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Makes allocations fail past `bytes`, at the line that asks for them, and turns off core dumps,
/// which would stall each recovery.
pub(crate) fn limit_memory(bytes: u64) {
    for (resource, limit) in [(libc::RLIMIT_DATA, bytes), (libc::RLIMIT_CORE, 0)] {
        // SAFETY: the pointer is valid. If it fails, a lower limit is already in force.
        unsafe { libc::setrlimit(resource, &libc::rlimit { rlim_cur: limit, rlim_max: limit }) };
    }
}

/// Lets a checkpoint cross a pipe without waking the reader for every few pages.
pub(crate) fn widen_pipe(pipe: &impl AsRawFd) {
    // SAFETY: the descriptor is open. If it fails, the pipe stays as it is.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::fcntl(pipe.as_raw_fd(), libc::F_SETPIPE_SZ, 1 << 20)
    };
}

/// Returns to the system what has been freed, which glibc would otherwise keep.
pub(crate) fn release_memory() {
    // SAFETY: always safe to call.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0)
    };
}

/// Ends the process without running exit handlers, which may be a behaviour's.
pub(crate) fn exit_now(status: i32) -> ! {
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

/// What this process uses.
#[derive(Clone, Copy)]
pub(crate) struct Usage {
    pub threads: u64,
    pub resident_bytes: u64,
}

pub(crate) fn usage() -> Option<Usage> {
    let number = |key: &str| super::debugger::status(std::process::id(), key)?.parse::<u64>().ok();
    Some(Usage { threads: number("Threads:")?, resident_bytes: number("VmRSS:")? << 10 })
}

/// The status of a process that was killed.
pub(crate) fn killed() -> ExitStatus {
    ExitStatus::from_raw(libc::SIGKILL)
}

/// How a process ended, if not by exiting.
pub(crate) struct Death {
    pub description: String,
    pub is_abort: bool,
    pub is_from_outside: bool,
}

pub(crate) fn death_of(status: ExitStatus) -> Option<Death> {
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
