//! The behaviours' module, once the page has put it in this one's memory.

#![expect(unsafe_code, reason = "opens the user's code")]

use rekindle_abi::{RK_ABI_VERSION, RkLibrary};
use rekindle_world::{Code, Failure, LibraryEntry, Monitor};
use std::rc::Rc;

/// `address` is what the module exports as `rekindle_library`.
pub(crate) fn open(address: usize, monitor: Rc<dyn Monitor>) -> Result<Code, Failure> {
    let table = std::ptr::with_exposed_provenance::<RkLibrary>(address);
    // SAFETY: every version of the ABI starts with its number.
    let version = unsafe { table.cast::<u32>().read() };
    if version != RK_ABI_VERSION {
        return Err(
            format!("the game has ABI version {version}, and its player {RK_ABI_VERSION}").into()
        );
    }
    // SAFETY: the version fixes the layout. The page opens the module once, and keeps it.
    unsafe { Code::open(&[LibraryEntry { table: &*table, tag: 0 }], None, monitor) }
}
