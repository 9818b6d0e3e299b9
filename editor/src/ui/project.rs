//! The project's behaviours, scenes, prefabs and assets.

use super::action::Action;
use super::shell::{DraggedBehaviour, DraggedFile, Shell};
use super::{theme, widgets};
use crate::files::{FileKind, short_name};
use egui::{Label, Response, ScrollArea, Ui};
use lucide_icons::Icon;

pub(super) fn show(ui: &mut Ui, shell: &mut Shell<'_>, search: &mut String) {
    widgets::toolbar(ui, |ui| drop(widgets::search_box(ui, search, "Search the project")));
    let search = search.to_lowercase();
    let is_match = |name: &str| name.to_lowercase().contains(&search);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        heading(ui, shell, "Behaviours", Action::NewBehaviour);
        let mut behaviours: Vec<_> =
            shell.view.schema.attachable().filter(|it| is_match(&it.name)).collect();
        behaviours.sort_by_key(|behaviour| &behaviour.name);
        for behaviour in behaviours {
            let response = item(ui, Icon::Braces, &behaviour.name, false);
            response.dnd_set_drag_payload(DraggedBehaviour(behaviour.name.clone()));
            if response.double_clicked() {
                shell.actions.push(Action::OpenSource(behaviour.file.clone(), behaviour.line));
            }
            let advice = "Drag it onto an entity, or double-click to edit it.";
            response.on_hover_text(format!("{}\n{advice}", behaviour.doc).trim_start());
        }
        heading(ui, shell, "Scenes", Action::AskForNewScene);
        let files = shell.status.files.iter().filter_map(|path| Some((FileKind::of(path)?, path)));
        let mut files: Vec<_> = files.filter(|(_, path)| is_match(path)).collect();
        files.sort_by_key(|(kind, _)| *kind as u8);
        let mut section = "Scenes";
        for (kind, path) in files {
            let title = match kind {
                FileKind::Scene => "Scenes",
                FileKind::Prefab => "Prefabs",
                _ => "Assets",
            };
            if std::mem::replace(&mut section, title) != title {
                widgets::toolbar(ui, |ui| {
                    drop(widgets::at_left(ui, |ui| ui.label(widgets::faint(title))))
                });
            }
            ui.push_id(path, |ui| file(ui, shell, kind, path));
        }
    });
}

fn file(ui: &mut Ui, shell: &mut Shell<'_>, kind: FileKind, path: &str) {
    let is_open = path == shell.status.document.name;
    let response = item(ui, kind.icon(), short_name(path), is_open);
    response.dnd_set_drag_payload(DraggedFile(path.to_owned()));
    if response.double_clicked() && !is_open {
        shell.actions.extend(match kind {
            FileKind::Scene | FileKind::Prefab => Some(Action::OpenScene(path.into())),
            FileKind::Model | FileKind::Image => Some(Action::Place(path.into(), None)),
            FileKind::Text => Some(Action::OpenSource(path.into(), 1)),
            FileKind::Sound | FileKind::Font => None,
        });
    }
    response.on_hover_text(match kind {
        FileKind::Prefab | FileKind::Model | FileKind::Image => {
            "Drag it into the scene, or onto a field."
        }
        FileKind::Scene | FileKind::Text => "Double-click to open it, or drag it onto a field.",
        FileKind::Sound | FileKind::Font => "Drag it onto a field.",
    });
}

fn heading(ui: &mut Ui, shell: &mut Shell<'_>, title: &str, new: Action) {
    widgets::toolbar(ui, |ui| {
        if widgets::icon_button(ui, Icon::Plus, new.entry().label).clicked() {
            shell.actions.push(new);
        }
        widgets::at_left(ui, |ui| ui.label(widgets::faint(title)));
    });
}

fn item(ui: &mut Ui, icon: Icon, name: &str, is_open: bool) -> Response {
    widgets::row(ui, |ui| {
        let response = widgets::row_background(ui, name, &format!("Project item {name}"), false);
        if response.dragged() {
            egui::Tooltip::for_widget(&response).at_pointer().show(|ui| ui.label(name));
        }
        ui.add_space(theme::GAP);
        widgets::icon(ui, icon, theme::TEXT_FAINT);
        ui.add(Label::new(if is_open { widgets::strong(name) } else { name.into() }).truncate());
        response
    })
}
