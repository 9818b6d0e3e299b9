//! The selected entity's paths from a past tick, over a view of the world.

use crate::ui::shell::Shell;
use crate::ui::theme;
use egui::{Label, Pos2, Rect, RichText, Sense, Shape, Stroke, Ui, UiBuilder, vec2};
use glam::Vec3;
use rekindle_player::picture::to_glam;
use rekindle_player::render::Eye;

/// A move this many times as long as those before and after it is a teleport.
const LEAP: f32 = 10.0;

pub(in crate::ui) fn show(ui: &mut Ui, shell: &Shell<'_>, rect: Rect, eye: Option<&Eye>) {
    let (timeline, span) = (shell.client.mirror().timeline.clone(), &shell.status.span);
    if !span.is_past {
        return;
    }
    let mut paths = timeline.trails.as_ref().map_or(Vec::new(), |trails| {
        vec![
            ("Recorded", &trails.recorded, Stroke::new(4.0, theme::TEXT.gamma_multiply(0.7))),
            ("Now", &trails.predicted, Stroke::new(2.0, theme::ACCENT)),
        ]
    });
    paths.retain(|(_, path, _)| path.windows(2).any(|pair| pair[0] != pair[1]));
    for ((_, path, stroke), eye) in paths.iter().zip(eye.into_iter().cycle()) {
        let project = |at: &Vec3| {
            eye.project(*at, to_glam(rect.size())).map(|it| rect.min + vec2(it.x, it.y))
        };
        let mut points = Vec::new();
        for (index, at) in path.iter().enumerate() {
            points.extend(is_teleport(path, index).then_some(None));
            points.push(project(at));
        }
        // What is behind the eye breaks the line too.
        for run in points.split(Option::is_none) {
            let mut run: Vec<Pos2> = run.iter().flatten().copied().collect();
            run.dedup_by(|a, b| a.distance(*b) < 1.0);
            ui.painter_at(rect).add(Shape::line(run, *stroke));
        }
    }

    let layout = egui::Layout::bottom_up(egui::Align::Min);
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(rect.shrink(theme::GAP)).layout(layout));
    let plate = theme::band(theme::PANEL).corner_radius(theme::RADIUS);
    if let Some(remark) = super::remark(span, &timeline) {
        plate.show(ui, |ui| ui.add(Label::new(remark).wrap()));
    }
    if !paths.is_empty() {
        plate.show(ui, |ui| {
            ui.horizontal(|ui| {
                for (name, _, stroke) in paths {
                    let (key, _) = ui.allocate_exact_size(vec2(theme::ROW, 4.0), Sense::hover());
                    ui.painter().hline(key.x_range(), key.center().y, stroke);
                    ui.label(RichText::new(name).color(stroke.color));
                }
            })
        });
    }
}

/// Whether the move to the point at `index` is one.
fn is_teleport(path: &[Vec3], index: usize) -> bool {
    let length = |to: usize| Some(path.get(to)?.distance(*path.get(to.checked_sub(1)?)?));
    let neighbours = [index.wrapping_sub(1), index + 1].into_iter().filter_map(length);
    length(index).is_some_and(|own| own > LEAP * neighbours.fold(0.01, f32::max))
}
