//! A library's file in memory.
#![expect(unsafe_code, reason = "loads the user's code")]

use crate::{black_box, os};
use rekindle_abi::{RK_ABI_VERSION, RkLibrary};
use rekindle_world::{Code, Failure, LibraryEntry, Monitor};
use std::error::Error;
use std::path::Path;
use std::rc::Rc;

/// It must outlive the thread that called the library, whose exit runs the library's destructors.
pub(crate) struct Mapping(libloading::Library);

impl Mapping {
    pub(crate) fn open(path: &Path) -> Result<Self, String> {
        let activity = &black_box::own().activity;
        activity.set_code(activity.library(), "");
        // SAFETY: running the user's code is the point.
        let opened = activity.across(None, || unsafe { os::open_library(path) });
        let library = opened.map_err(|error| error.source().unwrap_or(&error).to_string())?;
        // SAFETY: the SDK declares it so.
        if let Ok(capture) =
            unsafe { library.get::<unsafe extern "C" fn()>(c"rekindle_capture_log") }
            && crate::symbols::sets_no_logger(path)
        {
            // SAFETY: the library has no other code that sets a logger.
            unsafe { capture() };
        }
        Ok(Self(library))
    }

    /// # Safety
    /// It is called once, and `self` outlives the result and every game that is made from that.
    pub(crate) unsafe fn open_code(&self, monitor: Rc<dyn Monitor>) -> Result<Code, Failure> {
        // SAFETY: the symbol is data, and only its address is taken.
        let Ok(symbol) = (unsafe { self.0.get::<*const RkLibrary>(c"rekindle_library") }) else {
            let cause = "it exports no behaviours: add `rekindle::export!();` to lib.rs";
            return Err(cause.to_owned().into());
        };
        // SAFETY: every version of the ABI starts with its number.
        let version = unsafe { symbol.cast::<u32>().read() };
        if version != RK_ABI_VERSION {
            return Err(Failure::Refused(format!(
                "it was built for ABI version {version}, and this Rekindle has version \
                 {RK_ABI_VERSION}: run `rekindle upgrade` and build it again, or install a newer Rekindle"
            )));
        }
        let tag = os::base_address(symbol.cast());
        // SAFETY: the version fixes the layout, and the caller keeps the file mapped.
        unsafe { Code::open(&[LibraryEntry { table: &**symbol, tag }], monitor) }
    }
}
