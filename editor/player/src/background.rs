//! Decodes a project's files on other threads, so that the window never waits for one.

use crate::files::{FileStamp, read_art};
use crate::jobs;
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, Mutex, PoisonError};

/// How a file stands.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Loaded<T> {
    /// While a changed file is read again, this is its last version.
    Ready(T),
    Pending,
    Failed,
}

impl<T> Loaded<T> {
    pub(crate) fn ready(self) -> Option<T> {
        if let Self::Ready(it) = self { Some(it) } else { None }
    }
}

/// A file that is being decoded, or has been.
pub(crate) struct Source {
    pub project: PathBuf,
    pub path: String,
    /// It and the files that it draws on, each as it was before it was read.
    stamps: Mutex<Vec<(PathBuf, Option<FileStamp>)>>,
}

impl Source {
    /// Reads a file of the project. Once that changes, this is decoded again.
    pub(crate) fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        self.note(path);
        read_art(&self.project, path)
    }

    fn note(&self, path: &str) {
        let file = self.project.join(path);
        let stamp = FileStamp::of(&file);
        self.stamps.lock().unwrap_or_else(PoisonError::into_inner).push((file, stamp));
    }

    fn has_changed(&self) -> bool {
        let stamps = self.stamps.lock().unwrap_or_else(PoisonError::into_inner);
        stamps.iter().any(|(file, known)| *known != FileStamp::of(file))
    }
}

/// Files that are decoded to a `D` elsewhere, and then made a `T` on the window's thread.
pub(crate) struct Loader<D, T> {
    project: PathBuf,
    files: HashMap<String, File<T>>,
    /// Oldest first.
    pending: Vec<Pending<D>>,
}

struct File<T> {
    /// Absent once it must be read again.
    source: Option<Arc<Source>>,
    state: Loaded<T>,
}

struct Pending<D> {
    path: String,
    result: Receiver<Result<D, String>>,
    /// A job that has lost this before its turn does nothing.
    _wanted: Arc<()>,
}

impl<D, T> Default for Loader<D, T> {
    fn default() -> Self {
        Self { project: PathBuf::new(), files: HashMap::new(), pending: Vec::new() }
    }
}

impl<D: Send + 'static, T: Clone> Loader<D, T> {
    /// Has the files read again that have changed.
    pub(crate) fn refresh(&mut self, project: &Path) {
        if self.project != project {
            *self = Self { project: project.into(), ..Self::default() };
        }
        for file in self.files.values_mut() {
            file.source.take_if(|source| source.has_changed());
        }
    }

    pub(crate) fn forget(&mut self) {
        self.files.clear();
        self.pending.clear();
    }

    /// `None` if it has not been asked for.
    pub(crate) fn peek(&self, path: &str) -> Option<&Loaded<T>> {
        self.files.get(path).map(|file| &file.state)
    }

    /// `decode` runs once for each version of the file.
    pub(crate) fn get(
        &mut self,
        path: &str,
        decode: impl FnOnce(&Source) -> Result<D, String> + Send + 'static,
    ) -> Loaded<T> {
        if let Some(file) = self.files.get(path).filter(|file| file.source.is_some()) {
            return file.state.clone();
        }
        let file =
            self.files.entry(path.into()).or_insert(File { source: None, state: Loaded::Pending });
        let source = Arc::new(Source {
            project: self.project.clone(),
            path: path.into(),
            stamps: Mutex::default(),
        });
        source.note(path);
        file.source = Some(Arc::clone(&source));
        let ((sender, result), wanted) = (mpsc::channel(), Arc::new(()));
        let is_wanted = Arc::downgrade(&wanted);
        let job = move || {
            // A decoder that panics, like a queue that is gone, shows as a closed channel.
            let decode = AssertUnwindSafe(|| sender.send(decode(&source)));
            if is_wanted.strong_count() > 0 {
                let _ = catch_unwind(decode);
            }
        };
        jobs::start(job);
        self.pending.retain(|older| older.path != path);
        self.pending.push(Pending { path: path.into(), result, _wanted: wanted });
        file.state.clone()
    }

    /// Takes in what has been decoded, or with `waits` all that has been asked for. Says whether
    /// there was any.
    pub(crate) fn collect(
        &mut self,
        waits: bool,
        complaints: &mut Vec<String>,
        mut finish: impl FnMut(&str, D) -> T,
    ) -> bool {
        let count = self.pending.len();
        self.pending.retain(|Pending { path, result, .. }| {
            let result =
                match if waits { result.recv().map_err(Into::into) } else { result.try_recv() } {
                    Err(TryRecvError::Empty) => return true,
                    result => {
                        result.unwrap_or_else(|_| Err(format!("cannot show {path}: it is damaged")))
                    }
                };
            let state =
                result.map(|it| Loaded::Ready(finish(path, it))).map_err(|it| complaints.push(it));
            self.files
                .entry(path.clone())
                .and_modify(|file| file.state = state.unwrap_or(Loaded::Failed));
            false
        });
        self.pending.len() < count
    }

    /// The paths of those that are being decoded, or wait for that.
    pub(crate) fn pending(&self) -> impl Iterator<Item = &str> {
        self.pending.iter().map(|it| it.path.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_waits_for_a_decoder_and_the_last_version_stays_while_what_it_draws_on_is_read() {
        let (folder, mut complaints) = (tempfile::tempdir().unwrap(), Vec::new());
        let mut loader = Loader::<String, String>::default();
        for (text, meanwhile) in
            [("one", Loaded::Pending), ("second", Loaded::Ready("one!".into()))]
        {
            std::fs::write(folder.path().join("b"), text).unwrap();
            loader.refresh(folder.path());
            let (open, gate) = mpsc::channel();
            let slow = move |source: &Source| {
                gate.recv()
                    .map(|()| String::from_utf8(source.read("b").unwrap()).unwrap())
                    .map_err(|it| it.to_string())
            };
            assert_eq!(loader.get("a", slow), meanwhile);
            assert!(!loader.collect(false, &mut complaints, |_, it| it));
            assert!(loader.pending().eq(["a"]));
            open.send(()).unwrap();
            assert!(loader.collect(true, &mut complaints, |_, it| it + "!"));
            assert_eq!(loader.get("a", |_| unreachable!()), Loaded::Ready(format!("{text}!")));
        }

        loader.get("b", |_| Err("no b".into()));
        loader.get("c", |_| panic!("a decoder's own fault"));
        loader.collect(true, &mut complaints, |_, it| it);
        assert_eq!(complaints, ["no b", "cannot show c: it is damaged"]);
        assert_eq!(loader.get("c", |_| unreachable!()), Loaded::Failed);
    }
}
