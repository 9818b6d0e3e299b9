//! The C ABI between a Rekindle host and a behaviour library.
//!
//! A library exports one symbol, `rekindle_library`, an [`RkLibrary`]. That struct and [`RkHost`]
//! are the frozen core. Everything else is a table of functions that one side fetches from the
//! other by a versioned name. A released table never changes: it gets a successor.
//!
//! These rules hold for every call:
//!
//! - The host calls a library from one thread, and never from inside a call to the host.
//! - Whoever allocates frees. A pointer argument is valid until the call returns.
//! - Nothing unwinds across the boundary.
//! - Text is UTF-8 with a length. Only table names end in NUL.
//!
//! `include/rekindle.h` is generated from this crate.

#![no_std]
#![warn(missing_docs)]

mod behaviours;
mod entry;
mod schema;
mod slice;
mod world;

pub use behaviours::*;
pub use entry::*;
pub use schema::*;
pub use slice::*;
pub use world::*;
