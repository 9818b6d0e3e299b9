//! Learns where a thread was when it crashed. An abort, an exit and a hang leave no such trace.

#![expect(unsafe_code, reason = "installs and runs an exception filter")]

use crate::os::Trap;
use std::sync::OnceLock;
use std::thread::JoinHandle;
use windows_sys::Win32::Foundation::STATUS_STACK_OVERFLOW;
use windows_sys::Win32::System::Diagnostics::Debug::{
    EXCEPTION_EXECUTE_HANDLER, EXCEPTION_POINTERS, SetUnhandledExceptionFilter,
};
use windows_sys::Win32::System::Threading::SetThreadStackGuarantee;

const HANDLER_STACK_BYTES: u32 = 128 << 10;

static OBSERVER: OnceLock<fn(Trap)> = OnceLock::new();

/// Has `observer` called on the thread that crashes. It must not allocate or lock.
pub fn observe_traps(observer: fn(Trap)) {
    OBSERVER.get_or_init(|| observer);
    // SAFETY: the function is in the executable, so it outlives the registration.
    unsafe { SetUnhandledExceptionFilter(Some(on_exception)) };
}

/// Runs `work`, at the start of a thread, ready for its stack to overflow.
pub fn with_overflow_watch<R>(_stack_bytes: usize, work: impl FnOnce() -> R) -> R {
    // SAFETY: the pointer is valid.
    unsafe { SetThreadStackGuarantee(&mut { HANDLER_STACK_BYTES }) };
    work()
}

/// Windows has no way to run a handler on a thread that is busy.
pub fn sample<T>(_thread: &JoinHandle<T>) {}

unsafe extern "system" fn on_exception(exception: *const EXCEPTION_POINTERS) -> i32 {
    // SAFETY: the system passes a whole record.
    let record = unsafe { &*(*exception).ExceptionRecord };
    let trap = Trap {
        instruction: Some(record.ExceptionAddress as u64),
        is_stack_overflow: record.ExceptionCode == STATUS_STACK_OVERFLOW,
        is_out_of_memory: false,
    };
    OBSERVER.get().inspect(|observe| observe(trap));
    // This ends the process with the exception's code, and shows no dialog.
    EXCEPTION_EXECUTE_HANDLER
}
