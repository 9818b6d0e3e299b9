//! How a behaviour or a routine in any module makes itself known.
//!
//! The `inventory` crate does the same, but through macros whose expansion took a sixth of a
//! rebuild.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

/// Where the loader finds the functions that it calls on opening a library.
const CONSTRUCTORS: &str = if cfg!(target_vendor = "apple") {
    "__DATA,__mod_init_func,mod_init_funcs"
} else if cfg!(windows) {
    ".CRT$XCU"
} else {
    ".init_array"
};

/// An item that has the loader call `function`.
pub fn on_load(function: &TokenStream) -> TokenStream {
    quote! {
        #[used]
        #[unsafe(link_section = #CONSTRUCTORS)]
        static __ON_LOAD: extern "C" fn() = #function;
    }
}

/// The file and the line of a name.
pub fn place_of(name: &Ident) -> (String, u32) {
    let span = proc_macro2::Span::unwrap(name.span());
    (span.file(), span.line() as u32)
}
