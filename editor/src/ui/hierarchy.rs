//! The tree of entities.

use super::action::Action;
use super::menus;
use super::preset::Preset;
use super::shell::{DraggedEntities, DraggedFile, Shell, payload};
use super::{theme, widgets};
use egui::{Key, Label, Response, RichText, ScrollArea, Sense, TextEdit, Ui};
use lucide_icons::Icon;
use rekindle_model::edit::Change;
use rekindle_model::scene::Arrangement;
use rekindle_model::snapshot::{Outline, OutlineRow};
use rekindle_model::view::GLOBALS;
use rekindle_session::command;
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
    /// The entity that was last scrolled to.
    revealed: Option<String>,
}

struct Line {
    index: usize,
    depth: usize,
    has_children: bool,
}

impl Hierarchy {
    pub(super) fn rename(&mut self, id: &str) {
        (self.renaming, self.revealed) = (Some((id.to_owned(), None)), None);
    }

    pub(super) fn expand(&mut self, id: &str) {
        self.collapsed.remove(id);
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
        let cached = self.lines.take().filter(|(known, _)| Arc::ptr_eq(known, outline));
        let lines = cached.map_or_else(|| self.flatten(outline), |(_, lines)| lines);
        self.lines = Some((Arc::clone(outline), Arc::clone(&lines)));

        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            theme::ROW,
            lines.len(),
            |ui, visible| {
                if let Some(id) =
                    shell.selection.primary().filter(|id| self.revealed.as_ref() != Some(id))
                    && let Some(position) =
                        lines.iter().position(|line| outline[line.index].id == *id)
                {
                    let top =
                        ui.cursor().min.y + (position as f32 - visible.start as f32) * theme::ROW;
                    ui.scroll_to_rect(
                        ui.max_rect().with_min_y(top).with_max_y(top + theme::ROW),
                        None,
                    );
                    self.revealed = Some(id.clone());
                }
                visible.for_each(|position| {
                    widgets::row(ui, |ui| self.show_line(ui, shell, &lines, position))
                });
            },
        );
        if background.clicked() {
            shell.selection.0.clear();
        }
        accept_entities(shell, &background, None);
        shell.actions.extend(
            payload::<DraggedFile>(&background).map(|file| Action::Place(file.0.clone(), None)),
        );
        background.context_menu(|ui| menus::menu_items(ui, shell, "Create", &|_| false));
    }

    fn show_line(&mut self, ui: &mut Ui, shell: &mut Shell<'_>, lines: &[Line], position: usize) {
        let (line, row) = (&lines[position], &shell.view.snapshot.outline[lines[position].index]);
        let is_selected = shell.selection.contains(&row.id);
        let response =
            widgets::row_background(ui, &row.id, &format!("Select {}", row.name), is_selected);
        respond(ui, shell, &response, lines, position);

        ui.add_space(theme::GAP / 2.0 + line.depth as f32 * theme::INDENT);
        let is_collapsed = self.collapsed.contains(&row.id);
        let (arrow, verb) = if is_collapsed {
            (Icon::ChevronRight, "Expand")
        } else {
            (Icon::ChevronDown, "Collapse")
        };
        let arrow = |ui: &mut Ui| {
            widgets::icon_toggle(ui, arrow, &format!("{verb} {}", row.name), 16.0, false)
        };
        if ui.add_visible(line.has_children, arrow).clicked() {
            if !self.collapsed.remove(&row.id) {
                self.collapsed.insert(row.id.clone());
            }
            self.lines = None;
        }
        let is_of_prefab = row.prefab.is_some() || row.id.contains('/');
        widgets::icon(
            ui,
            icon_of(row),
            if is_of_prefab { theme::ACCENT } else { theme::TEXT_FAINT },
        );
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
        let is_new = draft.is_none();
        let name = draft.get_or_insert_with(|| row.name.clone());
        let response =
            widgets::focused_text(ui, TextEdit::singleline(name).hint_text("Name"), is_new);
        if response.lost_focus() {
            if !name.trim().is_empty()
                && *name != row.name
                && !ui.input(|it| it.key_pressed(Key::Escape))
            {
                shell.change(&row.id, Change::Rename { name: name.trim().to_owned() });
            }
            self.renaming = None;
        }
    }

    fn flatten(&self, outline: &Outline) -> Arc<[Line]> {
        if !self.search.is_empty() {
            let search = self.search.to_lowercase();
            let is_match = |index: &usize| {
                let row = &outline[*index];
                row.behaviours
                    .iter()
                    .chain([&row.name])
                    .any(|text| text.to_lowercase().contains(&search))
            };
            return (0..outline.len())
                .filter(is_match)
                .map(|index| Line { index, depth: 0, has_children: false })
                .collect();
        }
        let mut children = vec![Vec::new(); outline.len()];
        let mut pending = Vec::new();
        for (index, row) in outline.iter().enumerate().rev() {
            match row.parent {
                Some(parent) => children[parent].push(index),
                None => pending.push((index, 0)),
            }
        }
        // The globals come first, where spawning does not move them.
        pending.sort_by_key(|&(index, _)| outline[index].id == GLOBALS);
        let mut lines = Vec::new();
        while let Some((index, depth)) = pending.pop() {
            lines.push(Line { index, depth, has_children: !children[index].is_empty() });
            if self.collapsed.is_empty() || !self.collapsed.contains(&outline[index].id) {
                pending.extend(children[index].iter().map(|&child| (child, depth + 1)));
            }
        }
        lines.into()
    }
}

/// Clicks, drags and drops on one line.
fn respond(ui: &Ui, shell: &mut Shell<'_>, response: &Response, lines: &[Line], position: usize) {
    let outline = &shell.view.snapshot.outline;
    let id_at = |position: usize| &outline[lines[position].index].id;
    let (id, modifiers) = (id_at(position), ui.input(|input| input.modifiers));
    if response.clicked() || response.secondary_clicked() && !shell.selection.contains(id) {
        let is_anchor =
            |it: &usize| modifiers.shift && Some(id_at(*it)) == shell.selection.primary();
        match (0..lines.len()).find(is_anchor) {
            Some(anchor) => {
                let others =
                    (anchor.min(position)..=anchor.max(position)).filter(|&it| it != anchor);
                shell.selection.0 = others.chain([anchor]).map(|it| id_at(it).clone()).collect();
            }
            None => shell.selection.click(Some(id), modifiers),
        }
    }
    if id == GLOBALS {
        return;
    }
    if response.double_clicked() {
        shell.actions.push(Action::FrameSelection);
    }
    // Dragging does not select, so that an entity can be dropped on a field of another.
    if response.drag_started() {
        let dragged =
            if shell.selection.contains(id) { shell.selection.0.clone() } else { vec![id.clone()] };
        response.dnd_set_drag_payload(DraggedEntities(dragged));
    }
    accept_entities(shell, response, Some(id));
    for component in shell.dropped_behaviours(response) {
        shell.change(id, Change::Attach { component });
        shell.selection.0 = vec![id.clone()];
    }
    response.context_menu(|ui| {
        ui.set_width(theme::MENU_WIDTH);
        widgets::submenu(ui, Icon::Plus, "Create child", |ui| menus::child_items(ui, shell, id));
        ui.separator();
        menus::menu_items(ui, shell, "Edit", &|_| false);
    });
}

fn accept_entities(shell: &Shell<'_>, response: &Response, parent: Option<&String>) {
    let dragged = payload::<DraggedEntities>(response)
        .filter(|it| parent.is_none_or(|parent| !it.0.contains(parent)));
    if let Some(dragged) = dragged {
        let reparent =
            Arrangement::Reparent { entities: dragged.0.clone(), parent: parent.cloned() };
        shell.client.send(command::Arrange { arrangement: reparent });
    }
}

pub(super) fn icon_of(row: &OutlineRow) -> Icon {
    if row.id == GLOBALS {
        return Icon::Globe;
    }
    let creator = match row.prefab {
        Some(_) => Action::MakePrefab,
        None => Action::Create(Preset::nearest(&row.built_ins)),
    };
    creator.entry().icon
}
