//! Makes projects: from a template, or as a copy.

use super::sdk::{self, FOLDER as SDK_FOLDER};
use super::storage::resolve;
use super::template::Contents;
use super::{Project, Template};
use rekindle_model::diagnostic::Diagnostic;
use std::path::Path;
use std::{fs, io};

/// Makes a project in `folder`, which must be new or empty. It carries its own copy of the SDK.
pub fn create(folder: &Path, template: Template) -> Result<Project, Diagnostic> {
    fill_empty(folder, || write_files(folder, template.contents()))
}

impl Project {
    /// Copies the project into a new or empty folder, without its builds or its history in git.
    pub fn copy_to(&self, folder: &Path) -> Result<Project, Diagnostic> {
        let is_copied = |it: &walkdir::DirEntry| {
            !["target", ".rekindle", ".git"].iter().any(|name| it.file_name() == *name)
        };
        // Listed first, in case the copy is inside the original.
        let entries: Vec<_> = walkdir::WalkDir::new(&self.root)
            .follow_links(true)
            .into_iter()
            .filter_entry(is_copied)
            .collect();
        fill_empty(folder, || {
            entries.into_iter().try_for_each(|entry| {
                let from = entry?.into_path();
                let to = folder.join(from.strip_prefix(&self.root).map_err(io::Error::other)?);
                if from.is_dir() { fs::create_dir_all(to) } else { fs::copy(from, to).map(drop) }
            })
        })
    }
}

fn fill_empty(folder: &Path, fill: impl FnOnce() -> io::Result<()>) -> Result<Project, Diagnostic> {
    let failed = |error: io::Error| {
        Diagnostic::error(format!("cannot make a project in `{}`: {error}", folder.display()))
    };
    let entries = fs::read_dir(resolve(folder).map_err(failed)?);
    if entries.into_iter().flatten().flatten().any(|entry| entry.file_name() != ".git") {
        return Err(failed(io::Error::other("the folder is not empty")));
    }
    fill().map_err(failed)?;
    Project::open(folder)
}

fn write_files(folder: &Path, contents: &Contents) -> io::Result<()> {
    sdk::write(&folder.join(SDK_FOLDER))?;
    contents.write(folder)?;
    let name =
        package_name(&folder.canonicalize()?.file_name().unwrap_or_default().to_string_lossy());
    fs::write(folder.join("Cargo.toml"), manifest(&name, contents))?;
    fs::write(folder.join(".gitignore"), "/saves\n/target\n")
}

fn manifest(name: &str, Contents { scene, dependencies, .. }: &Contents) -> String {
    let line = |(name, folder): &(&str, &str)| {
        format!("{name} = {{ path = \"{SDK_FOLDER}/{folder}\" }}\n")
    };
    let dependencies: String = dependencies.iter().map(line).collect();
    let tests = line(&sdk::TEST_CRATE);
    format!(
        r#"[package]
name = "{name}"
version = "0.1.0"
edition = "2024"

[package.metadata.rekindle]
scene = "{scene}"

[lib]
crate-type = ["cdylib"]

[dependencies]
{dependencies}
[dev-dependencies]
{tests}
# Outside the workspace, the SDK is optimised like any dependency.
[workspace]
exclude = ["{SDK_FOLDER}"]
"#
    )
}

/// The nearest name to the folder's that cargo accepts and that no dependency has.
pub(super) fn package_name(folder: &str) -> String {
    const TAKEN: [&str; 11] = [
        "rekindle",
        "rekindle-abi",
        "rekindle-derive",
        "rekindle-model",
        "rekindle-test",
        "rekindle-waves",
        "rekindle-world",
        "std",
        "core",
        "alloc",
        "test",
    ];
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
