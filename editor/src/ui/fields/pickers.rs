//! The editors for references: a list of what there is to search, which also takes a drop.

use super::slot::MIXED;
use crate::files::{is_missing, is_of_kind, short_name};
use crate::ui::search::{Choice, picker};
use crate::ui::shell::{DraggedEntities, DraggedFiles, payload};
use crate::ui::{theme, widgets};
use egui::{Response, RichText, Ui};
use rekindle_model::snapshot::{Outline, OutlineRow};
use rekindle_model::value::Value;
use rekindle_model::view::GLOBALS;

/// What a reference holds: nothing, a name, or different things in a multiple selection.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Current<'a> {
    None,
    Named(&'a str),
    Mixed,
}

impl<'a> Current<'a> {
    pub(super) fn of(value: &'a Value, is_mixed: bool) -> Self {
        let name = value.as_str().filter(|it| !it.is_empty());
        if is_mixed { Self::Mixed } else { name.map_or(Self::None, Self::Named) }
    }
}

pub(super) fn entity(
    ui: &mut Ui,
    label: &Response,
    current: Current<'_>,
    fits: impl Fn(&OutlineRow) -> bool,
    outline: &Outline,
) -> Option<Value> {
    let name_of = |id: &str| outline.iter().find(|row| row.id == id).map(|row| row.name.clone());
    let rows = outline.iter().filter(|row| row.id != GLOBALS && fits(row));
    let (chosen, response) =
        menu(ui, label, current, name_of, rows.map(|row| (&*row.id, &*row.name)));
    chosen.or_else(|| Some(payload::<DraggedEntities>(&response)?.0.last()?.as_str().into()))
}

pub(super) fn asset(
    ui: &mut Ui,
    label: &Response,
    current: Current<'_>,
    kind: &str,
    files: &[String],
) -> Option<Value> {
    let name_of =
        |path: &str| (!is_missing(files, path)).then(|| crate::files::split(path).1.to_owned());
    let choices =
        files.iter().filter(|it| is_of_kind(it, kind)).map(|it| (it.as_str(), short_name(it)));
    let (chosen, mut response) = menu(ui, label, current, name_of, choices);
    if let Current::Named(path) = current {
        response = response.on_hover_text(path);
    }
    if response.dnd_hover_payload::<DraggedFiles>().is_some_and(|it| is_of_kind(it.grabbed(), kind))
    {
        widgets::outline(ui, response.rect, theme::ACCENT);
        return Some(payload::<DraggedFiles>(&response)?.grabbed().into());
    }
    chosen
}

/// One of a model's or sprite's clips, bones or parts.
pub(super) fn name(
    ui: &mut Ui,
    label: &Response,
    current: Current<'_>,
    names: &[String],
) -> Option<Value> {
    let name_of = |name: &str| names.iter().find(|it| *it == name).cloned();
    let (chosen, _) =
        menu(ui, label, current, name_of, names.iter().map(|it| (it.as_str(), it.as_str())));
    chosen.map(|name| name.as_str().unwrap_or_default().into())
}

/// `choices` are values with their names. `name_of` gives none for a value that is missing.
fn menu<'a>(
    ui: &mut Ui,
    label: &Response,
    current: Current<'_>,
    name_of: impl Fn(&str) -> Option<String>,
    choices: impl Iterator<Item = (&'a str, &'a str)>,
) -> (Option<Value>, Response) {
    let shown = match current {
        Current::None => widgets::faint("None"),
        Current::Mixed => MIXED.into(),
        Current::Named(value) => name_of(value).map_or_else(
            || RichText::new(format!("Missing: {value}")).color(theme::ERROR),
            RichText::new,
        ),
    };
    let none = Choice::new(None, "None").current_if(current == Current::None);
    let others = choices.map(|(value, name)| {
        Choice::new(Some(value), name).current_if(current == Current::Named(value))
    });
    let (chosen, response) = picker(ui, label, shown, std::iter::once(none).chain(others));
    (chosen.map(|value| value.map_or(Value::Null, Value::from)), response)
}
