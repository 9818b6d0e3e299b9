//! What this thread is doing in a library, for `RkHost.log` and `RkHost.fault`, which have no
//! argument that would lead to a game.

use crate::failure::{Failure, Panic};
use crate::monitor::Monitor;
use rekindle_abi::*;
use std::cell::{Cell, RefCell};
use std::ptr::NonNull;

thread_local! {
    /// The monitor of the innermost call into a library that has yet to return.
    static MONITOR: Cell<Option<NonNull<dyn Monitor>>> = const { Cell::new(None) };
    static REASON: RefCell<Option<Panic>> = const { RefCell::new(None) };
}

/// Runs a call into a library, which never unwinds.
#[inline]
pub(crate) fn under_monitor<R>(monitor: &(dyn Monitor + 'static), call: impl FnOnce() -> R) -> R {
    let outer = MONITOR.replace(Some(monitor.into()));
    let result = call();
    MONITOR.set(outer);
    result
}

/// Gives `work` no monitor on a thread that is in no such call, as one that a behaviour spawned.
pub(crate) fn with_monitor<R>(work: impl FnOnce(Option<&dyn Monitor>) -> R) -> R {
    // SAFETY: `under_monitor` borrows the monitor for as long as it is set, further up this stack.
    work(MONITOR.get().map(|monitor| unsafe { monitor.as_ref() }))
}

/// Keeps what the library told `RkHost.fault` until its call returns.
pub(crate) fn note_reason(reason: Panic) {
    REASON.set(Some(reason));
}

#[inline]
pub(crate) fn check(status: RkStatus) -> Result<(), Failure> {
    match status {
        RK_OK => Ok(()),
        RK_REJECTED => Err(REASON.take().map_or("rejected".into(), |reason| reason.message).into()),
        _ => Err(panicked()),
    }
}

pub(crate) fn panicked() -> Failure {
    let silent = || Panic::without_place("the library failed without giving a reason".into());
    Failure::Panicked(REASON.take().unwrap_or_else(silent))
}
