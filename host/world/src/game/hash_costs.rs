//! How often each column of a tick hash can be afforded.

/// A world is hashed once in as many ticks as it has this many entities, plus one.
const ENTITIES_PER_TICK: usize = 800;
/// A column is left out of some of those, so that it takes about this much in a tick.
const BYTES_PER_TICK: usize = 128 << 10;

/// How many bytes each column had when it was last hashed.
#[derive(Default)]
pub(crate) struct HashCosts(pub Vec<usize>);

impl HashCosts {
    /// The columns to leave out of this tick's hash, or `None` if it has none.
    pub(crate) fn too_costly(&self, frame: u64, entities: usize) -> Option<Vec<usize>> {
        let stride = 1 + entities / ENTITIES_PER_TICK;
        // Powers of two, so that a replay which began with other sizes still has ticks in common.
        let own_stride =
            |bytes: usize| stride * (bytes / (stride * BYTES_PER_TICK)).next_power_of_two();
        let is_costly = |column: &usize| !frame.is_multiple_of(own_stride(self.0[*column]) as u64);
        frame.is_multiple_of(stride as u64).then(|| (0..self.0.len()).filter(is_costly).collect())
    }
}
