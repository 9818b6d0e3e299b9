//! Lua at the console and in mods. It has no way in but commands, so its effects are undo steps or
//! log entries.

mod breakpoints;
pub(crate) mod console;
pub(crate) mod debugger;
pub(crate) mod mods;
mod source;
pub(crate) mod turn;
