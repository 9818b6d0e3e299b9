//! The folder of one patch. It has the slices at the paths of the user's own files.

use std::fs::{self, File};
use std::io::{self, PipeReader, PipeWriter, Write};
use std::path::{Component, Path, PathBuf};

pub(super) struct Mirror {
    pub sources: PathBuf,
    /// Where rustc writes.
    pub out: PathBuf,
    /// The file that leads to a waiting compiler's input.
    piped: Option<(PathBuf, PipeWriter)>,
}

impl Mirror {
    /// It takes the place of the last one in `folder`.
    pub(super) fn new(folder: &Path) -> io::Result<Self> {
        let (sources, out) = (folder.join("sources"), folder.join("out"));
        // There is none before the first patch.
        let _ = fs::remove_dir_all(&sources);
        fs::create_dir_all(&out).map(|()| Self { sources, out, piped: None })
    }

    /// Where it has the file at this absolute path. Its folder is made.
    pub(super) fn place(&self, path: &Path) -> io::Result<PathBuf> {
        let (mut place, mut depth) = (self.sources.clone(), 0_usize);
        for step in path.components() {
            depth = match step {
                Component::Normal(_) => depth + 1,
                Component::ParentDir => {
                    depth.checked_sub(1).ok_or(io::ErrorKind::InvalidFilename)?
                }
                _ => continue,
            };
            place.push(step);
        }
        fs::create_dir_all(place.parent().unwrap_or(&self.sources)).map(|()| place)
    }

    /// A process with the result as its input waits in reading `path`, until that is written.
    pub(super) fn pipe(&mut self, path: &Path) -> io::Result<PipeReader> {
        let (place, (reader, writer)) = (self.place(path)?, io::pipe()?);
        self.piped = Some((path.to_owned(), writer));
        cfg_select! {
            unix => std::os::unix::fs::symlink("/dev/stdin", place).map(|()| reader),
            _ => Err(io::Error::other(format!("{} cannot lead to {reader:?}", place.display()))),
        }
    }

    pub(super) fn write(&mut self, path: &Path, text: &str) -> io::Result<()> {
        match self.piped.take_if(|(piped, _)| piped == path) {
            Some((_, mut pipe)) => pipe.write_all(text.as_bytes()),
            // A file that is two modules would need two slices.
            None => File::create_new(self.place(path)?)?.write_all(text.as_bytes()),
        }
    }

    pub(super) fn copy(&self, data: &Path) -> io::Result<()> {
        fs::copy(data, self.place(data)?).map(drop)
    }
}
