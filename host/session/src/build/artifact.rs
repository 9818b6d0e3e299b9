use super::native::NativeLibraries;
use super::sources::Sources;
use object::{Object, ObjectSegment, ReadCache};
use rekindle_model::diagnostic::Diagnostic;
use rekindle_runner::{Fault, LibraryFiles, RawFault, sets_no_logger};
use std::fmt::Display;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;
use tempfile::TempPath;

const BASE: &str = "libbehaviours";
const PATCH: &str = "libpatch";

/// A built library, in a private copy that no later build can touch.
pub(crate) struct Artifact {
    /// The loader knows libraries by path, so each copy has one never used before.
    pub path: TempPath,
    /// Newer code for some of its behaviours.
    pub patch: Option<TempPath>,
    /// Its lines, where Microsoft's linker has left them beside it.
    pub _pdb: Option<Box<TempPath>>,
    pub native: Option<Arc<NativeLibraries>>,
    /// Found out here, so that the game need not stand still for it.
    pub sets_no_logger: bool,
    /// A patch and the full build behind it have the same number.
    pub save: u64,
    /// Why it is no patch, if it might have been.
    pub why_in_full: Option<String>,
    /// False if cargo found nothing to do, or had only a build script to run again.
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
        let path = private_copy(library, BASE, scratch, &sources)?;
        let copy = Self::at(path, library, sources);
        Ok(Self { sets_no_logger: sets_no_logger(&copy.path), ..copy })
    }

    fn at(path: TempPath, original: &Path, sources: Sources) -> Self {
        let pdb = path.with_extension("pdb");
        let is_copied =
            cfg!(windows) && std::fs::copy(original.with_extension("pdb"), &pdb).is_ok();
        Self {
            _pdb: is_copied.then(|| TempPath::try_from_path(pdb).ok().map(Box::new)).flatten(),
            path,
            sets_no_logger: false,
            patch: None,
            native: None,
            save: 0,
            why_in_full: None,
            was_compiled: false,
            took: Duration::ZERO,
            warnings: Vec::new(),
            sources,
        }
    }

    /// This library, with a copy of `patch` beside it.
    pub(super) fn with_patch(self, patch: &Path) -> Result<Self, Diagnostic> {
        Ok(Self { patch: Some(private_copy(patch, PATCH, self.folder(), &self.sources)?), ..self })
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub(crate) fn files(&self) -> LibraryFiles {
        let patch = self.patch.as_deref().map(Path::to_owned);
        LibraryFiles { base: self.path.to_path_buf(), patch, sets_no_logger: self.sets_no_logger }
    }

    /// The report of a fault in this library.
    pub(crate) fn explain(&self, raw: &RawFault) -> Fault {
        raw.to_fault(&self.files(), &self.sources)
    }

    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        let bytes = |it: &Self| std::fs::read(&it.path).ok().filter(|_| it.patch.is_none());
        self.save == other.save
            || self.native_folder() == other.native_folder()
                && bytes(self).is_some_and(|own| Some(own) == bytes(other))
    }

    /// Where a runner must look for the shared libraries that this one needs.
    pub(crate) fn native_folder(&self) -> Option<&Path> {
        self.native.as_deref().map(NativeLibraries::folder)
    }

    /// The same library under a new path, so that loading it again starts it afresh.
    pub(crate) fn duplicate(&self) -> Result<Self, Diagnostic> {
        let copy = Self::at(
            private_copy(&self.path, BASE, self.folder(), &self.sources)?,
            &self.path,
            self.sources.clone(),
        );
        let Self { save, sets_no_logger, .. } = *self;
        let copy = Self { native: self.native.clone(), save, sets_no_logger, ..copy };
        self.patch.iter().try_fold(copy, |copy, patch| copy.with_patch(patch))
    }
}

fn private_copy(
    library: &Path,
    stem: &str,
    scratch: &Path,
    sources: &Sources,
) -> Result<TempPath, Diagnostic> {
    static COPIES: AtomicU64 = AtomicU64::new(1);
    let refuse = |cause: String| Diagnostic::error_in(&sources.display(library), None, cause);
    let mut original =
        File::open(library).map_err(|error| refuse(format!("cannot read it: {error}")))?;
    let number = COPIES.fetch_add(1, Ordering::Relaxed);
    let name = format!("{stem}-{number}{}", std::env::consts::DLL_SUFFIX);
    let copy = tempfile::Builder::new().prefix(&name).rand_bytes(0).tempfile_in(scratch);
    let copy = copy.and_then(|mut it| {
        std::io::copy(&mut original, it.as_file_mut()).map(|length| (it, length))
    });
    let (copy, length) = copy.map_err(|error| refuse(format!("cannot copy it: {error}")))?;
    check_whole(copy.as_file(), length).map_err(refuse)?;
    Ok(copy.into_temp_path())
}

/// The loader maps a truncated file without complaint, and dies when it touches the missing part.
fn check_whole(library: &File, length: u64) -> Result<(), String> {
    let damaged = |cause: &dyn Display| format!("it is truncated, or is not a library ({cause})");
    let headers = ReadCache::new(library);
    let file = object::File::parse(&headers).map_err(|error| damaged(&error))?;
    let mut ranges = file.segments().map(|segment| segment.file_range());
    let is_cut = ranges.any(|(start, size)| start.saturating_add(size) > length);
    if is_cut { Err(damaged(&"a segment is cut short")) } else { Ok(()) }
}
