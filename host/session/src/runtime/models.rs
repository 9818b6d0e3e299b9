//! The triangles and rigs of the models that a play has asked for.
//!
//! Few models are colliders or move, so each is read only when a runner wants it. From then on its digest
//! means that text, whatever becomes of the file.

use crate::text_file::read_art;
use rekindle_model::catalog::{Digest, Texts};
use rekindle_model::extract::Extract;
use rekindle_runner::Request;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Its clones share what it has.
#[derive(Clone, Default)]
pub(crate) struct Models(Arc<Mutex<Texts>>);

impl Models {
    pub(super) fn answer(
        &self,
        project: &Path,
        path: &str,
        extract: Extract,
        digest: Digest,
    ) -> Request {
        let text = self.text(digest).unwrap_or_else(|| {
            let text = extract.text(path, digest, &|path| read_art(project, path));
            self.texts().add(&text);
            text.into()
        });
        Request::ServiceAnswer(Ok((*text).into()))
    }

    pub(crate) fn text(&self, digest: Digest) -> Option<Arc<str>> {
        self.texts().get(digest)
    }

    fn texts(&self) -> MutexGuard<'_, Texts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
