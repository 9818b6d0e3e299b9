//! A library's file in memory.
#![expect(unsafe_code, reason = "loads the user's code")]

use crate::protocol::LibraryFiles;
use crate::{black_box, os};
use libloading::Library;
use rekindle_abi::{RK_ABI_VERSION, RkLibrary};
use rekindle_world::{Code, Failure, LibraryEntry, Monitor, PatchEntry};
use std::error::Error;
use std::path::Path;
use std::rc::Rc;

/// What an SDK that can be patched exports.
pub const PATCHING: &str = "rekindle_patching_1";

/// It must outlive the thread that called the library, whose exit runs the library's destructors.
pub(crate) struct Mapping {
    /// First, so that it goes before its base.
    patch: Option<Library>,
    base: Library,
}

impl Mapping {
    pub(crate) fn open(
        LibraryFiles { base, patch, sets_no_logger }: &LibraryFiles,
    ) -> Result<Self, String> {
        let base = map(base, *sets_no_logger)?;
        Ok(Self { patch: patch.as_deref().map(|it| map(it, *sets_no_logger)).transpose()?, base })
    }

    /// # Safety
    /// It is called once, and `self` outlives the result and every game that is made from that.
    pub(crate) unsafe fn open_code(&self, monitor: Rc<dyn Monitor>) -> Result<Code, Failure> {
        // SAFETY: passed on to the caller, for each of these.
        unsafe {
            let patch = self.patch.as_ref().map(|patch| {
                let LibraryEntry { table, tag } = entry_of(patch)?;
                let library = LibraryEntry { table, tag: tag | black_box::PATCH_TAG };
                let (own, base) = (patching_of(patch)?, patching_of(&self.base)?);
                Ok::<_, String>(PatchEntry { library, own, base })
            });
            Code::open(&[entry_of(&self.base)?], patch.transpose()?, monitor)
        }
    }
}

fn map(path: &Path, captures_log: bool) -> Result<Library, String> {
    let activity = &black_box::own().activity;
    activity.set_code(activity.library(), "");
    // SAFETY: running the user's code is the point.
    let opened = activity.across(None, || unsafe { os::open_library(path) });
    let library = opened.map_err(|error| error.source().unwrap_or(&error).to_string())?;
    // SAFETY: the SDK declares it so.
    if let Ok(capture) = unsafe { library.get::<unsafe extern "C" fn()>(c"rekindle_capture_log") }
        && captures_log
    {
        // SAFETY: the library has no other code that sets a logger.
        unsafe { capture() };
    }
    Ok(library)
}

/// # Safety
/// The library outlives the result, here and below.
unsafe fn entry_of(library: &Library) -> Result<LibraryEntry, String> {
    // SAFETY: the symbol is data, and only its address is taken.
    let Ok(symbol) = (unsafe { library.get::<*const RkLibrary>(c"rekindle_library") }) else {
        return Err("it exports no behaviours: add `rekindle::export!();` to lib.rs".into());
    };
    // SAFETY: every version of the ABI starts with its number.
    let version = unsafe { symbol.cast::<u32>().read() };
    if version != RK_ABI_VERSION {
        return Err(format!(
            "it was built for ABI version {version}, and this Rekindle has version \
             {RK_ABI_VERSION}: run `rekindle upgrade` and build it again, or install a newer Rekindle"
        ));
    }
    // SAFETY: the version fixes the layout.
    Ok(LibraryEntry { table: unsafe { &**symbol }, tag: os::base_address(symbol.cast()) })
}

unsafe fn patching_of<T>(library: &Library) -> Result<&'static T, String> {
    // SAFETY: the name fixes the type, which is the one that `PatchEntry` has.
    unsafe { library.get::<*const T>(PATCHING).map(|it| &**it).map_err(|it| it.to_string()) }
}
