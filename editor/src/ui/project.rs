//! The project's behaviours and scenes.

use super::actions::Action;
use super::shell::{DraggedBehaviour, Shell};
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
        for scene in shell.status.scenes.iter() {
            let is_open = *scene == shell.status.document.name;
            let response =
                item(ui, Icon::File, scene.strip_prefix("scenes/").unwrap_or(scene), is_open);
            if response.on_hover_text("Double-click to open it.").double_clicked() && !is_open {
                shell.actions.push(Action::OpenScene(scene.into()));
            }
        }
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
        ui.add_space(theme::GAP);
        widgets::icon(ui, icon, theme::TEXT_FAINT);
        ui.add(Label::new(if is_open { widgets::strong(name) } else { name.into() }).truncate());
        response
    })
}
