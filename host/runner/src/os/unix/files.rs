//! Files and their descriptors.

#![expect(unsafe_code, reason = "calls libc")]

use std::fs::{File, Metadata};
use std::io;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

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
