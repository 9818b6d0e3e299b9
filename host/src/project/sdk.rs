//! The copy of the SDK that each project carries, so that it builds with no checkout of Rekindle.

use super::{Project, Scratch};
use crate::diagnostic::Diagnostic;
use cargo_metadata::semver::Version;
use include_dir::{Dir, include_dir};
use std::path::{Path, PathBuf};
use std::{fs, io};

static SDK: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../abi");

pub(crate) const FOLDER: &str = "rekindle-sdk";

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

pub(super) fn write(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    SDK.extract(folder)
}

impl Project {
    /// Makes the project's copy of the SDK the one that this Rekindle carries.
    pub fn upgrade_sdk(&self) -> Result<Upgrade, Diagnostic> {
        let folder = self.root.join(FOLDER);
        if !self.manifest_text()?.contains(FOLDER) {
            let cause = format!(
                "it does not depend on {FOLDER}/, so there is no copy of the SDK to upgrade"
            );
            return Err(Diagnostic::error_in(self.manifest, None, cause));
        }
        let theirs = fs::read_to_string(folder.join("sdk/Cargo.toml")).ok();
        let ours = SDK.get_file("sdk/Cargo.toml").and_then(|file| file.contents_utf8());
        if let [Some(theirs), Some(ours)] = [theirs.as_deref(), ours].map(version_in)
            && theirs > ours
        {
            return Err(Diagnostic::error(format!(
                "{FOLDER}/ has version {theirs}, and this Rekindle only {ours}: install a newer Rekindle"
            )));
        }
        if is_written(&SDK, &folder) {
            return Ok(Upgrade::UpToDate);
        }
        self.replace_sdk(&folder)
            .map_err(|error| Diagnostic::error(format!("cannot replace {FOLDER}/: {error}")))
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

fn is_written(files: &Dir<'_>, folder: &Path) -> bool {
    let is_same = |it: &include_dir::File<'_>| {
        fs::read(folder.join(it.path())).is_ok_and(|bytes| bytes == it.contents())
    };
    files.files().all(is_same) && files.dirs().all(|inner| is_written(inner, folder))
}
