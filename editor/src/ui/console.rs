//! The log, with the Lua prompt under it.

use super::action::Action;
use super::prompt::Prompt;
use super::shell::Shell;
use super::{theme, widgets};
use egui::{Label, RichText, ScrollArea, Ui};
use lucide_icons::Icon;
use rekindle_model::diagnostic::Level;
use rekindle_player::client::ConsoleLine;
use std::sync::Arc;

/// In the order of [`Level`].
const LEVELS: [(Level, Icon, &str); 4] = [
    (Level::Debug, Icon::Bug, "Debug lines"),
    (Level::Info, Icon::Info, "Info lines"),
    (Level::Warning, Icon::TriangleAlert, "Warnings"),
    (Level::Error, Icon::CircleX, "Errors"),
];

pub(super) struct Console {
    pub prompt: Prompt,
    /// Whether the prompt is to take the focus when it is next shown.
    pub wants_focus: bool,
    filter: String,
    /// By level.
    shows: [bool; 4],
}

impl Default for Console {
    fn default() -> Self {
        Self {
            prompt: Prompt::default(),
            wants_focus: false,
            filter: String::new(),
            shows: [true; 4],
        }
    }
}

impl Console {
    pub(super) fn show(&mut self, ui: &mut Ui, shell: &mut Shell<'_>, clears_at_play: bool) {
        let prompt =
            egui::Panel::bottom("prompt").resizable(false).frame(theme::band(theme::PANEL));
        prompt.show(ui, |ui| self.prompt.show(ui, shell.client));
        if std::mem::take(&mut self.wants_focus) {
            ui.memory_mut(|memory| memory.request_focus(Prompt::id()));
        }
        egui::CentralPanel::no_frame().show(ui, |ui| self.show_log(ui, shell, clears_at_play));
    }

    fn show_log(&mut self, ui: &mut Ui, shell: &mut Shell<'_>, clears_at_play: bool) {
        widgets::toolbar(ui, |ui| {
            if widgets::icon_button(ui, Icon::Eraser, "Clear the console").clicked() {
                shell.client.mirror().console.clear();
            }
            let toggle = egui::Button::new("Clear at Play").selected(clears_at_play);
            shell.actions.extend(ui.add(toggle).clicked().then_some(Action::ToggleClearAtPlay));
            for (level, icon, label) in LEVELS.into_iter().rev() {
                let color = theme::level_color(level.max(Level::Info));
                widgets::filter_toggle(ui, icon, color, label, &mut self.shows[level as usize]);
            }
            widgets::search_box(ui, &mut self.filter, "Filter");
        });
        let filter = self.filter.to_lowercase();
        let is_shown = |it: &&Arc<ConsoleLine>| {
            let mut texts = std::iter::once(&it.line.message).chain(&it.line.entity);
            self.shows[it.line.level as usize]
                && (filter.is_empty() || texts.any(|text| text.to_lowercase().contains(&filter)))
        };
        let lines: Vec<Arc<ConsoleLine>> =
            shell.client.mirror().console.iter().filter(is_shown).cloned().collect();
        if shell.client.mirror().console.is_empty() {
            return widgets::hint(ui, "What behaviours write with info! or println! appears here.");
        } else if lines.is_empty() {
            return widgets::hint(ui, "The filter and the level buttons hide every line.");
        }
        let area = ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true);
        area.show_rows(ui, theme::ROW, lines.len(), |ui, visible| {
            for index in visible {
                widgets::row(ui, |ui| show_line(ui, shell, index, &lines[index]));
            }
        });
    }
}

fn show_line(
    ui: &mut Ui,
    shell: &mut Shell<'_>,
    index: usize,
    ConsoleLine { line, count, .. }: &ConsoleLine,
) {
    if let Some(entity) = &line.entity
        && widgets::row_background(ui, &index.to_string(), &format!("Line of {entity}"), false)
            .clicked()
    {
        shell.selection.click(Some(entity), egui::Modifiers::NONE);
    }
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
    ui.add(Label::new(RichText::new(&line.message).color(color)).truncate());
}
