//! Asks before files are deleted, and says what uses them.

use super::dialog_parts::{Outcome, buttons_if, heading};
use super::shell::Shell;
use super::{theme, widgets};
use egui::{Key, Label, ScrollArea, Ui};
use rekindle_player::client::{Asked, Client};
use rekindle_session::command;

pub(super) struct DeleteFiles {
    paths: Vec<String>,
    users: Asked<Vec<String>>,
}

impl DeleteFiles {
    pub(super) fn new(client: &Client, paths: Vec<String>) -> Self {
        Self { users: client.ask(command::AssetUsers { paths: paths.clone() }), paths }
    }

    pub(super) fn show(&self, ui: &mut Ui, shell: &mut Shell<'_>) -> Option<Outcome> {
        let title = match &self.paths[..] {
            [only] => format!("Delete {only}?"),
            all => format!("Delete {} files and folders?", all.len()),
        };
        let (detail, users) = match self.users.get() {
            None => ("Looking for what uses it…", &[][..]),
            Some(Err(problem)) => (problem.as_str(), &[][..]),
            Some(Ok(users)) if users.is_empty() => {
                ("Nothing uses it. Undo brings it back.", &[][..])
            }
            Some(Ok(users)) => ("These use it. Undo brings back both it and its uses.", &users[..]),
        };
        heading(ui, &title, detail);
        ScrollArea::vertical().max_height(theme::LIST_HEIGHT).show_rows(
            ui,
            theme::ROW,
            users.len(),
            |ui, visible| {
                users[visible].iter().for_each(|user| {
                    drop(widgets::row(ui, |ui| ui.add(Label::new(user).truncate())))
                });
            },
        );
        let labels: &[&str] = match users {
            [] => &["Delete it", "Cancel"],
            _ => &["Delete and clear the uses", "Delete and leave them missing", "Cancel"],
        };
        let is_known = self.users.get().is_some_and(Result::is_ok);
        let is_entered =
            is_known && users.is_empty() && ui.input(|input| input.key_pressed(Key::Enter));
        let chosen = buttons_if(ui, labels, is_known).or(is_entered.then_some(0))?;
        if chosen + 1 < labels.len() {
            shell.client.send(command::DeleteAssets {
                paths: self.paths.clone(),
                keep_references: chosen == 1,
            });
            shell.selection.clear();
        }
        Some(Outcome::Dismissed)
    }
}
