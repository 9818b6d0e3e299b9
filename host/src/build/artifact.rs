use super::Sources;
use crate::diagnostic::Diagnostic;
use object::{Object, ObjectSegment};
use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;
use tempfile::TempPath;
use xxhash_rust::xxh3::xxh3_64;

/// A built library, in a private copy that no later build can touch.
pub(crate) struct Artifact {
    /// The loader knows libraries by path, so each copy has one never used before.
    pub path: TempPath,
    pub hash: u64,
    /// False if cargo found nothing to do.
    pub was_compiled: bool,
    pub took: Duration,
    pub warnings: Vec<Diagnostic>,
    pub sources: Sources,
}

impl Artifact {
    pub(super) fn copy(
        library: &Path,
        scratch: &Path,
        sources: Sources,
    ) -> Result<Self, Diagnostic> {
        static COPIES: AtomicU64 = AtomicU64::new(1);
        let refuse = |cause: String| Diagnostic::error_in(&sources.display(library), None, cause);
        let bytes =
            std::fs::read(library).map_err(|error| refuse(format!("cannot read it: {error}")))?;
        check_whole(&bytes).map_err(&refuse)?;

        let number = COPIES.fetch_add(1, Ordering::Relaxed);
        let name = format!("libbehaviours-{number}{}", std::env::consts::DLL_SUFFIX);
        let copy = tempfile::Builder::new().prefix(&name).rand_bytes(0).tempfile_in(scratch);
        let copy = copy.and_then(|mut copy| copy.write_all(&bytes).map(|()| copy.into_temp_path()));
        Ok(Self {
            path: copy.map_err(|error| refuse(format!("cannot copy it: {error}")))?,
            hash: xxh3_64(&bytes),
            was_compiled: false,
            took: Duration::ZERO,
            warnings: Vec::new(),
            sources,
        })
    }

    /// The same library under a new path, so that loading it again starts it afresh.
    pub(crate) fn duplicate(&self, scratch: &Path) -> Result<Self, Diagnostic> {
        Self::copy(&self.path, scratch, self.sources.clone())
    }
}

/// The loader maps a truncated file without complaint, and dies when it touches the missing part.
fn check_whole(bytes: &[u8]) -> Result<(), String> {
    let damaged = |error| format!("it is truncated, or is not a library ({error})");
    let file = object::File::parse(bytes).map_err(damaged)?;
    file.segments().try_for_each(|segment| segment.data().map(drop)).map_err(damaged)
}
