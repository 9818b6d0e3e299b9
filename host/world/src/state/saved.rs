//! The fields of every script, as a checkpoint has them: in the order of the entities' slots, for
//! each script a count, and then each field as a length and the ABI's encoding.

pub(crate) fn push_count(count: usize, out: &mut Vec<u8>) {
    out.extend_from_slice(&(count as u32).to_le_bytes());
}

pub(crate) fn push_field(field: &[u8], out: &mut Vec<u8>) {
    push_count(field.len(), out);
    out.extend_from_slice(field);
}

/// Those that have yet to be read.
#[derive(Clone, Copy, Default)]
pub(crate) struct SavedFields<'a>(pub &'a [u8]);

impl<'a> SavedFields<'a> {
    /// Replaces `fields` with those of the next script. One with no instance has none.
    pub(crate) fn read_next(&mut self, fields: &mut Vec<&'a [u8]>) {
        fields.clear();
        for _ in 0..self.count() {
            let length = self.count();
            fields.extend(self.0.split_off(..length));
        }
    }

    fn count(&mut self) -> usize {
        let Some((count, rest)) = self.0.split_first_chunk() else { return 0 };
        self.0 = rest;
        u32::from_le_bytes(*count) as usize
    }
}
