//! Selecting in the scene view, with a click or a box.

use super::SceneView;
use crate::ui::shell::Shell;
use crate::ui::sight::Sight;
use crate::ui::theme;
use egui::{PointerButton, Rect, Response, Stroke, StrokeKind, Ui};
use rekindle_model::geometry::fit::corners_of;
use rekindle_model::snapshot::{OutlineRow, Snapshot};
use std::collections::{BTreeMap, HashSet};

impl SceneView {
    /// `is_taken` says that the pointer is the gizmo's, or the camera's.
    pub(super) fn select(
        &mut self,
        ui: &Ui,
        shell: &mut Shell<'_>,
        response: &Response,
        (sight, snapshot): (&Sight, &Snapshot),
        is_taken: bool,
    ) {
        let (modifiers, origin, pointer) = ui.input(|input| {
            (input.modifiers, input.pointer.press_origin(), input.pointer.interact_pos())
        });
        if response.clicked() && !is_taken {
            // The first click takes a whole instance of a prefab, and the next its part.
            let is_inside = |id: &str| {
                shell.selection.primary().is_some_and(|it| instance_of(it) == instance_of(id))
            };
            let goes_in = |id: &str| modifiers.is_none() && is_inside(id);
            let id = self
                .pointed(ui, sight, snapshot)
                .map(|row| if goes_in(&row.id) { &row.id } else { instance_of(&row.id) });
            shell.selection.click(id, modifiers);
        }
        if response.drag_started_by(PointerButton::Primary) && !is_taken {
            self.box_from = origin;
        }
        let Some(rect) = self.box_from.zip(pointer).map(|(from, to)| Rect::from_two_pos(from, to))
        else {
            return;
        };
        if response.dragged() {
            let (fill, stroke) =
                (theme::ACCENT.gamma_multiply(0.15), Stroke::new(1.0, theme::ACCENT));
            ui.painter_at(sight.rect).rect(rect, 0, fill, stroke, StrokeKind::Inside);
            return;
        }
        self.box_from = None;
        // Escape ends a drag too.
        if ui.input(|input| input.pointer.primary_released()) {
            let kept =
                if modifiers.command || modifiers.shift { shell.selection.ids() } else { &[] };
            let mut seen = HashSet::new();
            let ids = kept.iter().map(String::as_str).chain(self.enclosed(sight, snapshot, rect));
            let ids = ids.filter(|id| seen.insert(*id)).map(str::to_owned).collect();
            shell.selection.set(ids);
        }
    }

    pub(super) fn pointed<'a>(
        &mut self,
        ui: &Ui,
        sight: &Sight,
        snapshot: &'a Snapshot,
    ) -> Option<&'a OutlineRow> {
        let pointer = ui.input(|input| input.pointer.interact_pos())?;
        let hit = || Some(self.picture.pick(snapshot, sight.ray_through(pointer))?.index);
        Some(&snapshot.outline[self.markers.under(pointer).or_else(hit)?])
    }

    /// The entities and instances that lie wholly inside `rect`, so that the ground behind them stays out.
    fn enclosed<'a>(&mut self, sight: &Sight, snapshot: &'a Snapshot, rect: Rect) -> Vec<&'a str> {
        let is_inside = |point| sight.project(point).is_some_and(|at| rect.contains(at));
        let shapes = self.picture.extents(snapshot).into_iter().map(|it| {
            (
                it.index,
                corners_of(it.corners)
                    .into_iter()
                    .all(|corner| is_inside(it.transform.transform_point(corner))),
            )
        });
        let mut instances = BTreeMap::new();
        for (index, is_in) in
            shapes.chain(self.markers.places.iter().map(|&(index, at)| (index, rect.contains(at))))
        {
            instances.entry(instance_of(&snapshot.outline[index].id)).or_insert((index, true)).1 &=
                is_in;
        }
        let mut enclosed: Vec<_> = instances.into_iter().filter(|(_, (_, is_in))| *is_in).collect();
        enclosed.sort_by_key(|(_, (index, _))| *index);
        enclosed.into_iter().map(|it| it.0).collect()
    }
}

fn instance_of(id: &str) -> &str {
    id.split_once('/').map_or(id, |it| it.0)
}
