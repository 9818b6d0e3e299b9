//! Pictures of models, images and prefabs. Only those in sight are drawn, a few in each frame.

use super::specimens::{Specimens, row_of};
use crate::files::FileKind;
use eframe::egui_wgpu::RenderState;
use eframe::wgpu::FilterMode;
use egui::{Rect, TextureId, pos2};
use glam::{UVec2, Vec2};
use rekindle::{Camera, Color, Transform};
use rekindle_model::built_ins::BuiltIns;
use rekindle_model::snapshot::Snapshot;
use rekindle_player::client::Client;
use rekindle_player::host::Host;
use rekindle_player::render::{Extent, Orbit, Renderer, Shot};
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

/// In pixels.
const SMALL: u32 = 128;
const LARGE: u32 = 512;
/// How many are read at once.
const AHEAD: usize = 4;
/// Past this many pictures, those out of sight are freed. Likewise for the files behind them.
const MAX_KEPT: usize = 500;
const MAX_FILES_KEPT: usize = 24;

/// A file's path, and whether the picture is the inspector's.
type Key = (String, bool);

pub(super) struct Thumbnail {
    /// Absent if there is nothing to show.
    pub texture: Option<TextureId>,
    /// What there is to say of the file, each after its label.
    pub facts: Vec<(&'static str, String)>,
    pub problem: Option<String>,
    /// Of an image: its pixels, and the part of the texture that shows it.
    pub sheet: Option<(UVec2, Rect)>,
    /// How far the user has dragged it round.
    turn: Vec2,
    is_stale: bool,
    /// The frame in which it was last asked for.
    seen_in: u64,
}

pub(super) struct Thumbnails {
    gpu: Option<RenderState>,
    renderer: Option<Renderer>,
    known: HashMap<Key, Thumbnail>,
    /// Those that this frame has missed, in order.
    wanted: Vec<(Key, Vec2)>,
    /// The path of the first that the last frame missed.
    pub pending: Option<String>,
    frame: u64,
    files_kept: usize,
    /// The project, and the revision of its assets.
    source: (PathBuf, u64),
}

impl Thumbnails {
    pub(super) fn new(gpu: Option<&RenderState>) -> Self {
        let (renderer, known, wanted, pending, frame, files_kept, source) = Default::default();
        Self { gpu: gpu.cloned(), renderer, known, wanted, pending, frame, files_kept, source }
    }

    pub(super) fn small(&mut self, path: &str) -> Option<&Thumbnail> {
        self.get((path.to_owned(), false), Vec2::ZERO)
    }

    pub(super) fn large(&mut self, path: &str, turn: Vec2) -> Option<&Thumbnail> {
        self.get((path.to_owned(), true), turn)
    }

    /// An old one stays until there is a new one.
    fn get(&mut self, key: Key, turn: Vec2) -> Option<&Thumbnail> {
        self.gpu.as_ref().filter(|_| FileKind::of(&key.0).is_some_and(FileKind::can_be_placed))?;
        let known = self.known.get_mut(&key).map(|it| {
            it.seen_in = self.frame;
            &*it
        });
        if known.is_none_or(|it| it.is_stale || it.turn != turn) {
            self.wanted.insert(if key.1 { 0 } else { self.wanted.len() }, (key, turn));
        }
        known
    }

    /// To call once in a frame, after the panels.
    pub(super) fn work(
        &mut self,
        context: &egui::Context,
        client: &Client,
        specimens: &mut Specimens,
    ) {
        let (Some(gpu), mut wanted) = (self.gpu.clone(), std::mem::take(&mut self.wanted)) else {
            return;
        };
        let (frame, is_full) = (self.frame, self.known.len() > MAX_KEPT);
        let unseen =
            self.known.extract_if(|(_, is_large), it| it.seen_in < frame && (is_full || *is_large));
        unseen.filter_map(|it| it.1.texture).for_each(|it| gpu.renderer.write().free_texture(&it));
        (self.frame, self.pending) = (frame + 1, wanted.first().map(|it| it.0.0.clone()));
        if std::mem::replace(&mut self.source, client.asset_source()) != self.source {
            self.known.values_mut().for_each(|it| it.is_stale = true);
            self.renderer.iter_mut().for_each(Renderer::forget_files);
            context.request_repaint();
        }
        if wanted.is_empty() {
            return;
        }
        context.request_repaint();
        let renderer = self.renderer.get_or_insert_with(|| Renderer::new(&gpu.device, &gpu.queue));
        if self.files_kept > MAX_FILES_KEPT {
            renderer.forget_files();
            self.files_kept = 0;
        }
        renderer.read_from(&self.source.0);
        renderer.collect_files();
        wanted.truncate(AHEAD);
        for (key @ (_, is_large), turn) in wanted {
            let Some(specimen) = specimens.of(client, &key.0) else { continue };
            if specimen.as_ref().is_ok_and(|it| !renderer.has_read(it)) {
                continue;
            }
            let texture = self.known.get(&key).and_then(|it| it.texture);
            self.files_kept += usize::from(self.known.get(&key).is_none_or(|it| it.turn == turn));
            let (facts, problem) = Default::default();
            let mut thumbnail = Thumbnail {
                texture,
                facts,
                problem,
                sheet: None,
                turn,
                is_stale: false,
                seen_in: self.frame,
            };
            match specimen {
                Ok(specimen) => thumbnail.draw(
                    &gpu,
                    renderer,
                    (&key.0, specimen),
                    if is_large { LARGE } else { SMALL },
                ),
                Err(problem) => thumbnail.problem = Some(problem),
            }
            self.known.insert(key, thumbnail);
        }
    }
}

impl Thumbnail {
    fn draw(
        &mut self,
        gpu: &RenderState,
        renderer: &mut Renderer,
        (path, mut specimen): (&str, Snapshot),
        side: u32,
    ) {
        let (extents, mut orbit) = (renderer.extents(&specimen), Orbit::around(&[]));
        self.facts = facts_of(renderer, path, &specimen, &extents);
        self.problem = renderer
            .flawed_files(&specimen)
            .first()
            .map(|it| format!("{it} is missing, damaged or not drawn in full"));
        if extents.is_empty() {
            return;
        }
        orbit.is_flat = Extent::enclose(&extents).is_some_and(|[low, high]| low.z == high.z);
        orbit.turn(self.turn);
        orbit.close_in(&extents);
        let corner = |at| orbit.eye().project(at, Vec2::ONE).map(|it| pos2(it.x, it.y));
        let part = Extent::enclose(&extents)
            .and_then(|[low, high]| Some(Rect::from_two_pos(corner(low)?, corner(high)?)));
        let is_image = FileKind::of(path) == Some(FileKind::Image);
        self.sheet = is_image
            .then(|| renderer.pixels_of(rekindle::__private::intern(path).into()))
            .flatten()
            .zip(part);
        light(&mut specimen);
        let shot =
            Shot { eye: orbit.eye(), size: UVec2::splat(side), ..renderer.game_shot(&specimen) };
        let (picture, mut egui) = (renderer.draw(&specimen, &shot), gpu.renderer.write());
        renderer.let_go_of_picture();
        renderer.take_complaints();
        match self.texture {
            Some(id) => egui.update_egui_texture_from_wgpu_texture(
                &gpu.device,
                &picture,
                FilterMode::Linear,
                id,
            ),
            None => {
                self.texture =
                    Some(egui.register_native_texture(&gpu.device, &picture, FilterMode::Linear))
            }
        }
    }
}

/// Gives it a backdrop on which both dark and light things show.
fn light(specimen: &mut Snapshot) {
    let (mut built_ins, mut camera) = (BuiltIns::default(), Camera::default());
    (camera.background, camera.ambient) = (Color::hex(0x3a404c), Some(Color::hex(0xb4b8c4)));
    built_ins.camera = Some(camera.into());
    Arc::make_mut(&mut specimen.outline).insert(0, row_of(built_ins));
    specimen.transforms.insert(0, Transform::IDENTITY);
}

fn facts_of(
    renderer: &mut Renderer,
    path: &str,
    specimen: &Snapshot,
    extents: &[Extent],
) -> Vec<(&'static str, String)> {
    let metres = Extent::enclose(extents).map(|[low, high]| {
        let [x, y, z] = (high - low).to_array().map(|it| (it * 100.0).round() / 100.0);
        format!("{x} × {y} × {z} m")
    });
    let facts = match FileKind::of(path) {
        Some(FileKind::Image) => {
            let pixels = renderer.pixels_of(rekindle::__private::intern(path).into());
            vec![("Pixels", pixels.map(|it| format!("{} × {}", it.x, it.y)))]
        }
        Some(FileKind::Model) => {
            let rig = renderer.rig(path).filter(|it| !it.clips.is_empty());
            let clips = rig.map(|rig| {
                rig.clips.iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join(", ")
            });
            let triangles = renderer.triangle_count(path).map(|it| it.to_string());
            vec![
                ("Size", metres.filter(|_| triangles.is_some())),
                ("Triangles", triangles),
                ("Clips", clips),
            ]
        }
        _ => vec![("Size", metres), ("Entities", Some(specimen.outline.len().to_string()))],
    };
    facts.into_iter().filter_map(|(label, fact)| Some((label, fact?))).collect()
}
