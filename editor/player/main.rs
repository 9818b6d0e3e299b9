//! The executable of an exported game.

#![windows_subsystem = "windows"]

use rekindle_player::{exported, terminal};
use std::process::ExitCode;

fn main() -> ExitCode {
    rekindle_session::serve_if_child();
    rekindle_runner::os::join_terminal();
    let alone = || {
        anyhow::bail!("there is no rekindle-game.toml beside this player: unpack the whole folder")
    };
    terminal::conclude(exported::play_if_beside().unwrap_or_else(alone))
}
