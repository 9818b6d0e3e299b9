//! Opens the project that a command works on.

use anyhow::{Result, anyhow, ensure};
use rekindle_player::client::Client;
use rekindle_session::project::Project;
use rekindle_session::{BuildState, Options, command};
use std::path::{Path, PathBuf};

/// Waits for a session's first build.
pub(super) fn built(client: Client) -> Result<Client> {
    client.call(command::AwaitBuild).map_err(|reason| anyhow!(reason))?;
    ensure!(client.status().build == BuildState::Loaded, "the build failed");
    Ok(client)
}

pub(super) fn options_for(project: &Path) -> Result<Options> {
    Ok(Options::new(Project::open(project)?)?)
}

/// The current folder; in a checkout of Rekindle itself, the sample.
pub(super) fn default_project() -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    let checkout = here.ancestors().find(|folder| folder.join("abi/include/rekindle.h").exists());
    match checkout {
        Some(checkout) if !here.join("scenes").exists() => checkout.join("behaviours"),
        _ => ".".into(),
    }
}
