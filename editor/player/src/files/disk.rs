use std::io;
use std::path::Path;

pub(crate) use rekindle_session::project::FileStamp;
pub(crate) use rekindle_session::read_art;

pub(crate) fn length_of(project: &Path, path: &str) -> io::Result<u64> {
    Ok(project.join(path).metadata()?.len())
}
