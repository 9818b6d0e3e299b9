//! Writing files so that none is ever half there, and noticing when others write them.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use tempfile::TempPath;

const DRAFT: &str = ".saving-";

/// Replaces the file at `path`, or leaves it as it was. It keeps its permissions, and a symbolic
/// link stays one.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Draft::write(path, bytes)?.commit()
}

/// A file's next contents, whole and beside it. Dropping it removes them.
pub(crate) struct Draft {
    draft: TempPath,
    /// Its lock tells a sweep that the draft is in use.
    file: Option<File>,
    path: PathBuf,
}

impl Draft {
    pub(crate) fn write(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        let path = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
        fs::create_dir_all(folder)?;
        let create = |path: &Path| File::create_new(path);
        let (mut file, draft) =
            tempfile::Builder::new().prefix(DRAFT).make_in(folder, create)?.into_parts();
        // Where files cannot be locked, none is swept.
        let _ = file.lock();
        if let Ok(metadata) = path.metadata() {
            file.set_permissions(metadata.permissions())?;
        }
        file.write_all(bytes)?;
        file.sync_all()?;
        Ok(Self { draft, file: Some(file), path })
    }

    /// For one of very many, as a process can have only so many files open.
    pub(crate) fn close(mut self) -> Self {
        self.file = None;
        self
    }

    pub(crate) fn commit(self) -> io::Result<()> {
        self.draft.persist(&self.path)?;
        // The file is whole either way; this only makes the new name survive a power cut.
        let _ = self.path.parent().map(|it| File::open(it)?.sync_all());
        Ok(())
    }
}

/// Removes `path` if it is a draft that an interrupted save has left.
pub(super) fn remove_if_abandoned(path: &Path) {
    let suffix = path.file_name().and_then(|name| name.to_str()?.strip_prefix(DRAFT));
    let is_draft =
        suffix.is_some_and(|it| it.len() == 6 && it.chars().all(|it| it.is_ascii_alphanumeric()));
    // An empty one may be a moment away from its lock.
    let is_begun = |it: fs::Metadata| {
        let age = it.modified().ok().and_then(|at| at.elapsed().ok());
        it.is_file() && (it.len() > 0 || age.is_some_and(|age| age.as_secs() >= 10))
    };
    if is_draft
        && path.symlink_metadata().is_ok_and(is_begun)
        && File::open(path).is_ok_and(|draft| draft.try_lock().is_ok())
    {
        // What cannot be removed waits for the next sweep.
        let _ = fs::remove_file(path);
    }
}

/// Where `path` leads once its missing folders are made.
pub(super) fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut real = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        if part == Component::ParentDir {
            real.pop();
            continue;
        }
        real.push(part);
        if let Ok(existing) = dunce::canonicalize(&real) {
            real = existing;
        } else if real.is_symlink() {
            return Err(io::Error::other(format!("{} is a link to nothing", real.display())));
        }
    }
    Ok(real)
}

/// Differs after a file is written or replaced, even by one with an older time stamp.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileStamp {
    length: u64,
    revision: [u64; 3],
}

impl FileStamp {
    /// `None` if there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok().filter(fs::Metadata::is_file)?;
        Some(Self { length: metadata.len(), revision: rekindle_runner::os::revision_of(&metadata) })
    }
}
