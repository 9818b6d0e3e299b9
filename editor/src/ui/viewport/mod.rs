//! The scene view, to work in.

mod landing;
mod markers;
mod navigation;
mod picking;
mod placing;
mod wireframes;

use super::action::Action;
use super::gizmo::{Gizmo, Tool};
use super::preferences::Preferences;
use super::selection::SelectedRows;
use super::shell::Shell;
use super::sight::Sight;
use super::specimens::Specimens;
use super::{theme, timeline, widgets};
use eframe::egui_wgpu::RenderState;
use egui::{Pos2, Sense, Ui, UiBuilder};
use glam::Vec3;
use landing::Landing;
use markers::Markers;
use navigation::Navigation;
use rekindle_model::edit::Change;
use rekindle_model::snapshot::Snapshot;
use rekindle_player::host::Host;
use rekindle_player::outlines::Outlines;
use rekindle_player::picture::Picture;
use rekindle_player::progress::show_loading;
use rekindle_player::render::{Extent, Eye, Orbit, Shot};
use std::collections::HashMap;

pub(super) struct SceneView {
    pub gizmo: Gizmo,
    /// Absent until there is something to look at, or the user moves it.
    pub orbit: Option<Orbit>,
    /// The open scene's path, and the cameras of those that were open before.
    scene: String,
    left_behind: HashMap<String, Orbit>,
    navigation: Navigation,
    markers: Markers,
    /// Where the box that is being dragged out began.
    box_from: Option<Pos2>,
    /// The files that are placed as soon as their size is known.
    dropped: Vec<(String, Landing)>,
    picture: Picture,
    outlines: Outlines,
}

impl SceneView {
    pub(super) fn new(gpu: Option<&RenderState>) -> Self {
        let (gizmo, orbit, scene, left_behind, navigation, markers, box_from, dropped, outlines) =
            Default::default();
        let picture = Picture::new(gpu).with_picking();
        Self {
            gizmo,
            orbit,
            scene,
            left_behind,
            navigation,
            markers,
            box_from,
            dropped,
            picture,
            outlines,
        }
    }

    /// Draws with another device from now on.
    pub(super) fn move_to(&mut self, gpu: Option<&RenderState>) {
        self.picture = Picture::new(gpu).with_picking();
    }

    /// For another project.
    pub(super) fn forget_scenes(&mut self) {
        (self.orbit, self.left_behind, self.dropped) = Default::default();
    }

    /// The camera, which from now on stays where the user puts it.
    pub(super) fn steered(&mut self, snapshot: &Snapshot) -> &mut Orbit {
        let orbit = self.orbit_for(snapshot);
        self.orbit.insert(orbit)
    }

    fn orbit_for(&mut self, snapshot: &Snapshot) -> Orbit {
        let flat = || Orbit::behind_flat(&Eye::of_camera(snapshot)?);
        self.orbit.or_else(flat).unwrap_or_else(|| Orbit::around(&self.picture.extents(snapshot)))
    }

    pub(super) fn frame(&mut self, snapshot: &Snapshot, rows: &SelectedRows) {
        let mut extents = self.picture.extents(snapshot);
        // An entity without a mesh counts as a point, and a parent takes its children along.
        let point = |&index: &usize| Extent {
            index,
            transform: snapshot.transforms[index],
            corners: [Vec3::ZERO; 2],
        };
        extents.retain(|it| rows.own.is_empty() || rows.families.binary_search(&it.index).is_ok());
        extents.extend(rows.own.iter().map(point));
        self.steered(snapshot).frame(&extents);
    }

    /// Each scene has a camera of its own.
    fn follow_scene(&mut self, shell: &Shell<'_>) {
        let scene = &shell.view.scene;
        if *scene != self.scene && !scene.is_empty() {
            let left = std::mem::replace(&mut self.scene, scene.clone());
            // One that is gone has only been renamed.
            if shell.status.files.contains(&left) {
                self.left_behind.extend(self.orbit.map(|orbit| (left, orbit)));
                self.orbit = self.left_behind.remove(scene);
            }
        }
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell<'_>,
        specimens: &mut Specimens,
        preferences: &Preferences,
    ) {
        let snapshot = &shell.view.snapshot;
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Viewport"));
        if response.is_pointer_button_down_on() {
            ui.memory_mut(|memory| memory.stop_text_input());
        }
        self.picture.follow_assets(shell.client);
        self.outlines.follow_assets(shell.client.asset_source());
        self.follow_scene(shell);
        let (mut orbit, rows) = (self.orbit_for(snapshot), shell.selection.rows(&snapshot.outline));
        let sight = Sight { eye: orbit.eye(), rect };
        let mut moment = self.picture.moment(ui, shell.view, &rows.families);
        let lines = match preferences.shows_colliders {
            true => wireframes::colliders(
                &moment.snapshot,
                &mut self.outlines,
                0..snapshot.outline.len(),
            ),
            false => wireframes::colliders(
                &moment.snapshot,
                &mut self.outlines,
                rows.families.iter().copied(),
            ),
        };
        if let Some((ghost, at)) = self.follow_drag(
            &response,
            shell,
            specimens,
            (&orbit, &moment.snapshot),
            preferences.snaps,
        ) {
            moment.add(&ghost, at);
        }
        let shot = Shot {
            lines,
            eye: sight.eye,
            selected: rows.families.clone(),
            is_for_editing: true,
            size: glam::UVec2::ONE,
        };
        self.picture.paint(ui, shell.client, rect, &moment, shot);
        if self.outlines.follow_assets(shell.client.asset_source()) {
            ui.ctx().request_repaint();
        }

        timeline::trails::show(ui, shell, rect, Some(&sight.eye));
        self.markers.show(ui, shell, &sight, &moment.snapshot, &rows.own);
        for component in shell.dropped_behaviours(&response) {
            match self.pointed(ui, &sight, &moment.snapshot) {
                Some(row) => shell.change(&row.id, Change::Attach { component }),
                None => shell.client.complain(format!("drop {component} on an entity")),
            }
        }
        let is_steering = ui.input(|input| input.modifiers.alt);
        let is_taken =
            self.gizmo.show(ui, shell, &response, (&sight, &rows.tops), preferences) || is_steering;
        self.select(ui, shell, &response, (&sight, &moment.snapshot), is_taken);
        self.navigation.steer(&mut orbit, ui, &response, self.gizmo.is_dragged());
        navigation::show_compass(ui, shell, &mut orbit, rect);
        if orbit.eye() != sight.eye {
            ui.ctx().request_repaint();
        }
        // The first look at a scene takes in its models, unless the user will not wait for them.
        let has_looked =
            !snapshot.outline.is_empty() && self.picture.pending_files().next().is_none();
        let is_chosen =
            self.orbit.is_some() || orbit.eye() != sight.eye || !self.dropped.is_empty();
        self.orbit = Some(orbit).filter(|_| is_chosen || has_looked);
        show_loading(ui, rect, self.picture.pending_files());
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(rect.shrink(theme::GAP)));
        self.show_tools(ui, shell, preferences, orbit.is_flat);
    }

    fn show_tools(
        &self,
        ui: &mut Ui,
        shell: &mut Shell<'_>,
        preferences: &Preferences,
        is_flat: bool,
    ) {
        theme::band(theme::PANEL).inner_margin(2).corner_radius(theme::RADIUS).show(ui, |ui| {
            ui.horizontal(|ui| {
                for tool in [Tool::Move, Tool::Rotate, Tool::Scale, Tool::Collider] {
                    Action::UseTool(tool).button(ui, shell, self.gizmo.tool == tool);
                }
                ui.add_space(theme::GAP);
                Action::ToggleLocalAxes.button(ui, shell, preferences.uses_local_axes);
                Action::ToggleSnapping.button(ui, shell, preferences.snaps);
                Action::ToggleColliders.button(ui, shell, preferences.shows_colliders);
                ui.add_space(theme::GAP);
                Action::FrameSelection.button(ui, shell, false);
                Action::ToggleFlat.button(ui, shell, is_flat);
            });
        });
        if shell.is_in_play() {
            widgets::outline(ui, ui.max_rect().expand(theme::GAP), theme::ACCENT);
        }
    }
}
