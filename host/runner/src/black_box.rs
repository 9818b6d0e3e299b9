//! A page of memory shared between the runner and the editor. The runner notes what it is doing
//! there, and the editor reads it after the runner has died, whatever killed it.

#![expect(unsafe_code, reason = "maps a file, and walks the stack from a signal handler")]

use crate::os::Trap;
use memmap2::MmapRaw;
use rekindle_world::Activity;
use std::fs::File;
use std::io;
use std::ops::Deref;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

/// Marks the tag of a patch. The rest of a tag is the address of a page.
pub(crate) const PATCH_TAG: u64 = 1;

/// Only integers, so that any bytes are a valid one, even after a wild write.
#[repr(C)]
pub(crate) struct BlackBox {
    pub activity: Activity,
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
/// Its offsets are into the patch.
pub(crate) const IN_PATCH: u32 = 16;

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
    crate::os::observe_traps(|Trap { stack, instruction, is_stack_overflow, is_out_of_memory }| {
        own().raise(if is_stack_overflow { STACK_OVERFLOW } else { 0 });
        own().raise(if is_out_of_memory { OUT_OF_MEMORY } else { 0 });
        if stack.is_empty() { own().trace(instruction) } else { own().note_stack(stack) }
    });
}

pub(crate) fn own() -> &'static BlackBox {
    OWN.get().expect("only a runner loads libraries")
}

impl BlackBox {
    pub(crate) fn raise(&self, flag: u32) {
        self.flags.fetch_or(flag, Release);
    }

    pub(crate) fn has(&self, flag: u32) -> bool {
        self.flags.load(Acquire) & flag != 0
    }

    /// Notes this thread's stack. It is symbolised in the editor, because doing so here would
    /// allocate, and would keep the library from unloading.
    pub(crate) fn trace(&self, interrupted: Option<u64>) {
        let mut push = self.begin_stack();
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

    /// The same for a stack that has been walked already.
    fn note_stack(&self, addresses: &[u64]) {
        addresses.iter().copied().all(self.begin_stack());
        self.raise(TRACED);
    }

    /// What it returns adds an address, and says whether there was room.
    fn begin_stack(&self) -> impl FnMut(u64) -> bool {
        let tag = self.activity.library();
        let base = tag & !PATCH_TAG;
        self.flags.fetch_and(!IN_PATCH, Relaxed);
        self.raise(if tag == base { 0 } else { IN_PATCH });
        let mut slots = self.stack.iter().zip(1..);
        move |address: u64| {
            let Some((slot, depth)) = slots.next() else { return false };
            slot.store(address.wrapping_sub(base), Relaxed);
            self.depth.store(depth, Relaxed);
            true
        }
    }

    pub(crate) fn is_traced(&self) -> bool {
        self.has(TRACED)
    }

    pub(crate) fn forget_trace(&self) {
        self.flags.fetch_and(!TRACED, Relaxed);
        self.depth.store(0, Relaxed);
    }

    pub(crate) fn stack(&self) -> Vec<u64> {
        let depth = self.depth.load(Relaxed) as usize;
        self.stack.iter().take(depth).map(|offset| offset.load(Relaxed)).collect()
    }
}
