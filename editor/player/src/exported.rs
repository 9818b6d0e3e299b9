//! The command line of an exported game.

use crate::run::{self, PlayArgs};
use anyhow::Result;
use clap::{Args, FromArgMatches};
use rekindle_session::project::Project;

/// `None` unless this executable is in the folder of an exported game.
pub fn play_if_beside() -> Option<Result<()>> {
    let game = Project::beside(&std::env::current_exe().ok()?)?;
    Some(game.map_err(Into::into).and_then(play))
}

fn play(game: Project) -> Result<()> {
    let command = PlayArgs::augment_args(clap::Command::new(game.name()))
        .about("A game made with Rekindle")
        .mut_arg("scene", |it| {
            it.help("The scene to play, from the game's folder or the current one")
        })
        .mut_arg("watch", |it| {
            it.help("Follow changes to the game's files, and wait for a fix after a fault")
        })
        // Its library is optimised already.
        .mut_arg("release", |it| it.hide(true));
    run::run(game, &PlayArgs::from_arg_matches(&command.get_matches())?)
}
