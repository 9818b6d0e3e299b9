//! The frozen core of the ABI, `RkHost`, and opening libraries with it.

use super::tables;
use crate::boundary::hooks::RUNNING;
use crate::boundary::text::text;
use crate::code::Code;
use crate::code::caller::{note_reason, with_monitor};
use crate::code::library::{LibraryEntry, PatchEntry};
use crate::failure::{Failure, Panic};
use crate::monitor::Monitor;
use rekindle_abi::*;
use rekindle_model::diagnostic::{Level, LogLine};
use std::ffi::{CStr, c_char, c_void};
use std::rc::Rc;
use std::sync::OnceLock;

static HOST: RkHost = RkHost { abi_version: RK_ABI_VERSION, table, log, fault };

static STRAY_LOG: OnceLock<fn(LogLine)> = OnceLock::new();

/// Sets where the log lines go that belong to no game, as those of a thread that a behaviour
/// spawned. Without it, they go to stderr.
pub fn set_stray_log(log: fn(LogLine)) {
    STRAY_LOG.get_or_init(|| log);
}

impl Code {
    /// Opens libraries, whose behaviours then make one game. A patch is for the first.
    ///
    /// # Safety
    /// Each library keeps the promises of the ABI, and is not open already. It stays in memory
    /// until the result and every game made from that are gone.
    pub unsafe fn open(
        entries: &[LibraryEntry],
        patch: Option<PatchEntry>,
        monitor: Rc<dyn Monitor>,
    ) -> Result<Self, Failure> {
        // SAFETY: passed on to the caller.
        unsafe { Self::open_for(&HOST, entries, patch, monitor) }
    }

    /// The behaviours that are linked into this program.
    pub fn linked(monitor: Rc<dyn Monitor>) -> Result<Self, Failure> {
        let entry = LibraryEntry { table: &rekindle::__private::LINKED, tag: 0 };
        // SAFETY: it is the SDK's own table, a static that may be opened any number of times.
        unsafe { Self::open(&[entry], None, monitor) }
    }
}

unsafe extern "C" fn table(name: *const c_char) -> *const c_void {
    // SAFETY: table names end in NUL.
    tables::by_name(unsafe { CStr::from_ptr(name) })
}

unsafe extern "C" fn log(level: RkLevel, message: RkStr) {
    let level = match level {
        RK_LEVEL_DEBUG => Level::Debug,
        RK_LEVEL_INFO => Level::Info,
        RK_LEVEL_WARNING => Level::Warning,
        _ => Level::Error,
    };
    // SAFETY: the text outlives the call.
    write_line(level, unsafe { text(message) });
}

unsafe extern "C" fn fault(message: RkStr, file: RkStr, line: u32) {
    // SAFETY: the texts outlive the call.
    let (message, file) = unsafe { (text(message), text(file)) };
    with_monitor(|monitor| match monitor {
        Some(monitor) => {
            let reason = Panic { message, file, line };
            monitor.capture_stack();
            monitor.note_reason(&reason);
            note_reason(reason);
        }
        None => write_line(Level::Error, format!("a thread panicked at {file}:{line}: {message}")),
    });
}

fn write_line(level: Level, message: String) {
    // SAFETY: the pointer is set only while the game is lent to a hook, and nothing else uses it.
    if let Some(game) = unsafe { RUNNING.get().as_ref() } {
        return game.log(level, game.running_entity(), message);
    }
    let line = LogLine::new(level, message);
    with_monitor(|monitor| match (monitor, STRAY_LOG.get()) {
        (Some(monitor), _) => monitor.log(line),
        (None, Some(log)) => log(line),
        (None, None) => eprintln!("{}", line.message),
    });
}
