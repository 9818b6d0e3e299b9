//! The entities that have changed since someone last looked.

#[derive(Default)]
pub(crate) struct Touched {
    is_listed: Vec<bool>,
    slots: Vec<usize>,
}

impl Touched {
    pub(crate) fn add(&mut self, slot: usize) {
        self.is_listed.resize(self.is_listed.len().max(slot + 1), false);
        if !std::mem::replace(&mut self.is_listed[slot], true) {
            self.slots.push(slot);
        }
    }

    /// Some may be gone by now.
    pub(crate) fn take(&mut self) -> Vec<usize> {
        self.slots.iter().for_each(|&slot| self.is_listed[slot] = false);
        std::mem::take(&mut self.slots)
    }
}
