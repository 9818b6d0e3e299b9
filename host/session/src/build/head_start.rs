//! Gives a new project the SDK as an earlier project has compiled it.
//!
//! Cargo still judges each file, so what does not fit, as after a change of compiler, is built anew.

use super::inputs::Contents;
use super::layout::{Layout, Profile};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use walkdir::{DirEntry, WalkDir};
use xxhash_rust::xxh3::xxh3_64;

/// A project with more has too much of its own.
const MAX_PACKAGES: usize = 40;

/// A project's first build, and the folder that the user's projects share for its SDK.
pub(super) struct HeadStart(PathBuf);

impl HeadStart {
    /// `None` unless the project has yet to be built, and carries a copy of the SDK. `contents`
    /// were read after `began`.
    pub(super) fn take(layout: &Layout, contents: &Contents, began: SystemTime) -> Option<Self> {
        let build = layout.own_target.join("debug");
        if layout.profile != Profile::Editor || build.exists() {
            return None;
        }
        // Cargo goes by time stamps here, so the folder's name must vouch for what was compiled.
        let mut sdk = String::new();
        for package in layout.local.iter().filter(|it| it.is_sdk()) {
            let manifest = package.folder.join("Cargo.toml");
            let is_its = |path: &Path| {
                path == manifest || package.source_folder.iter().any(|it| path.starts_with(it))
            };
            for (path, hash) in contents.iter().filter(|(path, _)| is_its(path)) {
                sdk += &format!("{:?} {hash}", path.strip_prefix(&layout.workspace).ok()?);
            }
        }
        let name = format!("rekindle/sdk/{:016x}", xxh3_64(sdk.as_bytes()));
        let shared = dirs::cache_dir()?.join(name);
        layout.tag_targets();
        if copy(&shared, &build, began, |_| true).is_err() {
            // Cargo then starts from nothing.
            let _ = fs::remove_dir_all(build);
        }
        Some(Self(shared))
    }

    /// Keeps what the build has compiled, but for the user's own crates, in place of all that was kept.
    pub(super) fn leave(self, layout: &Layout) -> io::Result<()> {
        let Some(home) = self.0.parent().filter(|_| layout.package_count <= MAX_PACKAGES) else {
            return Ok(());
        };
        let users = layout.local.iter().filter(|it| !it.is_sdk());
        let own: Vec<String> = users
            .flat_map(|it| [&it.name, &it.library_name])
            .map(|it| it.replace('-', "_"))
            .collect();
        let is_shared = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let name = name.split('.').next().unwrap_or_default();
            let is_hash = |part: &str| part.len() == 16 && u64::from_str_radix(part, 16).is_ok();
            let name = name
                .rsplit_once('-')
                .filter(|it| is_hash(it.1))
                .map_or(name, |it| it.0)
                .replace('-', "_");
            name != "incremental"
                && !own.iter().any(|own| name == *own || name.strip_prefix("lib") == Some(own))
        };
        fs::create_dir_all(home)?;
        let kept = fs::read_dir(home)?.flatten().map(|it| it.path());
        kept.filter(|it| it.is_dir()).try_for_each(fs::remove_dir_all)?;
        let draft = tempfile::tempdir_in(home)?;
        let copied = draft.path().join("debug");
        copy(&layout.own_target.join("debug"), &copied, SystemTime::now(), is_shared)?;
        fs::rename(copied, &self.0)
    }
}

/// Every copy gets one time stamp, so that cargo finds none older than what it was made from.
fn copy(
    from: &Path,
    to: &Path,
    stamp: SystemTime,
    is_wanted: impl Fn(&DirEntry) -> bool,
) -> io::Result<()> {
    for entry in WalkDir::new(from).into_iter().filter_entry(is_wanted) {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else {
            fs::copy(entry.path(), &copy)?;
            File::options().write(true).open(copy)?.set_modified(stamp)?;
        }
    }
    Ok(())
}
