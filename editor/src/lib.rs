//! The command line and the panels. They hold no game or file logic: each sends
//! commands to a [`rekindle_session::Session`] and shows its events.

mod cli;
mod files;
mod ui;

pub use cli::main;
pub use rekindle_player::client::Client;
pub use ui::Editor;

/// The manual's examples are compiled as tests.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/behaviours.md")]
#[doc = include_str!("../../docs/traits.md")]
#[doc = include_str!("../../docs/menus.md")]
#[doc = include_str!("../../docs/input.md")]
#[doc = include_str!("../../docs/presentation.md")]
#[doc = include_str!("../../docs/models.md")]
#[doc = include_str!("../../docs/effects.md")]
#[doc = include_str!("../../docs/coroutines.md")]
#[doc = include_str!("../../docs/entities.md")]
#[doc = include_str!("../../docs/messages.md")]
#[doc = include_str!("../../docs/physics.md")]
#[doc = include_str!("../../docs/state.md")]
#[doc = include_str!("../../docs/reloading.md")]
#[doc = include_str!("../../docs/waves.md")]
#[doc = include_str!("../../docs/unity.md")]
#[doc = include_str!("../../docs/testing.md")]
#[doc = include_str!("../../docs/embedding.md")]
struct Manual;
