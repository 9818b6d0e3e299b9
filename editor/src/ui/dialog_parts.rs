//! What all dialogs share: a heading, buttons, and how they end.

use super::action::Action;
use super::{theme, widgets};
use egui::{Button, Ui};
use std::path::PathBuf;

/// What a folder or files are asked for.
#[derive(Clone, PartialEq)]
pub(super) enum Purpose {
    NewProject,
    OpenProject,
    SaveProjectAs,
    Import { into: String, is_folder: bool },
}

impl Purpose {
    /// The dialog's title, what it asks for, and its button.
    pub(super) fn words(&self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::NewProject => ("New project", "A new or empty folder", "Make project"),
            Self::OpenProject => ("Open project", "The folder with its Cargo.toml", "Open"),
            Self::SaveProjectAs => ("Save project as", "A new or empty folder", "Copy and open"),
            Self::Import { .. } => {
                ("Import assets", "A file or a folder to copy into the project", "Import")
            }
        }
    }

    pub(super) fn makes_folder(&self) -> bool {
        matches!(self, Self::NewProject | Self::SaveProjectAs)
    }
}

/// What a text is asked for.
#[derive(Clone)]
pub(super) enum Question {
    Condition,
    NewScene,
    SaveAs,
    NewBehaviour,
    Recording,
    /// In the folder of this path.
    NewFolder(String),
}

/// How a dialog ended.
pub(super) enum Outcome {
    Dismissed,
    Answered(Question, String),
    Chose(Purpose, Vec<PathBuf>),
    /// The editor's own browser is to take the place of the system's.
    Browse(Purpose),
    /// The action is to go ahead once nothing is unsaved.
    WhenClean(Action),
}

pub(super) fn heading(ui: &mut Ui, title: &str, detail: &str) {
    ui.label(widgets::strong(title));
    ui.add_space(theme::GAP / 2.0);
    ui.label(detail);
    ui.add_space(theme::GAP);
}

/// The position of the button that was clicked. The first is at the right.
pub(super) fn buttons(ui: &mut Ui, labels: &[&str]) -> Option<usize> {
    buttons_if(ui, labels, true)
}

/// The same, with the first greyed out unless it `is_possible`.
pub(super) fn buttons_if(ui: &mut Ui, labels: &[&str], is_possible: bool) -> Option<usize> {
    ui.add_space(theme::GAP);
    let mut clicked = None;
    widgets::row(ui, |ui| {
        widgets::at_right(ui, |ui| {
            for (position, label) in labels.iter().enumerate() {
                if ui.add_enabled(is_possible || position > 0, Button::new(*label)).clicked() {
                    clicked = Some(position);
                }
            }
        })
    });
    clicked
}
