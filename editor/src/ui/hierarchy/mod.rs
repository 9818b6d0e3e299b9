//! The tree of entities.

mod lines;
mod pointer;

use super::action::Action;
use super::preset::Preset;
use super::selection::stretch;
use super::shell::Shell;
use super::{menus, theme, widgets};
use crate::files::{FileKind, missing_file};
use egui::{Key, Label, Modifiers, RichText, ScrollArea, Sense, Ui};
use lines::{Line, flatten};
use lucide_icons::Icon;
use rekindle_model::edit::Change;
use rekindle_model::snapshot::{Outline, OutlineRow};
use rekindle_model::view::GLOBALS;
use std::collections::HashSet;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Hierarchy {
    search: String,
    collapsed: HashSet<String>,
    /// The entity that is being renamed, and the name so far.
    renaming: Option<(String, Option<String>)>,
    /// The lines to show, with the outline that they are for.
    lines: Option<(Arc<Outline>, Arc<[Line]>)>,
    /// The revision of the selection that was last scrolled to.
    revealed: Option<u64>,
    /// Where Shift and the arrow keys have taken the selection to, with its revision then.
    reached: Option<(u64, String)>,
}

impl Hierarchy {
    pub(super) fn rename(&mut self, id: &str) {
        (self.renaming, self.revealed) = (Some((id.to_owned(), None)), None);
    }

    pub(super) fn expand(&mut self, id: &str) {
        self.collapsed.remove(id);
        self.lines = None;
    }

    fn collapse(&mut self, id: &str) {
        self.collapsed.insert(id.to_owned());
        self.lines = None;
    }

    pub(super) fn show(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        widgets::toolbar(ui, |ui| {
            let add = widgets::icon_button(ui, Icon::Plus, "Add an entity");
            egui::Popup::menu(&add).show(|ui| menus::menu_items(ui, shell, "Create", &|_| false));
            if widgets::search_box(ui, &mut self.search, "Search").changed() {
                self.lines = None;
            }
        });
        let background = ui.interact(
            ui.available_rect_before_wrap(),
            ui.scope_id().with("background"),
            Sense::click(),
        );
        background.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, "Top level"));
        let outline = &shell.view.snapshot.outline;
        if outline.is_empty() {
            widgets::hint(ui, "No entities yet. Add one with the + above.");
        }
        for (key, modifiers) in widgets::arrow_keys(ui)
            .into_iter()
            .filter(|_| shell.selection.files().is_empty())
            .collect::<Vec<_>>()
        {
            self.follow_key(shell, key, modifiers);
        }
        let wanted = self.reveal(shell);
        let lines = self.lines_of(outline);
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            theme::ROW,
            lines.len(),
            |ui, visible| {
                if let Some(position) =
                    wanted.and_then(|index| lines.iter().position(|line| line.index == index))
                {
                    widgets::scroll_to_row(ui, position, visible.start);
                }
                widgets::scroll_under_drag(ui);
                visible.for_each(|position| {
                    widgets::row(ui, |ui| self.show_line(ui, shell, &lines, position))
                });
            },
        );
        pointer::respond_to_background(shell, &background);
    }

    fn lines_of(&mut self, outline: &Arc<Outline>) -> Arc<[Line]> {
        let known = self.lines.take().filter(|(known, _)| Arc::ptr_eq(known, outline));
        let lines = known
            .map_or_else(|| flatten(outline, &self.search, &self.collapsed), |(_, lines)| lines);
        Arc::clone(&self.lines.insert((Arc::clone(outline), lines)).1)
    }

    /// The entity that the arrow keys go on from.
    fn cursor<'a>(&'a self, shell: &'a Shell<'_>) -> Option<&'a String> {
        let reached = self.reached.as_ref().filter(|it| it.0 == shell.selection.revision());
        reached.map(|it| &it.1).or(shell.selection.primary())
    }

    /// Opens what a new selection is in, and gives its index in the outline.
    fn reveal(&mut self, shell: &Shell<'_>) -> Option<usize> {
        let (outline, revision) = (&shell.view.snapshot.outline, Some(shell.selection.revision()));
        let id = self.cursor(shell).filter(|_| self.revealed != revision)?;
        let index = outline.iter().position(|row| row.id == *id)?;
        for ancestor in std::iter::successors(outline[index].parent, |&it| outline[it].parent) {
            if self.collapsed.contains(&outline[ancestor].id) {
                self.expand(&outline[ancestor].id);
            }
        }
        self.revealed = revision;
        Some(index)
    }

    fn follow_key(&mut self, shell: &mut Shell<'_>, key: Key, modifiers: Modifiers) {
        let outline = &shell.view.snapshot.outline;
        let lines = self.lines_of(outline);
        let id_at = |position: usize| &outline[lines[position].index].id;
        let position_of = |id: &String| (0..lines.len()).find(|&it| id_at(it) == id);
        let (Some(last), from) =
            (lines.len().checked_sub(1), self.cursor(shell).and_then(position_of))
        else {
            return;
        };
        let is_open = |at: usize| lines[at].has_children && !self.collapsed.contains(id_at(at));
        let to = match (key, from) {
            (Key::End, _) => last,
            (Key::Home, _) | (_, None) => 0,
            (Key::ArrowUp, Some(at)) => at.saturating_sub(1),
            (Key::ArrowDown, Some(at)) => last.min(at + 1),
            (Key::ArrowRight, Some(at)) if is_open(at) => at + 1,
            (Key::ArrowRight, Some(at)) => return self.expand(id_at(at)),
            (_, Some(at)) if is_open(at) => return self.collapse(id_at(at)),
            (_, Some(at)) => (0..at).rfind(|&it| lines[it].depth < lines[at].depth).unwrap_or(at),
        };
        let anchor = shell.selection.primary().filter(|_| modifiers.shift).and_then(position_of);
        shell
            .selection
            .set(stretch(anchor.unwrap_or(to), to).map(|it| id_at(it).clone()).collect());
        self.reached = Some((shell.selection.revision(), id_at(to).clone()));
    }

    fn show_line(&mut self, ui: &mut Ui, shell: &mut Shell<'_>, lines: &[Line], position: usize) {
        let (line, row) = (&lines[position], &shell.view.snapshot.outline[lines[position].index]);
        let is_selected = shell.selection.contains(&row.id);
        let response =
            widgets::row_background(ui, &row.id, &format!("Select {}", row.name), is_selected);
        let (is_open, revision) = (!self.collapsed.contains(&row.id), shell.selection.revision());
        let can_reorder = self.search.is_empty() && !shell.is_in_play() && !row.id.contains('/');
        if pointer::respond(ui, shell, &response, (lines, position), can_reorder) {
            self.expand(&row.id);
        }
        // What was clicked is in sight, and its anchor need not be.
        if shell.selection.revision() != revision {
            self.revealed = Some(shell.selection.revision());
        }

        ui.add_space(theme::GAP / 2.0 + line.depth as f32 * theme::INDENT);
        if !line.has_children {
            ui.add_space(16.0 + ui.spacing().item_spacing.x);
        } else if widgets::fold_arrow(ui, &row.name, is_open) {
            if is_open { self.collapse(&row.id) } else { self.expand(&row.id) }
        }
        if let Some(path) = missing_file(&shell.status.files, row) {
            let words = format!("{} misses {path}", row.name);
            let (rect, mark) = ui.allocate_exact_size(egui::vec2(16.0, theme::ROW), Sense::hover());
            widgets::paint_icon(ui, rect.center(), Icon::TriangleAlert, theme::ERROR);
            mark.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, &words));
            mark.on_hover_text(words);
        } else {
            let is_of_prefab = row.prefab.is_some() || row.id.contains('/');
            widgets::icon(
                ui,
                icon_of(row),
                if is_of_prefab { theme::ACCENT } else { theme::TEXT_FAINT },
            );
        }
        widgets::at_right(ui, |ui| {
            ui.add_space(theme::GAP);
            if response.contains_pointer() && row.id != GLOBALS || !row.active {
                let (icon, verb) =
                    if row.active { (Icon::Eye, "Deactivate") } else { (Icon::EyeOff, "Activate") };
                if widgets::icon_button(ui, icon, &format!("{verb} {}", row.name)).clicked() {
                    shell.change(&row.id, Change::Activate { active: !row.active });
                }
            } else if !row.behaviours.is_empty() {
                widgets::icon(ui, Icon::Braces, theme::TEXT_FAINT);
            }
            widgets::at_left(ui, |ui| self.show_name(ui, shell, row, is_selected));
        });
    }

    fn show_name(&mut self, ui: &mut Ui, shell: &Shell<'_>, row: &OutlineRow, is_selected: bool) {
        let Some((_, draft)) = self.renaming.as_mut().filter(|(id, _)| *id == row.id) else {
            let color = match (row.is_active, is_selected) {
                (false, _) => theme::TEXT_FAINT,
                (true, true) => theme::TEXT_STRONG,
                (true, false) => theme::TEXT,
            };
            ui.add(Label::new(RichText::new(&row.name).color(color)).truncate());
            return;
        };
        if let Some(name) = widgets::rename_box(ui, draft, &row.name) {
            name.into_iter().for_each(|name| shell.change(&row.id, Change::Rename { name }));
            self.renaming = None;
        }
    }
}

pub(super) fn icon_of(row: &OutlineRow) -> Icon {
    if row.id == GLOBALS {
        return Icon::Globe;
    }
    if row.prefab.is_none() && row.built_ins.model().is_some() {
        return FileKind::Model.icon();
    }
    let creator = match row.prefab {
        Some(_) => Action::MakePrefab,
        None => Action::Create(Preset::nearest(&row.built_ins)),
    };
    creator.entry().icon
}
