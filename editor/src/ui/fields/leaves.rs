//! The editors that fit on one row.

use super::pickers;
use super::slot::Slot;
use crate::ui::theme;
use egui::{
    DragValue, Response, RichText, Role, Slider, SliderClamping, TextEdit, Ui, WidgetInfo, vec2,
};
use rekindle::Color;
use rekindle_model::component::built_in_schema;
use rekindle_model::schema::{Schema, Type, color_from_value, color_to_value};
use rekindle_model::snapshot::{Outline, OutlineRow};
use rekindle_model::value::{FieldPath, Step, Value};

/// The share of a row that the number beside a slider takes.
const NUMBER_SHARE: f32 = 0.32;
/// The share of a row that the swatch beside a hex code takes.
const SWATCH_SHARE: f32 = 0.45;
/// Beyond this, a drag would round an integer, so it is edited as text.
const MAX_EXACT_INTEGER: u64 = 1 << 53;

/// The least and greatest number to offer.
type Range = Option<(f64, f64)>;

/// Gives what the user changed. `outline` and `files` are what a reference and an asset can be.
pub(super) fn leaf(
    ui: &mut Ui,
    label: &Response,
    slot: &Slot<'_>,
    schema: &Schema,
    outline: &Outline,
    files: &[String],
) -> Option<(FieldPath, Value)> {
    let Slot { path, value, range, .. } = slot;
    let edited = match (&schema[slot.ty], *value) {
        (Type::Bool, &Value::Bool(is_on)) => switch(ui, label, is_on),
        // A built-in component cannot hold a handle, so a joint has an id as plain text.
        (Type::Text, Value::Text(id))
            if path.field == "to" && std::ptr::eq(schema, built_in_schema()) =>
        {
            let fits =
                |row: &OutlineRow| row.built_ins.body.is_some() || row.built_ins.collider.is_some();
            let chosen = pickers::entity(
                ui,
                label,
                Some(id.as_str()).filter(|it| !it.is_empty()),
                fits,
                outline,
            );
            chosen.map(|id| id.as_str().unwrap_or_default().into())
        }
        (Type::Text | Type::Topic, Value::Text(text)) => text_box(ui, label, text).map(Value::Text),
        (ty @ Type::Int { .. }, &Value::Int(int)) if int.unsigned_abs() <= MAX_EXACT_INTEGER => {
            number(ui, label, value, ty, *range).map(Value::Float)
        }
        (ty @ (Type::F32 | Type::F64 | Type::Duration | Type::Timer { .. }), _) => {
            number(ui, label, value, ty, *range).map(Value::Float)
        }
        (ty @ (Type::Vector { .. } | Type::Rotation), _) => {
            let element =
                if let Type::Vector { element, .. } = ty { &schema[*element] } else { &Type::F32 };
            let is_angle = *ty == Type::Rotation || path.field == "rotation";
            let edited = vector(ui, label, value, element, *range, is_angle);
            return edited.map(|(step, it)| (path.join(step), Value::Float(it)));
        }
        (Type::Color, _) => color(ui, label, color_from_value(value).unwrap_or_default()),
        (Type::Entity { requires }, _) => {
            let fits = |row: &OutlineRow| requires.as_ref().is_none_or(|it| row.has(schema, it));
            pickers::entity(ui, label, value.as_str(), fits, outline)
        }
        (Type::Asset { kind }, _) => pickers::asset(ui, label, value.as_str(), kind, files),
        _ => json(ui, label, value),
    };
    edited.map(|value| (path.clone(), value))
}

/// The editor for a value that has no type. What it returns keeps that shape, unless it is typed as JSON.
pub(in crate::ui) fn by_shape(
    ui: &mut Ui,
    label: &Response,
    path: &FieldPath,
    value: &Value,
) -> Option<(FieldPath, Value)> {
    let is_float = |it: &Value| matches!(it, Value::Float(_));
    let is_hex_code = |text: &str| text.starts_with('#') && [7, 9].contains(&text.len());
    let edited = match value {
        Value::Bool(is_on) => switch(ui, label, *is_on),
        Value::Int(int) if int.unsigned_abs() <= MAX_EXACT_INTEGER => {
            let ty = Type::Int { bytes: 8, signed: true };
            number(ui, label, value, &ty, None).map(|it| Value::Int(it.round() as i64))
        }
        Value::Float(_) => number(ui, label, value, &Type::F64, None).map(Value::Float),
        Value::Text(text) => match color_from_value(value).filter(|_| is_hex_code(text)) {
            Some(shown) => color(ui, label, shown),
            None => text_box(ui, label, text).map(Value::Text),
        },
        Value::List(parts) if (2..=4).contains(&parts.len()) && parts.iter().all(is_float) => {
            let (step, part) = vector(ui, label, value, &Type::F64, None, false)?;
            return Some((path.join(step), Value::Float(part)));
        }
        _ => json(ui, label, value),
    };
    Some((path.clone(), edited?))
}

/// Three switches, for X, Y and Z.
pub(super) fn axis_switches(ui: &mut Ui, slot: &Slot<'_>) -> Option<(FieldPath, Value)> {
    let mut edited = None;
    for (index, (part, axis)) in slot.value.as_list()?.iter().zip(["X", "Y", "Z"]).enumerate() {
        let mut is_on = *part == Value::Bool(true);
        let response = ui.checkbox(&mut is_on, RichText::new(axis).color(theme::AXES[index]));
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

fn switch(ui: &mut Ui, label: &Response, mut is_on: bool) -> Option<Value> {
    let response = ui.add(egui::Checkbox::without_text(&mut is_on)).labelled_by(label.id);
    response.changed().then_some(is_on.into())
}

fn json(ui: &mut Ui, label: &Response, value: &Value) -> Option<Value> {
    let text = text_box(ui, label, &value.to_json().to_string())?;
    Some(serde_json::from_str::<serde_json::Value>(&text).map_or(Value::Text(text), Value::from))
}

/// Returns the coordinate that was changed.
fn vector(
    ui: &mut Ui,
    label: &Response,
    value: &Value,
    element: &Type,
    range: Range,
    is_angle: bool,
) -> Option<(Step, f64)> {
    let (parts, mut edited) = (value.as_list()?, None);
    let gaps = ui.spacing().item_spacing.x * (parts.len() as f32 - 1.0);
    let size =
        vec2((ui.available_width() - gaps) / parts.len() as f32, ui.spacing().interact_size.y);
    for (index, part) in parts.iter().enumerate() {
        let mut number = part.as_f64().unwrap_or_default();
        let drag = drag_value(&mut number, element, range);
        let response =
            ui.add_sized(size, if is_angle { drag.speed(0.5) } else { drag }).labelled_by(label.id);
        let edge = response.rect.shrink2(vec2(0.0, theme::GAP / 2.0));
        ui.painter().rect_filled(
            edge.with_max_x(edge.min.x + 2.0),
            1,
            theme::AXES[index % theme::AXES.len()],
        );
        if response.changed() {
            edited = Some((Step::Index(index), number));
        }
    }
    edited
}

fn number(ui: &mut Ui, label: &Response, value: &Value, ty: &Type, range: Range) -> Option<f64> {
    let mut number = value.as_f64().unwrap_or_default();
    let mut is_changed = false;
    if let Some((min, max)) = range.filter(|(min, max)| min.is_finite() && max.is_finite()) {
        ui.spacing_mut().slider_width = ui.available_width() * (1.0 - NUMBER_SHARE);
        let is_integer = matches!(ty, Type::Int { .. });
        let (min, max) = if is_integer { (min.ceil(), max.floor()) } else { (min, max) };
        let slider =
            Slider::new(&mut number, min..=max).show_value(false).clamping(SliderClamping::Edits);
        is_changed = ui
            .add(if is_integer { slider.integer() } else { slider })
            .labelled_by(label.id)
            .changed();
    }
    let size = vec2(ui.available_width(), ui.spacing().interact_size.y);
    is_changed |=
        ui.add_sized(size, drag_value(&mut number, ty, range)).labelled_by(label.id).changed();
    is_changed.then_some(number)
}

fn drag_value<'a>(number: &'a mut f64, ty: &Type, range: Range) -> DragValue<'a> {
    let (min, max) = range.unwrap_or((f64::NEG_INFINITY, f64::INFINITY));
    let speed = Some((max - min) / 300.0).filter(|it| it.is_finite());
    let speed = speed
        .unwrap_or_else(|| if number.is_finite() { (number.abs() / 200.0).max(0.02) } else { 1.0 });
    // Leaving the box enters its text, which would round or clamp a value that was only looked at.
    let (shown, whole) = (short(*number, 0..=0), number.to_string());
    let parse = move |text: &str| {
        let is_untouched = text == shown || text == whole;
        text.trim().replace('−', "-").parse().ok().filter(|_| !is_untouched)
    };
    let drag = DragValue::new(number)
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .custom_parser(parse);
    match *ty {
        Type::Int { bytes, signed } => {
            let limit =
                2f64.powi(i32::from(bytes) * 8 - i32::from(signed)).min(MAX_EXACT_INTEGER as f64);
            let least = if signed { -limit } else { 0.0 };
            let drag = drag.range(min.ceil().max(least)..=max.floor().min(limit - 1.0));
            drag.speed(speed.max(0.1)).max_decimals(0)
        }
        Type::Duration | Type::Timer { .. } => {
            // A timer holds a moment of game time.
            let drag =
                if matches!(ty, Type::Timer { .. }) { drag.prefix("ends at ") } else { drag };
            drag.range(min.max(0.0)..=max).speed(speed).suffix(" s").custom_formatter(short)
        }
        _ => drag.range(min..=max).speed(speed).custom_formatter(short),
    }
}

/// About four digits, which fit a third of a row.
fn short(number: f64, _: std::ops::RangeInclusive<usize>) -> String {
    if number != 0.0 && number.is_finite() && !(1e-3..1e7).contains(&number.abs()) {
        return format!("{number:.*e}", if number.abs() < 1e-5 { 0 } else { 2 });
    }
    let scale = 10f64.powf((3.0 - number.abs().log10().floor()).clamp(1.0, 3.0));
    ((number * scale).round() / scale + 0.0).to_string()
}

fn color(ui: &mut Ui, label: &Response, color: Color) -> Option<Value> {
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
    let typed = text_box(ui, label, hex.as_str().unwrap_or_default())
        .map(|text| Value::Text(format!("#{}", text.trim().trim_start_matches('#'))));
    typed.or(is_picked.then_some(hex))
}

/// Keeps its own text while it has the focus, and returns that when it is entered.
pub(super) fn text_box(ui: &mut Ui, label: &Response, current: &str) -> Option<String> {
    let id = ui.scope_id().with("text");
    let draft: Option<String> = ui.data_mut(|data| data.remove_temp(id));
    let mut text = draft.clone().unwrap_or_else(|| current.to_owned());
    let response = ui
        .add(TextEdit::singleline(&mut text).id(id).hint_text("None").desired_width(f32::INFINITY))
        .labelled_by(label.id);
    let draft = (draft.is_some() || response.changed()).then_some(text)?;
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, draft));
        return None;
    }
    Some(draft)
}
