//! Files and their handles.

#![expect(unsafe_code, reason = "calls the C runtime")]

use std::fs::{File, Metadata};
use std::io;
use std::os::windows::fs::MetadataExt;
use std::os::windows::io::{AsHandle, IntoRawHandle};
use std::path::{Path, PathBuf};
use windows_sys::Win32::System::Console::{
    STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle,
};

pub(crate) const NULL_DEVICE: &str = "NUL";

/// By their descriptors.
const STANDARD_HANDLES: [u32; 3] = [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE];

pub(crate) fn duplicate(stream: impl AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

/// Makes a standard descriptor another name for `to`. Rust writes to the standard handle, which
/// the C runtime changes by itself only in a console program.
pub(crate) fn redirect(standard: i32, to: &File) -> io::Result<()> {
    let handle = to.try_clone()?.into_raw_handle();
    // SAFETY: the new descriptor owns the handle, and nothing owns the one that is replaced.
    let is_done = unsafe {
        let descriptor = libc::open_osfhandle(handle as libc::intptr_t, 0);
        descriptor >= 0
            && (libc::dup2(descriptor, standard) | libc::close(descriptor)) == 0
            && SetStdHandle(STANDARD_HANDLES[standard as usize], libc::get_osfhandle(standard) as _)
                != 0
    };
    if is_done { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// A file whose lock stands for the folder's. A folder itself cannot be locked.
pub fn lockable(folder: &Path) -> io::Result<File> {
    File::options().write(true).create(true).truncate(false).open(folder.join("lock"))
}

/// Differs after a file is written or replaced.
pub fn revision_of(file: &Metadata) -> [u64; 3] {
    [file.creation_time(), file.last_write_time(), 0]
}

/// Windows refuses to rename a folder in which anything is open.
pub fn path_of(_: &File) -> Option<PathBuf> {
    None
}
