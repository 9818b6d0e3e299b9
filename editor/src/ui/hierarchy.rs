//! The tree of entities.

use super::{theme, widgets};
use egui::{Label, RichText, Role, ScrollArea, Sense, Ui, WidgetInfo};
use lucide_icons::Icon;
use rekindle_host::component::Shape;
use rekindle_host::view::OutlineRow;
use std::collections::HashSet;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Hierarchy {
    collapsed: HashSet<String>,
    /// The lines to show, with the outline that they are for.
    lines: Option<(Arc<Vec<OutlineRow>>, Vec<Line>)>,
}

struct Line {
    index: usize,
    depth: usize,
    has_children: bool,
}

impl Hierarchy {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        outline: &Arc<Vec<OutlineRow>>,
        selected: &mut Option<String>,
    ) {
        widgets::header(ui, |ui| drop(ui.label(widgets::strong("Hierarchy"))));
        if outline.is_empty() {
            return widgets::hint(
                ui,
                "No entities yet. Add an [[entity]] block to the scene file.",
            );
        }
        let cached = self.lines.take().filter(|(known, _)| Arc::ptr_eq(known, outline));
        let (outline, lines) =
            cached.unwrap_or_else(|| (Arc::clone(outline), self.flatten(outline)));
        let mut toggled = None;
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            theme::ROW,
            lines.len(),
            |ui, visible| {
                for line in &lines[visible] {
                    let row = &outline[line.index];
                    if widgets::row(ui, |ui| self.show_line(ui, line, row, selected)) {
                        toggled = Some(row.id.clone());
                    }
                }
            },
        );
        match toggled {
            Some(id) if self.collapsed.contains(&id) => drop(self.collapsed.remove(&id)),
            Some(id) => drop(self.collapsed.insert(id)),
            None => self.lines = Some((outline, lines)),
        }
    }

    /// Returns whether its arrow was clicked.
    fn show_line(
        &self,
        ui: &mut Ui,
        line: &Line,
        row: &OutlineRow,
        selected: &mut Option<String>,
    ) -> bool {
        let is_selected = selected.as_ref() == Some(&row.id);
        let response = ui.interact(ui.max_rect(), ui.scope_id().with(&row.id), Sense::click());
        let label = format!("Select {}", row.name);
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, &label));
        if response.clicked() {
            *selected = Some(row.id.clone());
        }
        if is_selected || response.contains_pointer() {
            let fill = if is_selected { theme::ACCENT_DIM } else { theme::HEADER };
            ui.painter().rect_filled(ui.max_rect(), 0, fill);
        }

        ui.add_space(theme::GAP / 2.0 + line.depth as f32 * theme::INDENT);
        let (arrow, verb) = match self.collapsed.contains(&row.id) {
            true => (Icon::ChevronRight, "Expand"),
            false => (Icon::ChevronDown, "Collapse"),
        };
        let arrow = |ui: &mut Ui| {
            widgets::icon_toggle(ui, arrow, &format!("{verb} {}", row.name), 16.0, false)
        };
        let is_toggled = ui.add_visible(line.has_children, arrow).clicked();
        let color = match (row.is_active, is_selected) {
            (false, _) => theme::TEXT_FAINT,
            (true, true) => theme::TEXT_STRONG,
            (true, false) => theme::TEXT,
        };
        widgets::icon(ui, icon_of(row), theme::TEXT_FAINT);
        ui.add(Label::new(RichText::new(&row.name).color(color)).truncate());
        if !row.behaviours.is_empty() && ui.available_width() > theme::ROW {
            widgets::at_right(ui, |ui| {
                ui.add_space(theme::GAP);
                widgets::icon(ui, Icon::Braces, theme::TEXT_FAINT);
            });
        }
        is_toggled
    }

    fn flatten(&self, outline: &[OutlineRow]) -> Vec<Line> {
        let mut children = vec![Vec::new(); outline.len()];
        let mut pending = Vec::new();
        for (index, row) in outline.iter().enumerate().rev() {
            match row.parent {
                Some(parent) => children[parent].push(index),
                None => pending.push((index, 0)),
            }
        }
        let mut lines = Vec::new();
        while let Some((index, depth)) = pending.pop() {
            lines.push(Line { index, depth, has_children: !children[index].is_empty() });
            if !self.collapsed.contains(&outline[index].id) {
                pending.extend(children[index].iter().map(|&child| (child, depth + 1)));
            }
        }
        lines
    }
}

fn icon_of(row: &OutlineRow) -> Icon {
    match row.mesh.map(|mesh| mesh.shape) {
        None => Icon::CircleDashed,
        Some(Shape::Cube) => Icon::Box,
        Some(Shape::Sphere) => Icon::Circle,
        Some(Shape::Capsule) => Icon::Pill,
        Some(Shape::Cylinder) => Icon::Cylinder,
        Some(Shape::Tube) => Icon::Torus,
        Some(Shape::Plane) => Icon::Square,
    }
}
