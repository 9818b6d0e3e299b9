//! The editors for references: a menu of what there is, which also takes a drop.

use crate::files::{is_of_kind, short_name};
use crate::ui::shell::{DraggedEntities, DraggedFile, payload};
use crate::ui::{theme, widgets};
use egui::{ComboBox, Response, RichText, Ui};
use rekindle_model::snapshot::{Outline, OutlineRow};
use rekindle_model::value::Value;
use rekindle_model::view::GLOBALS;

/// How many items of a long list are drawn before the user asks for more.
pub(super) const PAGE: usize = 100;

pub(super) fn entity(
    ui: &mut Ui,
    label: &Response,
    current: Option<&str>,
    fits: impl Fn(&OutlineRow) -> bool,
    outline: &Outline,
) -> Option<Value> {
    let shown = current.map(|id| match outline.iter().find(|row| row.id == id) {
        Some(row) => row.name.as_str().into(),
        None => widgets::faint(format!("{id} (missing)")),
    });
    let rows = outline.iter().filter(|row| row.id != GLOBALS && fits(row));
    let choices = rows.map(|row| (row.id.as_str(), row.name.as_str()));
    let (chosen, response) = menu(ui, label, current.zip(shown), choices, "the hierarchy");
    chosen.or_else(|| Some(payload::<DraggedEntities>(&response)?.0.last()?.as_str().into()))
}

pub(super) fn asset(
    ui: &mut Ui,
    label: &Response,
    current: Option<&str>,
    kind: &str,
    files: &[String],
) -> Option<Value> {
    let shown = current.map(|path| {
        if files.iter().any(|it| it == path) {
            short_name(path).into()
        } else {
            RichText::new(format!("{path} (missing)")).color(theme::WARNING)
        }
    });
    let choices =
        files.iter().filter(|it| is_of_kind(it, kind)).map(|it| (it.as_str(), short_name(it)));
    let (chosen, response) = menu(ui, label, current.zip(shown), choices, "the project panel");
    if response.dnd_hover_payload::<DraggedFile>().is_some_and(|it| is_of_kind(&it.0, kind)) {
        widgets::outline(ui, response.rect, theme::ACCENT);
        return Some(payload::<DraggedFile>(&response)?.0.as_str().into());
    }
    chosen
}

/// One of a model's or sprite's clips, bones or parts.
pub(super) fn name(
    ui: &mut Ui,
    label: &Response,
    current: &str,
    names: &[String],
) -> Option<Value> {
    let shown = match current {
        "" => widgets::faint("None"),
        _ if names.iter().any(|it| it == current) => current.into(),
        _ => RichText::new(format!("{current} (missing)")).color(theme::WARNING),
    };
    let menu = ComboBox::from_id_salt("name").width(ui.available_width()).truncate();
    let menu = menu.selected_text(shown).show_ui(ui, |ui| {
        let choices =
            std::iter::once(("", "None")).chain(names.iter().map(|it| (it.as_str(), it.as_str())));
        choices
            .filter(|(value, name)| ui.selectable_label(*value == current, *name).clicked())
            .fold(None, |_, (value, _)| Some(value.into()))
    });
    menu.response.labelled_by(label.id);
    menu.inner.flatten()
}

/// `choices` are values with their names, and `source` is where the rest of a long list is found.
fn menu<'a>(
    ui: &mut Ui,
    label: &Response,
    current: Option<(&str, RichText)>,
    mut choices: impl Iterator<Item = (&'a str, &'a str)>,
    source: &str,
) -> (Option<Value>, Response) {
    let (current, shown) = current.unzip();
    let menu = ComboBox::from_id_salt("reference").width(ui.available_width()).truncate();
    let menu = menu.selected_text(shown.unwrap_or(widgets::faint("None"))).show_ui(ui, |ui| {
        let mut chosen =
            ui.selectable_label(current.is_none(), "None").clicked().then_some(Value::Null);
        for (value, name) in choices.by_ref().take(PAGE) {
            if ui.selectable_label(current == Some(value), name).clicked() {
                chosen = Some(value.into());
            }
        }
        choices.next().map(|_| ui.label(widgets::faint(format!("Drag any other from {source}."))));
        chosen
    });
    (menu.inner.flatten(), menu.response.labelled_by(label.id))
}
