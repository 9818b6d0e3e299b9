//! How a behaviour or a routine in any module makes itself known.
//!
//! The `inventory` crate does the same, but through macros whose expansion took a sixth of a
//! rebuild.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

/// An item that has the loader call `function`.
///
/// A macro runs on the compiling machine, so the section is chosen by `cfg_attr` in its output.
pub fn on_load(function: &TokenStream) -> TokenStream {
    quote! {
        #[used]
        #[cfg_attr(
            target_vendor = "apple",
            unsafe(link_section = "__DATA,__mod_init_func,mod_init_funcs")
        )]
        #[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
        #[cfg_attr(not(any(windows, target_vendor = "apple")), unsafe(link_section = ".init_array"))]
        static __ON_LOAD: extern "C" fn() = #function;
    }
}

/// The file and the line of a name.
pub fn place_of(name: &Ident) -> (String, u32) {
    let span = proc_macro2::Span::unwrap(name.span());
    (span.file(), span.line() as u32)
}
