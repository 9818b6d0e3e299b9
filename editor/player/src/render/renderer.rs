//! The passes of one picture: shadows, and then sky, solids, grid, blended things and lines.

use super::camera::{Extent, Eye};
use super::gpu::{
    COLOR_FORMAT, DEPTH_FORMAT, Instance, Quad, SAMPLES, Segment, bind, buffer, table, texture,
};
use super::library::Library;
use super::lighting::{Globals, SHADOW_MAP_SIZE, camera_of};
use super::meshes::plan_meshes;
use super::model::Complaint;
use super::orbit::Orbit;
use super::pick::{Hit, pick};
use super::pipelines::{MeshPipeline, Pipeline, Pipelines, Shading};
use super::plan::{Draw, Plan};
use super::quads::{Cell, plan_particles, plan_sprites};
use super::shot::{SCREENSHOT_SIZE, Shot};
use crate::background::Loaded;
use eframe::wgpu::{self, BindingResource, BufferUsages};
use glam::{UVec2, Vec3};
use rekindle::{Asset, Camera, Color, Filter, Image};
use rekindle_model::animation::Rig;
use rekindle_model::presentation::Line;
use rekindle_model::snapshot::Snapshot;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipelines: Pipelines,
    shadow_map: wgpu::TextureView,
    shadow_sampler: wgpu::Sampler,
    library: Library,
    plan: Plan,
    target: Option<Target>,
}

struct Target {
    size: UVec2,
    samples: wgpu::TextureView,
    depth: wgpu::TextureView,
    picture: wgpu::TextureView,
}

/// A plan's instances and quads on the graphics card.
struct Buffers {
    instances: wgpu::Buffer,
    quads: wgpu::Buffer,
}

impl Renderer {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let pipelines = Pipelines::new(device);
        Self {
            device: device.clone(),
            queue: queue.clone(),
            shadow_map: texture(device, UVec2::splat(SHADOW_MAP_SIZE), DEPTH_FORMAT, 1),
            shadow_sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                compare: Some(wgpu::CompareFunction::LessEqual),
                ..Default::default()
            }),
            library: Library::new(device, queue, &pipelines.layouts),
            pipelines,
            plan: Plan::default(),
            target: None,
        }
    }

    /// Has it keep of the files that it reads what [`Self::pick`] needs.
    pub fn with_picking(mut self) -> Self {
        self.library.can_pick = true;
        self
    }

    /// What a ray, as an origin and a direction, meets first.
    pub fn pick(&mut self, snapshot: &Snapshot, ray: (Vec3, Vec3)) -> Option<Hit> {
        pick(&mut self.library, snapshot, ray)
    }

    /// Frees all models and images.
    pub fn forget_files(&mut self) {
        self.library.forget_files();
    }

    /// Begins to read all that a snapshot shows, and says whether that is done.
    pub fn has_read(&mut self, snapshot: &Snapshot) -> bool {
        let shot = self.game_shot(snapshot);
        self.prepare(snapshot, &shot);
        let mut files = snapshot.with(Some).flat_map(|(_, built_ins, _)| built_ins.files());
        files.all(|file| self.pending_files().all(|it| it != file))
    }

    /// The paths of the files in a snapshot that are missing or damaged.
    pub fn flawed_files(&self, snapshot: &Snapshot) -> BTreeSet<&'static str> {
        let files = snapshot.with(Some).flat_map(|(_, built_ins, _)| built_ins.files());
        files.filter(|file| self.library.is_flawed(file)).collect()
    }

    /// That of an image that has been read.
    pub fn pixels_of(&mut self, image: Asset<Image>) -> Option<UVec2> {
        self.library.image(image, false).ready().map(|it| it.size)
    }

    /// That of a model that has been read.
    pub fn triangle_count(&mut self, path: &str) -> Option<usize> {
        let figure = self.library.model(path).ready()?;
        Some(
            figure
                .pieces
                .iter()
                .map(|it| figure.surfaces[it.primitive].index_count as usize / 3)
                .sum(),
        )
    }

    /// Leaves the last picture to whoever has it, and draws the next into another.
    pub fn let_go_of_picture(&mut self) {
        self.target = None;
    }

    /// Sets the project's folder, for models and textures. Those that have changed are read again.
    pub fn read_from(&mut self, project: &Path) {
        self.library.read_from(project);
    }

    /// Takes in the models and textures that have been read, and says whether there were any.
    pub fn collect_files(&mut self) -> bool {
        self.library.collect(false)
    }

    /// Reads all that a snapshot needs, however long that takes.
    pub fn wait_for_files(&mut self, snapshot: &Snapshot) {
        let shot = self.game_shot(snapshot);
        self.prepare(snapshot, &shot);
        self.library.image(camera_of(snapshot).sky_image, false);
        self.library.collect(true);
    }

    /// The paths of those that are being read. What needs them is not drawn meanwhile.
    pub fn pending_files(&self) -> impl Iterator<Item = &str> {
        self.library.pending()
    }

    pub fn take_complaints(&mut self) -> Vec<Complaint> {
        std::mem::take(&mut self.library.complaints)
    }

    /// That of a model that has been read.
    pub fn rig(&mut self, path: &str) -> Option<Arc<Rig>> {
        self.library.model(path).ready().map(|it| Arc::clone(&it.rig))
    }

    pub fn extents(&mut self, snapshot: &Snapshot) -> Vec<Extent> {
        let mut extents = Vec::new();
        for (index, built_ins, transform) in snapshot.with(Some) {
            let mesh =
                built_ins.mesh.as_ref().map(|mesh| self.library.figure(mesh).map(|it| it.bounds));
            let sprite = built_ins
                .sprite
                .as_ref()
                .map(|sprite| Cell::of(&mut self.library, sprite).map(|it| it.bounds()));
            extents.extend(mesh.into_iter().chain(sprite).map(|corners| Extent {
                index,
                transform,
                corners: corners.unwrap_or([Vec3::ZERO; 2]),
            }));
        }
        extents
    }

    /// What a player sees.
    pub fn game_shot(&mut self, snapshot: &Snapshot) -> Shot {
        let eye = Eye::of_camera(snapshot)
            .unwrap_or_else(|| Orbit::around(&self.extents(snapshot)).eye());
        Shot {
            eye,
            size: SCREENSHOT_SIZE,
            selected: Vec::new(),
            is_for_editing: false,
            lines: Vec::new(),
        }
    }

    /// The part of [`Self::draw`] that the graphics card has no hand in: posing, particles and sorting.
    pub fn prepare(&mut self, snapshot: &Snapshot, shot: &Shot) {
        self.plan.clear();
        for add in [plan_meshes, plan_sprites, plan_particles] {
            add(&mut self.plan, &mut self.library, snapshot, shot);
        }
        self.plan.sort_blended();
    }

    /// Returns the picture, in sRGB.
    pub fn draw(&mut self, snapshot: &Snapshot, shot: &Shot) -> wgpu::TextureView {
        let size = shot
            .size
            .clamp(UVec2::ONE, UVec2::splat(self.device.limits().max_texture_dimension_2d));
        let (shot, camera) = (&Shot { size, ..shot.clone() }, camera_of(snapshot));
        let target =
            self.target.take().filter(|target| target.size == size).unwrap_or_else(|| Target {
                size,
                samples: texture(&self.device, size, COLOR_FORMAT, SAMPLES),
                depth: texture(&self.device, size, DEPTH_FORMAT, SAMPLES),
                picture: texture(&self.device, size, COLOR_FORMAT, 1),
            });
        self.prepare(snapshot, shot);
        let [shadow_bindings, scene_bindings] =
            self.bindings(&Globals::new(snapshot, shot, &camera, &self.plan.lamps));
        let buffers = Buffers {
            instances: buffer(&self.device, &self.plan.instances, BufferUsages::VERTEX),
            quads: buffer(&self.device, &self.plan.quads, BufferUsages::VERTEX),
        };

        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = begin_pass(&mut encoder, &[], &self.shadow_map);
        pass.set_bind_group(0, &shadow_bindings, &[]);
        for draw in &self.plan.solid {
            if let Some((
                _,
                lit @ MeshPipeline { shading: Shading::Plain | Shading::Material, .. },
            )) = draw.mesh
            {
                pass.set_pipeline(
                    self.pipelines
                        .get(Pipeline::Mesh(MeshPipeline { shading: Shading::Shadow, ..lit })),
                );
                buffers.draw(&mut pass, draw);
            }
        }
        drop(pass);

        let Color { r, g, b, .. } = camera.background;
        let load =
            wgpu::LoadOp::Clear(wgpu::Color { r: r.into(), g: g.into(), b: b.into(), a: 1.0 });
        let color = wgpu::RenderPassColorAttachment {
            view: &target.samples,
            resolve_target: Some(&target.picture),
            ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
            depth_slice: None,
        };
        let mut pass = begin_pass(&mut encoder, &[Some(color)], &target.depth);
        pass.set_bind_group(0, &scene_bindings, &[]);
        self.draw_sky(&mut pass, &camera);
        buffers.draw_all(&mut pass, &mut self.pipelines, &self.plan.solid);
        if shot.is_for_editing {
            pass.set_pipeline(self.pipelines.get(Pipeline::Grid));
            pass.draw(0..6, 0..1);
        }
        buffers.draw_all(&mut pass, &mut self.pipelines, &self.plan.blended);
        self.draw_lines(&mut pass, shot.lines.iter().chain(&snapshot.overlay.lines));
        drop(pass);
        self.queue.submit([encoder.finish()]);
        self.target.insert(target).picture.clone()
    }

    /// Those of the shadow pass, and of the other.
    fn bindings(&self, globals: &Globals) -> [wgpu::BindGroup; 2] {
        let (device, layouts) = (&self.device, &self.pipelines.layouts);
        let [from_sun, from_eye] = [globals.seen_from_the_sun(), *globals]
            .map(|it| buffer(device, &[it], BufferUsages::UNIFORM));
        let poses = table(device, &self.queue, self.plan.poses.clone());
        let (poses, shadow_map) =
            (BindingResource::TextureView(&poses), BindingResource::TextureView(&self.shadow_map));
        [
            bind(device, &layouts.shadows, [from_sun.as_entire_binding(), poses.clone()]),
            bind(
                device,
                &layouts.scene,
                [
                    from_eye.as_entire_binding(),
                    poses,
                    shadow_map,
                    BindingResource::Sampler(&self.shadow_sampler),
                ],
            ),
        ]
    }

    fn draw_sky(&mut self, pass: &mut wgpu::RenderPass<'_>, camera: &Camera) {
        if let Loaded::Ready(image) = self.library.image(camera.sky_image, false) {
            pass.set_pipeline(self.pipelines.get(Pipeline::Panorama));
            pass.set_bind_group(1, image.with(Filter::Smooth), &[]);
        } else if camera.sky.is_some() {
            pass.set_pipeline(self.pipelines.get(Pipeline::Gradient));
        } else {
            return;
        }
        pass.draw(0..6, 0..1);
    }

    fn draw_lines<'a>(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        lines: impl Iterator<Item = &'a Line>,
    ) {
        let lines = lines.copied().chain(self.plan.lines.iter().copied());
        let segments: Vec<_> = lines.map(|Line { ends, color }| Segment { ends, color }).collect();
        if !segments.is_empty() {
            pass.set_pipeline(self.pipelines.get(Pipeline::Lines));
            pass.set_vertex_buffer(
                0,
                buffer(&self.device, &segments, BufferUsages::VERTEX).slice(..),
            );
            pass.draw(0..6, 0..segments.len() as u32);
        }
    }
}

impl Buffers {
    fn draw_all(&self, pass: &mut wgpu::RenderPass<'_>, pipelines: &mut Pipelines, draws: &[Draw]) {
        for draw in draws {
            pass.set_pipeline(
                pipelines
                    .get(draw.mesh.as_ref().map_or(Pipeline::Quads, |it| Pipeline::Mesh(it.1))),
            );
            self.draw(pass, draw);
        }
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, Draw { mesh, base, range }: &Draw) {
        // WebGL 2 cannot begin at any instance but the first.
        let (from, count) = (|size: usize| (range.start * size) as u64.., range.len() as u32);
        pass.set_bind_group(1, base, &[]);
        let Some((surface, _)) = mesh else {
            pass.set_vertex_buffer(0, self.quads.slice(from(size_of::<Quad>())));
            return pass.draw(0..6, 0..count);
        };
        pass.set_bind_group(2, &surface.material, &[]);
        pass.set_vertex_buffer(0, surface.vertices.slice(..));
        pass.set_vertex_buffer(1, self.instances.slice(from(size_of::<Instance>())));
        surface.influences.iter().for_each(|it| pass.set_vertex_buffer(2, it.slice(..)));
        pass.set_index_buffer(surface.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..surface.index_count, 0, 0..count);
    }
}

fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color_attachments: &[Option<wgpu::RenderPassColorAttachment<'_>>],
    depth: &wgpu::TextureView,
) -> wgpu::RenderPass<'a> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments,
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops: Some(wgpu::Operations {
                load: wgpu::LoadOp::Clear(1.0),
                store: wgpu::StoreOp::Store,
            }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
