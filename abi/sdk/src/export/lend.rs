//! Lends a script and its context to the steps of a coroutine, which as a future cannot hold them.

use crate::Ctx;
use std::any::Any;
use std::cell::Cell;

type Loan = (*mut dyn Any, *mut Ctx);

thread_local! {
    static LOAN: Cell<Option<Loan>> = const { Cell::new(None) };
}

/// Sets the loan when it is dropped, which a panic does too.
struct Reset(Option<Loan>);

impl Drop for Reset {
    fn drop(&mut self) {
        LOAN.set(self.0);
    }
}

/// Lets [`borrow`] reach `script` and `ctx` during `work`.
#[inline]
pub(crate) fn lend<R>(script: &mut dyn Any, ctx: &mut Ctx, work: impl FnOnce() -> R) -> R {
    let _reset = Reset(LOAN.replace(Some((script, ctx))));
    work()
}

/// `None` if nothing is on loan, or it is borrowed already.
#[inline]
pub(crate) fn borrow<R>(work: impl FnOnce(&mut dyn Any, &mut Ctx) -> R) -> Option<R> {
    let (script, ctx) = LOAN.take()?;
    let _reset = Reset(Some((script, ctx)));
    // SAFETY: `lend` holds both exclusively for longer than this, and the loan is taken meanwhile.
    Some(unsafe { work(&mut *script, &mut *ctx) })
}
