//! One file or folder in the project panel.

use super::{ProjectPanel, menu, new_button};
use crate::files::{FileKind, short_name, split, split_extension};
use crate::ui::action::Action;
use crate::ui::selection::stretch;
use crate::ui::shell::{DraggedFiles, Shell, payload};
use crate::ui::thumbnails::Thumbnails;
use crate::ui::{theme, widgets};
use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align, Image, Label, Rect, Response, RichText, Sense, TextStyle, Ui, UiBuilder, Vec2, vec2,
};
use lucide_icons::Icon;
use rekindle_session::Move;

impl ProjectPanel {
    pub(super) fn show_folder(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell<'_>,
        path: &str,
        is_open: bool,
        indent: f32,
    ) {
        let response = self.background(ui, shell, path, &format!("Project folder {path}"));
        accept_drops(ui, shell, &response, path);
        ui.add_space(indent);
        if widgets::fold_arrow(ui, path, is_open) || response.double_clicked() {
            self.set_open(path, !is_open);
        }
        widgets::icon(ui, if is_open { Icon::FolderOpen } else { Icon::Folder }, theme::TEXT_FAINT);
        if !self.show_rename_box(ui, shell, path, (split(path).1, "")) {
            ui.add(Label::new(split(path).1).truncate());
        }
        if path == "scenes" {
            new_button(ui, shell, Action::AskForNewScene);
        }
    }

    pub(super) fn show_file(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell<'_>,
        thumbnails: &mut Thumbnails,
        path: &str,
        indent: f32,
    ) {
        self.respond_as_file(ui, shell, path);
        ui.add_space(indent + theme::GAP);
        let (rect, _) = ui.allocate_exact_size(Vec2::splat(theme::ROW - 4.0), Sense::hover());
        paint_picture(ui, thumbnails, path, rect);
        if !self.show_rename_box(ui, shell, path, split_extension(split(path).1)) {
            let name = if self.basis.search.is_empty() { split(path).1 } else { short_name(path) };
            ui.add(Label::new(RichText::new(name).color(color_of(shell, path))).truncate());
        }
    }

    pub(super) fn show_tile(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell<'_>,
        thumbnails: &mut Thumbnails,
        path: &str,
    ) {
        self.respond_as_file(ui, shell, path);
        let (inner, name) = (ui.max_rect().shrink(3.0), split_extension(split(path).1));
        let (picture, caption) = inner.split_top_bottom_at_y(inner.min.y + inner.width());
        ui.painter().rect_filled(picture, theme::RADIUS, theme::WELL);
        paint_picture(ui, thumbnails, path, picture);
        if self.renaming.as_ref().is_some_and(|it| it.0 == path) {
            // A tile is too narrow to type in, so the box lies over its neighbours.
            let wide = caption
                .with_min_x(ui.clip_rect().min.x + theme::GAP)
                .with_max_x(ui.clip_rect().max.x - theme::GAP);
            let above = egui::LayerId::new(egui::Order::Middle, ui.scope_id());
            self.show_rename_box(
                &mut ui.new_child(UiBuilder::new().max_rect(wide).layer_id(above)),
                shell,
                path,
                name,
            );
            return;
        }
        let mut job = LayoutJob::simple(
            name.0.to_owned(),
            TextStyle::Small.resolve(ui.style()),
            color_of(shell, path),
            0.0,
        );
        job.wrap = TextWrapping {
            max_width: ui.max_rect().width() - 2.0,
            max_rows: 2,
            ..TextWrapping::default()
        };
        job.halign = Align::Center;
        ui.painter().galley(
            caption.center_top() + vec2(0.0, 2.0),
            ui.painter().layout_job(job),
            theme::TEXT,
        );
    }

    /// Says whether this is the one that is being renamed. Its extension stays.
    fn show_rename_box(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell<'_>,
        path: &str,
        (stem, extension): (&str, &str),
    ) -> bool {
        let Some((_, draft)) = self.renaming.as_mut().filter(|it| it.0 == path) else {
            return false;
        };
        if let Some(name) = widgets::rename_box(ui, draft, stem) {
            let folder = &path[..path.len() - stem.len() - extension.len()];
            let to = name.map(|name| {
                format!("{folder}{}{extension}", name.strip_suffix(extension).unwrap_or(&name))
            });
            shell
                .actions
                .extend(to.map(|to| Action::MoveFiles(vec![Move { from: path.to_owned(), to }])));
            self.renaming = None;
        }
        true
    }

    fn respond_as_file(&mut self, ui: &Ui, shell: &mut Shell<'_>, path: &str) {
        let response =
            self.background(ui, shell, path, &format!("Project item {}", short_name(path)));
        if self.basis.search.is_empty() && response.contains_pointer() {
            shell.drop_into(&response, split(path).0);
        }
        if response.double_clicked() {
            shell.actions.extend(menu::opening(shell, path).map(|it| it.2));
        }
        response.on_hover_ui(|ui| {
            let advice = match FileKind::of(path) {
                Some(kind) if kind.can_be_placed() => "Drag it into the scene, or onto a field.",
                Some(FileKind::Scene | FileKind::Text) => {
                    "Double-click to open it, or drag it onto a field."
                }
                _ => "Drag it onto a field.",
            };
            ui.label(widgets::strong(path));
            ui.label(advice);
        });
    }

    /// What files and folders share: they are selected, dragged, and have a menu.
    fn background(&mut self, ui: &Ui, shell: &mut Shell<'_>, path: &str, label: &str) -> Response {
        let is_selected = shell.selection.contains_file(path);
        let response = widgets::row_background(ui, path, label, is_selected);
        if response.clicked() || response.secondary_clicked() && !is_selected {
            let (lines, modifiers) = (self.lines(), ui.input(|input| input.modifiers));
            let anchor = shell.selection.files().last().filter(|_| modifiers.shift);
            match anchor.and_then(|it| lines.position_of(it).zip(lines.position_of(path))) {
                Some((anchor, end)) => shell
                    .selection
                    .set_files(stretch(anchor, end).map(|it| lines.paths[it].0.clone()).collect()),
                None => shell.selection.click_file(path, modifiers),
            }
            self.revealed = Some(shell.selection.revision());
        }
        // Dragging does not select, so that the inspector keeps its fields to drop on.
        if response.drag_started() {
            let others = shell.selection.files().iter().filter(|it| is_selected && *it != path);
            response.dnd_set_drag_payload(DraggedFiles(
                others.cloned().chain([path.to_owned()]).collect(),
            ));
        }
        if let Some(dragged) =
            egui::DragAndDrop::payload::<DraggedFiles>(ui.ctx()).filter(|_| response.dragged())
        {
            let more =
                Some(dragged.0.len() - 1).filter(|it| *it > 0).map(|it| format!(" and {it} more"));
            let words = format!("{}{}", split(path).1, more.unwrap_or_default());
            egui::Tooltip::for_widget(&response)
                .at_pointer()
                .gap(2.0 * theme::GAP)
                .show(|ui| ui.label(words));
        }
        menu::show(&response, shell, path);
        response
    }
}

fn accept_drops(ui: &Ui, shell: &mut Shell<'_>, response: &Response, folder: &str) {
    if response.dnd_hover_payload::<DraggedFiles>().is_some() {
        widgets::drop_target(ui, response);
    }
    if response.contains_pointer() {
        shell.drop_into(response, folder);
    }
}

impl Shell<'_> {
    /// Takes what was just let go over a widget, from the panel itself or from the desktop.
    fn drop_into(&mut self, response: &Response, folder: &str) {
        if let Some(dragged) = payload::<DraggedFiles>(response) {
            self.actions.extend(menu::moving(&dragged.0, folder));
        }
        if !self.to_import.is_empty() {
            self.actions
                .push(Action::Import(std::mem::take(&mut self.to_import), folder.to_owned()));
        }
    }
}

fn color_of(shell: &Shell<'_>, path: &str) -> egui::Color32 {
    match path {
        _ if path == shell.status.document.name => theme::ACCENT,
        _ if shell.selection.contains_file(path) => theme::TEXT_STRONG,
        _ => theme::TEXT,
    }
}

/// Its thumbnail, or else its icon.
fn paint_picture(ui: &Ui, thumbnails: &mut Thumbnails, path: &str, rect: Rect) {
    let (kind, thumbnail) = (FileKind::of(path).unwrap_or(FileKind::Text), thumbnails.small(path));
    let Some(texture) = thumbnail.and_then(|it| it.texture) else {
        let is_flawed = thumbnail.is_some_and(|it| it.problem.is_some());
        return widgets::paint_icon(
            ui,
            rect.center(),
            kind.icon(),
            if is_flawed { theme::ERROR } else { theme::TEXT_FAINT },
        );
    };
    Image::new((texture, rect.size())).corner_radius(theme::RADIUS).paint_at(ui, rect);
    if kind == FileKind::Prefab && rect.width() > theme::ROW {
        widgets::paint_icon(
            ui,
            rect.left_top() + Vec2::splat(theme::GAP + 1.0),
            kind.icon(),
            theme::ACCENT,
        );
    }
}
