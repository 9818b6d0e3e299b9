//! Wave scripts: text files that say what appears when, and that reload on save with no build.
//!
//! ```text
//! wave 1:
//!     loop(10) {
//!         spawn enemy(random(-9, 9), 5, Red)  // a command of the game's
//!     }
//!     wait(3)
//! end wave
//! ```
//!
//! A behaviour keeps a [`Waves`] in a private field, and each tick gives it the game's [`Commands`].

mod commands;
mod cursor;
mod error;
mod parse;
mod scanner;
mod script;
#[cfg(test)]
mod tests;
mod waves;

pub use commands::{Arguments, Commands, Parameter};
pub use waves::Waves;
