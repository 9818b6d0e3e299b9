use rekindle::{Mesh, Transform};
use rekindle_model::snapshot::OutlineRow;

/// An entity as it is in the tick that is shown.
#[derive(Clone, Copy)]
pub struct Entity<'a> {
    pub(crate) row: &'a OutlineRow,
    pub(crate) transform: Transform,
}

impl<'a> Entity<'a> {
    /// Its id in the scene, or one like `#7` if it was spawned. A service gets the same text for
    /// an `Entity` in its request.
    pub fn id(&self) -> &'a str {
        &self.row.id
    }

    /// Its name, or else its id.
    pub fn name(&self) -> &'a str {
        &self.row.name
    }

    /// Its place in the world, with those of its parents applied.
    pub fn transform(&self) -> Transform {
        self.transform
    }

    /// What it looks like, if it has a look.
    pub fn mesh(&self) -> Option<Mesh> {
        self.row.built_ins.mesh.as_deref().copied()
    }
}
