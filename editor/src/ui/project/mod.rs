//! The project's scenes, prefabs, assets and behaviours.

mod item;
mod lines;
mod menu;

use super::action::Action;
use super::shell::{DraggedBehaviour, Shell};
use super::thumbnails::Thumbnails;
use super::{theme, widgets};
use crate::files::split;
use egui::{Key, Label, Rect, ScrollArea, Sense, Ui, UiBuilder, vec2};
use lines::{BEHAVIOURS, Basis, Content, Line, Lines, TILE, tile_indent};
use lucide_icons::Icon;
use rekindle_model::schema::Behaviour;
use rekindle_player::progress::show_loading;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct ProjectPanel {
    basis: Basis,
    /// Absent once the basis has changed.
    lines: Option<Arc<Lines>>,
    /// The file or folder that is being renamed, and the name so far.
    renaming: Option<(String, Option<String>)>,
    /// The revision of the selection that was last scrolled to.
    revealed: Option<u64>,
}

impl ProjectPanel {
    pub(super) fn rename(&mut self, path: &str) {
        (self.renaming, self.revealed) = (Some((path.to_owned(), None)), None);
    }

    /// All that its folder holds, or all that a search has found. It comes last itself.
    pub(super) fn files_beside(&mut self, path: &str) -> Vec<String> {
        let lines = self.lines();
        let is_beside =
            |it: &&String| !self.basis.search.is_empty() || split(it).0 == split(path).0;
        let others = lines.paths.iter().map(|it| &it.0).filter(is_beside).filter(|it| *it != path);
        others.cloned().chain([path.to_owned()]).collect()
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell<'_>,
        thumbnails: &mut Thumbnails,
        has_tiles: bool,
    ) {
        widgets::toolbar(ui, |ui| {
            let add = widgets::icon_button(ui, Icon::Plus, "Add to the project");
            let folder = menu::chosen_folder(shell);
            egui::Popup::menu(&add).show(|ui| menu::additions(ui, shell, &folder));
            let (icon, label) = if has_tiles {
                (Icon::List, "Show as a list")
            } else {
                (Icon::LayoutGrid, "Show as tiles")
            };
            shell.actions.extend(
                widgets::icon_button(ui, icon, label).clicked().then_some(Action::ToggleTiles),
            );
            if widgets::search_box(ui, &mut self.basis.search, "Search the project").changed() {
                self.lines = None;
            }
        });
        let rect = ui.available_rect_before_wrap();
        let background = ui.interact(rect, ui.scope_id().with("background"), Sense::click());
        background
            .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, "Project files"));
        background.context_menu(|ui| menu::additions(ui, shell, "assets"));
        self.follow(shell, if has_tiles { rect.width() } else { 0.0 });
        if !shell.selection.files().is_empty() {
            widgets::arrow_keys(ui).into_iter().for_each(|(key, _)| self.follow_key(shell, key));
        }
        let (wanted, lines) = (self.reveal(shell), self.lines());
        if lines.all.is_empty() {
            widgets::hint(ui, "Nothing has that name.");
        }
        ScrollArea::vertical().auto_shrink(false).show_viewport(ui, |ui, sight| {
            let (_, whole) = ui.allocate_space(vec2(ui.available_width(), lines.height));
            if let Some(line) = wanted.map(|index| &lines.all[index]) {
                widgets::scroll_to(ui, whole.min.y + line.top, line.height());
            }
            widgets::scroll_under_drag(ui);
            for line in &lines.all[lines.between(sight.min.y, sight.max.y)] {
                let rect = Rect::from_min_size(
                    whole.min + vec2(0.0, line.top),
                    vec2(whole.width(), line.height()),
                );
                self.show_line(ui, shell, thumbnails, line, rect);
            }
        });
        show_loading(ui, rect, thumbnails.pending.as_deref().into_iter());
    }

    fn follow(&mut self, shell: &Shell<'_>, width: f32) {
        let (basis, status, schema) = (&mut self.basis, shell.status, &shell.view.schema);
        let is_same = Arc::ptr_eq(&basis.files, &status.files)
            && Arc::ptr_eq(&basis.folders, &status.folders);
        if !is_same || !Arc::ptr_eq(&basis.schema, schema) || basis.width != width {
            (basis.files, basis.folders) = (Arc::clone(&status.files), Arc::clone(&status.folders));
            (basis.schema, basis.width, self.lines) = (Arc::clone(schema), width, None);
        }
    }

    fn lines(&mut self) -> Arc<Lines> {
        Arc::clone(self.lines.get_or_insert_with(|| self.basis.lines().into()))
    }

    fn set_open(&mut self, folder: &str, is_open: bool) {
        if self.basis.is_open(folder) != is_open {
            if !self.basis.toggled.remove(folder) {
                self.basis.toggled.insert(folder.to_owned());
            }
            self.lines = None;
        }
    }

    /// Opens the folders that a new selection is in, and gives the index of its line.
    fn reveal(&mut self, shell: &Shell<'_>) -> Option<usize> {
        let revision = Some(shell.selection.revision());
        let path = shell.selection.files().last().filter(|_| self.revealed != revision)?;
        path.match_indices('/').for_each(|(end, _)| self.set_open(&path[..end], true));
        let lines = self.lines();
        lines.position_of(path).inspect(|_| self.revealed = revision).map(|it| lines.paths[it].1)
    }

    fn follow_key(&mut self, shell: &mut Shell<'_>, key: Key) {
        let lines = self.lines();
        let Some(at) = shell.selection.files().last().and_then(|it| lines.position_of(it)) else {
            return;
        };
        let (path, line) = &lines.paths[at];
        let first_of = |line: usize| lines.paths.partition_point(|it| it.1 < line);
        let below = |line: usize| {
            (first_of(line) + at - first_of(lines.paths[at].1))
                .min(first_of(line + 1).saturating_sub(1))
        };
        let to = match (key, &lines.all[*line].content) {
            (Key::Home, _) => 0,
            (Key::End, _) => lines.paths.len(),
            (Key::ArrowUp, _) => below(line.saturating_sub(1)),
            (Key::ArrowDown, _) => below(line + 1),
            (Key::ArrowRight, Content::Folder { is_open: false, .. }) => {
                return self.set_open(path, true);
            }
            (Key::ArrowRight, _) => at + 1,
            (_, Content::Folder { is_open: true, .. }) => return self.set_open(path, false),
            (_, Content::Tiles(_)) => at.saturating_sub(1),
            _ => lines.position_of(split(path).0).unwrap_or(at),
        };
        shell.selection.set_files(vec![lines.paths[to.min(lines.paths.len() - 1)].0.clone()]);
    }

    fn show_line(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell<'_>,
        thumbnails: &mut Thumbnails,
        line: &Line,
        rect: Rect,
    ) {
        // Its id is its own, so that a drag or a menu outlasts scrolling.
        let mut part = |name: &str, rect: Rect| {
            let layout = egui::Layout::left_to_right(egui::Align::Center);
            ui.new_child(
                UiBuilder::new()
                    .scope_id(egui::Id::unique(("project", name)))
                    .max_rect(rect)
                    .layout(layout),
            )
        };
        let indent = theme::GAP / 2.0 + line.depth as f32 * theme::INDENT;
        match &line.content {
            Content::Heading { is_open } => {
                self.show_heading(&mut part(BEHAVIOURS, rect), shell, *is_open)
            }
            Content::Behaviour(index) => {
                let behaviour = &self.basis.schema.behaviours[*index];
                show_behaviour(&mut part(&behaviour.name, rect), shell, behaviour, indent);
            }
            Content::Folder { path, is_open } => {
                self.show_folder(&mut part(path, rect), shell, path, *is_open, indent)
            }
            Content::File(path) => {
                self.show_file(&mut part(path, rect), shell, thumbnails, path, indent)
            }
            Content::Tiles(paths) => {
                for (path, column) in paths.iter().zip(0u16..) {
                    let corner =
                        rect.min + vec2(tile_indent(line.depth) + f32::from(column) * TILE.x, 0.0);
                    self.show_tile(
                        &mut part(path, Rect::from_min_size(corner, TILE)),
                        shell,
                        thumbnails,
                        path,
                    );
                }
            }
        }
    }

    fn show_heading(&mut self, ui: &mut Ui, shell: &mut Shell<'_>, is_open: bool) {
        ui.add_space(theme::GAP / 2.0);
        if widgets::fold_arrow(ui, BEHAVIOURS, is_open) {
            self.set_open(BEHAVIOURS, !is_open);
        }
        widgets::icon(ui, Icon::FolderCode, theme::TEXT_FAINT);
        ui.label(BEHAVIOURS);
        new_button(ui, shell, Action::NewBehaviour);
    }
}

fn new_button(ui: &mut Ui, shell: &mut Shell<'_>, new: Action) {
    widgets::at_right(ui, |ui| {
        ui.add_space(theme::GAP);
        if widgets::icon_button(ui, Icon::Plus, new.entry().label).clicked() {
            shell.actions.push(new);
        }
    });
}

fn show_behaviour(ui: &mut Ui, shell: &mut Shell<'_>, behaviour: &Behaviour, indent: f32) {
    let Behaviour { name, file, line, doc, .. } = behaviour;
    let response = widgets::row_background(ui, name, &format!("Project item {name}"), false);
    ui.add_space(indent + theme::GAP);
    widgets::icon(ui, Icon::Braces, theme::TEXT_FAINT);
    ui.add(Label::new(name).truncate());
    response.dnd_set_drag_payload(DraggedBehaviour(name.clone()));
    if response.dragged() {
        egui::Tooltip::for_widget(&response).at_pointer().show(|ui| ui.label(name));
    }
    let mut is_opened = response.double_clicked();
    response.context_menu(|ui| {
        is_opened |= widgets::menu_item(ui, Icon::FileCode, "Open the source", "", false).clicked()
    });
    shell.actions.extend(is_opened.then(|| Action::OpenSource(file.clone(), *line)));
    response.on_hover_text(
        format!("{doc}\nDrag it onto an entity, or double-click to edit it.").trim_start(),
    );
}
