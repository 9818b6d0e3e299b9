//! Local sockets that only one user can open.

use std::fs::{self, Permissions};
use std::io;

use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

pub use std::os::unix::net::UnixListener as LocalListener;
pub use std::os::unix::net::UnixStream as LocalStream;

/// Closes the socket's folder to other users first, so that there is no moment when they could connect.
pub fn listen(path: &Path) -> io::Result<LocalListener> {
    fs::set_permissions(
        path.parent().ok_or(io::ErrorKind::InvalidInput)?,
        Permissions::from_mode(0o700),
    )?;
    let listener = at(path, |path| LocalListener::bind(path))?;
    fs::set_permissions(path, Permissions::from_mode(0o600))?;
    Ok(listener)
}

pub fn connect(path: &Path) -> io::Result<LocalStream> {
    at(path, |path| LocalStream::connect(path))
}

/// A socket's path has about a hundred bytes at most. A longer one goes through a link to its folder.
fn at<T>(path: &Path, open: impl Fn(&Path) -> io::Result<T>) -> io::Result<T> {
    match (open(path), path.parent().zip(path.file_name())) {
        (Err(error), Some((folder, name))) if error.kind() == io::ErrorKind::InvalidInput => {
            // `TMPDIR` may be long itself.
            let private = tempfile::Builder::new()
                .permissions(Permissions::from_mode(0o700))
                .tempdir_in("/tmp")?;
            let link = private.path().join("to");
            symlink(std::path::absolute(folder)?, &link)?;
            open(&link.join(name))
        }
        (outcome, _) => outcome,
    }
}
