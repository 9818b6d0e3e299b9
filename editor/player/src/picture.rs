//! A rendered stage in a window.

use crate::host::{Host, Shown};
use crate::render::{Complaint, Extent, Hit, Renderer, Shot};
use eframe::egui_wgpu::RenderState;
use eframe::wgpu::FilterMode;
use egui::{Color32, Rect, TextureId, Ui, pos2};
use glam::{Vec2, Vec3};
use rekindle::Transform;
use rekindle_model::animation::Rig;
use rekindle_model::snapshot::Snapshot;

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

/// All of a texture.
pub const WHOLE: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));

/// A time, and where the entities are that have been added.
type Phase = (f64, Option<Vec3>);

/// A view as it looks now: while the game runs, on its way from the tick before to the last.
pub struct Moment<'a> {
    pub snapshot: Cow<'a, Snapshot>,
    view: Arc<dyn Shown>,
    /// Tells it from other moments of the same view.
    phase: Phase,
}

impl<'a> Moment<'a> {
    /// Asks for another frame until it has arrived.
    fn now(ui: &Ui, view: &'a Arc<impl Shown>) -> Self {
        let (snapshot, view) = (view.snapshot(), Arc::clone(view));
        let has_moved =
            || !snapshot.previous.is_empty() && snapshot.previous != snapshot.transforms;
        let pace = view.pace().filter(|_| {
            snapshot.animation.as_ref().is_some_and(|it| it.is_moving()) || has_moved()
        });
        let share =
            pace.map_or(1.0, |(due, period)| due.elapsed().div_duration_f32(period).min(1.0));
        if share == 1.0 {
            return Self { snapshot: Cow::Borrowed(snapshot), view, phase: (1.0, None) };
        }
        ui.ctx().request_repaint();
        Self {
            snapshot: Cow::Owned(snapshot.interpolated(share)),
            view,
            phase: (share.into(), None),
        }
    }

    /// Adds the entities of another snapshot, which are to be drawn at `offset`.
    pub fn add(&mut self, other: &Snapshot, offset: Vec3) {
        let Snapshot { outline, transforms, .. } = self.snapshot.to_mut();
        Arc::make_mut(outline).extend(other.outline.iter().cloned());
        transforms.extend(
            other.transforms.iter().map(|it| Transform { position: it.position + offset, ..*it }),
        );
        self.phase.1 = Some(offset);
    }
}

/// It is drawn again only when something has changed.
pub struct Picture {
    /// Absent without a graphics adapter, as in tests.
    gpu: Option<(RenderState, Renderer)>,
    texture: Option<TextureId>,
    drawn: Option<(Arc<dyn Shown>, Phase, Shot)>,
    /// What has been wrong with its files, each with whether it still is.
    complaints: Vec<(Complaint, bool)>,
    /// The project, and the revision of its assets.
    source: (PathBuf, u64),
}

impl Picture {
    pub fn new(gpu: Option<&RenderState>) -> Self {
        let gpu = gpu.map(|gpu| (gpu.clone(), Renderer::new(&gpu.device, &gpu.queue)));
        Self { gpu, texture: None, drawn: None, complaints: Vec::new(), source: Default::default() }
    }

    pub fn with_picking(self) -> Self {
        Self { gpu: self.gpu.map(|(gpu, renderer)| (gpu, renderer.with_picking())), ..self }
    }

    /// What a ray, as an origin and a direction, meets first.
    pub fn pick(&mut self, snapshot: &Snapshot, ray: (Vec3, Vec3)) -> Option<Hit> {
        self.gpu.as_mut()?.1.pick(snapshot, ray)
    }

    /// Begins to read all that a snapshot shows, and says whether that is done.
    pub fn has_read(&mut self, snapshot: &Snapshot) -> bool {
        self.gpu.as_mut().is_none_or(|(_, renderer)| renderer.has_read(snapshot))
    }

    pub fn rig(&mut self, path: &str) -> Option<Arc<Rig>> {
        self.gpu.as_mut()?.1.rig(path)
    }

    pub fn follow_assets(&mut self, host: &dyn Host) {
        let source = host.asset_source();
        if let Some((_, renderer)) = self.gpu.as_mut().filter(|_| self.source != source) {
            renderer.read_from(&source.0);
            (self.source, self.drawn) = (source, None);
        }
        if self.gpu.as_mut().is_some_and(|(_, renderer)| renderer.collect_files()) {
            self.drawn = None;
        }
    }

    /// While editing, the clips and particles of the entities at these ascending indices play.
    pub fn moment<'a>(
        &mut self,
        ui: &Ui,
        view: &'a Arc<impl Shown>,
        playing: &[usize],
    ) -> Moment<'a> {
        let moves = |&index: &usize| {
            let row = &view.snapshot().outline[index];
            row.is_active && (row.built_ins.animator.is_some() || row.built_ins.emitter.is_some())
        };
        let seconds = if playing.iter().any(moves) { ui.input(|input| input.time) } else { 0.0 };
        let previewed = self.gpu.as_mut().and_then(|(_, renderer)| {
            view.snapshot().previewed(
                seconds,
                |it| playing.binary_search(&it).is_ok(),
                |path| renderer.rig(path),
            )
        });
        let Some(snapshot) = previewed else { return Moment::now(ui, view) };
        if seconds > 0.0 {
            ui.ctx().request_repaint();
        }
        Moment { snapshot: Cow::Owned(snapshot), view: view.clone(), phase: (seconds, None) }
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

    pub fn paint(&mut self, ui: &Ui, host: &dyn Host, rect: Rect, moment: &Moment<'_>, shot: Shot) {
        let Some((gpu, renderer)) = &mut self.gpu else { return };
        let size = (to_glam(rect.size()) * ui.pixels_per_point()).round().as_uvec2();
        let shot = Shot { size, ..shot };
        let is_drawn = self.drawn.as_ref().is_some_and(|(view, phase, drawn)| {
            Arc::ptr_eq(view, &moment.view) && *phase == moment.phase && *drawn == shot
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
            self.drawn = Some((Arc::clone(&moment.view), moment.phase, shot));
            drop(egui);
            follow_complaints(&mut self.complaints, renderer, &moment.snapshot, host);
        }
        self.texture.map(|texture| ui.painter().image(texture, rect, WHOLE, Color32::WHITE));
    }
}

/// Logs what is wrong in a picture that has just been drawn, and takes back what no longer is.
fn follow_complaints(
    known: &mut Vec<(Complaint, bool)>,
    renderer: &mut Renderer,
    snapshot: &Snapshot,
    host: &dyn Host,
) {
    let raised = renderer.take_complaints();
    if raised.is_empty() && known.is_empty() {
        return;
    }
    let flawed = renderer.flawed_files(snapshot);
    let file_of = |complaint: &Complaint| flawed.iter().rfind(|path| complaint.1.contains(*path));
    for new in &raised {
        if known.iter().all(|it| it.0 != *new) {
            known.push((new.clone(), false));
        }
    }
    known.retain_mut(|(complaint, is_shown)| {
        let (is_raised, file) = (raised.contains(complaint), file_of(complaint));
        // A file that has been read again has only the flaws that were found now.
        let is_outdated =
            !is_raised && file.is_some() && raised.iter().any(|it| file_of(it) == file);
        let stands = is_raised || file.is_some() && !is_outdated;
        match (std::mem::replace(is_shown, stands), stands) {
            (false, true) => host.report_asset(complaint.clone()),
            (true, false) => host.withdraw(&complaint.1),
            _ => {}
        }
        !is_outdated
    });
}

pub fn to_glam(vector: egui::Vec2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}
