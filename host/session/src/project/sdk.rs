//! The copy of the SDK that each project carries, so that it builds with no checkout of Rekindle.

use super::storage::write_atomically;
use super::{Project, Scratch};
use cargo_metadata::semver::Version;
use include_dir::{Dir, include_dir};
use rekindle_model::diagnostic::Diagnostic;
use rekindle_model::settings::Manifest;
use std::borrow::Cow;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::{fs, io};
use toml_edit::InlineTable;

/// Each crate's folder in the copy, and its files. `build.rs` lists them too.
static CRATES: [(&str, Dir<'_>); 4] = [
    ("", include_dir!("$CARGO_MANIFEST_DIR/../../abi")),
    ("model", include_dir!("$CARGO_MANIFEST_DIR/../model")),
    ("test", include_dir!("$CARGO_MANIFEST_DIR/../test")),
    ("world", include_dir!("$CARGO_MANIFEST_DIR/../world")),
];

pub(crate) const FOLDER: &str = "rekindle-sdk";

/// What a project's tests depend on: the name, and the folder in the copy.
pub(super) const TEST_CRATE: (&str, &str) = ("rekindle-test", "test");

/// What [`Project::upgrade_sdk`] did.
#[derive(Debug, PartialEq)]
pub enum Upgrade {
    /// The copy was this Rekindle's already.
    UpToDate,
    /// There was none.
    Restored,
    /// The old copy, which may hold someone's changes, is now in this folder.
    Replaced(PathBuf),
}

/// Every file of the copy, by its path there.
fn files() -> Vec<(PathBuf, Cow<'static, [u8]>)> {
    let mut files = Vec::new();
    for (folder, root) in &CRATES {
        let mut pending = vec![root];
        while let Some(dir) = pending.pop() {
            pending.extend(dir.dirs());
            files.extend(dir.files().map(|file| {
                // In the copy, `abi/` is the folder that holds the others.
                let manifest = file.contents_utf8().filter(|_| file.path().ends_with("Cargo.toml"));
                let moved = manifest.map(|text| text.replace("\"../../abi", "\"..").into_bytes());
                (
                    Path::new(folder).join(file.path()),
                    moved.map_or(file.contents().into(), Cow::Owned),
                )
            }));
        }
    }
    files
}

pub(super) fn write(folder: &Path) -> io::Result<()> {
    files().into_iter().try_for_each(|(path, contents)| {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, contents)
    })
}

impl Project {
    /// Makes the project's copy of the SDK the one that this Rekindle carries.
    pub fn upgrade_sdk(&self) -> Result<Upgrade, Diagnostic> {
        let folder = self.root.join(self.sdk_folder()?);
        if !self.manifest_text()?.contains(FOLDER) {
            let cause = format!(
                "it does not depend on {FOLDER}/, so there is no copy of the SDK to upgrade"
            );
            return Err(Diagnostic::error_in(self.manifest, None, cause));
        }
        let theirs = fs::read_to_string(folder.join("sdk/Cargo.toml")).ok();
        let ours = CRATES[0].1.get_file("sdk/Cargo.toml").and_then(|file| file.contents_utf8());
        if let [Some(theirs), Some(ours)] = [theirs.as_deref(), ours].map(version_in)
            && theirs > ours
        {
            return Err(Diagnostic::error(format!(
                "{FOLDER}/ has version {theirs}, and this Rekindle only {ours}: install a newer Rekindle"
            )));
        }
        let is_written = |(path, contents): &(PathBuf, Cow<'_, [u8]>)| {
            fs::read(folder.join(path)).is_ok_and(|bytes| bytes == **contents)
        };
        if files().iter().all(is_written) {
            return Ok(Upgrade::UpToDate);
        }
        self.replace_sdk(&folder)
            .map_err(|error| Diagnostic::error(format!("cannot replace {FOLDER}/: {error}")))
    }

    /// Where the manifest has the copy, which several projects may share.
    fn sdk_folder(&self) -> Result<String, Diagnostic> {
        let text = self.manifest_text()?;
        let manifest = Manifest::parse(&text, self.manifest)?.document;
        let tables = [Some(manifest.as_item()), manifest.get("workspace")].into_iter().flatten();
        let mut paths =
            tables.filter_map(|it| it.get("dependencies")?.get("rekindle")?.get("path")?.as_str());
        let folder = paths.find_map(|path| path.trim_end_matches('/').strip_suffix("/sdk"));
        Ok(folder.filter(|it| Path::new(it).ends_with(FOLDER)).unwrap_or(FOLDER).to_owned())
    }

    /// Gives `Cargo.toml` the dev-dependency for unit tests, and says whether it lacked that.
    pub fn add_test_dependency(&self) -> Result<bool, Diagnostic> {
        let text = self.manifest_text()?;
        let mut manifest = Manifest::parse(&text, self.manifest)?.document.into_mut();
        let failed = |cause: &dyn Display| {
            Diagnostic::error_in(
                self.manifest,
                None,
                format!("cannot add `{}`: {cause}", TEST_CRATE.0),
            )
        };
        if !manifest.contains_key("package") {
            return Ok(false);
        }
        let table = manifest.entry("dev-dependencies").or_insert(toml_edit::table());
        let table =
            table.as_table_like_mut().ok_or_else(|| failed(&"`dev-dependencies` is no table"))?;
        if table.contains_key(TEST_CRATE.0) {
            return Ok(false);
        }
        let path = format!("{}/{}", self.sdk_folder()?, TEST_CRATE.1);
        let source = InlineTable::from_iter([("path", path)]);
        table.insert(TEST_CRATE.0, toml_edit::value(source));
        let mut edited = manifest.to_string();
        if text.contains("\r\n") {
            edited = edited.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        write_atomically(&self.manifest(), edited.as_bytes())
            .map(|()| true)
            .map_err(|it| failed(&it))
    }

    fn replace_sdk(&self, folder: &Path) -> io::Result<Upgrade> {
        let aside = Scratch::home_of(self)?;
        let draft = tempfile::Builder::new().prefix("sdk-draft-").tempdir_in(&aside)?;
        write(&draft.path().join(FOLDER))?;
        let mut upgrade = Upgrade::Restored;
        if folder.symlink_metadata().is_ok() {
            let mut names = (1..).map(|number: u32| aside.join(format!("old-sdk-{number}")));
            let kept = names.find(|it| it.symlink_metadata().is_err()).unwrap_or_default();
            fs::rename(folder, &kept)?;
            upgrade = Upgrade::Replaced(kept);
        }
        fs::rename(draft.path().join(FOLDER), folder).map(|()| upgrade)
    }
}

fn version_in(manifest: Option<&str>) -> Option<Version> {
    let manifest = toml_edit::Document::parse(manifest?).ok()?;
    manifest.get("package")?.get("version")?.as_str()?.parse().ok()
}
