//! Lua at the console and in mods. It has no way in but commands, so its effects are undo steps or
//! log entries.

pub(crate) mod console;
pub(crate) mod mods;
pub(crate) mod turn;
