//! A game as its player has it: the picture, sound, gamepads and the HUD, in a window or without.
//! The editor's panels are built on this crate, which knows nothing of them.

mod background;
pub mod client;
pub mod exported;
mod file_cache;
pub mod game_view;
mod game_window;
mod gamepad;
pub mod outlines;
pub mod picture;
pub mod progress;
pub mod render;
pub mod rigs;
pub mod run;
pub mod sound;
pub mod terminal;
pub mod theme;
pub mod window;
