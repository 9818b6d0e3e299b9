//! Why a command was refused, for a few seconds, at the top of the window.

use super::{theme, widgets};
use egui::{Align2, Area, Context, Frame, Id, Label, Order, Role, WidgetInfo, vec2};
use lucide_icons::Icon;
use std::time::Duration;

const SECONDS_SHOWN: f64 = 5.0;
/// The console has the rest.
const MAX_CHARACTERS: usize = 300;

pub(super) struct Toast {
    text: String,
    /// On egui's clock.
    ends_at: f64,
}

impl Toast {
    pub(super) fn new(reason: &str, context: &Context) -> Self {
        let ends_at = context.input(|input| input.time) + SECONDS_SHOWN;
        Self { text: reason.chars().take(MAX_CHARACTERS).collect(), ends_at }
    }

    /// Returns whether its time is not yet up.
    pub(super) fn show(&self, context: &Context) -> bool {
        let seconds_left = self.ends_at - context.input(|input| input.time);
        if seconds_left <= 0.0 {
            return false;
        }
        context.request_repaint_after(Duration::from_secs_f64(seconds_left));
        let area = Area::new(Id::unique("toast").with(&self.text))
            .order(Order::Tooltip)
            .anchor(Align2::CENTER_TOP, vec2(0.0, theme::BAR_HEIGHT + 3.0 * theme::ROW))
            .interactable(false);
        area.show(context, |ui| {
            let fill = theme::PANEL.lerp_to_gamma(theme::ERROR, 0.2);
            Frame::popup(ui.style()).fill(fill).inner_margin(theme::GAP).show(ui, |ui| {
                ui.set_max_width(theme::DIALOG_WIDTH);
                ui.horizontal(|ui| {
                    widgets::icon(ui, Icon::CircleX, theme::ERROR);
                    let text = ui.add(Label::new(widgets::strong(&self.text)).wrap());
                    let label = format!("Refused: {}", self.text);
                    text.widget_info(|| WidgetInfo::labeled(Role::Alert, true, &label));
                });
            });
        });
        true
    }
}
