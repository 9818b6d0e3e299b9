//! Icons for cameras, lights and emitters, which have no shape, and labels for missing files.

use crate::files::{missing_file, split};
use crate::ui::shell::Shell;
use crate::ui::sight::Sight;
use crate::ui::{hierarchy, theme};
use egui::{Align2, Pos2, TextStyle, Ui, vec2};
use lucide_icons::Icon;
use rekindle_model::snapshot::{Outline, Snapshot};
use std::sync::Arc;

/// More than this would hide the scene.
const MAX_MARKERS: usize = 100;
const RADIUS: f32 = theme::ROW / 2.0;

#[derive(Default)]
pub(super) struct Markers {
    /// Indices into the outline, each with the file that it misses.
    marked: Vec<(usize, Option<String>)>,
    /// What those were found in.
    source: (Arc<Outline>, Arc<[String]>),
    /// Where they were last drawn.
    pub places: Vec<(usize, Pos2)>,
}

impl Markers {
    /// `selected` are ascending indices.
    pub(super) fn show(
        &mut self,
        ui: &Ui,
        shell: &Shell<'_>,
        sight: &Sight,
        snapshot: &Snapshot,
        selected: &[usize],
    ) {
        self.follow(shell);
        self.places.clear();
        let painter = ui.painter_at(sight.rect);
        for (index, missing) in &self.marked {
            let Some(at) = sight.project(snapshot.transforms[*index].position) else { continue };
            let (icon, color) = match missing {
                Some(_) => (Icon::TriangleAlert, theme::ERROR),
                None => (hierarchy::icon_of(&snapshot.outline[*index]), theme::TEXT_STRONG),
            };
            let color = if selected.binary_search(index).is_ok() { theme::ACCENT } else { color };
            painter.circle_filled(at, RADIUS, theme::PANEL.gamma_multiply(0.8));
            painter.text(at, Align2::CENTER_CENTER, icon.unicode(), theme::icon_font(), color);
            if let Some(path) = missing {
                let words = format!("{} is missing", split(path).1);
                let text = painter.layout_no_wrap(
                    words,
                    TextStyle::Small.resolve(ui.style()),
                    theme::ERROR,
                );
                let rect =
                    Align2::CENTER_TOP.anchor_size(at + vec2(0.0, RADIUS + 4.0), text.size());
                painter.rect_filled(rect.expand(2.0), theme::RADIUS, theme::PANEL);
                painter.galley(rect.min, text, theme::ERROR);
            }
            self.places.push((*index, at));
        }
    }

    pub(super) fn under(&self, pointer: Pos2) -> Option<usize> {
        self.places.iter().rfind(|(_, at)| pointer.distance(*at) < RADIUS).map(|it| it.0)
    }

    fn follow(&mut self, shell: &Shell<'_>) {
        let (outline, files) = (&shell.view.snapshot.outline, &shell.status.files);
        if Arc::ptr_eq(&self.source.0, outline) && Arc::ptr_eq(&self.source.1, files) {
            return;
        }
        // A running game's outline may change in every frame.
        let sought = if shell.is_in_play() { &[] } else { &files[..] };
        let marked = outline.iter().enumerate().filter(|(_, row)| row.is_active).filter_map(
            |(index, row)| {
                let (it, missing) = (&row.built_ins, missing_file(sought, row).map(str::to_owned));
                let is_unseen = it.mesh.is_none()
                    && (it.camera.is_some() || it.light.is_some() || it.emitter.is_some());
                (is_unseen || missing.is_some()).then_some((index, missing))
            },
        );
        self.marked = marked.take(MAX_MARKERS).collect();
        self.source = (Arc::clone(outline), Arc::clone(files));
    }
}
