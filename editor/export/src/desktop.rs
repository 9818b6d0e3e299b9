//! An export for Linux, Windows or macOS: the player, the behaviours' library, and the content as it is.

use crate::players;
use crate::shipment::{Exported, Shipment};
use anyhow::Result;
use rekindle_session::project::NATIVE_FOLDER;
use std::path::{Path, PathBuf};

/// What it takes to catch a fault, and to name its line.
const PROFILE: [&str; 3] = ["debug='line-tables-only'", "strip=false", "panic='unwind'"];

pub(crate) fn export(mut shipment: Shipment<'_>, out: &Path) -> Result<Exported> {
    let Shipment { project, checked, target, .. } = shipment;
    let (library, native) = if target.is_own() {
        (
            checked.library.clone(),
            checked.native_libraries.iter().flat_map(|it| files_in(it)).collect(),
        )
    } else {
        build_for_another(&shipment)?
    };
    let name = project.package_name()?;
    let (player_name, library_name) = (target.executable(&name), target.library(&name));
    for file in native {
        shipment.files.insert(
            format!("{NATIVE_FOLDER}/{}", file.file_name().unwrap_or_default().display()),
            file,
        );
    }
    // Microsoft's linker keeps the lines there.
    let lines = Some(library.with_extension("pdb")).filter(|it| it.is_file());
    shipment.files.extend(lines.map(|file| (library_name.replace(".dll", ".pdb"), file)));
    shipment.files.insert(library_name.clone(), library);
    let player = checked.editor.clone().map_or_else(|| players::executable(target), Ok)?;
    shipment.files.insert(player_name.clone(), player);
    shipment.deliver(out, Some(&library_name))?;
    let triple = &target.triple;
    let warning = format!(
        "the player is a copy of the editor, and LICENSES.txt leaves out the crates of its panels. To ship the game, export with `--target {triple}`, which compiles a player of its own"
    );
    Ok(Exported {
        entry: out.join(player_name),
        warnings: checked.editor.iter().map(|_| warning.clone()).collect(),
    })
}

/// Returns the library, and the shared ones that are the project's own.
fn build_for_another(shipment: &Shipment<'_>) -> Result<(PathBuf, Vec<PathBuf>)> {
    let (built, extension) =
        (shipment.build_behaviours(&PROFILE, &[])?, shipment.target.library_extension());
    let homes = [shipment.project.root().into(), dunce::canonicalize(shipment.target_folder())?];
    let folders = built.link_folders.iter().filter_map(|it| dunce::canonicalize(it).ok());
    let own = folders.filter(|it| homes.iter().any(|home: &PathBuf| it.starts_with(home)));
    // A version may follow the extension, as in `libz.so.1`.
    let is_library = |file: &PathBuf| {
        file.file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .split('.')
            .skip(1)
            .any(|it| it == extension)
            && file.extension().is_none_or(|it| it != "a" && it != "lib")
    };
    let native = own.flat_map(|it| files_in(&it)).filter(is_library).collect();
    Ok((built.file(extension)?.into(), native))
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect()
}
