//! The clips, bones and parts of models, for an editor to list.

use crate::background::{Loader, Source};
use rekindle_model::animation::Rig;
use rekindle_model::extract::rig_of;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Default)]
pub struct Rigs {
    models: Loader<Rig, Arc<Rig>>,
    /// The project, and the revision of its assets.
    source: (PathBuf, u64),
}

impl Rigs {
    /// Says whether any model is still being read.
    pub fn follow_assets(&mut self, source: (PathBuf, u64)) -> bool {
        if self.source != source {
            self.models.refresh(&source.0);
            self.source = source;
        }
        // The picture tells of a model that cannot be read.
        self.models.collect(false, &mut Vec::new(), |_, rig| rig.into());
        self.models.pending().next().is_some()
    }

    /// `None` while it is being read, or if it cannot be.
    pub fn of(&mut self, path: &str) -> Option<Arc<Rig>> {
        self.models.get(path, |source: &Source| rig_of(&source.path, &|it| source.read(it))).ready()
    }
}
