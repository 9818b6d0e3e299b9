//! The handles that move, turn and scale the selection.

use super::shell::Shell;
use super::theme;
use crate::render::Eye;
use egui::{PointerButton, Response, Rgba, Ui, pos2};
use glam::{DQuat, DVec3, Mat4};
use rekindle::Transform;
use rekindle_host::component::Pose;
use rekindle_host::edit::{Change, Edit};
use rekindle_host::value::FieldPath;
use transform_gizmo::{
    GizmoConfig, GizmoInteraction, GizmoMode, GizmoOrientation, GizmoVisuals, math, mint,
};

const SNAP_METRES: f32 = 0.25;
const SNAP_DEGREES: f32 = 15.0;
const SNAP_FACTOR: f32 = 0.25;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Tool {
    #[default]
    Move,
    Rotate,
    Scale,
}

#[derive(Default)]
pub(super) struct Gizmo {
    pub tool: Tool,
    handles: transform_gizmo::Gizmo,
    /// Where the drag has got to. The session's view lags a frame or two behind.
    dragged: Option<Vec<math::Transform>>,
}

impl Gizmo {
    /// `selected` are indices into the outline. Returns whether it has the pointer.
    pub(super) fn show(
        &mut self,
        ui: &Ui,
        shell: &Shell<'_>,
        response: &Response,
        eye: &Eye,
        selected: &[usize],
        snaps: bool,
    ) -> bool {
        let stage = &shell.view.stage;
        // A child goes along with its parent already.
        let ancestors = |index: usize| {
            std::iter::successors(stage.outline[index].parent, |&it| stage.outline[it].parent)
        };
        let is_top =
            |index: &usize| ancestors(*index).all(|it| selected.binary_search(&it).is_err());
        let targets: Vec<usize> = selected.iter().copied().filter(is_top).collect();
        if targets.is_empty() {
            return false;
        }
        self.handles.update_config(self.config(ui, response, eye, snaps));
        let pointer = ui.input(|input| input.pointer.clone());
        let at = pointer.interact_pos().unwrap_or_default();
        let interaction = GizmoInteraction {
            cursor_pos: (at.x, at.y),
            hovered: response.hovered(),
            drag_started: pointer.button_pressed(PointerButton::Primary),
            dragging: pointer.button_down(PointerButton::Primary),
        };
        let was_dragging = self.dragged.is_some();
        let before = self.dragged.take().filter(|dragged| dragged.len() == targets.len());
        let before = before
            .unwrap_or_else(|| targets.iter().map(|&it| to_handle(stage.transforms[it])).collect());
        self.dragged = self.handles.update(interaction, &before).map(|(_, after)| after);
        if let Some(after) = self.dragged.as_ref().filter(|after| was_dragging && **after != before)
        {
            let edits = targets.iter().zip(after).flat_map(|(&index, world)| {
                let row = &stage.outline[index];
                let parent =
                    row.parent.map_or(Transform::IDENTITY, |parent| stage.transforms[parent]);
                self.changes(Pose::relative_to(parent, from_handle(world)), targets.len())
                    .map(|change| Edit { entity: row.id.clone(), change })
            });
            shell.edit(ui, edits.collect());
        }
        self.paint(ui, response);
        was_dragging || self.handles.is_focused()
    }

    fn changes(&self, pose: Pose, count: usize) -> impl Iterator<Item = Change> {
        let fields = [
            // Several entities turn about their common middle.
            ("position", pose.position, self.tool == Tool::Move || count > 1),
            ("rotation", pose.rotation, self.tool == Tool::Rotate),
            ("scale", pose.scale, self.tool == Tool::Scale),
        ];
        fields.into_iter().filter(|(.., is_changed)| *is_changed).map(|(field, value, _)| {
            Change::Set {
                component: "Transform".into(),
                path: FieldPath::new(field),
                value: value.into(),
            }
        })
    }

    fn config(&self, ui: &Ui, response: &Response, eye: &Eye, snaps: bool) -> GizmoConfig {
        let rows =
            |matrix: Mat4| mint::RowMatrix4::from(matrix.transpose().as_dmat4().to_cols_array());
        let rect = response.rect;
        let [x_color, y_color, z_color, _] =
            theme::AXES.map(|it| transform_gizmo::Color32::from_rgb(it.r(), it.g(), it.b()));
        let (modes, orientation) = match self.tool {
            Tool::Move => (GizmoMode::all_translate(), GizmoOrientation::Global),
            Tool::Rotate => (
                GizmoMode::RotateX | GizmoMode::RotateY | GizmoMode::RotateZ,
                GizmoOrientation::Global,
            ),
            Tool::Scale => (
                GizmoMode::ScaleX | GizmoMode::ScaleY | GizmoMode::ScaleZ | GizmoMode::ScaleUniform,
                GizmoOrientation::Local,
            ),
        };
        GizmoConfig {
            view_matrix: rows(eye.view()),
            projection_matrix: rows(eye.projection(rect.aspect_ratio())),
            viewport: transform_gizmo::Rect::from_x_y_ranges(
                rect.min.x..=rect.max.x,
                rect.min.y..=rect.max.y,
            ),
            modes,
            orientation,
            snapping: snaps != ui.input(|input| input.modifiers.command),
            snap_angle: SNAP_DEGREES.to_radians(),
            snap_distance: SNAP_METRES,
            snap_scale: SNAP_FACTOR,
            visuals: GizmoVisuals {
                x_color,
                y_color,
                z_color,
                stroke_width: 3.0,
                ..GizmoVisuals::default()
            },
            pixels_per_point: ui.pixels_per_point(),
            ..GizmoConfig::default()
        }
    }

    fn paint(&self, ui: &Ui, response: &Response) {
        let drawn = self.handles.draw();
        let mut mesh = egui::Mesh { indices: drawn.indices, ..Default::default() };
        for ([x, y], [r, g, b, a]) in drawn.vertices.into_iter().zip(drawn.colors) {
            mesh.colored_vertex(pos2(x, y), Rgba::from_rgba_premultiplied(r, g, b, a).into());
        }
        ui.painter_at(response.rect).add(mesh);
    }
}

fn to_handle(transform: Transform) -> math::Transform {
    math::Transform {
        scale: transform.scale.as_dvec3().to_array().into(),
        rotation: transform.rotation.as_dquat().to_array().into(),
        translation: transform.position.as_dvec3().to_array().into(),
    }
}

fn from_handle(transform: &math::Transform) -> Transform {
    Transform {
        rotation: DQuat::from_array(transform.rotation.into()).as_quat(),
        position: DVec3::from_array(transform.translation.into()).as_vec3(),
        scale: DVec3::from_array(transform.scale.into()).as_vec3(),
    }
}
