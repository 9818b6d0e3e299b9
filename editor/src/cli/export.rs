//! `rekindle export`

use super::check;
use super::opening::options_for;
use anyhow::{Context, Result};
use clap::Args;
use rekindle_session::Options;
use std::io::Write;
use std::path::PathBuf;

#[derive(Args)]
pub(super) struct ExportArgs {
    /// The project's folder
    #[arg(default_value = ".")]
    project: PathBuf,
    /// A new or empty folder, or that of an earlier export
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub(super) fn export(ExportArgs { project, out }: &ExportArgs) -> Result<()> {
    let options = Options { release: true, ..options_for(project)? };
    let (project, executable) = (options.project.clone(), options.executable.clone());
    // Before the build, which may take minutes.
    project.check_destination(out)?;
    let (client, checked) = check::build_and_check(options)?;
    let status = client.status();
    let (library, native) = (status.library.context("the build failed")?, status.native_libraries);
    let used = checked.used.into_iter().map(|asset| asset.path).collect();
    let player = project.export(out, &executable, &library, native.as_deref(), &used)?;
    let player = std::path::Path::new(".").join(player);
    Ok(writeln!(std::io::stdout(), "Exported the game. Its player is {}", player.display())?)
}
