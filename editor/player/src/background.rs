//! Decodes a project's files on other threads, so that the window never waits for one.

use rekindle_session::project::FileStamp;
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::sync::{Arc, LazyLock, Mutex};

const MAX_THREADS: usize = 4;

type Job = Box<dyn FnOnce() + Send>;

static JOBS: LazyLock<Sender<Job>> = LazyLock::new(|| {
    let (jobs, queue) = mpsc::channel::<Job>();
    let queue = Arc::new(Mutex::new(queue));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    for queue in std::iter::repeat_n(queue, cores.min(MAX_THREADS)) {
        let next = move || queue.lock().ok()?.recv().ok();
        std::thread::spawn(move || std::iter::from_fn(next).for_each(|job| job()));
    }
    jobs
});

/// How a file stands.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Loaded<T> {
    /// While a changed file is read again, this is its last version.
    Ready(T),
    Pending,
    Failed,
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
    read_at: Option<Option<FileStamp>>,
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
    /// Has the files read again that have changed, or that may have: a `.gltf` draws on others.
    pub(crate) fn refresh(&mut self, project: &Path) {
        if self.project != project {
            *self = Self { project: project.into(), ..Self::default() };
        }
        for (path, file) in &mut self.files {
            file.read_at.take_if(|known| {
                *known != FileStamp::of(&project.join(path)) || path.ends_with(".gltf")
            });
        }
    }

    /// `decode` is given the project's folder and the path, once for each version of the file.
    pub(crate) fn get(
        &mut self,
        path: &str,
        decode: impl FnOnce(&Path, &str) -> Result<D, String> + Send + 'static,
    ) -> Loaded<T> {
        if let Some(file) = self.files.get(path).filter(|file| file.read_at.is_some()) {
            return file.state.clone();
        }
        let file =
            self.files.entry(path.into()).or_insert(File { read_at: None, state: Loaded::Pending });
        file.read_at = Some(FileStamp::of(&self.project.join(path)));
        let ((sender, result), wanted) = (mpsc::channel(), Arc::new(()));
        let (project, name, is_wanted) =
            (self.project.clone(), path.to_owned(), Arc::downgrade(&wanted));
        let job = move || {
            // A decoder that panics, like a queue that is gone, shows as a closed channel.
            let decode = AssertUnwindSafe(|| sender.send(decode(&project, &name)));
            if is_wanted.strong_count() > 0 {
                let _ = catch_unwind(decode);
            }
        };
        let _ = JOBS.send(Box::new(job));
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
        finish: impl Fn(&str, D) -> T,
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
    fn nothing_waits_for_a_decoder_and_the_last_version_stays_meanwhile() {
        let (folder, mut complaints) = (tempfile::tempdir().unwrap(), Vec::new());
        let mut loader = Loader::<String, String>::default();
        for (text, meanwhile) in
            [("one", Loaded::Pending), ("second", Loaded::Ready("one!".into()))]
        {
            std::fs::write(folder.path().join("a"), text).unwrap();
            loader.refresh(folder.path());
            let (open, gate) = mpsc::channel();
            let slow = move |project: &Path, path: &str| {
                gate.recv()
                    .map(|()| std::fs::read_to_string(project.join(path)).unwrap())
                    .map_err(|it| it.to_string())
            };
            assert_eq!(loader.get("a", slow), meanwhile);
            assert!(!loader.collect(false, &mut complaints, |_, it| it));
            assert!(loader.pending().eq(["a"]));
            open.send(()).unwrap();
            assert!(loader.collect(true, &mut complaints, |_, it| it + "!"));
            assert_eq!(loader.get("a", |_, _| unreachable!()), Loaded::Ready(format!("{text}!")));
        }

        loader.get("b", |_, _| Err("no b".into()));
        loader.get("c", |_, _| panic!("a decoder's own fault"));
        loader.collect(true, &mut complaints, |_, it| it);
        assert_eq!(complaints, ["no b", "cannot show c: it is damaged"]);
        assert_eq!(loader.get("c", |_, _| unreachable!()), Loaded::Failed);
    }
}
