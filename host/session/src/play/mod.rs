//! A game in progress, from Play to Stop: its history, and its way through that.

mod advance;
pub(crate) mod assets;
mod clock;
mod edits;
pub(crate) mod game;
mod input;
pub(crate) mod plan;
mod recover;
mod rewind;
mod state;
mod step;
mod tuning;
