//! Where entities came from in the last tick, for drawing them on their way.

use rekindle::Transform;

#[derive(Default)]
pub(crate) struct Motion {
    /// The local transforms before it; empty if nobody watches.
    pub before: Vec<Transform>,
    /// The entities that had no way to go: new, teleported or reparented ones.
    pub jumped: Vec<usize>,
}

impl Motion {
    pub(crate) fn begin_tick(&mut self, transforms: &[Transform]) {
        transforms.clone_into(&mut self.before);
        self.jumped.clear();
    }

    pub(crate) fn note_jump(&mut self, entity: usize) {
        self.jumped.extend((!self.before.is_empty()).then_some(entity));
    }
}
