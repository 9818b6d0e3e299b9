//! Where a game's files come from: the disk, or in a browser the memory.

#[cfg(not(target_family = "wasm"))]
mod disk;
#[cfg(target_family = "wasm")]
mod fetched;

#[cfg(not(target_family = "wasm"))]
pub(crate) use disk::{FileStamp, length_of, read_art};
#[cfg(target_family = "wasm")]
pub(crate) use fetched::{FileStamp, length_of};
#[cfg(target_family = "wasm")]
pub use fetched::{add, read_art};

use anyhow::{Error, Result, ensure};
use std::path::Path;

/// A larger file is refused unread.
pub(crate) fn read_up_to(project: &Path, path: &str, limit: u64) -> Result<Vec<u8>> {
    ensure!(length_of(project, path)? <= limit, "it is larger than {} MiB", limit >> 20);
    read_art(project, path).map_err(Error::msg)
}
