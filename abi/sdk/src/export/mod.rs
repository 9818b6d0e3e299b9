//! The library's side of the C ABI.

#![expect(unsafe_code, reason = "the boundary with the host")]

mod class;
mod host;
mod table;

pub use class::Class;
pub(crate) use host::host;
pub use table::LIBRARY;

/// Makes this crate a behaviour library. Write it once, in `lib.rs`; the behaviours of every
/// module register themselves.
#[macro_export]
macro_rules! export {
    () => {
        const _: () = {
            #[unsafe(export_name = "rekindle_library")]
            static LIBRARY: $crate::__private::abi::RkLibrary = $crate::__private::LIBRARY;
        };
    };
}
