//! The context menu of a file or a folder.

use crate::files::{FileKind, split};
use crate::ui::action::Action;
use crate::ui::search::{self, Choice};
use crate::ui::shell::Shell;
use crate::ui::{theme, widgets};
use egui::{PopupCloseBehavior, Response, Ui};
use lucide_icons::Icon;
use rekindle_session::Move;

pub(super) fn show(response: &Response, shell: &mut Shell<'_>, path: &str) {
    // A click in the search box of a submenu must not close it.
    let menu =
        egui::Popup::context_menu(response).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    menu.show(|ui| {
        ui.set_width(theme::MENU_WIDTH);
        let folder = folder_at(shell, path).to_owned();
        if let Some((icon, label, action)) = opening(shell, path).filter(|_| folder != path) {
            item(ui, shell, (icon, label, ""), action);
        }
        if FileKind::of(path) == Some(FileKind::Prefab) && folder != path {
            item(ui, shell, (Icon::Plus, "Add to the scene", ""), Action::Place(path.into()));
        }
        if path.contains('/') {
            item(ui, shell, (Icon::Pencil, "Rename", "F2"), Action::Rename);
            widgets::submenu(ui, Icon::FolderInput, "Move to", |ui| {
                let top = path.split('/').next();
                let folders = shell.status.folders.iter().filter(|it| it.split('/').next() == top);
                let chosen = search::list(ui, folders.map(|it| Choice::new(it, it)));
                shell
                    .actions
                    .extend(chosen.and_then(|folder| moving(shell.selection.files(), folder)));
            });
            item(ui, shell, (Icon::Trash2, "Delete", "Delete"), Action::Delete);
        }
        item(ui, shell, (Icon::Copy, "Copy the path", "Ctrl+C"), Action::Copy);
        item(
            ui,
            shell,
            (Icon::ExternalLink, "Show in the file manager", ""),
            Action::ShowFolder(folder.clone()),
        );
        ui.separator();
        additions(ui, shell, &folder);
    });
}

pub(super) fn additions(ui: &mut Ui, shell: &mut Shell<'_>, folder: &str) {
    item(ui, shell, (Icon::FolderPlus, "New folder…", ""), Action::NewFolder(folder.into()));
    item(
        ui,
        shell,
        (Icon::Import, "Import files…", ""),
        Action::AskForImport(folder.into(), false),
    );
    item(
        ui,
        shell,
        (Icon::FolderDown, "Import a folder…", ""),
        Action::AskForImport(folder.into(), true),
    );
}

/// Where new things go: beside the selected file, or into the selected folder.
pub(super) fn chosen_folder(shell: &Shell<'_>) -> String {
    shell.selection.files().last().map_or("assets", |path| folder_at(shell, path)).to_owned()
}

/// What a double click on a file does.
pub(super) fn opening(shell: &Shell<'_>, path: &str) -> Option<(Icon, &'static str, Action)> {
    Some(match FileKind::of(path).filter(|_| path != shell.status.document.name)? {
        FileKind::Scene | FileKind::Prefab => (Icon::File, "Open", Action::OpenScene(path.into())),
        FileKind::Model | FileKind::Image => {
            (Icon::Plus, "Add to the scene", Action::Place(path.into()))
        }
        FileKind::Text => (Icon::FileText, "Open", Action::OpenSource(path.into(), 1)),
        FileKind::Sound => (Icon::Play, "Listen", Action::Listen(path.into())),
        FileKind::Font => return None,
    })
}

/// `None` if they are there already.
pub(super) fn moving(paths: &[String], folder: &str) -> Option<Action> {
    let elsewhere = paths.iter().filter(|path| split(path).0 != folder && *path != folder);
    let moves: Vec<Move> = elsewhere
        .map(|from| Move { from: from.clone(), to: format!("{folder}/{}", split(from).1) })
        .collect();
    (!moves.is_empty()).then_some(Action::MoveFiles(moves))
}

fn folder_at<'a>(shell: &Shell<'_>, path: &'a str) -> &'a str {
    if shell.status.folders.iter().any(|it| it == path) { path } else { split(path).0 }
}

fn item(
    ui: &mut Ui,
    shell: &mut Shell<'_>,
    (icon, label, keys): (Icon, &str, &str),
    action: Action,
) {
    if widgets::menu_item(ui, icon, label, keys, false).clicked() {
        shell.actions.push(action);
        ui.close();
    }
}
