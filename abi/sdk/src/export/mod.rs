//! The library's side of the C ABI.

#![expect(unsafe_code, reason = "the boundary with the host")]

mod class;
mod facade;
mod frame;
mod host;
mod lend;
mod link;
mod linked;
mod patch;
mod pool;
mod runs;
mod table;
mod traits;
mod values;

pub(crate) use class::is_taken;
pub use class::{Class, register, register_hooks};
pub(crate) use frame::Frame;
pub(crate) use host::{fault_at, host};
pub(crate) use lend::{borrow, lend};
pub(crate) use link::{Link, Response};
pub use linked::{entity_from_abi, entity_to_abi, with_ctx};
pub use patch::{Patching, Place, left_out, register_guest};
pub use table::{LINKED, index_of};
pub use traits::Implementation;
pub(crate) use values::{Encoded, Of};

/// Makes this crate a behaviour library. Write it once, in `lib.rs`; the behaviours of every
/// module and of every direct dependency register themselves.
#[macro_export]
macro_rules! export {
    () => {
        const _: () = {
            $crate::__private::link_dependencies!();
        };
    };
}
