//! A few threads for work that the window must not wait for.

use std::sync::mpsc::{self, Sender};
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

/// A page has no threads, so there it is done at once.
pub(crate) fn start(job: impl FnOnce() + Send + 'static) {
    if cfg!(target_family = "wasm") {
        return job();
    }
    // The threads last as long as the process.
    let _ = JOBS.send(Box::new(job));
}
