//! End-to-end tests: real cargo, real libraries, real processes. They share one executable, and
//! one build of the SDK.

#![allow(clippy::unwrap_used, unreachable_pub, reason = "tests")]

#[path = "../support/mod.rs"]
mod support;

mod arena;
mod art;
mod builds;
mod c_abi;
mod cli;
mod compatibility;
mod copies;
mod coroutines;
mod dap;
mod debugger;
mod desktop;
mod editor;
mod entities;
mod export;
mod faults;
mod fields;
mod filing;
mod game_view;
mod gameplay;
mod input;
mod inspector;
mod keeping;
mod large;
mod layers;
mod levels;
mod loading;
mod lua;
mod macros;
mod manual;
mod messages;
mod no_loss;
mod panels;
mod patches;
mod pictures;
mod placing;
mod play;
mod prefabs;
mod project_panel;
mod protocol;
mod recordings;
mod reload;
mod remote;
mod rewind;
mod samples;
mod scenes;
mod sequences;
mod sound;
mod state;
mod timeline;
mod unit_tests;
mod watching;
mod waves;
mod why;

/// Asserts that a string, or a JSON string, holds some text.
#[macro_export]
macro_rules! assert_says {
    ($text:expr, $part:expr) => {{
        let text = serde_json::json!($text);
        assert!(text.as_str().is_some_and(|it| it.contains($part)), "{:?} is not in {text}", $part);
    }};
}
