//! Keeps the rest of the session in step with changes to the project's files.

use super::Coordinator;
use crate::api::error::SessionError;
use crate::api::options::Role;
use crate::document::Document;

impl Coordinator {
    pub(super) fn list_files(&mut self) {
        let (name, is_editing) =
            (self.document.status().name, self.options.role == Role::Editor && self.play.is_none());
        let open = self.document.scene().ok().filter(|_| is_editing).map(|it| (name.as_str(), it));
        self.listing.refresh(&self.options.project, open);
    }

    pub(super) fn change_files<R>(
        &mut self,
        change: impl FnOnce(&mut Document) -> Result<R, String>,
    ) -> Result<R, SessionError> {
        let result = change(&mut self.document)?;
        self.follow_own_changes();
        Ok(result)
    }

    /// The open scene may have moved, or the one that the game begins with. Neither is a reason to open another.
    pub(super) fn follow_own_changes(&mut self) {
        if let Some(path) = &mut self.options.scene {
            *path = self.document.status().name.into();
        }
        if let Ok(settings) = self.options.project.settings() {
            self.settings.scene = settings.scene;
        }
        self.list_files();
    }
}
