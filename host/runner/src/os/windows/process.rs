//! The runner's hold on its own process.

#![expect(unsafe_code, reason = "calls Win32")]

use super::tether::Job;
use crate::os::{Death, Usage};
use std::ffi::c_void;
use std::io;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::ptr::null_mut;
use std::time::{Duration, Instant};
use windows_sys::Win32::Foundation as status;
use windows_sys::Win32::System::Console::{ATTACH_PARENT_PROCESS, AttachConsole};
use windows_sys::Win32::System::Diagnostics::Debug::RtlPcToFileHeader;
use windows_sys::Win32::System::JobObjects::JOB_OBJECT_LIMIT_PROCESS_MEMORY;
use windows_sys::Win32::System::Pipes::PeekNamedPipe;
use windows_sys::Win32::System::Threading::{GetCurrentProcess, TerminateProcess};
use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MessageBoxW};

/// With no count of threads to go by, each build gets a fresh runner.
pub(crate) const CAN_UNLOAD: bool = false;

/// A path that starts this very executable.
pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

/// Lets a program that has no console of its own print to the one that started it, if one did.
pub fn join_terminal() {
    // SAFETY: always safe to call.
    unsafe { AttachConsole(ATTACH_PARENT_PROCESS) };
}

/// Shows a message box if there is no stderr, as after a double click.
pub fn alert_if_unheard(title: &str, text: &str) {
    let [title, text] = [title, text].map(|it| Vec::from_iter(it.encode_utf16().chain([0])));
    if io::stderr().as_raw_handle().is_null() {
        // SAFETY: both texts end in NUL.
        unsafe { MessageBoxW(null_mut(), text.as_ptr(), title.as_ptr(), MB_ICONERROR) };
    }
}

/// A process goes by its file's name.
pub fn name_process(_command: &mut Command, _name: &str) {}

/// Makes allocations fail past `bytes`, at the line that asks for them.
pub fn limit_memory(bytes: u64) {
    // The job lasts as long as the process in it. Without one there is no limit.
    if let Ok(job) = Job::new(JOB_OBJECT_LIMIT_PROCESS_MEMORY, bytes as usize) {
        // SAFETY: always safe to call.
        let _ = job.assign(unsafe { GetCurrentProcess() });
    }
}

/// A pipe keeps the size that it was made with.
pub fn widen_pipe<Pipe>(_pipe: &Pipe) {}

/// Whether reading would return at once, or comes to within `timeout`. A plain pipe cannot be waited on.
pub fn has_input(pipe: &impl AsRawHandle, timeout: Duration) -> bool {
    let (began, mut bytes) = (Instant::now(), 0);
    loop {
        // SAFETY: the handle is open, and `bytes` is writable.
        let is_open = unsafe {
            PeekNamedPipe(pipe.as_raw_handle(), null_mut(), 0, null_mut(), &mut bytes, null_mut())
        } != 0;
        if !is_open || bytes > 0 || began.elapsed() >= timeout {
            return !is_open || bytes > 0;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// The system's heap does so by itself.
pub fn release_memory() {}

/// Ends the process without running exit handlers, which may be a behaviour's.
pub fn exit_now(status: i32) -> ! {
    // SAFETY: always safe to call.
    unsafe { TerminateProcess(GetCurrentProcess(), status.cast_unsigned()) };
    unreachable!("the process has ended")
}

/// Opens a library.
///
/// # Safety
/// Its initialisers run.
pub(crate) unsafe fn open_library(path: &Path) -> Result<libloading::Library, libloading::Error> {
    // SAFETY: passed on to the caller.
    unsafe { libloading::Library::new(path) }
}

/// The address at which the library that holds `symbol` is mapped.
pub(crate) fn base_address(symbol: *const c_void) -> u64 {
    let mut base = std::ptr::null_mut();
    // SAFETY: it takes any address, and the other pointer is valid.
    unsafe { RtlPcToFileHeader(symbol, &mut base) };
    base as u64
}

pub fn usage() -> Option<Usage> {
    None
}

/// The status of a process that was killed.
pub fn killed() -> ExitStatus {
    ExitStatus::from_raw(status::STATUS_CONTROL_C_EXIT.cast_unsigned())
}

pub fn death_of(exit: ExitStatus) -> Option<Death> {
    let code = exit.code()?;
    let description = match code {
        status::STATUS_ACCESS_VIOLATION => "access violation",
        status::STATUS_STACK_OVERFLOW => "stack overflow",
        status::STATUS_ILLEGAL_INSTRUCTION | status::STATUS_BREAKPOINT => "illegal instruction",
        status::STATUS_INTEGER_DIVIDE_BY_ZERO => "arithmetic error",
        // Rust aborts with a fast fail, which has this code.
        status::STATUS_STACK_BUFFER_OVERRUN => "aborted",
        status::STATUS_CONTROL_C_EXIT => "the runner was killed from outside",
        _ => return None,
    };
    Some(Death {
        description: description.into(),
        is_abort: code == status::STATUS_STACK_BUFFER_OVERRUN,
        is_from_outside: code == status::STATUS_CONTROL_C_EXIT,
    })
}
