//! The host's side of the C ABI: the calls that run hooks, and the functions that a hook may call.
#![expect(unsafe_code, reason = "the boundary with the library")]

mod arguments;
pub(crate) mod hooks;
pub(crate) mod host;
mod linked;
mod tables;
mod text;
