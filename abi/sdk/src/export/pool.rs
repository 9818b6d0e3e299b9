//! Keeps the instances of one behaviour side by side, so that a tick reads them as it would an array.

use std::alloc::{self, Layout};
use std::ffi::c_void;

/// A slab has room for as many instances as all before it, up to this many bytes.
const MAX_SLAB_BYTES: usize = 256 << 10;

/// Dropping it frees the room of every instance, and drops none.
pub(super) struct Pool {
    /// Of one place. Its size is a multiple of its alignment, and not 0.
    place: Layout,
    slabs: Vec<(*mut u8, Layout)>,
    /// How many bytes at the end of the newest slab have never been given out.
    untouched: usize,
    free: Vec<*mut c_void>,
}

impl Pool {
    pub(super) fn new(instance: Layout) -> Self {
        let place =
            Layout::from_size_align(instance.size().max(instance.align()), instance.align());
        Self { place: place.unwrap_or(instance), slabs: Vec::new(), untouched: 0, free: Vec::new() }
    }

    /// Room for an instance, which never moves.
    pub(super) fn take(&mut self) -> *mut c_void {
        if let Some(place) = self.free.pop() {
            return place;
        }
        if self.untouched == 0 {
            self.grow();
        }
        let (start, slab) = self.slabs[self.slabs.len() - 1];
        let place = start.wrapping_add(slab.size() - self.untouched);
        self.untouched -= self.place.size();
        place.cast()
    }

    /// `place` came from [`Self::take`], and its instance has been dropped.
    pub(super) fn give_back(&mut self, place: *mut c_void) {
        self.free.push(place);
    }

    fn grow(&mut self) {
        let bytes = self.slabs.last().map_or(0, |(_, last)| 2 * last.size()).min(MAX_SLAB_BYTES);
        let (slab, _) =
            self.place.repeat((bytes / self.place.size()).max(1)).expect("a slab is small");
        // SAFETY: its size is not 0.
        let start = unsafe { alloc::alloc(slab) };
        if start.is_null() {
            alloc::handle_alloc_error(slab);
        }
        // An update finds an instance by its address.
        start.expose_provenance();
        self.slabs.push((start, slab));
        self.untouched = slab.size();
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        for &(start, slab) in &self.slabs {
            // SAFETY: `grow` allocated it with that layout.
            unsafe { alloc::dealloc(start, slab) };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_are_aligned_never_overlap_and_are_used_again() {
        for (size, align) in
            [(0, 1), (0, 64), (1, 1), (12, 4), (48, 16), (4096, 4096), (1 << 20, 8)]
        {
            let mut pool = Pool::new(Layout::from_size_align(size, align).unwrap());
            let count = if size > 100 { 70 } else { 30_000 };
            let mut places: Vec<usize> = (0..count).map(|_| pool.take().addr()).collect();
            let again = pool.take();
            pool.give_back(again);
            assert_eq!(pool.take(), again);
            places.sort_unstable();
            assert!(places.iter().all(|place| place % align == 0));
            assert!(places.windows(2).all(|two| two[1] - two[0] >= size.max(1)));
        }
    }
}
