use super::action::Action;
use super::selection::Selection;
use egui::Ui;
use rekindle_model::edit::{Change, Edit};
use rekindle_player::client::Client;
use rekindle_session::{State, Status, View, command};
use std::path::PathBuf;
use std::sync::Arc;

/// What every panel is given for one frame.
pub(super) struct Shell<'a> {
    pub client: &'a Client,
    pub status: &'a Status,
    pub view: &'a Arc<View>,
    pub selection: &'a mut Selection,
    /// The behaviours of the files that were just dropped on the window, until a panel takes them.
    pub from_desktop: Vec<String>,
    /// Likewise the other files, which are to be imported.
    pub to_import: Vec<PathBuf>,
    /// What the editor is to do once the panels are drawn.
    pub actions: &'a mut Vec<Action>,
}

/// A behaviour that is being dragged, by its name.
pub(super) struct DraggedBehaviour(pub String);

/// Files and folders of the project that are being dragged, by their paths. The last is the one that was grabbed.
pub(super) struct DraggedFiles(pub Vec<String>);

impl DraggedFiles {
    pub(super) fn grabbed(&self) -> &str {
        self.0.last().map_or("", String::as_str)
    }
}

/// Entities that are being dragged, by their ids.
pub(super) struct DraggedEntities(pub Vec<String>);

impl Shell<'_> {
    pub(super) fn is_in_play(&self) -> bool {
        self.status.state != State::Editing
    }

    /// Sends edits as one undo step. All that one press of the pointer causes is one step too.
    pub(super) fn edit(&self, ui: &Ui, edits: Vec<Edit>) {
        let gesture = ui.input(|input| input.pointer.press_start_time()).map(f64::to_bits);
        if !edits.is_empty() {
            self.client.send(command::ApplyEdits { edits, gesture });
        }
    }

    pub(super) fn change(&self, entity: &str, change: Change) {
        self.client.send(Edit { entity: entity.to_owned(), change });
    }

    /// The behaviours that were dropped in this frame, from the project panel or as `.rs` files.
    pub(super) fn dropped_behaviours(&mut self, response: &egui::Response) -> Vec<String> {
        if let Some(dragged) = payload::<DraggedBehaviour>(response) {
            return vec![dragged.0.clone()];
        }
        if response.contains_pointer() {
            std::mem::take(&mut self.from_desktop)
        } else {
            Vec::new()
        }
    }
}

/// What was let go over a widget. Asking egui for the wrong type would throw the payload away.
pub(super) fn payload<T: Send + Sync + 'static>(response: &egui::Response) -> Option<Arc<T>> {
    response.dnd_hover_payload::<T>().and_then(|_| response.dnd_release_payload())
}
