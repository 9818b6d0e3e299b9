//! A rendered stage in a window.

use crate::client::Client;
use crate::render::{Extent, Renderer, Shot};
use eframe::egui_wgpu::RenderState;
use eframe::wgpu::FilterMode;
use egui::{Color32, Rect, TextureId, Ui, pos2};
use glam::Vec2;
use rekindle_model::snapshot::Snapshot;
use rekindle_session::View;
use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

/// All of a texture.
pub const WHOLE: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));

/// A view as it looks now: while the game runs, on its way from the tick before to the last.
pub struct Moment<'a> {
    pub snapshot: Cow<'a, Snapshot>,
    view: &'a Arc<View>,
    /// Tells it from other moments of the same view.
    phase: f64,
}

impl<'a> Moment<'a> {
    /// Asks for another frame until it has arrived.
    fn now(ui: &Ui, view: &'a Arc<View>) -> Self {
        let snapshot = &view.snapshot;
        let has_moved =
            || !snapshot.previous.is_empty() && snapshot.previous != snapshot.transforms;
        let pace = view.pace.filter(|_| {
            snapshot.animation.as_ref().is_some_and(|it| it.is_moving()) || has_moved()
        });
        let share =
            pace.map_or(1.0, |(due, period)| due.elapsed().div_duration_f32(period).min(1.0));
        if share == 1.0 {
            return Self { snapshot: Cow::Borrowed(snapshot), view, phase: 1.0 };
        }
        ui.ctx().request_repaint();
        Self { snapshot: Cow::Owned(snapshot.interpolated(share)), view, phase: share.into() }
    }
}

/// It is drawn again only when something has changed.
pub struct Picture {
    /// Absent without a graphics adapter, as in tests.
    gpu: Option<(RenderState, Renderer)>,
    texture: Option<TextureId>,
    drawn: Option<(Arc<View>, f64, Shot)>,
    /// The project, and the revision of its assets.
    source: (PathBuf, u64),
}

impl Picture {
    pub fn new(gpu: Option<&RenderState>) -> Self {
        let gpu = gpu.map(|gpu| (gpu.clone(), Renderer::new(&gpu.device, &gpu.queue)));
        Self { gpu, texture: None, drawn: None, source: Default::default() }
    }

    pub fn follow_assets(&mut self, client: &Client) {
        let source = client.asset_source();
        if let Some((_, renderer)) = self.gpu.as_mut().filter(|_| self.source != source) {
            renderer.read_from(&source.0);
            (self.source, self.drawn) = (source, None);
        }
        if self.gpu.as_mut().is_some_and(|(_, renderer)| renderer.collect_files()) {
            self.drawn = None;
        }
    }

    /// While editing, the clips and particles of the entities at these ascending indices play.
    pub fn moment<'a>(&mut self, ui: &Ui, view: &'a Arc<View>, playing: &[usize]) -> Moment<'a> {
        let moves = |&index: &usize| {
            let row = &view.snapshot.outline[index];
            row.is_active && (row.built_ins.animator.is_some() || row.built_ins.emitter.is_some())
        };
        let seconds = if playing.iter().any(moves) { ui.input(|input| input.time) } else { 0.0 };
        let previewed = self.gpu.as_mut().and_then(|(_, renderer)| {
            view.snapshot.previewed(
                seconds,
                |it| playing.binary_search(&it).is_ok(),
                |path| renderer.rig(path),
            )
        });
        let Some(snapshot) = previewed else { return Moment::now(ui, view) };
        if seconds > 0.0 {
            ui.ctx().request_repaint();
        }
        Moment { snapshot: Cow::Owned(snapshot), view, phase: seconds }
    }

    /// The paths of the models and textures that are being read.
    pub fn pending_files(&self) -> impl Iterator<Item = &str> {
        self.gpu.iter().flat_map(|(_, renderer)| renderer.pending_files())
    }

    pub fn extents(&mut self, snapshot: &Snapshot) -> Vec<Extent> {
        self.gpu.as_mut().map(|(_, renderer)| renderer.extents(snapshot)).unwrap_or_default()
    }

    pub fn game_shot(&mut self, snapshot: &Snapshot) -> Option<Shot> {
        self.gpu.as_mut().map(|(_, renderer)| renderer.game_shot(snapshot))
    }

    pub fn paint(&mut self, ui: &Ui, client: &Client, rect: Rect, moment: &Moment<'_>, shot: Shot) {
        let Some((gpu, renderer)) = &mut self.gpu else { return };
        let size = (to_glam(rect.size()) * ui.pixels_per_point()).round().as_uvec2();
        let shot = Shot { size, ..shot };
        let is_drawn = self.drawn.as_ref().is_some_and(|(view, phase, drawn)| {
            Arc::ptr_eq(view, moment.view) && *phase == moment.phase && *drawn == shot
        });
        if !is_drawn {
            let (picture, mut egui) =
                (renderer.draw(&moment.snapshot, &shot), gpu.renderer.write());
            let (device, filter) = (&gpu.device, FilterMode::Linear);
            match self.texture {
                Some(id) => {
                    egui.update_egui_texture_from_wgpu_texture(device, &picture, filter, id)
                }
                None => self.texture = Some(egui.register_native_texture(device, &picture, filter)),
            }
            self.drawn = Some((Arc::clone(moment.view), moment.phase, shot));
        }
        renderer.take_complaints().into_iter().for_each(|it| client.report_asset(it));
        self.texture.map(|texture| ui.painter().image(texture, rect, WHOLE, Color32::WHITE));
    }
}

pub fn to_glam(vector: egui::Vec2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}
