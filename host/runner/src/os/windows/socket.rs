//! Local sockets. One can be opened by whoever may write to its folder.

use std::io;
use std::path::Path;

pub use uds_windows::UnixListener as LocalListener;
pub use uds_windows::UnixStream as LocalStream;

pub fn listen(path: &Path) -> io::Result<LocalListener> {
    LocalListener::bind(path)
}

pub fn connect(path: &Path) -> io::Result<LocalStream> {
    LocalStream::connect(path)
}
