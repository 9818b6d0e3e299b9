//! An entity's named values. They have no type, so each is edited by its shape.

use crate::ui::fields::{FieldMenu, by_shape};
use crate::ui::{theme, widgets};
use egui::{Label, TextEdit, Ui};
use lucide_icons::Icon;
use rekindle_model::edit::Change;
use rekindle_model::value::{FieldPath, Value};
use rekindle_model::view::{ComponentView, FieldView};

pub(super) fn show(
    ui: &mut Ui,
    component: &ComponentView,
    mixed: &[FieldPath],
    menu: &mut FieldMenu<'_>,
    changes: &mut Vec<Change>,
) {
    let properties = &component.fields;
    let set = |path, value| Change::Set { component: component.name.clone(), path, value };
    for FieldView { name, value, .. } in properties {
        let path = FieldPath::new(name);
        let label = ui.push_id(name, |ui| {
            widgets::property(ui, 0, name.into(), |ui, label| {
                let [mut editor, mut end] = widgets::split_off_button(ui);
                changes.extend(
                    by_shape(&mut editor, label, &path, value, mixed)
                        .map(|(path, value)| set(path, value)),
                );
                if widgets::icon_button(&mut end, Icon::Minus, &format!("Remove {name}")).clicked()
                {
                    changes.push(Change::Reset {
                        component: component.name.clone(),
                        path: path.clone(),
                    });
                }
            })
        });
        menu.offer(ui, &label.inner, &path, value, false);
    }
    let added = widgets::row(ui, |ui| ask_for_new(ui, properties));
    changes.extend(added.map(|(name, value)| set(FieldPath::new(&name), value)));
}

/// A box for a name, and a menu of kinds.
fn ask_for_new(ui: &mut Ui, properties: &[FieldView]) -> Option<(String, Value)> {
    let id = ui.scope_id().with("new name");
    let mut draft: String = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_default();
    let [mut editor, mut end] = widgets::split_off_button(ui);
    editor.add(
        TextEdit::singleline(&mut draft)
            .id(id)
            .hint_text("Name of a new property")
            .desired_width(f32::INFINITY),
    );
    let name = draft.trim().to_owned();
    let mut chosen = None;
    egui::Popup::menu(&widgets::icon_button(&mut end, Icon::Plus, "Add a property")).show(|ui| {
        if name.is_empty() || properties.iter().any(|it| it.name == name) {
            ui.set_min_width(theme::MENU_WIDTH / 2.0);
            ui.add(Label::new(widgets::faint("Type a new name first.")).extend());
        } else {
            let clicked = kinds().into_iter().filter(|(kind, _)| ui.button(*kind).clicked());
            chosen = clicked.last().map(|(_, value)| (name, value));
        }
    });
    if chosen.is_none() {
        ui.data_mut(|data| data.insert_temp(id, draft));
    }
    chosen
}

/// Each with the value that it starts from.
fn kinds() -> [(&'static str, Value); 6] {
    [
        ("Number", Value::Float(0.0)),
        ("Whole number", Value::Int(0)),
        ("Switch", false.into()),
        ("Text", "".into()),
        ("Vector", glam::Vec3::ZERO.into()),
        ("Colour", "#ffffff".into()),
    ]
}
