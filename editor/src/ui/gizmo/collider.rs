//! A handle on each side of a collider. Dragging one leaves the opposite side where it is.

use super::drag::Drag;
use super::handles::{Handle, Placement, Tool};
use crate::ui::shell::Shell;
use crate::ui::sight::Sight;
use crate::ui::{theme, widgets};
use egui::{Stroke, Ui};
use glam::Vec3;
use rekindle::{Component, Transform};
use rekindle_model::component::{Collider, ColliderShape, Solid};
use rekindle_model::edit::{Change, Edit};
use rekindle_model::geometry::fit::fitted;
use rekindle_model::value::FieldPath;
use rekindle_player::picture::to_glam;

/// In points: a handle's, and how near to its middle the pointer takes hold of it.
const RADIUS: f32 = 4.5;
const GRIP: f32 = 9.0;
/// In metres.
const MIN_REACH: f32 = 0.005;

#[derive(Default)]
pub(super) struct ColliderHandles {
    held: Option<(Side, Drag)>,
}

/// One side of a collider, as that was at the press.
#[derive(Clone)]
struct Side {
    collider: Collider,
    entity: Transform,
    axis: usize,
    sign: f32,
}

impl Side {
    fn reach(&self) -> Vec3 {
        Solid::of(&self.collider, self.entity.scale).reach()
    }

    fn outward(&self) -> Vec3 {
        self.entity.rotation * Vec3::AXES[self.axis] * self.sign
    }

    fn middle(&self) -> Vec3 {
        self.entity.transform_point(self.collider.center) + self.outward() * self.reach()[self.axis]
    }

    /// The collider's size and centre once this side has moved out by `metres`.
    fn moved(&self, metres: f32) -> [Vec3; 2] {
        let (before, shape) = (self.reach(), self.collider.shape);
        let least =
            if shape == ColliderShape::Capsule && self.axis == 1 { before.x } else { MIN_REACH };
        let (mut reach, new) = (before, (before[self.axis] + metres / 2.0).max(least));
        match (shape, self.axis) {
            (ColliderShape::Sphere, _) => reach = Vec3::splat(new),
            (ColliderShape::Box, axis) | (_, axis @ 1) => reach[axis] = new,
            _ => (reach.x, reach.z) = (new, new),
        }
        let shift = Vec3::AXES[self.axis] * self.sign * (new - before[self.axis]);
        let (middle, half) =
            (self.collider.center + shift / self.entity.scale, reach / self.entity.scale.abs());
        fitted(&self.collider, [middle - half, middle + half])
    }
}

impl ColliderHandles {
    pub(super) fn is_dragged(&self) -> bool {
        self.held.is_some()
    }

    /// Returns whether it has the pointer, which it may take if that `is_free`.
    pub(super) fn show(
        &mut self,
        ui: &Ui,
        shell: &Shell<'_>,
        (sight, targets): (&Sight, &[usize]),
        is_free: bool,
        snaps: bool,
    ) -> bool {
        let (snapshot, pointer, was_held) =
            (&shell.view.snapshot, ui.input(|input| input.pointer.clone()), self.is_dragged());
        let has_sides =
            |it: &&Collider| !matches!(it.shape, ColliderShape::Convex | ColliderShape::Mesh);
        let only = targets
            .first()
            .filter(|_| targets.len() == 1)
            .map(|&it| (&snapshot.outline[it], snapshot.transforms[it]));
        let Some((id, collider, entity)) = only.and_then(|(row, at)| {
            Some((&row.id, row.built_ins.collider.as_deref().filter(has_sides)?, at))
        }) else {
            widgets::caption(
                ui,
                sight.rect,
                "Select one entity with a box, sphere, capsule or cylinder collider",
            );
            return self.held.take().is_some();
        };
        let position = pointer.interact_pos().unwrap_or_default();
        let at = to_glam(position - sight.rect.min);
        if let Some((side, drag)) = &mut self.held
            && let Some(moved) = drag.follow(at, snaps)
        {
            let (values, component) = (
                side.moved(moved[0].position.dot(side.outward())),
                shell.view.schema.name_of_built_in(Collider::NAME),
            );
            let set = |(field, value): (&str, Vec3)| Edit {
                entity: id.clone(),
                change: Change::Set {
                    component: component.clone(),
                    path: FieldPath::new(field),
                    value: value.into(),
                },
            };
            shell.edit(
                ui,
                ["size", "center"]
                    .into_iter()
                    .zip(values)
                    .filter(|it| it.1.is_finite())
                    .map(set)
                    .collect(),
            );
        }
        self.held.take_if(|_| !pointer.primary_down());

        let sides = (0..3).flat_map(|axis| {
            [1.0, -1.0].map(|sign| Side { collider: collider.clone(), entity, axis, sign })
        });
        let placed = sides.filter_map(|side| {
            let placement = Placement::new(
                sight.eye,
                to_glam(sight.rect.size()),
                side.middle(),
                entity.rotation,
            )?;
            (!placement.outline(Handle::Axis(side.axis)).is_empty()).then_some((side, placement))
        });
        let mut placed: Vec<(Side, Placement)> = placed.collect();
        placed.sort_by(|a, b| a.1.middle.distance(at).total_cmp(&b.1.middle.distance(at)));
        let hovered = placed.first().filter(|(_, it)| is_free && it.middle.distance(at) < GRIP);
        if let Some((side, placement)) = hovered.filter(|_| pointer.primary_pressed()) {
            let drag = Drag::begin(
                Tool::Move,
                Handle::Axis(side.axis),
                *placement,
                vec![Transform::IDENTITY],
                at,
            );
            self.held = Some((side.clone(), drag));
        }
        let lit = self
            .held
            .as_ref()
            .map(|it| &it.0)
            .or(hovered.map(|it| &it.0))
            .map(|it| (it.axis, it.sign));
        for (side, placement) in &placed {
            let color =
                if lit == Some((side.axis, side.sign)) { theme::WARNING } else { theme::COLLIDER };
            let middle = sight.rect.min + egui::vec2(placement.middle.x, placement.middle.y);
            ui.painter_at(sight.rect).circle(
                middle,
                RADIUS,
                color,
                Stroke::new(1.5, theme::BACKDROP),
            );
        }
        was_held || lit.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::Quat;

    #[test]
    fn a_side_goes_where_it_is_dragged_and_the_opposite_one_stays() {
        use ColliderShape::{Box, Capsule, Cylinder, Sphere};
        let entity = Transform {
            position: Vec3::ONE,
            rotation: Quat::from_rotation_y(0.7),
            scale: Vec3::new(2.0, 3.0, -0.5),
        };
        for (shape, axis) in [Box, Sphere, Capsule, Cylinder]
            .into_iter()
            .flat_map(|it| [0, 1, 2].map(|axis| (it, axis)))
        {
            for (sign, metres) in [(1.0, 0.6), (-1.0, 0.6), (1.0, -0.2), (-1.0, -0.2)] {
                let mut collider = Collider::new(shape);
                collider.center = Vec3::new(0.1, 0.2, 0.3);
                let before = Side { collider, entity, axis, sign };
                let mut after = before.clone();
                [after.collider.size, after.collider.center] = before.moved(metres);
                let opposite = |side: &Side| Side { sign: -sign, ..side.clone() }.middle();
                assert!(
                    after.middle().abs_diff_eq(before.middle() + before.outward() * metres, 1e-3),
                    "{shape:?} {axis}"
                );
                assert!(opposite(&after).abs_diff_eq(opposite(&before), 1e-3), "{shape:?} {axis}");
            }
        }
    }
}
