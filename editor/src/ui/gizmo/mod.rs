//! The handles that move, turn and scale the selection.

mod collider;
mod drag;
mod handles;

pub(super) use handles::Tool;

use super::preferences::Preferences;
use super::shell::Shell;
use super::sight::Sight;
use super::theme;
use collider::ColliderHandles;
use drag::Drag;
use egui::{Color32, Painter, PointerButton, Pos2, Response, Shape, Stroke, Ui, vec2};
use glam::{Quat, Vec3};
use handles::{Handle, Placement};
use rekindle::{Component, Transform};
use rekindle_model::component::Pose;
use rekindle_model::edit::{Change, Edit};
use rekindle_model::value::FieldPath;
use rekindle_player::picture::to_glam;

const LINE_WIDTH: f32 = 3.0;
/// The size of an arrow's head, or of the box at the end of an axis.
const TIP: f32 = 11.0;

#[derive(Default)]
pub(super) struct Gizmo {
    pub tool: Tool,
    drag: Option<Drag>,
    sides: ColliderHandles,
}

impl Gizmo {
    pub(super) fn is_dragged(&self) -> bool {
        self.drag.is_some() || self.sides.is_dragged()
    }

    /// `targets` are indices into the outline. Returns whether it has the pointer.
    pub(super) fn show(
        &mut self,
        ui: &Ui,
        shell: &Shell<'_>,
        response: &Response,
        (sight, targets): (&Sight, &[usize]),
        preferences: &Preferences,
    ) -> bool {
        let (snapshot, pointer) = (&shell.view.snapshot, ui.input(|input| input.pointer.clone()));
        let modifiers = ui.input(|input| input.modifiers);
        let snaps = preferences.snaps != modifiers.command;
        let is_pressed = pointer.button_pressed(PointerButton::Primary);
        let is_free = response.hovered() && (is_pressed || !pointer.any_down()) && !modifiers.alt;
        if self.tool == Tool::Collider {
            self.drag = None;
            return self.sides.show(ui, shell, (sight, targets), is_free, snaps);
        }
        let transforms: Vec<Transform> =
            targets.iter().map(|&it| snapshot.transforms[it]).collect();
        let placement = self.placement(&transforms, sight, preferences.uses_local_axes);
        let at = to_glam(pointer.interact_pos().unwrap_or_default() - response.rect.min);

        let was_dragging = self.drag.is_some();
        self.drag.take_if(|drag| drag.count() != targets.len());
        if let Some(after) = self.drag.as_mut().and_then(|drag| drag.follow(at, snaps)) {
            let component = shell.view.schema.name_of_built_in(Transform::NAME);
            let edits = targets.iter().zip(after).flat_map(|(&index, world)| {
                let row = &snapshot.outline[index];
                let parent =
                    row.parent.map_or(Transform::IDENTITY, |parent| snapshot.transforms[parent]);
                self.changed_fields(Pose::relative_to(parent, world), targets.len()).map(
                    |(field, value)| {
                        let (component, path) = (component.clone(), FieldPath::new(field));
                        Edit {
                            entity: row.id.clone(),
                            change: Change::Set { component, path, value: value.into() },
                        }
                    },
                )
            });
            shell.edit(ui, edits.collect());
        }
        self.drag.take_if(|_| !pointer.button_down(PointerButton::Primary));

        let Some(placement) = placement else { return was_dragging };
        let hovered = placement.pick(self.tool, at).filter(|_| is_free);
        if let Some(handle) = hovered.filter(|_| is_pressed) {
            self.drag = Some(Drag::begin(self.tool, handle, placement, transforms, at));
        }
        let held = self.drag.as_ref().map(|drag| drag.handle).or(hovered);
        let painter = ui.painter_at(response.rect);
        for handle in self.tool.handles() {
            let points = placement
                .outline(handle)
                .into_iter()
                .map(|it| response.rect.min + vec2(it.x, it.y));
            self.paint(&painter, handle, points.collect(), held == Some(handle));
        }
        was_dragging || held.is_some()
    }

    /// It stands in the middle of the entities. Scaling always goes along an entity's own axes.
    fn placement(
        &self,
        transforms: &[Transform],
        sight: &Sight,
        is_local: bool,
    ) -> Option<Placement> {
        let rotation =
            Some(transforms.last()?.rotation).filter(|_| is_local || self.tool == Tool::Scale);
        let origin =
            transforms.iter().map(|it| it.position).sum::<Vec3>() / transforms.len() as f32;
        Placement::new(
            sight.eye,
            to_glam(sight.rect.size()),
            origin,
            rotation.unwrap_or(Quat::IDENTITY),
        )
    }

    fn changed_fields(&self, pose: Pose, count: usize) -> impl Iterator<Item = (&str, Vec3)> {
        let fields = [
            // Several entities turn about their common middle.
            (
                "position",
                pose.position,
                self.tool == Tool::Move || self.tool == Tool::Rotate && count > 1,
            ),
            ("rotation", pose.rotation, self.tool == Tool::Rotate),
            ("scale", pose.scale, self.tool == Tool::Scale),
        ];
        fields
            .into_iter()
            .filter(|(.., is_changed)| *is_changed)
            .map(|(field, value, _)| (field, value))
    }

    /// A dark edge keeps it clear on any background.
    fn paint(&self, painter: &Painter, handle: Handle, points: Vec<Pos2>, is_held: bool) {
        let color = match handle {
            _ if is_held => theme::WARNING,
            Handle::Axis(axis) | Handle::Plane(axis) | Handle::Ring(axis) => theme::AXES[axis],
            Handle::Centre => theme::TEXT_STRONG,
        };
        let edge = |width: f32| Stroke::new(width, theme::BACKDROP);
        let line = |points: Vec<Pos2>, width: f32| {
            painter.add(Shape::line(points.clone(), edge(width + 2.0)));
            painter.add(Shape::line(points, Stroke::new(width, color)));
        };
        let fill = |corners: Vec<Pos2>, color: Color32| {
            painter.add(Shape::convex_polygon(corners, color, edge(1.0)))
        };
        match (handle, &points[..]) {
            (Handle::Axis(_), &[from, to]) => {
                let way = (to - from).normalized() * TIP;
                let (base, side) = (to - way / 2.0, way.rot90() / 2.0);
                line(vec![from, base], LINE_WIDTH);
                let head: &[Pos2] = match self.tool {
                    Tool::Scale => &[base + way - side, base + way + side],
                    _ => &[base + way * 1.3],
                };
                fill([&[base + side, base - side], head].concat(), color);
            }
            (Handle::Plane(_), [corners @ .., _]) => {
                _ = fill(corners.to_vec(), color.gamma_multiply(0.75))
            }
            (Handle::Centre, _) => line(points, LINE_WIDTH / 2.0),
            _ => line(points, LINE_WIDTH),
        }
    }
}
