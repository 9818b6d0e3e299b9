//! Where the time of a tick goes.

use crate::ui::shell::Shell;
use crate::ui::{theme, widgets};
use egui::{ScrollArea, Ui};

pub(in crate::ui) fn show(ui: &mut Ui, shell: &Shell<'_>) {
    let timeline = shell.client.mirror().timeline.clone();
    let total: f64 = timeline.profile.iter().map(|cost| cost.microseconds_per_tick).sum();
    if total == 0.0 {
        return widgets::hint(ui, "During play, the time that each behaviour takes appears here.");
    }
    widgets::toolbar(ui, |ui| {
        let share = total * shell.status.span.tick_rate / 1e4;
        widgets::at_left(ui, |ui| {
            ui.label(widgets::faint(format!(
                "A tick takes {:.3} ms, {share:.1}% of its time",
                total / 1000.0
            )))
        });
    });
    ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        theme::ROW,
        timeline.profile.len(),
        |ui, visible| {
            for cost in &timeline.profile[visible] {
                widgets::row(ui, |ui| {
                    let bar = ui.max_rect().shrink2(egui::vec2(theme::GAP / 2.0, 2.0));
                    let filled = bar.with_max_x(
                        bar.lerp_inside([(cost.microseconds_per_tick / total) as f32, 0.0]).x,
                    );
                    ui.painter().rect_filled(filled, theme::RADIUS, theme::ACCENT_DIM);
                    ui.add_space(theme::GAP);
                    ui.label(widgets::strong(
                        cost.behaviour.as_deref().unwrap_or("Physics, messages and the rest"),
                    ));
                    cost.behaviour.iter().for_each(|_| {
                        drop(ui.label(widgets::faint(format!("× {}", cost.scripts))))
                    });
                    widgets::at_right(ui, |ui| {
                        ui.add_space(theme::GAP);
                        ui.label(format!("{:.1} µs", cost.microseconds_per_tick));
                    });
                });
            }
        },
    );
}
