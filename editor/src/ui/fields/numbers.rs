//! The editors for numbers, which are dragged or typed.

use super::slot::MIXED;
use crate::ui::theme;
use egui::{DragValue, Response, Slider, SliderClamping, Ui, vec2};
use rekindle_model::schema::Type;
use rekindle_model::value::{Step, Value};
use std::cell::Cell;

/// The share of a row that the number beside a slider takes.
const NUMBER_SHARE: f32 = 0.32;
/// Beyond this, a drag would round an integer, so it is edited as text.
pub(super) const MAX_EXACT_INTEGER: u64 = 1 << 53;
/// A longer text is no sum that someone has typed.
const MAX_SUM_BYTES: usize = 200;

/// The least and greatest number to offer.
type Range = Option<(f64, f64)>;

/// Returns the coordinate that was changed.
pub(super) fn vector(
    ui: &mut Ui,
    label: &Response,
    value: &Value,
    (element, range): (&Type, Range),
    is_angle: bool,
    is_mixed: impl Fn(Step) -> bool,
) -> Option<(Step, f64)> {
    let (parts, mut edited) = (value.as_list()?, None);
    let gaps = ui.spacing().item_spacing.x * (parts.len() as f32 - 1.0);
    let size =
        vec2((ui.available_width() - gaps) / parts.len() as f32, ui.spacing().interact_size.y);
    for (index, part) in parts.iter().enumerate() {
        let mut number = part.as_f64().unwrap_or_default();
        let is_typed = Cell::new(false);
        let drag =
            drag_value(&mut number, (element, range), is_mixed(Step::Index(index)), &is_typed);
        let response =
            ui.add_sized(size, if is_angle { drag.speed(0.5) } else { drag }).labelled_by(label.id);
        let edge = response.rect.shrink2(vec2(0.0, theme::GAP / 2.0));
        ui.painter().rect_filled(
            edge.with_max_x(edge.min.x + 2.0),
            1,
            theme::AXES[index % theme::AXES.len()],
        );
        if response.changed() || is_typed.get() {
            edited = Some((Step::Index(index), number));
        }
    }
    edited
}

pub(super) fn number(
    ui: &mut Ui,
    label: &Response,
    value: &Value,
    (ty, range): (&Type, Range),
    is_mixed: bool,
) -> Option<f64> {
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
    let is_typed = Cell::new(false);
    is_changed |= ui
        .add_sized(size, drag_value(&mut number, (ty, range), is_mixed, &is_typed))
        .labelled_by(label.id)
        .changed();
    (is_changed || is_typed.get()).then_some(number)
}

/// A mixed one sets `is_typed`, as the number that it has already is then news to the others.
fn drag_value<'a>(
    number: &'a mut f64,
    (ty, range): (&Type, Range),
    is_mixed: bool,
    is_typed: &'a Cell<bool>,
) -> DragValue<'a> {
    let (min, max) = range.unwrap_or((f64::NEG_INFINITY, f64::INFINITY));
    let speed = Some((max - min) / 300.0).filter(|it| it.is_finite());
    let speed = speed
        .unwrap_or_else(|| if number.is_finite() { (number.abs() / 200.0).max(0.02) } else { 1.0 });
    // Leaving the box enters its text, which would round or clamp a value that was only looked at.
    let (shown, whole) = (short(*number, 0..=0), number.to_string());
    let parse = move |text: &str| {
        let is_untouched = !is_mixed && (text == shown || text == whole);
        evaluate(text).filter(|_| !is_untouched).inspect(|_| is_typed.set(is_mixed))
    };
    let drag = DragValue::new(number)
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .custom_parser(parse);
    let drag = match *ty {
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
    };
    if is_mixed { drag.custom_formatter(|_, _| MIXED.into()) } else { drag }
}

/// About four digits, which fit a third of a row.
fn short(number: f64, _: std::ops::RangeInclusive<usize>) -> String {
    if number != 0.0 && number.is_finite() && !(1e-3..1e7).contains(&number.abs()) {
        return format!("{number:.*e}", if number.abs() < 1e-5 { 0 } else { 2 });
    }
    let scale = 10f64.powf((3.0 - number.abs().log10().floor()).clamp(1.0, 3.0));
    ((number * scale).round() / scale + 0.0).to_string()
}

/// A number, or a sum such as `1/2` or `3 * (0.5 + 2)`.
fn evaluate(text: &str) -> Option<f64> {
    let text = text.trim().replace('−', "-");
    let sum = || exmex::eval_str::<f64>(&text).ok().filter(|it| it.is_finite());
    text.parse().ok().or_else(|| (text.len() <= MAX_SUM_BYTES).then(sum)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_are_worked_out_and_anything_else_changes_nothing() {
        for (text, number) in [
            ("1/2", 0.5),
            (" −3 ", -3.0),
            ("2+3*4", 14.0),
            ("-(1+2)/4", -0.75),
            ("8/2/2", 2.0),
            ("5-2-1", 2.0),
            (".5*3", 1.5),
            ("1e3", 1000.0),
            ("2^3", 8.0),
        ] {
            assert_eq!(evaluate(text), Some(number), "{text}");
        }
        for text in ["", "1/0", "1/", "x", "(1", "1 2", MIXED, &"(".repeat(100_000)] {
            assert_eq!(evaluate(text), None, "{text}");
        }
    }
}
