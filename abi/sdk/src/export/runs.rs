//! The instances of an `update`, in the host's runs. A crowd is then updated as an array would be,
//! without reading where each of its members is.

use rekindle_abi::{RkCall, RkInstance, array};

pub(super) struct Runs<'a> {
    instances: &'a [RkInstance],
    /// Null if the host gives none, and then each instance is a run.
    lengths: *const u32,
}

pub(super) struct Run {
    pub first: RkInstance,
    /// One more than the last entity's index.
    pub end: u32,
    /// The bytes from one state to the next.
    pub spacing: usize,
}

impl<'a> Runs<'a> {
    /// # Safety
    /// `call` is the host's running call of `update`.
    pub(super) unsafe fn of(call: &'a RkCall) -> Self {
        let lengths = if call.argument == 1 { call.events.cast() } else { std::ptr::null() };
        // SAFETY: the host keeps the array unchanged during the call.
        Self { instances: unsafe { array(call.instances, call.instance_count) }, lengths }
    }

    #[inline]
    pub(super) fn next_run(&mut self) -> Option<Run> {
        let (first, mut length, mut spacing) = (*self.instances.first()?, 1, 0);
        if !self.lengths.is_null() {
            // SAFETY: the lengths add up to the number of instances, and one of those is left.
            unsafe { (length, self.lengths) = (*self.lengths, self.lengths.add(1)) };
        }
        if length > 1 {
            spacing = self.instances[1].state.addr() - first.state.addr();
        }
        self.instances = &self.instances[length as usize..];
        Some(Run { first, end: first.entity.index + length, spacing })
    }
}
