//! The compiler's messages.

use super::action::Action;
use super::shell::Shell;
use super::{theme, widgets};
use egui::{Color32, CursorIcon, Label, RichText, ScrollArea, Sense, Ui};

pub(super) fn show(ui: &mut Ui, shell: &mut Shell<'_>) {
    let diagnostics = shell.client.mirror().diagnostics.clone();
    if diagnostics.is_empty() {
        return widgets::hint(ui, "The compiler has no complaints.");
    }
    ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        for diagnostic in diagnostics {
            let (headline, detail) =
                diagnostic.rendered.split_once('\n').unwrap_or((&diagnostic.rendered, ""));
            let code = |text: &str, color| {
                Label::new(RichText::new(text).monospace().color(color)).extend()
            };
            ui.add_space(theme::GAP / 2.0);
            theme::band(Color32::TRANSPARENT).show(ui, |ui| {
                let headline = ui.add(
                    code(headline, theme::level_color(diagnostic.level)).sense(Sense::click()),
                );
                if let Some(file) = &diagnostic.file
                    && headline
                        .on_hover_cursor(CursorIcon::PointingHand)
                        .on_hover_text(format!("Open {file}"))
                        .clicked()
                {
                    shell
                        .actions
                        .push(Action::OpenSource(file.clone(), diagnostic.line.unwrap_or(1)));
                }
                ui.add(code(detail, theme::TEXT).selectable(true));
            });
        }
    });
}
