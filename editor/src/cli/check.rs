//! `rekindle check`

use super::{options_for, terminal};
use crate::client::Client;
use anyhow::{Result, anyhow, bail, ensure};
use rekindle_host::check::check_scenes;
use rekindle_host::diagnostic::Level;
use rekindle_host::session::{BuildState, Command, Event, Reply};
use std::io::Write;
use std::path::Path;

pub(super) fn check(project: &Path) -> Result<()> {
    let options = options_for(project)?;
    let project = options.project.clone();
    let report = terminal::reporter();
    // The session would warn of the open scene's problems, which are all listed below.
    let client = Client::open(options, move |event| {
        if !matches!(event, Event::Log(_)) {
            report(event);
        }
    })?;
    client.call(Command::AwaitBuild).map_err(|reason| anyhow!(reason))?;
    ensure!(client.status().build == BuildState::Loaded, "the build failed");
    let Ok(Reply::View(view)) = client.call(Command::View) else { bail!("the session has ended") };

    let (scenes, findings) = check_scenes(&project, &view.schema);
    terminal::say_all(&findings);
    let errors = findings.iter().filter(|finding| finding.level == Level::Error).count();
    ensure!(errors == 0, "{} in {}", counted(errors, "problem"), counted(scenes, "scene file"));
    let behaviours = counted(view.schema.behaviours.len(), "behaviour");
    Ok(writeln!(std::io::stdout(), "ok: {behaviours}, {}", counted(scenes, "scene file"))?)
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
