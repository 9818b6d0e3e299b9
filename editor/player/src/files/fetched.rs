//! The files that a page has fetched. They never change.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io;
use std::path::Path;

thread_local! {
    static FILES: RefCell<HashMap<String, Vec<u8>>> = RefCell::default();
}

/// By its path in the project.
pub fn add(path: String, bytes: Vec<u8>) {
    FILES.with_borrow_mut(|files| files.insert(path, bytes));
}

/// The error is a cause.
pub fn read_art(_: &Path, path: &str) -> Result<Vec<u8>, String> {
    with_file(path, <[u8]>::to_vec).map_err(|error| error.to_string())
}

pub(crate) fn length_of(_: &Path, path: &str) -> io::Result<u64> {
    with_file(path, |bytes| bytes.len() as u64)
}

fn with_file<R>(path: &str, read: impl FnOnce(&[u8]) -> R) -> io::Result<R> {
    let found = FILES.with_borrow(|files| files.get(path).map(|bytes| read(bytes)));
    found.ok_or_else(|| io::Error::other("it is not among the game's files"))
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct FileStamp;

impl FileStamp {
    pub(crate) fn of(_: &Path) -> Option<Self> {
        Some(Self)
    }
}
