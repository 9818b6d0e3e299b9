//! The editors that fit on one row.

use super::{Form, Slot};
use crate::ui::shell::{DraggedEntities, payload};
use crate::ui::{theme, widgets};
use egui::{ComboBox, DragValue, Response, Slider, SliderClamping, TextEdit, Ui, vec2};
use rekindle::Color;
use rekindle_host::schema::{Type, color_from_value, color_to_value};
use rekindle_host::value::{Step, Value};

/// The share of a row that the number beside a slider takes.
const NUMBER_SHARE: f32 = 0.32;
/// The share of a row that the swatch beside a hex code takes.
const SWATCH_SHARE: f32 = 0.45;
/// Beyond this, a drag would round an integer, so it is edited as text.
const MAX_EXACT_INTEGER: u64 = 1 << 53;

impl Form<'_> {
    pub(super) fn leaf(&mut self, ui: &mut Ui, label: &Response, slot: &Slot<'_>) {
        let edited = match (&self.schema[slot.ty], slot.value) {
            (Type::Bool, &Value::Bool(mut is_on)) => {
                let response =
                    ui.add(egui::Checkbox::without_text(&mut is_on)).labelled_by(label.id);
                response.changed().then_some(is_on.into())
            }
            (Type::Text, Value::Text(text)) => text_box(ui, label, text).map(Value::Text),
            (Type::Int { .. }, &Value::Int(int)) if int.unsigned_abs() <= MAX_EXACT_INTEGER => {
                number(ui, label, slot, &self.schema[slot.ty])
            }
            (ty @ (Type::F32 | Type::F64 | Type::Duration | Type::Timer), _) => {
                number(ui, label, slot, ty)
            }
            (Type::Vector { element, .. }, _) => {
                return self.vector(ui, label, slot, &self.schema[*element]);
            }
            (Type::Rotation, _) => return self.vector(ui, label, slot, &Type::F32),
            (Type::Color, value) => color(ui, label, color_from_value(value).unwrap_or_default()),
            (Type::Entity { requires }, value) => {
                self.reference(ui, label, value, requires.as_deref())
            }
            (_, value) => text_box(ui, label, &value.to_json().to_string()).map(|text| {
                serde_json::from_str::<serde_json::Value>(&text)
                    .map_or(Value::Text(text), Value::from)
            }),
        };
        self.edits.extend(edited.map(|value| (slot.path.clone(), value)));
    }

    fn vector(&mut self, ui: &mut Ui, label: &Response, slot: &Slot<'_>, element: &Type) {
        let parts = slot.value.as_list().unwrap_or_default();
        let gaps = ui.spacing().item_spacing.x * (parts.len() as f32 - 1.0);
        let width = (ui.available_width() - gaps) / parts.len() as f32;
        let is_angle = self.schema[slot.ty] == Type::Rotation || slot.path.field == "rotation";
        for (index, part) in parts.iter().enumerate() {
            let mut number = part.as_f64().unwrap_or_default();
            let drag = drag_value(&mut number, element, slot.range);
            let drag = if is_angle { drag.speed(0.5) } else { drag };
            let response =
                ui.add_sized(vec2(width, ui.spacing().interact_size.y), drag).labelled_by(label.id);
            let edge = response
                .rect
                .shrink2(vec2(0.0, theme::GAP / 2.0))
                .with_max_x(response.rect.min.x + 2.0);
            ui.painter().rect_filled(edge, 1, theme::AXES[index % theme::AXES.len()]);
            if response.changed() {
                self.edits.push((slot.path.join(Step::Index(index)), Value::Float(number)));
            }
        }
    }

    fn reference(
        &self,
        ui: &mut Ui,
        label: &Response,
        value: &Value,
        requires: Option<&str>,
    ) -> Option<Value> {
        let current = value.as_str();
        let shown = match current.map(|id| (id, self.outline.iter().find(|row| row.id == id))) {
            None => widgets::faint("None"),
            Some((_, Some(row))) => row.name.as_str().into(),
            Some((id, None)) => widgets::faint(format!("{id} (missing)")),
        };
        let menu = ComboBox::from_id_salt("entity")
            .width(ui.available_width())
            .truncate()
            .selected_text(shown);
        let menu = menu.show_ui(ui, |ui| {
            let mut chosen =
                ui.selectable_label(current.is_none(), "None").clicked().then_some(Value::Null);
            let mut rows = self.outline.iter().filter(|row| requires.is_none_or(|it| row.has(it)));
            for row in rows.by_ref().take(super::PAGE) {
                if ui.selectable_label(current == Some(&row.id), &row.name).clicked() {
                    chosen = Some(row.id.as_str().into());
                }
            }
            rows.next().map(|_| ui.label(widgets::faint("Drag any other from the hierarchy.")));
            chosen
        });
        let dropped = payload::<DraggedEntities>(&menu.response.labelled_by(label.id));
        menu.inner.flatten().or_else(|| Some(dropped?.0.last()?.as_str().into()))
    }
}

fn number(ui: &mut Ui, label: &Response, slot: &Slot<'_>, ty: &Type) -> Option<Value> {
    let mut number = slot.value.as_f64().unwrap_or_default();
    let mut is_changed = false;
    if let Some((min, max)) = slot.range.filter(|(min, max)| min.is_finite() && max.is_finite()) {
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
        ui.add_sized(size, drag_value(&mut number, ty, slot.range)).labelled_by(label.id).changed();
    is_changed.then_some(Value::Float(number))
}

fn drag_value<'a>(number: &'a mut f64, ty: &Type, range: Option<(f64, f64)>) -> DragValue<'a> {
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
        Type::Duration | Type::Timer => {
            drag.range(min.max(0.0)..=max).speed(speed).suffix(" s").custom_formatter(short)
        }
        _ => drag.range(min..=max).speed(speed).custom_formatter(short),
    }
}

/// About four digits, which fit a third of a row.
fn short(number: f64, _: std::ops::RangeInclusive<usize>) -> String {
    if number != 0.0 && number.is_finite() && !(1e-3..1e7).contains(&number.abs()) {
        return format!("{number:.2e}");
    }
    let scale = 10f64.powf((3.0 - number.abs().log10().floor()).clamp(1.0, 3.0));
    ((number * scale).round() / scale + 0.0).to_string()
}

fn color(ui: &mut Ui, label: &Response, color: Color) -> Option<Value> {
    let mut bytes = color.to_array().map(|part| (part * 255.0).round() as u8);
    ui.spacing_mut().interact_size.x = ui.available_width() * SWATCH_SHARE;
    let is_picked =
        ui.color_edit_button_srgba_unmultiplied(&mut bytes).labelled_by(label.id).changed();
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
