//! A game as its player has it: the picture, sound, gamepads and the HUD, in a window or without.
//! The editor's panels are built on this crate, which knows nothing of them. Whatever needs no
//! session builds for a browser too.

mod background;
mod file_cache;
pub mod files;
pub mod game_view;
mod gamepad;
pub mod host;
mod jobs;
pub mod outlines;
pub mod picture;
pub mod progress;
pub mod render;
pub mod rigs;
pub mod sound;
pub mod theme;

#[cfg(not(target_family = "wasm"))]
pub mod client;
#[cfg(not(target_family = "wasm"))]
pub mod exported;
#[cfg(not(target_family = "wasm"))]
mod game_window;
#[cfg(not(target_family = "wasm"))]
pub mod run;
#[cfg(not(target_family = "wasm"))]
pub mod terminal;
#[cfg(not(target_family = "wasm"))]
pub mod window;
