//! `rekindle check`

use super::terminal::{self, counted};
use super::{built, options_for};
use crate::client::Client;
use anyhow::{Result, bail, ensure};
use rekindle_host::check::{Checked, check_scenes};
use rekindle_host::diagnostic::Level;
use rekindle_host::session::{Command, Event, Options, Reply};
use std::io::Write;
use std::path::Path;

pub(super) fn check(project: &Path) -> Result<()> {
    let (_, Checked { behaviours, files, .. }) = build_and_check(options_for(project)?)?;
    let (behaviours, files) = (counted(behaviours, "behaviour"), counted(files, "scene file"));
    Ok(writeln!(std::io::stdout(), "ok: {behaviours}, {files}")?)
}

/// Prints what it finds, and fails if any of that is an error.
pub(super) fn build_and_check(options: Options) -> Result<(Client, Checked)> {
    let report = terminal::reporter();
    // The session would warn of the open scene's problems, which are all listed below.
    let client = built(Client::open(options, move |event| {
        if !matches!(event, Event::Log(_)) {
            report(event);
        }
    })?)?;
    let Ok(Reply::View(view)) = client.call(Command::View) else { bail!("the session has ended") };

    let checked = check_scenes(&client.options().project, &view.schema);
    terminal::say_all(&checked.findings);
    let errors = checked.findings.iter().filter(|finding| finding.level == Level::Error).count();
    ensure!(
        errors == 0,
        "{} in {}",
        counted(errors, "problem"),
        counted(checked.files, "scene file")
    );
    Ok((client, checked))
}
