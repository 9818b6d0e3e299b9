//! The compiler's messages, and the log.

use super::{theme, widgets};
use crate::client::Client;
use egui::{Color32, Label, RichText, ScrollArea, Ui};
use lucide_icons::Icon;
use rekindle_host::diagnostic::{Diagnostic, Level};
use rekindle_host::session::{BuildState, LogLine, Status};

#[derive(Default)]
pub(super) struct Console {
    shows_build: bool,
    was_failed: bool,
}

impl Console {
    pub(super) fn show(&mut self, ui: &mut Ui, client: &Client, status: &Status) {
        // A failure brings its errors to the front, and the fix puts the log back.
        if !matches!(status.build, BuildState::Building(_)) {
            let is_failed = status.build == BuildState::Failed;
            if std::mem::replace(&mut self.was_failed, is_failed) != is_failed {
                self.shows_build = is_failed;
            }
        }
        let mut diagnostics = client.heard().diagnostics.clone();
        diagnostics.retain(|it| self.was_failed || it.level != Level::Error);
        widgets::header(ui, |ui| {
            let problems = match diagnostics.len() {
                0 => "Problems".to_owned(),
                count => format!("Problems ({count})"),
            };
            for (shows_build, title) in [(false, "Console".to_owned()), (true, problems)] {
                let is_current = self.shows_build == shows_build;
                let color = if is_current { theme::TEXT_STRONG } else { theme::TEXT_FAINT };
                if ui
                    .add(egui::Button::new(widgets::strong(title).color(color)).frame(false))
                    .clicked()
                {
                    self.shows_build = shows_build;
                }
                ui.add_space(theme::GAP);
            }
            if widgets::at_right(ui, |ui| {
                widgets::icon_button(ui, Icon::Eraser, "Clear the console")
            })
            .clicked()
            {
                client.heard().console.clear();
            }
        });
        if self.shows_build { show_diagnostics(ui, &diagnostics) } else { show_log(ui, client) }
    }
}

fn show_diagnostics(ui: &mut Ui, diagnostics: &[Diagnostic]) {
    if diagnostics.is_empty() {
        return widgets::hint(ui, "The compiler has no complaints.");
    }
    ScrollArea::both().id_salt("problems").auto_shrink(false).show(ui, |ui| {
        for diagnostic in diagnostics {
            ui.add_space(theme::GAP / 2.0);
            let (headline, detail) =
                diagnostic.rendered.split_once('\n').unwrap_or((&diagnostic.rendered, ""));
            theme::band(Color32::TRANSPARENT).show(ui, |ui| {
                for (text, color) in
                    [(headline, theme::level_color(diagnostic.level)), (detail, theme::TEXT)]
                {
                    ui.add(
                        Label::new(RichText::new(text).monospace().color(color))
                            .extend()
                            .selectable(true),
                    );
                }
            });
        }
    });
}

fn show_log(ui: &mut Ui, client: &Client) {
    let count = client.heard().console.len();
    if count == 0 {
        return widgets::hint(ui, "What behaviours write with info! or println! appears here.");
    }
    let area = ScrollArea::vertical().id_salt("log").auto_shrink(false).stick_to_bottom(true);
    area.show_rows(ui, theme::ROW, count, |ui, visible| {
        let lines: Vec<LogLine> = client
            .heard()
            .console
            .iter()
            .skip(visible.start)
            .take(visible.len())
            .cloned()
            .collect();
        lines.iter().for_each(|line| widgets::row(ui, |ui| show_line(ui, line)));
    });
}

fn show_line(ui: &mut Ui, line: &LogLine) {
    let icon = match line.level {
        Level::Debug => Icon::Dot,
        Level::Info => Icon::Info,
        Level::Warning => Icon::TriangleAlert,
        Level::Error => Icon::CircleX,
    };
    let color = theme::level_color(line.level);
    ui.add_space(theme::GAP);
    widgets::icon(ui, icon, if line.level == Level::Info { theme::TEXT_FAINT } else { color });
    if let (Some(entity), Some(frame)) = (&line.entity, line.frame) {
        ui.label(widgets::faint(format!("Tick {frame} · {entity} ")));
    }
    ui.add(Label::new(RichText::new(&line.message).color(color)).truncate().selectable(true));
}
