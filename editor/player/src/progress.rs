//! Says, in a corner of a view, which files are still being read.

use crate::theme;
use egui::{Align, Layout, Rect, Ui, UiBuilder};

/// Most files are there before it has faded in, and then it is never seen.
const FADE_SECONDS: f32 = 0.6;

/// It keeps the frames coming, in which the files are taken in.
pub fn show_loading<'a>(ui: &mut Ui, rect: Rect, mut paths: impl Iterator<Item = &'a str>) {
    let first = paths.next();
    let seconds = if first.is_some() { FADE_SECONDS } else { 0.0 };
    let faded_in =
        ui.ctx().animate_bool_with_time(ui.scope_id().with("loading"), first.is_some(), seconds);
    let Some(first) = first else { return };
    let text = match paths.count() {
        0 => format!("Loading {first}"),
        more => format!("Loading {first} and {more} more"),
    };
    let corner = rect.shrink(theme::GAP).with_min_y(rect.max.y - theme::GAP - theme::ROW);
    let mut ui = ui
        .new_child(UiBuilder::new().max_rect(corner).layout(Layout::left_to_right(Align::Center)));
    ui.set_opacity((2.0 * faded_in - 1.0).max(0.0));
    theme::band(theme::PANEL).inner_margin(theme::GAP / 2.0).corner_radius(theme::RADIUS).show(
        &mut ui,
        |ui| {
            ui.spinner();
            ui.label(text);
        },
    );
    ui.ctx().request_repaint();
}
