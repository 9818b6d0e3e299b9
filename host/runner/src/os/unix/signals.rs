//! Learns where a thread was when it crashed, exited or was sampled.

#![expect(unsafe_code, reason = "installs and runs signal handlers")]

use crate::os::Trap;
use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::os::unix::thread::JoinHandleExt;
use std::sync::OnceLock;
use std::thread::JoinHandle;

/// Debuggers pass this one on without stopping.
const SAMPLE: c_int = libc::SIGURG;
const FATAL: [c_int; 6] =
    [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGABRT, libc::SIGTRAP];
const HANDLER_STACK_BYTES: usize = 128 << 10;
/// How far from the reckoned end of a stack a fault still counts as its overflow.
const OVERFLOW_MARGIN: usize = 256 << 10;

static OBSERVER: OnceLock<fn(Trap<'_>)> = OnceLock::new();

thread_local! {
    static STACK_END: Cell<usize> = const { Cell::new(0) };
}

/// Has `observer` called on the thread that crashes, calls `exit` or is [sampled](sample). It runs
/// in a signal handler, so it must not allocate or lock.
pub fn observe_traps(observer: fn(Trap<'_>)) {
    OBSERVER.get_or_init(|| observer);
    for signal in FATAL.into_iter().chain([SAMPLE]) {
        // SAFETY: all zeroes is an empty `sigaction`, and the handler has the `SA_SIGINFO` type.
        unsafe {
            let mut operation: libc::sigaction = std::mem::zeroed();
            operation.sa_sigaction = on_signal as *const () as usize;
            operation.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_RESETHAND;
            libc::sigaction(signal, &operation, std::ptr::null_mut());
        }
    }
    // SAFETY: the function is in the executable, so it outlives the registration.
    unsafe { libc::atexit(on_exit) };
}

/// Runs `work`, at the start of a thread with `stack_bytes`, ready for that stack to overflow.
pub fn with_overflow_watch<R>(stack_bytes: usize, work: impl FnOnce() -> R) -> R {
    struct Restore(libc::stack_t);
    impl Drop for Restore {
        fn drop(&mut self) {
            // SAFETY: this is what the thread had before.
            unsafe { libc::sigaltstack(&self.0, std::ptr::null_mut()) };
        }
    }

    // The spare stack that std gives each thread is too small to unwind on.
    let mut spare: Vec<u8> = Vec::with_capacity(HANDLER_STACK_BYTES);
    let ss_sp = spare.as_mut_ptr().cast();
    let stack = libc::stack_t { ss_sp, ss_flags: 0, ss_size: HANDLER_STACK_BYTES };
    let mut previous = Restore(stack);
    // SAFETY: `previous` is dropped before `spare`, so the kernel never uses freed memory.
    unsafe { libc::sigaltstack(&stack, &mut previous.0) };
    STACK_END.set((&raw const stack).addr().saturating_sub(stack_bytes));
    work()
}

/// Interrupts a thread, once, to have the observer called on it.
pub fn sample<T>(thread: &JoinHandle<T>) {
    // SAFETY: a thread that has not been joined has a valid id.
    unsafe { libc::pthread_kill(thread.as_pthread_t() as libc::pthread_t, SAMPLE) };
}

extern "C" fn on_signal(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the kernel passes both to an `SA_SIGINFO` handler.
    let (address, instruction) = unsafe { ((*info).si_addr().addr(), instruction_of(context)) };
    let errno = std::io::Error::last_os_error().raw_os_error();
    let is_out_of_memory = signal == libc::SIGABRT && errno == Some(libc::ENOMEM);
    let end = STACK_END.get();
    let is_stack_overflow =
        signal == libc::SIGSEGV && end != 0 && address.abs_diff(end) < OVERFLOW_MARGIN;
    OBSERVER.get().inspect(|observe| {
        observe(Trap { stack: &[], instruction, is_stack_overflow, is_out_of_memory })
    });
    if signal != SAMPLE {
        // SAFETY: allowed in a handler. The default action is back, and ends the process.
        unsafe { libc::raise(signal) };
    }
}

extern "C" fn on_exit() {
    OBSERVER.get().inspect(|observe| observe(Trap::default()));
}

/// # Safety
/// `context` is the third argument of a signal handler.
unsafe fn instruction_of(context: *mut c_void) -> Option<u64> {
    // SAFETY: passed on to the caller.
    let _machine = unsafe { &(*context.cast::<libc::ucontext_t>()).uc_mcontext };
    cfg_select! {
        all(target_os = "linux", target_arch = "x86_64") => {
            Some(_machine.gregs[libc::REG_RIP as usize].cast_unsigned())
        }
        all(target_os = "linux", target_arch = "aarch64") => { Some(_machine.pc) }
        all(target_os = "macos", target_arch = "x86_64") => {
            // SAFETY: it points into the same context.
            Some(unsafe { (**_machine).__ss.__rip })
        }
        all(target_os = "macos", target_arch = "aarch64") => {
            // SAFETY: it points into the same context.
            Some(unsafe { (**_machine).__ss.__pc })
        }
        _ => { None }
    }
}
