//! Pinned fields over the timeline.

use crate::ui::shell::Shell;
use crate::ui::{theme, widgets};
use egui::{Label, RichText, Ui};
use egui_plot::{Line, Plot, VLine};
use lucide_icons::Icon;
use rekindle_session::{Pin, command};

pub(in crate::ui) fn show(ui: &mut Ui, shell: &Shell<'_>) {
    let (timeline, span) = (shell.client.mirror().timeline.clone(), &shell.status.span);
    if timeline.plots.is_empty() {
        return widgets::hint(
            ui,
            "Right-click the name of a number in the inspector to plot it here.",
        );
    }
    let plots = || timeline.plots.iter().zip(theme::SERIES.into_iter().cycle());
    theme::band(theme::PANEL).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            for (plot, color) in plots() {
                let progress = if plot.is_complete { "" } else { " …" };
                ui.add(
                    Label::new(RichText::new(name_of(&plot.pin) + progress).color(color)).extend(),
                );
                if widgets::icon_button(ui, Icon::X, &format!("Unpin {}", name_of(&plot.pin)))
                    .clicked()
                {
                    shell.client.send(command::Unpin::from(plot.pin.clone()));
                }
            }
        });
    });
    let chart = Plot::new("plots")
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false);
    let chart = chart
        .show_background(false)
        .x_axis_formatter(|mark, _| format!("Tick {}", mark.value))
        .grid_color(theme::HOVER)
        .include_x(span.first as f64)
        .include_x(span.last as f64);
    let shown = chart.show(ui, |chart| {
        for (plot, color) in plots() {
            let points: Vec<[f64; 2]> =
                plot.points.iter().map(|&(frame, value)| [frame as f64, value.into()]).collect();
            chart.line(Line::new(name_of(&plot.pin), points).color(color));
        }
        chart.vline(VLine::new("", shell.status.frame as f64).color(theme::ACCENT));
        chart.pointer_coordinate()
    });
    shown.response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Chart"));
    let is_steering = shown.response.clicked() || shown.response.drag_delta().x != 0.0;
    if let Some(pointer) = shown.inner.filter(|_| is_steering && shell.is_in_play()) {
        shell.client.send(command::Scrub {
            frame: (pointer.x.round() as u64).clamp(span.first, span.last),
        });
    }
}

fn name_of(Pin { entity, component, path }: &Pin) -> String {
    format!("{entity}: {component}.{path}")
}
