//! The selected entity's paths from a past tick, over a view of the world.

use crate::render::Eye;
use crate::ui::picture::to_glam;
use crate::ui::shell::Shell;
use crate::ui::theme;
use egui::{Align2, Label, Pos2, Rect, Shape, Stroke, Ui, UiBuilder, vec2};
use glam::Vec3;

pub(in crate::ui) fn show(ui: &mut Ui, shell: &Shell<'_>, rect: Rect, eye: Option<&Eye>) {
    let (timeline, span) = (shell.client.heard().timeline.clone(), &shell.status.span);
    if !span.is_past {
        return;
    }
    let painter = ui.painter_at(rect);
    if let Some((trails, eye)) = timeline.trails.as_ref().zip(eye) {
        let project = |at: &Vec3| {
            eye.project(*at, to_glam(rect.size())).map(|it| rect.min + vec2(it.x, it.y))
        };
        let paths = [
            ("Recorded", &trails.recorded, Stroke::new(4.0, theme::TEXT.gamma_multiply(0.7))),
            ("Now", &trails.predicted, Stroke::new(2.0, theme::ACCENT)),
        ];
        for (row, (name, path, stroke)) in paths.into_iter().enumerate() {
            let points: Vec<Option<Pos2>> = path.iter().map(project).collect();
            // What is behind the eye breaks the line.
            for run in points.split(Option::is_none) {
                let mut run: Vec<Pos2> = run.iter().flatten().copied().collect();
                run.dedup_by(|a, b| a.distance(*b) < 1.0);
                painter.add(Shape::line(run, stroke));
            }
            let key =
                rect.right_top() + vec2(-2.0 * theme::GAP, (2.0 + 2.0 * row as f32) * theme::GAP);
            painter.hline(key.x - theme::ROW..=key.x, key.y, stroke);
            painter.text(
                key - vec2(theme::ROW + theme::GAP, 0.0),
                Align2::RIGHT_CENTER,
                name,
                theme::strong_font(),
                stroke.color,
            );
        }
    }
    if let Some(remark) = super::remark(span, &timeline) {
        let layout = egui::Layout::bottom_up(egui::Align::Min);
        let ui =
            &mut ui.new_child(UiBuilder::new().max_rect(rect.shrink(theme::GAP)).layout(layout));
        theme::band(theme::PANEL)
            .corner_radius(theme::RADIUS)
            .show(ui, |ui| ui.add(Label::new(remark).wrap()));
    }
}
