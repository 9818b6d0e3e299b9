//! `rekindle export`

use super::check;
use super::opening::options_for;
use anyhow::{Context, Result};
use clap::Args;
use rekindle_export::{Checked, Exported, Target};
use rekindle_player::terminal;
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
    /// `linux`, `windows`, `web`, or one of Rust's triples. By default, this system
    #[arg(long)]
    target: Option<Target>,
}

pub(super) fn export(ExportArgs { project, out, target }: &ExportArgs) -> Result<()> {
    let target = target.clone().unwrap_or_default();
    let options = Options { release: target.is_own(), ..options_for(project)? };
    let (project, editor) = (options.project.clone(), options.executable.clone());
    // Before the build, which may take minutes.
    project.check_destination(out)?;
    let (client, checked) = check::build_and_check(options)?;
    let status = client.status();
    let checked = Checked {
        library: status.library.context("the build failed")?,
        native_libraries: status.native_libraries,
        used: checked.used.into_iter().map(|asset| asset.path).collect(),
        editor,
    };
    let Exported { entry, warnings } = rekindle_export::export(&project, &checked, &target, out)?;
    warnings.iter().for_each(|it| terminal::say(format_args!("warning: {it}")));
    let entry = std::path::Path::new(".").join(entry);
    Ok(writeln!(std::io::stdout(), "Exported the game. Its player is {}", entry.display())?)
}
