//! A page of memory shared between the runner and the editor. The runner notes what it is doing
//! there, and the editor reads it after the runner has died, whatever killed it.

#![expect(unsafe_code, reason = "maps a file, and walks the stack from a signal handler")]

use crate::os::Trap;
use memmap2::MmapRaw;
use std::fs::File;
use std::io;
use std::ops::Deref;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64};

/// The value of the cursor when a call is about no entity.
pub(crate) const NO_ENTITY: u32 = u32::MAX;

/// Only integers, so that any bytes are a valid one, even after a wild write.
#[repr(C)]
pub(crate) struct BlackBox {
    /// Counts entries into the library and returns from it: odd while inside.
    crossings: AtomicU64,
    /// Where the library that is being called is mapped.
    base: AtomicU64,
    /// The tick that is running, or else the last one.
    pub frame: AtomicU64,
    /// The last tick that ran to its end.
    pub finished_frame: AtomicU64,
    /// The index of the entity that the library is working on.
    pub cursor: AtomicU32,
    behaviour: [AtomicU8; 128],
    flags: AtomicU32,
    depth: AtomicU32,
    /// Offsets into the library, innermost first.
    stack: [AtomicU64; 96],
}

/// The stack in the box is complete.
const TRACED: u32 = 1;
pub(crate) const STACK_OVERFLOW: u32 = 2;
pub(crate) const HUNG: u32 = 4;
pub(crate) const OUT_OF_MEMORY: u32 = 8;

/// A [`BlackBox`] in a file.
pub(crate) struct Mapped(MmapRaw);

impl Mapped {
    /// Maps the file, which is made if need be.
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        if file.metadata()?.len() < size_of::<BlackBox>() as u64 {
            // Written out, because a hole would be a bus error on a full disk.
            io::Write::write_all(&mut &file, &[0; size_of::<BlackBox>()])?;
        }
        MmapRaw::map_raw(&file).map(Self)
    }
}

impl Deref for Mapped {
    type Target = BlackBox;

    fn deref(&self) -> &BlackBox {
        // SAFETY: the mapping is page-aligned and long enough, and atomics may be shared.
        unsafe { &*self.0.as_ptr().cast() }
    }
}

static OWN: OnceLock<Mapped> = OnceLock::new();

/// Makes `mapped` the box of this process, a runner.
pub(crate) fn install(mapped: Mapped) {
    OWN.get_or_init(|| mapped);
    // The unwinder sets itself up on first use, which must not be in a signal handler.
    backtrace::trace(|_| false);
    crate::os::observe_traps(|Trap { instruction, is_stack_overflow, is_out_of_memory }| {
        own().raise(if is_stack_overflow { STACK_OVERFLOW } else { 0 });
        own().raise(if is_out_of_memory { OUT_OF_MEMORY } else { 0 });
        own().trace(instruction);
    });
}

pub(crate) fn own() -> &'static BlackBox {
    OWN.get().expect("only a runner loads libraries")
}

impl BlackBox {
    pub(crate) fn set_base(&self, base: u64) {
        self.base.store(base, Relaxed);
    }

    pub(crate) fn set_behaviour(&self, name: &str) {
        let bytes = name.bytes().chain([0]);
        self.behaviour.iter().zip(bytes).for_each(|(slot, byte)| slot.store(byte, Relaxed));
    }

    /// Runs a call into the library. One made from inside another counts as part of that.
    pub(crate) fn across<R>(&self, entity: u32, call: impl FnOnce() -> R) -> R {
        let (outer, crossings) = (self.cursor.load(Relaxed), self.crossings.load(Relaxed));
        self.cursor.store(entity, Relaxed);
        self.crossings.store(crossings | 1, Relaxed);
        let result = call();
        if crossings % 2 == 1 {
            self.cursor.store(outer, Relaxed);
        } else {
            self.crossings.store(crossings.wrapping_add(2), Relaxed);
        }
        result
    }

    /// A number for the call that is running in the library, if one is.
    pub(crate) fn running_call(&self) -> Option<u64> {
        Some(self.crossings.load(Relaxed)).filter(|crossings| crossings % 2 == 1)
    }

    pub(crate) fn raise(&self, flag: u32) {
        self.flags.fetch_or(flag, Release);
    }

    pub(crate) fn has(&self, flag: u32) -> bool {
        self.flags.load(Acquire) & flag != 0
    }

    /// Notes this thread's stack. It is symbolised in the editor, because doing so here would
    /// allocate, and would keep the library from unloading.
    pub(crate) fn trace(&self, interrupted: Option<u64>) {
        let base = self.base.load(Relaxed);
        let mut slots = self.stack.iter().zip(1..);
        let mut push = |address: u64| {
            let Some((slot, depth)) = slots.next() else { return false };
            slot.store(address.wrapping_sub(base), Relaxed);
            self.depth.store(depth, Relaxed);
            true
        };
        // First, in case the stack is too damaged to walk.
        interrupted.map(&mut push);
        let visit = |frame: &backtrace::Frame| {
            let address = frame.ip() as u64;
            // A return address is just past its call, and may be on the next line.
            Some(address) == interrupted || push(address.wrapping_sub(1))
        };
        // SAFETY: libunwind needs no lock; the crate's own is for Windows.
        unsafe { backtrace::trace_unsynchronized(visit) };
        self.raise(TRACED);
    }

    pub(crate) fn is_traced(&self) -> bool {
        self.has(TRACED)
    }

    pub(crate) fn forget_trace(&self) {
        self.flags.fetch_and(!TRACED, Relaxed);
        self.depth.store(0, Relaxed);
    }

    pub(crate) fn behaviour(&self) -> Option<String> {
        let bytes = self.behaviour.iter().map(|byte| byte.load(Relaxed)).take_while(|&it| it != 0);
        let name = String::from_utf8_lossy(&bytes.collect::<Vec<u8>>()).into_owned();
        Some(name).filter(|name| !name.is_empty())
    }

    pub(crate) fn stack(&self) -> Vec<u64> {
        let depth = self.depth.load(Relaxed) as usize;
        self.stack.iter().take(depth).map(|offset| offset.load(Relaxed)).collect()
    }
}
