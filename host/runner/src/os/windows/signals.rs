//! Learns where a thread was when it crashed or hung. An abort and an exit leave no such trace.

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
#[cfg(target_arch = "x86_64")]
const MAX_SAMPLED_FRAMES: usize = 64;

static OBSERVER: OnceLock<fn(Trap<'_>)> = OnceLock::new();

/// Has `observer` called on the thread that crashes. It must not allocate or lock.
pub fn observe_traps(observer: fn(Trap<'_>)) {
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

/// Tells the observer where a busy thread is, and leaves that stopped. No handler can be run on it,
/// so its stack is walked from here.
#[cfg(target_arch = "x86_64")]
pub fn sample<T>(thread: &JoinHandle<T>) {
    use std::os::windows::io::AsHandle;

    // The walk may wait for a lock that the thread holds, and the caller must still end the process.
    let handle = thread.as_handle().try_clone_to_owned();
    let _ = handle.and_then(|handle| std::thread::Builder::new().spawn(move || walk(&handle)));
}

#[cfg(target_arch = "x86_64")]
fn walk(thread: &impl std::os::windows::io::AsRawHandle) {
    use std::ptr::null_mut;
    use windows_sys::Win32::System::Diagnostics::Debug::{
        CONTEXT, CONTEXT_FULL_AMD64, GetThreadContext, RtlLookupFunctionEntry, RtlVirtualUnwind,
    };
    use windows_sys::Win32::System::Threading::SuspendThread;

    /// As the system wants it.
    #[repr(C, align(16))]
    struct Aligned(CONTEXT);

    let mut aligned = Aligned(CONTEXT { ContextFlags: CONTEXT_FULL_AMD64, ..CONTEXT::default() });
    let (context, mut stack, mut depth) = (&mut aligned.0, [0; MAX_SAMPLED_FRAMES], 0);
    // SAFETY: the handle is open, and the thread stands still while the system's own tables lead down its stack.
    unsafe {
        let handle = thread.as_raw_handle();
        if SuspendThread(handle) == u32::MAX || GetThreadContext(handle, context) == 0 {
            return;
        }
        while context.Rip != 0 && depth < stack.len() {
            // A return address is just past its call, and may be on the next line.
            stack[depth] = context.Rip - u64::from(depth > 0);
            depth += 1;
            let (mut base, mut data, mut frame) = (0, null_mut(), 0);
            let function = RtlLookupFunctionEntry(context.Rip, &mut base, null_mut());
            if !function.is_null() {
                RtlVirtualUnwind(
                    0,
                    base,
                    context.Rip,
                    function,
                    context,
                    &mut data,
                    &mut frame,
                    null_mut(),
                );
            } else if depth == 1 {
                // A function that calls none has no entry, and only its return address on the stack.
                (context.Rip, context.Rsp) = ((context.Rsp as *const u64).read(), context.Rsp + 8);
            } else {
                break;
            }
        }
    }
    OBSERVER.get().inspect(|observe| observe(Trap { stack: &stack[..depth], ..Trap::default() }));
}

#[cfg(not(target_arch = "x86_64"))]
pub fn sample<T>(_thread: &JoinHandle<T>) {}

unsafe extern "system" fn on_exception(exception: *const EXCEPTION_POINTERS) -> i32 {
    // SAFETY: the system passes a whole record.
    let record = unsafe { &*(*exception).ExceptionRecord };
    let trap = Trap {
        instruction: Some(record.ExceptionAddress as u64),
        is_stack_overflow: record.ExceptionCode == STATUS_STACK_OVERFLOW,
        ..Trap::default()
    };
    OBSERVER.get().inspect(|observe| observe(trap));
    // This ends the process with the exception's code, and shows no dialog.
    EXCEPTION_EXECUTE_HANDLER
}
