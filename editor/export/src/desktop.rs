//! An export for Linux, Windows or macOS: the player, the behaviours' library, and the content as it is.

use crate::cargo;
use crate::players::{self, Players};
use crate::shipment::{Exported, Shipment};
use anyhow::Result;
use rekindle_session::libraries_in;
use rekindle_session::project::NATIVE_FOLDER;
use std::path::{Path, PathBuf};

/// What it takes to catch a fault, and to name its line.
const PROFILE: [&str; 3] = ["debug='line-tables-only'", "strip=false", "panic='unwind'"];

pub(crate) fn export(mut shipment: Shipment<'_>, out: &Path) -> Result<Exported> {
    let Shipment { project, checked, target, .. } = shipment;
    let (library, folders) = if target.is_own() {
        (checked.library.clone(), Vec::from_iter(checked.native_libraries.clone()))
    } else {
        build_for_another(&shipment)?
    };
    let name = project.package_name()?;
    let (player_name, library_name) = (target.executable(&name), target.library(&name));
    for (file, _) in folders.iter().flat_map(|it| libraries_in(it, target.library_extension())) {
        shipment.files.insert(
            format!("{NATIVE_FOLDER}/{}", file.file_name().unwrap_or_default().display()),
            file,
        );
    }
    // Microsoft's linker keeps the lines there.
    let lines = Some(library.with_extension("pdb")).filter(|it| it.is_file());
    shipment.files.extend(lines.map(|file| (library_name.replace(".dll", ".pdb"), file)));
    shipment.files.insert(library_name.clone(), library);
    let players = Players::open(project.root(), target)?;
    let player = match players::prebuilt()? {
        Some(prebuilt) => prebuilt,
        None if cargo::is_installed() => players.executable()?,
        None => {
            let warning = "there is no `cargo`, so the player is a copy of the editor: install Rust for a small one";
            shipment.warnings.push(warning.into());
            checked.editor.clone()
        }
    };
    shipment.files.insert(player_name.clone(), player);
    // With a prebuilt player, there may be no cargo or no network.
    let notices = players.licences().unwrap_or_else(|cause| {
        shipment.warnings.push(format!("LICENSES.txt leaves out the player's crates: {cause}"));
        Default::default()
    });
    shipment.deliver(notices, out, &player_name, Some(&library_name))
}

/// Returns the library, and those folders of shared ones that are the project's own.
fn build_for_another(shipment: &Shipment<'_>) -> Result<(PathBuf, Vec<PathBuf>)> {
    let (built, extension) =
        (shipment.build_behaviours(&PROFILE, &[])?, shipment.target.library_extension());
    let homes = [shipment.project.root().into(), dunce::canonicalize(shipment.target_folder())?];
    let folders = built.link_folders.iter().filter_map(|it| dunce::canonicalize(it).ok());
    let own = folders.filter(|it| homes.iter().any(|home: &PathBuf| it.starts_with(home)));
    Ok((built.file(extension)?.into(), own.collect()))
}
