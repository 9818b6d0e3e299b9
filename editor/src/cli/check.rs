//! `rekindle check`

use super::opening::{built, options_for};
use anyhow::{Error, Result, ensure};
use rekindle_model::diagnostic::{Diagnostic, Level};
use rekindle_model::schema::AssetUse;
use rekindle_player::client::Client;
use rekindle_player::game_view::read_font;
use rekindle_player::render::{Complaint, check_model, read_image};
use rekindle_player::sound::read_sound;
use rekindle_player::terminal::{self, counted};
use rekindle_session::check::{Checked, check_scenes};
use rekindle_session::{Event, Options, command};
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
    let view = client.call(command::GetView).map_err(Error::msg)?;

    let project = &client.options().project;
    let mut checked = check_scenes(project, &view.schema);
    let damage = checked.used.iter().flat_map(|asset| damage_of(project.root(), asset));
    checked
        .findings
        .extend(damage.map(|(level, message)| Diagnostic::new(level, message, None, None)));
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

/// Why an asset cannot be shown or played. One that is missing has been reported with its scene.
fn damage_of(project: &Path, AssetUse { path, kind }: &AssetUse) -> Vec<Complaint> {
    let error = match kind.as_str() {
        _ if !project.join(path).is_file() => None,
        "Image" => read_image(project, path).err(),
        "Model" => return check_model(project, path),
        "Font" => read_font(project, path).err(),
        "Sound" => read_sound(project, path).err(),
        _ => None,
    };
    Vec::from_iter(error.map(|it| (Level::Error, it)))
}
