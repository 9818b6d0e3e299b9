//! The folder that a game is exported into. Only what an earlier export wrote there is replaced.

use super::storage::resolve;
use std::collections::{BTreeMap, BTreeSet};
use std::env::consts::DLL_SUFFIX;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};
use toml_edit::{DocumentMut, Item};
use walkdir::{DirEntry, WalkDir};

/// Beside an executable, it makes that the game's player. It has the shape of a `Cargo.toml`.
pub(super) const MANIFEST: &str = "rekindle-game.toml";

/// Windows' code for a file that is in use.
const SHARING_VIOLATION: i32 = 32;
const DRAFT: &str = ".export-";

pub(super) struct Destination {
    /// Without links or `..`, so that what is checked is what is written.
    folder: PathBuf,
    earlier_files: BTreeSet<PathBuf>,
}

impl Destination {
    /// Refuses a folder that overlaps the `sources`, or holds anything but an export of `package`.
    pub(super) fn open(out: &Path, package: &str, sources: &[PathBuf]) -> io::Result<Self> {
        let folder = resolve(out)?;
        let is_export = folder.join(MANIFEST).exists();
        let is_empty = fs::read_dir(&folder)
            .map_or(!folder.exists(), |it| it.flatten().all(|it| is_draft(&it.path())));
        if !is_export && !is_empty {
            return Err(io::Error::other("it is neither an empty folder nor an earlier export"));
        }
        let mut sources = sources.iter().filter_map(|source| resolve(source).ok());
        if sources.any(|source| folder.starts_with(&source) || source.starts_with(&folder)) {
            return Err(io::Error::other("it is among the files to export"));
        }
        let earlier_files = if is_export { listed_in(&folder, package)? } else { BTreeSet::new() };
        Ok(Self { folder, earlier_files })
    }

    /// All is copied before anything is removed, so that a full disk leaves the earlier export whole.
    pub(super) fn fill(&self, files: &BTreeMap<String, PathBuf>, manifest: &str) -> io::Result<()> {
        let earlier_folders = folders_of(self.earlier_files.iter().map(PathBuf::as_path));
        if let Some(name) = self.obstacle(files, &earlier_folders) {
            let cause = format!("{} is in the way, and no export wrote it", name.display());
            return Err(io::Error::other(cause));
        }
        // Windows does not let go of a program that is running.
        let is_running = |name: &&PathBuf| {
            let opened = fs::File::options().write(true).open(self.folder.join(name));
            opened.is_err_and(|error| error.raw_os_error() == Some(SHARING_VIOLATION))
        };
        if cfg!(windows)
            && let Some(name) = self.earlier_files.iter().find(is_running)
        {
            return Err(io::Error::other(format!("{} is in use: close the game", name.display())));
        }
        let out = &self.folder;
        fs::create_dir_all(out)?;
        let _turn = take_turn(out)?;
        let draft = tempfile::Builder::new().prefix(DRAFT).tempdir_in(out)?;
        let drafted = |index: usize| draft.path().join(index.to_string());
        for (index, (name, from)) in files.iter().enumerate() {
            let named = |error: io::Error| io::Error::other(format!("{name}: {error}"));
            copy_for_all(from, &drafted(index)).map_err(named)?;
        }
        fs::write(draft.path().join(MANIFEST), manifest)?;
        // A file that is gone already is no loss, and a folder that holds more stays.
        self.earlier_files.iter().for_each(|name| drop(fs::remove_file(out.join(name))));
        earlier_folders.iter().rev().for_each(|name| drop(fs::remove_dir(out.join(name))));
        fs::rename(draft.path().join(MANIFEST), out.join(MANIFEST))?;
        for (index, name) in files.keys().enumerate() {
            let path = out.join(name);
            fs::create_dir_all(path.parent().unwrap_or(out))?;
            fs::rename(drafted(index), path)?;
        }
        Ok(())
    }

    /// Something of the user's that filling would overwrite, or a link that it would reach through.
    fn obstacle<'a>(
        &self,
        files: &'a BTreeMap<String, PathBuf>,
        earlier_folders: &BTreeSet<&'a Path>,
    ) -> Option<&'a Path> {
        let is_earlier = |entry: DirEntry| {
            let name = entry.path().strip_prefix(&self.folder).unwrap_or(entry.path());
            if entry.file_type().is_dir() {
                earlier_folders.contains(name)
            } else {
                entry.file_type().is_file() && self.earlier_files.contains(name)
            }
        };
        let is_foreign = |name: &&Path| {
            let entries = WalkDir::new(self.folder.join(name)).follow_root_links(false);
            !entries.into_iter().flatten().all(is_earlier)
        };
        let is_no_folder = |name: &&Path| {
            self.folder.join(name).symlink_metadata().is_ok_and(|found| !found.is_dir())
        };
        let names = files.keys().map(Path::new);
        let folders = &folders_of(names.clone()) | earlier_folders;
        folders.into_iter().filter(is_no_folder).chain(names).find(is_foreign)
    }
}

/// Waits for any other export into `folder`, and then removes what interrupted ones have left.
fn take_turn(folder: &Path) -> io::Result<Option<fs::File>> {
    // Where folders cannot be locked, two exports at once spoil each other as they would anyway.
    let turn = fs::File::open(folder).ok().filter(|folder| folder.lock().is_ok());
    let paths = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    paths.filter(|path| is_draft(path)).try_for_each(fs::remove_dir_all)?;
    Ok(turn)
}

/// Whether it is a folder into which an export was copying: it has files with numbers for names.
fn is_draft(path: &Path) -> bool {
    let is_drafted = |name: &str| name == MANIFEST || name.parse::<usize>().is_ok();
    let suffix = path.file_name().and_then(|name| name.to_str()?.strip_prefix(DRAFT));
    suffix.is_some_and(|it| it.len() == 6)
        && !path.is_symlink()
        && fs::read_dir(path)
            .is_ok_and(|it| it.flatten().all(|it| is_drafted(&it.file_name().to_string_lossy())))
}

/// Whether a path stays within the folder that it starts from.
pub(super) fn is_plain(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

fn listed_in(folder: &Path, package: &str) -> io::Result<BTreeSet<PathBuf>> {
    let text = fs::read_to_string(folder.join(MANIFEST))?;
    let manifest: DocumentMut = text.parse().unwrap_or_default();
    let exported = manifest.get("package").and_then(|it| it.get("name")?.as_str());
    if let Some(other) = exported.filter(|&name| name != package) {
        let cause = format!("it holds another game, `{other}`: remove that, or name a new folder");
        return Err(io::Error::other(cause));
    }
    let listed = manifest.get("files").and_then(Item::as_array).into_iter().flatten();
    Ok(listed.filter_map(|it| it.as_str()).map(PathBuf::from).filter(|it| is_plain(it)).collect())
}

/// Each comes before those within it.
fn folders_of<'a>(files: impl Iterator<Item = &'a Path>) -> BTreeSet<&'a Path> {
    files.flat_map(|file| file.ancestors().skip(1)).filter(|it| it.file_name().is_some()).collect()
}

/// The session's copy of a library is private to its user, and an export is for everybody.
fn copy_for_all(from: &Path, to: &Path) -> io::Result<()> {
    if from.to_string_lossy().ends_with(DLL_SUFFIX) {
        io::copy(&mut fs::File::open(from)?, &mut fs::File::create(to)?).map(drop)
    } else {
        fs::copy(from, to).map(drop)
    }
}
