//! A script's coroutines, and where each waits.

use crate::ui::{theme, widgets};
use egui::{Label, RichText, Ui};
use lucide_icons::Icon;
use rekindle_model::edit::Change;
use rekindle_model::view::TaskView;

pub(super) fn show(ui: &mut Ui, tasks: &[TaskView], changes: &mut Vec<Change>) {
    if !tasks.is_empty() {
        widgets::row(ui, |ui| ui.label(widgets::faint("Coroutines").font(theme::strong_font())));
    }
    for task in tasks {
        ui.push_id(task.id, |ui| show_task(ui, task, changes));
    }
}

fn show_task(ui: &mut Ui, task: &TaskView, changes: &mut Vec<Change>) {
    let TaskView { id, routine, state, remaining, is_halted } = task;
    let (icon, color) = if *is_halted {
        (Icon::TriangleAlert, theme::WARNING)
    } else {
        (Icon::Hourglass, theme::TEXT)
    };
    widgets::row(ui, |ui| {
        widgets::icon(ui, icon, color);
        widgets::at_right(ui, |ui| {
            if widgets::icon_button(ui, Icon::X, &format!("Cancel {routine}")).clicked() {
                changes.push(Change::CancelTask { task: *id });
            }
            if widgets::icon_button(ui, Icon::RotateCcw, &format!("Restart {routine}")).clicked() {
                changes.push(Change::RestartTask { task: *id });
            }
            if *is_halted {
                ui.colored_label(color, "halted");
            } else if let Some(seconds) = remaining {
                ui.colored_label(theme::ACCENT, format!("{seconds:.1} s left"));
            }
            widgets::at_left(ui, |ui| {
                ui.add(Label::new(RichText::new(routine).color(color)).truncate())
            });
        });
    });
    let indent =
        egui::Margin { left: (theme::INDENT + theme::GAP * 0.75) as i8, ..egui::Margin::ZERO };
    egui::Frame::new().inner_margin(indent).show(ui, |ui| {
        // Why it has halted is worth the room. A running one keeps to one line, so that nothing jumps.
        ui.add(if *is_halted {
            Label::new(RichText::new(state).color(color)).wrap()
        } else {
            Label::new(widgets::faint(state)).truncate()
        })
    });
}
