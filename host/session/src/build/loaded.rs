//! A build that a runner has accepted.

use super::artifact::Artifact;
use crate::history::Kept;
use rekindle_model::schema::Schema;
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Build {
    pub artifact: Arc<Artifact>,
    pub schema: Arc<Schema>,
    /// The size of the library.
    bytes: usize,
}

impl Build {
    pub(crate) fn new(artifact: Arc<Artifact>, schema: Schema) -> Self {
        let files = artifact.patch.iter().chain([&artifact.path]);
        let bytes = files.filter_map(|it| Some(it.metadata().ok()?.len() as usize)).sum();
        Self { artifact, schema: Arc::new(schema), bytes }
    }
}

impl PartialEq for Build {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.artifact, &other.artifact)
    }
}

impl Kept for Build {
    fn bytes(&self) -> usize {
        self.bytes
    }
}
