//! Whom a game reports to: which script is running, its log lines, and the time that it takes.

use crate::failure::Panic;
use rekindle_model::diagnostic::LogLine;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64};
use std::time::Duration;

/// The value of the cursor when a call is about no entity.
const NO_ENTITY: u32 = u32::MAX;

/// The runner's monitor is shared memory that outlives a crash. A test's is plain memory.
pub trait Monitor {
    /// Where the game notes what is running. The same at every call.
    fn activity(&self) -> &Activity;

    fn log(&self, line: LogLine);

    /// The time since any fixed moment. Only the profile depends on it.
    fn now(&self) -> Duration;

    /// A fault is being reported, and its cause is still on this thread's stack.
    fn capture_stack(&self) {}

    /// Hears what a library gives as its reason, in case the call never returns. In wasm, none that panics does.
    fn note_reason(&self, _: &Panic) {}
}

/// What is running. It is only integers, so that any bytes are a valid one, even after a wild write.
#[repr(C)]
pub struct Activity {
    /// Counts calls into a library and returns from it: odd while inside.
    crossings: AtomicU64,
    /// Counts the library's calls of the host likewise.
    host_calls: AtomicU64,
    /// The tag of the library that was called last.
    library: AtomicU64,
    frame: AtomicU64,
    finished_frame: AtomicU64,
    /// The index of the entity that the library is working on.
    cursor: AtomicU32,
    behaviour: [AtomicU8; 128],
}

impl Default for Activity {
    fn default() -> Self {
        let (crossings, host_calls, library, frame, finished_frame, cursor) = Default::default();
        let behaviour = std::array::from_fn(|_| AtomicU8::new(0));
        Self { crossings, host_calls, library, frame, finished_frame, cursor, behaviour }
    }
}

impl Activity {
    /// Runs a call into a library. One made from inside another counts as part of that.
    #[inline]
    pub fn across<R>(&self, entity: Option<u32>, call: impl FnOnce() -> R) -> R {
        let (outer, crossings) = (self.cursor.load(Relaxed), self.crossings.load(Relaxed));
        self.set_entity(entity);
        self.crossings.store(crossings | 1, Relaxed);
        let host_calls = self.host_calls.load(Relaxed);
        self.host_calls.store(host_calls & !1, Relaxed);
        let result = call();
        if crossings % 2 == 1 {
            self.cursor.store(outer, Relaxed);
            self.host_calls.store(host_calls, Relaxed);
        } else {
            self.crossings.store(crossings.wrapping_add(2), Relaxed);
        }
        result
    }

    /// A number for the call that is running in a library, if one is.
    #[inline]
    pub fn running_call(&self) -> Option<u64> {
        Some(self.crossings.load(Relaxed)).filter(|crossings| crossings % 2 == 1)
    }

    /// A number for the function of the host that the library is waiting for, if it is.
    pub fn running_host_call(&self) -> Option<u64> {
        Some(self.host_calls.load(Relaxed)).filter(|calls| calls % 2 == 1)
    }

    /// To call as such a function begins, and as it ends.
    #[inline]
    pub(crate) fn count_host_call(&self) {
        self.host_calls.store(self.host_calls.load(Relaxed).wrapping_add(1), Relaxed);
    }

    /// Names the code that is about to run. Without a behaviour, the name is empty.
    pub fn set_code(&self, library: u64, behaviour: &str) {
        self.library.store(library, Relaxed);
        let bytes = behaviour.bytes().chain([0]);
        self.behaviour.iter().zip(bytes).for_each(|(slot, byte)| slot.store(byte, Relaxed));
    }

    /// The [`LibraryEntry::tag`](crate::LibraryEntry::tag) of the library that was called last.
    pub fn library(&self) -> u64 {
        self.library.load(Relaxed)
    }

    pub fn behaviour(&self) -> Option<String> {
        let bytes = self.behaviour.iter().map(|byte| byte.load(Relaxed)).take_while(|&it| it != 0);
        let name = String::from_utf8_lossy(&bytes.collect::<Vec<u8>>()).into_owned();
        Some(name).filter(|name| !name.is_empty())
    }

    /// The index of the entity whose script runs, or ran last.
    pub fn entity(&self) -> Option<u32> {
        Some(self.cursor.load(Relaxed)).filter(|&index| index != NO_ENTITY)
    }

    #[inline]
    pub(crate) fn set_entity(&self, entity: Option<u32>) {
        self.cursor.store(entity.unwrap_or(NO_ENTITY), Relaxed);
    }

    /// Where a library writes the index of each entity as it comes to it.
    pub(crate) fn cursor(&self) -> *mut u32 {
        self.cursor.as_ptr()
    }

    /// The tick that is running, or else the last one.
    pub fn frame(&self) -> u64 {
        self.frame.load(Relaxed)
    }

    /// Marks the running tick as one to keep. That waits until its effects have been let out.
    pub fn finish_frame(&self) {
        self.finished_frame.store(self.frame(), Relaxed);
    }

    /// The last tick that is to be kept after a fault.
    pub fn finished_frame(&self) -> u64 {
        self.finished_frame.load(Relaxed)
    }

    pub(crate) fn set_frames(&self, running: u64, finished: u64) {
        self.frame.store(running, Relaxed);
        self.finished_frame.store(finished, Relaxed);
    }
}
