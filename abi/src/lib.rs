//! The C ABI between a Rekindle host and a behaviour library.
//!
//! A library exports one symbol, `rekindle_library`, an [`RkLibrary`]. That struct and [`RkHost`]
//! are the frozen core. Everything else is a table of functions that one side fetches from the
//! other by a versioned name. A released table never changes: it gets a successor.
//!
//! These rules hold for every call:
//!
//! - The host calls a library from one thread. From inside a call to the host it never calls `run`,
//!   and calls the others only where that is stated.
//! - A function that takes an `RkWorld` is for use during `run`, and on its thread. Any entity
//!   handle is safe to pass to it.
//! - Bytes that the host returns are valid until the next call to it. Null means that there is no
//!   such value.
//! - Whoever allocates frees. A pointer argument is valid until the call returns.
//! - Nothing unwinds across the boundary.
//! - Flag bits that a side does not know are ignored. An unknown `RkKind` has the library refused,
//!   an unknown `RkStatus` is a fault, an unknown `RkLevel` is an error's, an unknown `RkBy` finds
//!   nothing, and an unknown `RkHudKind` is not drawn.
//! - Text is UTF-8 with a length. Only table names end in NUL.
//!
//! `include/rekindle.h` is generated from this crate. What is in that header is stable; the
//! few functions here only serve the SDK and the host.

#![no_std]
#![warn(missing_docs)]

mod art;
mod behaviours;
mod entities;
mod entry;
mod files;
mod input;
mod messages;
mod physics;
mod presentation;
mod schema;
mod services;
mod shell;
mod slice;
mod tasks;
mod traits;
mod value;
mod widgets;
mod world;

pub use art::*;
pub use behaviours::*;
pub use entities::*;
pub use entry::*;
pub use files::*;
pub use input::*;
pub use messages::*;
pub use physics::*;
pub use presentation::*;
pub use schema::*;
pub use services::*;
pub use shell::*;
pub use slice::*;
pub use tasks::*;
pub use traits::*;
pub use value::*;
pub use widgets::*;
pub use world::*;
