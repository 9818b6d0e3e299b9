//! The runner's line to the editor, which any of its threads may write to.

use crate::os::{self, Silence};
use crate::pipe::write_frame;
use crate::protocol::Message;
use rekindle_model::diagnostic::Level;
use rekindle_model::diagnostic::LogLine;
use std::fs::File;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

/// An endless loop that logs must still end up as a hang, not as a flood.
const MAX_LINES_PER_TICK: u64 = 10_000;

static UPLINK: OnceLock<Mutex<Uplink>> = OnceLock::new();
static LINES_THIS_TICK: AtomicU64 = AtomicU64::new(0);

struct Uplink {
    pipe: File,
    silence: Option<Silence>,
}

pub(crate) fn connect(pipe: File) {
    UPLINK.get_or_init(|| Mutex::new(Uplink { pipe, silence: None }));
    rekindle_world::set_stray_log(log);
}

pub(crate) fn send(message: &Message) {
    if write_frame(&mut uplink().pipe, message).is_err() {
        os::exit_now(0);
    }
}

/// Whether a thread is waiting for the editor to read, which is no fault of a behaviour.
pub(crate) fn is_busy() -> bool {
    UPLINK.get().is_some_and(|uplink| uplink.try_lock().is_err())
}

pub(crate) fn mute(is_muted: bool) {
    let mut uplink = uplink();
    uplink.silence = None;
    uplink.silence = is_muted.then(Silence::begin).and_then(Result::ok);
}

/// For each request and each tick: it may log afresh, and a fault in it leaves its own trace.
pub(crate) fn begin_work() {
    LINES_THIS_TICK.store(0, Relaxed);
    crate::black_box::own().forget_trace();
}

pub(crate) fn log(mut line: LogLine) {
    let count = LINES_THIS_TICK.fetch_add(1, Relaxed);
    if count > MAX_LINES_PER_TICK || uplink().silence.is_some() {
        return;
    }
    if count == MAX_LINES_PER_TICK {
        line.level = Level::Warning;
        line.message =
            format!("over {MAX_LINES_PER_TICK} log lines in one tick: the rest are dropped");
    }
    send(&Message::Log(line));
}

fn uplink() -> MutexGuard<'static, Uplink> {
    UPLINK.get().expect("connected first").lock().unwrap_or_else(PoisonError::into_inner)
}
