//! The project's behaviours, scenes, prefabs and models.

use super::actions::Action;
use super::shell::{DraggedBehaviour, DraggedFile, Shell, is_prefab, is_scene};
use super::{theme, widgets};
use egui::{Label, Response, ScrollArea, Ui};
use lucide_icons::Icon;

pub(super) fn show(ui: &mut Ui, shell: &mut Shell<'_>) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        heading(ui, shell, "Behaviours", Action::NewBehaviour);
        let mut behaviours: Vec<_> = shell.view.schema.behaviours.iter().collect();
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
        let files = shell.status.files.iter();
        for scene in files.clone().filter(|it| is_scene(it)) {
            file(ui, shell, Icon::File, scene, false);
        }
        let models = files.clone().filter(|it| it.ends_with(".gltf") || it.ends_with(".glb"));
        let placeable = files
            .filter(|it| is_prefab(it))
            .map(|it| (Icon::Package, it))
            .chain(models.map(|it| (Icon::Shapes, it)));
        for (index, (icon, path)) in placeable.enumerate() {
            if index == 0 {
                widgets::toolbar(ui, |ui| {
                    drop(widgets::at_left(ui, |ui| ui.label(widgets::faint("Prefabs and models"))))
                });
            }
            file(ui, shell, icon, path, true);
        }
    });
}

fn file(ui: &mut Ui, shell: &mut Shell<'_>, icon: Icon, path: &str, is_placeable: bool) {
    let is_open = path == shell.status.document.name;
    let response = item(ui, icon, path.split_once('/').map_or(path, |(_, name)| name), is_open);
    if is_placeable {
        response.dnd_set_drag_payload(DraggedFile(path.to_owned()));
    }
    if response.double_clicked() && !is_open {
        shell.actions.push(if path.ends_with(".toml") {
            Action::OpenScene(path.into())
        } else {
            Action::Place(path.into(), None)
        });
    }
    response.on_hover_text(if is_placeable {
        "Drag it into the scene."
    } else {
        "Double-click to open it."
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
