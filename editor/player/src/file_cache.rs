//! What has been made of the project's files, kept until they change.

use crate::files::FileStamp;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub(crate) struct FileCache<T> {
    project: PathBuf,
    /// By path, with `None` for a file that cannot be read.
    known: HashMap<String, (Option<FileStamp>, Option<T>)>,
}

impl<T> Default for FileCache<T> {
    fn default() -> Self {
        Self { project: PathBuf::new(), known: HashMap::new() }
    }
}

impl<T: Clone> FileCache<T> {
    /// Forgets the files that have changed.
    pub(crate) fn refresh(&mut self, project: &Path) {
        let is_same_project = std::mem::replace(&mut self.project, project.into()) == project;
        self.known.retain(|path, (known, _)| {
            is_same_project && *known == FileStamp::of(&project.join(path))
        });
    }

    /// `read` is given the project's folder, once for each version of the file.
    pub(crate) fn get(&mut self, path: &str, read: impl FnOnce(&Path) -> Option<T>) -> Option<T> {
        if !self.known.contains_key(path) {
            self.known.insert(
                path.into(),
                (FileStamp::of(&self.project.join(path)), read(&self.project)),
            );
        }
        self.known[path].1.clone()
    }
}
