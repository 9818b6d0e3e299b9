//! The files outside a package that choose its compiler and that compiler's flags.

use std::env;
use std::path::{Path, PathBuf};
use toml_edit::Document;

fn home(variable: &str, folder: &str) -> Option<PathBuf> {
    env::var_os(variable).map(PathBuf::from).or_else(|| Some(dirs::home_dir()?.join(folder)))
}

/// Where cargo looks for its configuration. The first that has a key wins.
fn cargo_files(project: &Path) -> impl Iterator<Item = PathBuf> {
    let folders =
        project.ancestors().map(|it| it.join(".cargo")).chain(home("CARGO_HOME", ".cargo"));
    folders.flat_map(|folder| ["config", "config.toml"].map(|name| folder.join(name)))
}

/// Those, and rustup's, whether or not they exist.
pub(super) fn files(project: &Path) -> impl Iterator<Item = PathBuf> {
    let pins = project
        .ancestors()
        .flat_map(|it| [it.join("rust-toolchain"), it.join("rust-toolchain.toml")]);
    let default = home("RUSTUP_HOME", ".rustup").map(|it| it.join("settings.toml"));
    cargo_files(project).chain(pins).chain(default)
}

/// The wrapper that cargo would put around rustc, or an empty path. `None` if there is no telling.
pub(super) fn users_wrapper(project: &Path) -> Option<PathBuf> {
    // A bare name is looked for on the `PATH`.
    let program = |name: PathBuf, from: &Path| {
        if name.components().count() > 1 { from.join(name) } else { name }
    };
    let mut configured = None;
    for file in cargo_files(project) {
        let Ok(text) = std::fs::read_to_string(&file) else { continue };
        let config = Document::parse(text).ok().filter(|it| !it.contains_key("include"))?;
        if let Some(name) = config.get("build").and_then(|it| it.get("rustc-wrapper")) {
            configured.get_or_insert(program(name.as_str()?.into(), file.parent()?.parent()?));
        }
    }
    let given = ["RUSTC_WRAPPER", "CARGO_BUILD_RUSTC_WRAPPER"].into_iter().find_map(env::var_os);
    Some(given.map(|name| program(name.into(), project)).or(configured).unwrap_or_default())
}
