//! The scene view, to work in.

use super::action::Action;
use super::gizmo::{Gizmo, Tool};
use super::preferences::Preferences;
use super::shell::{DraggedFile, Shell, payload};
use super::{hierarchy, theme, timeline, widgets, wireframes};
use eframe::egui_wgpu::RenderState;
use egui::{Align2, PointerButton, Response, Sense, Ui, UiBuilder, vec2};
use glam::Vec2;
use rekindle_model::edit::Change;
use rekindle_model::snapshot::Snapshot;
use rekindle_model::view::GLOBALS;
use rekindle_player::outlines::Outlines;
use rekindle_player::picture::{Picture, to_glam};
use rekindle_player::progress::show_loading;
use rekindle_player::render::{Extent, Eye, Orbit, Shot};
use std::collections::HashSet;

/// More markers than this would hide the scene.
const MAX_MARKERS: usize = 100;

pub(super) struct SceneView {
    pub gizmo: Gizmo,
    /// Absent until there is something to look at.
    pub orbit: Option<Orbit>,
    picture: Picture,
    outlines: Outlines,
}

impl SceneView {
    pub(super) fn new(gpu: Option<&RenderState>) -> Self {
        Self {
            gizmo: Gizmo::default(),
            orbit: None,
            picture: Picture::new(gpu),
            outlines: Outlines::default(),
        }
    }

    pub(super) fn frame(&mut self, snapshot: &Snapshot, selection: &[String]) {
        let (selected, mut extents) =
            (indices_of(snapshot, selection), self.picture.extents(snapshot));
        // An entity without a mesh counts as a point, and a parent takes its children along.
        let point = |&index: &usize| Extent {
            index,
            transform: snapshot.transforms[index],
            corners: [glam::Vec3::ZERO; 2],
        };
        let family = with_descendants(snapshot, &selected);
        extents.retain(|it| selected.is_empty() || family.binary_search(&it.index).is_ok());
        extents.extend(selected.iter().map(point));
        self.orbit.iter_mut().for_each(|orbit| orbit.frame(&extents));
    }

    pub(super) fn show(&mut self, ui: &mut Ui, shell: &mut Shell<'_>, preferences: &Preferences) {
        let snapshot = &shell.view.snapshot;
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Viewport"));
        self.picture.follow_assets(shell.client);
        self.outlines.follow_assets(shell.client.asset_source());
        let mut orbit =
            self.orbit.unwrap_or_else(|| Orbit::around(&self.picture.extents(snapshot)));
        let (eye, selected) = (orbit.eye(), indices_of(snapshot, &shell.selection.0));
        let family = with_descendants(snapshot, &selected);
        let moment = self.picture.moment(ui, shell.view, &family);
        let is_shown = |index| preferences.shows_colliders || family.binary_search(&index).is_ok();
        let shot = Shot {
            lines: wireframes::colliders(&moment.snapshot, &mut self.outlines, is_shown),
            eye,
            selected: family,
            is_for_editing: true,
            size: glam::UVec2::ONE,
        };
        self.picture.paint(ui, shell.client, rect, &moment, shot);
        if self.outlines.follow_assets(shell.client.asset_source()) {
            ui.ctx().request_repaint();
        }

        timeline::trails::show(ui, shell, rect, Some(&eye));
        let marked = show_markers(ui, &response, &moment.snapshot, &eye, &selected);
        let mut pointed = || {
            let pointer = ui.input(|input| input.pointer.interact_pos())?;
            let index = marked.or_else(|| {
                eye.pick(
                    &self.picture.extents(&moment.snapshot),
                    to_glam(pointer - rect.min),
                    to_glam(rect.size()),
                )
            })?;
            Some(snapshot.outline[index].id.as_str())
        };
        for component in shell.dropped_behaviours(&response) {
            match pointed() {
                Some(id) => shell.change(id, Change::Attach { component }),
                None => shell.client.complain(format!("drop {component} on an entity")),
            }
        }
        if let Some(file) = payload::<DraggedFile>(&response) {
            let pointer = ui.input(|input| input.pointer.interact_pos()).unwrap_or(rect.center());
            let at = eye.ground_under(to_glam(pointer - rect.min), to_glam(rect.size()));
            shell.actions.push(Action::Place(file.0.clone(), at));
        }
        let is_taken = self.gizmo.show(ui, shell, &response, &eye, &selected, preferences.snaps);
        if response.clicked() && !is_taken {
            shell.selection.click(pointed(), ui.input(|input| input.modifiers));
        }
        steer(&mut orbit, ui, &response, is_taken);
        if orbit.eye() != eye {
            ui.ctx().request_repaint();
        }
        // The first look at a scene takes in its models, unless the user will not wait for them.
        let is_chosen = self.orbit.is_some()
            || orbit.eye() != eye
            || self.picture.pending_files().next().is_none();
        self.orbit = Some(orbit).filter(|_| is_chosen && !snapshot.outline.is_empty());
        show_loading(ui, rect, self.picture.pending_files());
        self.show_tools(
            &mut ui.new_child(UiBuilder::new().max_rect(rect.shrink(theme::GAP))),
            shell,
            preferences,
        );
    }

    fn show_tools(&self, ui: &mut Ui, shell: &mut Shell<'_>, preferences: &Preferences) {
        theme::band(theme::PANEL).inner_margin(2).corner_radius(theme::RADIUS).show(ui, |ui| {
            ui.horizontal(|ui| {
                for tool in [Tool::Move, Tool::Rotate, Tool::Scale] {
                    Action::UseTool(tool).button(ui, shell, self.gizmo.tool == tool);
                }
                Action::ToggleSnapping.button(ui, shell, preferences.snaps);
                Action::ToggleColliders.button(ui, shell, preferences.shows_colliders);
                Action::FrameSelection.button(ui, shell, false);
            });
        });
        if shell.is_in_play() {
            widgets::outline(ui, ui.max_rect().expand(theme::GAP), theme::ACCENT);
        }
    }
}

/// In ascending order, and without the globals, which have no place.
fn indices_of(snapshot: &Snapshot, ids: &[String]) -> Vec<usize> {
    let rows = snapshot.outline.iter().enumerate().filter(|(_, row)| row.id != GLOBALS);
    if let [only] = ids {
        return rows.filter(|(_, row)| row.id == *only).map(|(index, _)| index).collect();
    }
    let ids: HashSet<&String> = ids.iter().collect();
    rows.filter(|(_, row)| ids.contains(&row.id)).map(|(index, _)| index).collect()
}

fn with_descendants(snapshot: &Snapshot, selected: &[usize]) -> Vec<usize> {
    let lineage =
        |index| std::iter::successors(Some(index), |&it: &usize| snapshot.outline[it].parent);
    let is_in = |index: &usize| lineage(*index).any(|it| selected.binary_search(&it).is_ok());
    (0..snapshot.outline.len()).filter(is_in).collect()
}

/// Icons for cameras, lights and emitters, which have no shape. Returns the one under the pointer.
fn show_markers(
    ui: &Ui,
    response: &Response,
    snapshot: &Snapshot,
    eye: &Eye,
    selected: &[usize],
) -> Option<usize> {
    let (rect, mut pointed) = (response.rect, None);
    let unseen = snapshot.with(|built_ins| {
        (built_ins.mesh.is_none()
            && (built_ins.camera.is_some()
                || built_ins.light.is_some()
                || built_ins.emitter.is_some()))
        .then_some(())
    });
    for (index, (), transform) in unseen.take(MAX_MARKERS) {
        let Some(at) = eye.project(transform.position, to_glam(rect.size())) else { continue };
        let at = rect.min + vec2(at.x, at.y);
        let color = if selected.contains(&index) { theme::ACCENT } else { theme::TEXT_STRONG };
        let painter = ui.painter_at(rect);
        painter.circle_filled(at, theme::ROW / 2.0, theme::PANEL.gamma_multiply(0.7));
        painter.text(
            at,
            Align2::CENTER_CENTER,
            hierarchy::icon_of(&snapshot.outline[index]).unicode(),
            theme::icon_font(),
            color,
        );
        if response.hover_pos().is_some_and(|pointer| pointer.distance(at) < theme::ROW / 2.0) {
            pointed = Some(index);
        }
    }
    pointed
}

fn steer(orbit: &mut Orbit, ui: &Ui, response: &Response, is_drag_taken: bool) {
    let is_ours = !(is_drag_taken && response.dragged_by(PointerButton::Primary));
    let drag = if is_ours { to_glam(response.drag_delta()) } else { Vec2::ZERO };
    if response.dragged_by(PointerButton::Middle) || ui.input(|input| input.modifiers.shift) {
        orbit.pan(drag / response.rect.height().max(1.0));
    } else {
        orbit.turn(drag);
    }
    if response.hovered() {
        orbit.zoom(
            ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y * 0.003).exp()),
        );
    }
}
