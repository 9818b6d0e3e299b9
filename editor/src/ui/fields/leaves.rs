//! The editors that fit on one row.

use super::numbers::{MAX_EXACT_INTEGER, number, vector};
use super::pickers::{self, Current};
use super::slot::{MIXED, Slot, is_mixed};
use crate::ui::theme;
use egui::{Checkbox, Response, RichText, Role, TextEdit, Ui, WidgetInfo};
use rekindle::Color;
use rekindle_model::component::built_in_schema;
use rekindle_model::schema::{Schema, Type, color_from_value, color_to_value};
use rekindle_model::snapshot::{Outline, OutlineRow};
use rekindle_model::value::{FieldPath, Step, Value};

/// The share of a row that the swatch beside a hex code takes.
const SWATCH_SHARE: f32 = 0.45;

/// Gives what the user changed. `outline` and `files` are what a reference and an asset can be.
pub(super) fn leaf(
    ui: &mut Ui,
    label: &Response,
    slot: &Slot<'_>,
    schema: &Schema,
    outline: &Outline,
    files: &[String],
) -> Option<(FieldPath, Value)> {
    let Slot { path, value, range, mixed, .. } = slot;
    let differs = is_mixed(mixed, path);
    let current = Current::of(value, differs);
    let edited = match (&schema[slot.ty], *value) {
        (Type::Bool, &Value::Bool(is_on)) => switch(ui, label, is_on, differs),
        // A built-in component cannot hold a handle, so a joint has an id as plain text.
        (Type::Text, Value::Text(_))
            if path.field == "to" && std::ptr::eq(schema, built_in_schema()) =>
        {
            let fits =
                |row: &OutlineRow| row.built_ins.body.is_some() || row.built_ins.collider.is_some();
            let chosen = pickers::entity(ui, label, current, fits, outline);
            chosen.map(|id| id.as_str().unwrap_or_default().into())
        }
        (Type::Text | Type::Topic, Value::Text(text)) => {
            text_box(ui, label, text, differs).map(Value::Text)
        }
        (ty @ Type::Int { .. }, &Value::Int(int)) if int.unsigned_abs() <= MAX_EXACT_INTEGER => {
            number(ui, label, value, (ty, *range), differs).map(Value::Float)
        }
        (ty @ (Type::F32 | Type::F64 | Type::Duration | Type::Timer { .. }), _) => {
            number(ui, label, value, (ty, *range), differs).map(Value::Float)
        }
        (ty @ (Type::Vector { .. } | Type::Rotation), _) => {
            let element =
                if let Type::Vector { element, .. } = ty { &schema[*element] } else { &Type::F32 };
            let is_angle = *ty == Type::Rotation || path.field == "rotation";
            let edited = vector(ui, label, value, (element, *range), is_angle, |step| {
                is_mixed(mixed, &path.join(step))
            });
            return edited.map(|(step, it)| (path.join(step), Value::Float(it)));
        }
        (Type::Color, _) => color(ui, label, color_from_value(value).unwrap_or_default(), differs),
        (Type::Entity { requires }, _) => {
            let fits = |row: &OutlineRow| requires.as_ref().is_none_or(|it| row.has(schema, it));
            pickers::entity(ui, label, current, fits, outline)
        }
        (Type::Asset { kind }, _) => pickers::asset(ui, label, current, kind, files),
        _ => json(ui, label, value, differs),
    };
    edited.map(|value| (path.clone(), value))
}

/// The editor for a value that has no type. What it returns keeps that shape, unless it is typed as JSON.
pub(in crate::ui) fn by_shape(
    ui: &mut Ui,
    label: &Response,
    path: &FieldPath,
    value: &Value,
    mixed: &[FieldPath],
) -> Option<(FieldPath, Value)> {
    let differs = is_mixed(mixed, path);
    let is_float = |it: &Value| matches!(it, Value::Float(_));
    let is_hex_code = |text: &str| text.starts_with('#') && [7, 9].contains(&text.len());
    let edited = match value {
        Value::Bool(is_on) => switch(ui, label, *is_on, differs),
        Value::Int(int) if int.unsigned_abs() <= MAX_EXACT_INTEGER => {
            let ty = Type::Int { bytes: 8, signed: true };
            number(ui, label, value, (&ty, None), differs).map(|it| Value::Int(it.round() as i64))
        }
        Value::Float(_) => number(ui, label, value, (&Type::F64, None), differs).map(Value::Float),
        Value::Text(text) => match color_from_value(value).filter(|_| is_hex_code(text)) {
            Some(shown) => color(ui, label, shown, differs),
            None => text_box(ui, label, text, differs).map(Value::Text),
        },
        Value::List(parts) if (2..=4).contains(&parts.len()) && parts.iter().all(is_float) => {
            let (step, part) = vector(ui, label, value, (&Type::F64, None), false, |step| {
                is_mixed(mixed, &path.join(step))
            })?;
            return Some((path.join(step), Value::Float(part)));
        }
        _ => json(ui, label, value, differs),
    };
    Some((path.clone(), edited?))
}

/// Three switches, for X, Y and Z.
pub(super) fn axis_switches(ui: &mut Ui, slot: &Slot<'_>) -> Option<(FieldPath, Value)> {
    let mut edited = None;
    for (index, (part, axis)) in slot.value.as_list()?.iter().zip(["X", "Y", "Z"]).enumerate() {
        let mut is_on = *part == Value::Bool(true);
        let differs = is_mixed(slot.mixed, &slot.path.join(Step::Index(index)));
        let response = ui.add(
            Checkbox::new(&mut is_on, RichText::new(axis).color(theme::AXES[index]))
                .indeterminate(differs),
        );
        response.widget_info(|| {
            WidgetInfo::selected(Role::CheckBox, true, is_on, format!("{} {axis}", slot.path))
        });
        if response.changed() {
            edited = Some((slot.path.join(Step::Index(index)), is_on.into()));
        }
        ui.add_space(theme::GAP);
    }
    edited
}

/// A bare checkbox, and its new state if it was clicked. A mixed one goes on.
pub(in crate::ui) fn checkbox(
    ui: &mut Ui,
    is_on: bool,
    is_mixed: bool,
) -> (Response, Option<bool>) {
    let mut is_on = is_on && !is_mixed;
    let response = ui.add(Checkbox::without_text(&mut is_on).indeterminate(is_mixed));
    let changed = response.changed().then_some(is_on);
    (response, changed)
}

fn switch(ui: &mut Ui, label: &Response, is_on: bool, is_mixed: bool) -> Option<Value> {
    let (response, changed) = checkbox(ui, is_on, is_mixed);
    response.labelled_by(label.id);
    changed.map(Value::Bool)
}

fn json(ui: &mut Ui, label: &Response, value: &Value, is_mixed: bool) -> Option<Value> {
    let text = text_box(ui, label, &value.to_json().to_string(), is_mixed)?;
    Some(serde_json::from_str::<serde_json::Value>(&text).map_or(Value::Text(text), Value::from))
}

fn color(ui: &mut Ui, label: &Response, color: Color, is_mixed: bool) -> Option<Value> {
    let mut bytes = color.to_array().map(|part| (part * 255.0).round() as u8);
    ui.spacing_mut().interact_size.x = ui.available_width() * SWATCH_SHARE;
    // The picker blackens a clear colour just by showing it.
    let mut picked = bytes;
    let is_picked =
        ui.color_edit_button_srgba_unmultiplied(&mut picked).labelled_by(label.id).changed();
    if is_picked {
        bytes = picked;
    }
    let hex = color_to_value(bytes.map(|byte| f32::from(byte) / 255.0).into());
    // The session says what is wrong with text that is no colour.
    let typed = text_box(ui, label, hex.as_str().unwrap_or_default(), is_mixed)
        .map(|text| Value::Text(format!("#{}", text.trim().trim_start_matches('#'))));
    typed.or(is_picked.then_some(hex))
}

/// Keeps its own text while it has the focus, and returns that when it is entered.
pub(super) fn text_box(
    ui: &mut Ui,
    label: &Response,
    current: &str,
    is_mixed: bool,
) -> Option<String> {
    let (current, hint) = if is_mixed { ("", MIXED) } else { (current, "None") };
    let id = ui.scope_id().with("text");
    let draft: Option<String> = ui.data_mut(|data| data.remove_temp(id));
    let mut text = draft.clone().unwrap_or_else(|| current.to_owned());
    let response = ui
        .add(TextEdit::singleline(&mut text).id(id).hint_text(hint).desired_width(f32::INFINITY))
        .labelled_by(label.id);
    let draft = (draft.is_some() || response.changed()).then_some(text)?;
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, draft));
        return None;
    }
    Some(draft)
}
