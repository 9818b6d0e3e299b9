//! The player of a game in a browser. `page/page.js` fetches the files, and drives it.
//!
//! The behaviours are a second wasm module, which shares this one's memory and its table of
//! functions. So the two talk over the same C ABI as on a desktop, and one player serves every game.

#![cfg(target_family = "wasm")]

mod library;
mod page;
mod play;
mod player;
mod surroundings;
mod window;

pub use player::Player;
