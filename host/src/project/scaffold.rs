//! `rekindle new`

use super::Project;
use crate::diagnostic::Diagnostic;
use include_dir::{Dir, include_dir};
use std::path::Path;
use std::{fs, io};

static SDK: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../abi");
static TEMPLATE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/template");

const SDK_FOLDER: &str = "rekindle-sdk";

/// Makes a project in `folder`, which must be new or empty. It carries its own copy of the SDK.
pub fn create(folder: &Path) -> Result<Project, Diagnostic> {
    let failed = |error: io::Error| {
        Diagnostic::error(format!("cannot make a project in `{}`: {error}", folder.display()))
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    if entries.into_iter().any(|entry| entry.file_name() != ".git") {
        return Err(failed(io::Error::other("the folder is not empty")));
    }
    write_files(folder).map_err(failed)?;
    Project::open(folder)
}

fn write_files(folder: &Path) -> io::Result<()> {
    for inner in [SDK_FOLDER, "prefabs", "assets"] {
        fs::create_dir_all(folder.join(inner))?;
    }
    SDK.extract(folder.join(SDK_FOLDER))?;
    TEMPLATE.extract(folder)?;
    let name =
        package_name(&folder.canonicalize()?.file_name().unwrap_or_default().to_string_lossy());
    fs::write(folder.join("Cargo.toml"), manifest(&name))?;
    fs::write(folder.join(".gitignore"), "/target\n")
}

fn manifest(name: &str) -> String {
    format!(
        r#"[package]
name = "{name}"
version = "0.1.0"
edition = "2024"

[package.metadata.rekindle]
scene = "scenes/main.toml"

[lib]
crate-type = ["cdylib"]

[dependencies]
rekindle = {{ path = "{SDK_FOLDER}/sdk" }}

# Outside the workspace, the SDK is optimised like any dependency.
[workspace]
exclude = ["{SDK_FOLDER}"]
"#
    )
}

/// The nearest name to the folder's that cargo accepts and that no dependency has.
fn package_name(folder: &str) -> String {
    const TAKEN: [&str; 7] =
        ["rekindle", "rekindle-abi", "rekindle-derive", "std", "core", "alloc", "test"];
    let words = folder.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let name =
        words.filter(|word| !word.is_empty()).collect::<Vec<&str>>().join("-").to_lowercase();
    if name.is_empty() {
        "game".into()
    } else if name.starts_with(|c: char| c.is_ascii_digit()) || TAKEN.contains(&name.as_str()) {
        format!("game-{name}")
    } else {
        name
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_folder_gives_a_valid_package_name() {
        let folders = ["my-game", "My Game", "2048", "игра", "rekindle", "a\"b\nc"];
        let names = ["my-game", "my-game", "game-2048", "game", "game-rekindle", "a-b-c"];
        assert_eq!(folders.map(super::package_name), names);
    }
}
