//! The log.

use super::shell::Shell;
use super::{theme, widgets};
use crate::client::ConsoleLine;
use egui::{Label, RichText, ScrollArea, Sense, Ui};
use lucide_icons::Icon;
use rekindle_host::diagnostic::Level;
use std::sync::Arc;

const LEVELS: [(Level, Icon); 4] = [
    (Level::Debug, Icon::Bug),
    (Level::Info, Icon::Info),
    (Level::Warning, Icon::TriangleAlert),
    (Level::Error, Icon::CircleX),
];

#[derive(Default)]
pub(super) struct Console {
    filter: String,
    /// By level.
    is_hidden: [bool; 4],
}

impl Console {
    pub(super) fn show(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        widgets::toolbar(ui, |ui| {
            if widgets::icon_button(ui, Icon::Eraser, "Clear the console").clicked() {
                shell.client.heard().console.clear();
            }
            for (level, icon) in LEVELS.into_iter().rev() {
                let is_hidden = &mut self.is_hidden[level as usize];
                ui.set_opacity(if *is_hidden { 0.3 } else { 1.0 });
                let verb = if *is_hidden { "Show" } else { "Hide" };
                *is_hidden ^=
                    widgets::icon_button(ui, icon, &format!("{verb} {level} lines")).clicked();
            }
            ui.set_opacity(1.0);
            widgets::search_box(ui, &mut self.filter, "Filter");
        });
        let filter = self.filter.to_lowercase();
        let is_shown = |it: &&Arc<ConsoleLine>| {
            let mut texts = std::iter::once(&it.line.message).chain(&it.line.entity);
            !self.is_hidden[it.line.level as usize]
                && (filter.is_empty() || texts.any(|text| text.to_lowercase().contains(&filter)))
        };
        let lines: Vec<Arc<ConsoleLine>> =
            shell.client.heard().console.iter().filter(is_shown).cloned().collect();
        if lines.is_empty() && filter.is_empty() {
            return widgets::hint(ui, "What behaviours write with info! or println! appears here.");
        }
        let area = ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true);
        area.show_rows(ui, theme::ROW, lines.len(), |ui, visible| {
            lines[visible]
                .iter()
                .for_each(|line| widgets::row(ui, |ui| show_line(ui, shell, line)));
        });
    }
}

fn show_line(ui: &mut Ui, shell: &mut Shell<'_>, ConsoleLine { line, count }: &ConsoleLine) {
    let color = theme::level_color(line.level);
    ui.add_space(theme::GAP);
    widgets::icon(
        ui,
        LEVELS[line.level as usize].1,
        if line.level == Level::Info { theme::TEXT_FAINT } else { color },
    );
    if *count > 1 {
        ui.colored_label(theme::ACCENT, format!("{count}× "));
    }
    if let (Some(entity), Some(frame)) = (&line.entity, line.frame) {
        ui.label(widgets::faint(format!("Tick {frame} · {entity} ")));
    }
    let message = ui.add(
        Label::new(RichText::new(&line.message).color(color)).truncate().sense(Sense::click()),
    );
    if let Some(entity) = line.entity.as_deref().filter(|_| message.clicked()) {
        shell.selection.click(Some(entity), egui::Modifiers::NONE);
    }
}
