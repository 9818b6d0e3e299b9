//! Files and their descriptors.

#![expect(unsafe_code, reason = "calls libc")]

use std::fs::{File, Metadata};
use std::io;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

pub(crate) const NULL_DEVICE: &str = "/dev/null";

pub(crate) fn duplicate(stream: impl AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

/// Makes a standard descriptor another name for `to`.
pub(crate) fn redirect(standard: i32, to: &File) -> io::Result<()> {
    // SAFETY: `to` is open, and nothing owns the standard descriptor that is replaced.
    let result = unsafe { libc::dup2(to.as_raw_fd(), standard) };
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// A file whose lock stands for the folder's.
pub fn lockable(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

/// Differs after a file is written or replaced, even by one with an older time stamp.
pub fn revision_of(file: &Metadata) -> [u64; 3] {
    [file.ino(), file.ctime().cast_unsigned(), file.ctime_nsec().cast_unsigned()]
}

/// Where an open file or folder is now, although it may have been renamed.
pub fn path_of(file: &File) -> Option<PathBuf> {
    #[cfg(target_vendor = "apple")]
    {
        let mut path = [0u8; libc::PATH_MAX as usize];
        // SAFETY: the descriptor is open, and the buffer is as long as `F_GETPATH` requires.
        unsafe { libc::fcntl(file.as_raw_fd(), libc::F_GETPATH, path.as_mut_ptr()) };
        Some(std::ffi::CStr::from_bytes_until_nul(&path).ok()?.to_str().ok()?.into())
    }
    #[cfg(not(target_vendor = "apple"))]
    std::fs::read_link(format!("/proc/self/fd/{}", file.as_raw_fd())).ok()
}
