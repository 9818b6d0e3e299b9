//! Builds, loads, runs and reloads Rekindle behaviours, with no window.
//!
//! A front end opens a [`session::Session`], sends it commands and reads its events. This crate
//! serves the `rekindle` executable and is not a stable API. `docs/architecture.md` is its map.

pub mod check;
pub mod component;
pub mod control;
pub mod diagnostic;
pub mod edit;
pub mod input;
pub mod lua;
pub mod parts;
pub mod presentation;
pub mod project;
pub mod runner;
pub mod scene;
pub mod schema;
pub mod session;
pub mod stage;
pub mod value;
pub mod view;

mod black_box;
mod build;
mod catalog;
mod frames;
mod history;
mod library;
mod os;
mod recording;
#[cfg(test)]
mod testing;
mod text_file;
mod world;
