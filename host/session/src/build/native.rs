//! The shared libraries, as of C code, that a library of behaviours loads.

use crate::project::FileStamp;
use std::env::consts::DLL_EXTENSION;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::TempDir;

/// Private copies, since a build may overwrite the files while a runner has them mapped.
pub(crate) struct NativeLibraries {
    pub originals: Vec<(PathBuf, FileStamp)>,
    copies: TempDir,
}

impl NativeLibraries {
    /// Those in `folders`, if there are any. They are the `earlier` ones while no file has changed.
    pub(super) fn collect(
        folders: &[PathBuf],
        scratch: &Path,
        earlier: Option<Arc<Self>>,
    ) -> io::Result<Option<Arc<Self>>> {
        let originals: Vec<_> =
            folders.iter().flat_map(|folder| libraries_in(folder, DLL_EXTENSION)).collect();
        if originals.is_empty() {
            return Ok(None);
        }
        if let Some(earlier) = earlier.filter(|it| it.originals == originals) {
            return Ok(Some(earlier));
        }
        let copies = TempDir::with_prefix_in("native-", scratch)?;
        // Of two with one name, the linker took the first.
        for (path, _) in originals.iter().rev() {
            let mut copy =
                std::fs::File::create(copies.path().join(path.file_name().unwrap_or_default()))?;
            io::copy(&mut std::fs::File::open(path)?, &mut copy)?;
        }
        Ok(Some(Arc::new(Self { originals, copies })))
    }

    pub(crate) fn folder(&self) -> &Path {
        self.copies.path()
    }
}

/// The shared libraries in a folder, for a system that gives those this extension.
pub fn libraries_in(folder: &Path, extension: &str) -> Vec<(PathBuf, FileStamp)> {
    // A version may follow the extension, as in `libz.so.1`.
    let is_library = |name: &str| {
        name.trim_end_matches(|it: char| it == '.' || it.is_ascii_digit())
            .rsplit_once('.')
            .is_some_and(|it| it.1 == extension)
    };
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let entries = entries.filter(|entry| is_library(&entry.file_name().to_string_lossy()));
    let mut found: Vec<_> =
        entries.filter_map(|it| Some((it.path(), FileStamp::of(&it.path())?))).collect();
    found.sort_by(|a, b| a.0.cmp(&b.0));
    found
}
