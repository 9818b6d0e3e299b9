//! The passes of one picture: shadows, and then shapes, grid and lines.

use super::batches::batches;
use super::camera::{Extent, Eye, Orbit};
use super::gpu::{COLOR_FORMAT, DEPTH_FORMAT, SAMPLES, Segment, buffer, texture};
use super::meshes::Meshes;
use super::pipelines::Pipelines;
use super::shot::{SCREENSHOT_SIZE, Shot};
use bytemuck::{Pod, Zeroable};
use eframe::wgpu;
use glam::{Mat4, UVec2, Vec3, Vec4};
use rekindle_model::component::LightKind;
use rekindle_model::presentation::Line;
use rekindle_model::snapshot::Snapshot;
use std::path::Path;

const SUN: Vec3 = Vec3::new(-0.42, 0.8, 0.43);
const SUNLIGHT: Vec4 = Vec4::new(0.95, 0.88, 0.78, 0.0);
const SKY: wgpu::Color = wgpu::Color { r: 0.106, g: 0.118, b: 0.145, a: 1.0 };
const SHADOW_MAP_SIZE: u32 = 2048;

const MAX_POINT_LIGHTS: usize = 8;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Globals {
    world_to_clip: Mat4,
    world_to_shadow: Mat4,
    /// With the camera's distance in w.
    eye: Vec4,
    /// With the size of a shadow texel in w.
    sun: Vec4,
    sunlight: Vec4,
    /// Its width and height in pixels.
    picture: Vec4,
    /// Of each point light: its position and reach, and its colour.
    points: [[Vec4; 2]; MAX_POINT_LIGHTS],
}

pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipelines: Pipelines,
    globals: wgpu::Buffer,
    shadow_map: wgpu::TextureView,
    shadow_bindings: wgpu::BindGroup,
    scene_bindings: wgpu::BindGroup,
    meshes: Meshes,
    target: Option<Target>,
}

struct Target {
    size: UVec2,
    samples: wgpu::TextureView,
    depth: wgpu::TextureView,
    picture: wgpu::TextureView,
}

impl Renderer {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let pipelines = Pipelines::new(device);
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let globals = buffer(device, &[Globals::zeroed()], usage);
        let shadow_map = texture(device, UVec2::splat(SHADOW_MAP_SIZE), DEPTH_FORMAT, 1);
        let (shadow_bindings, scene_bindings) = pipelines.bind(device, &globals, &shadow_map);
        Self {
            meshes: Meshes::new(device, queue, pipelines.shapes.get_bind_group_layout(1)),
            device: device.clone(),
            queue: queue.clone(),
            target: None,
            pipelines,
            globals,
            shadow_map,
            shadow_bindings,
            scene_bindings,
        }
    }

    /// Sets the project's folder, for models and textures. Those that have changed are read again.
    pub fn read_from(&mut self, project: &Path) {
        self.meshes.read_from(project);
    }

    /// Takes in the models and textures that have been read, and says whether there were any.
    pub fn collect_files(&mut self) -> bool {
        self.meshes.collect(false)
    }

    /// Reads all that a snapshot needs, however long that takes.
    pub fn wait_for_files(&mut self, snapshot: &Snapshot) {
        for (_, mesh, _) in snapshot.with(|built_ins| built_ins.mesh.as_deref()) {
            let _ = (self.meshes.geometry(mesh), self.meshes.texture(mesh));
        }
        self.meshes.collect(true);
    }

    /// The paths of those that are being read. Their meshes are not drawn meanwhile.
    pub fn pending_files(&self) -> impl Iterator<Item = &str> {
        self.meshes.pending()
    }

    pub fn take_complaints(&mut self) -> Vec<String> {
        std::mem::take(&mut self.meshes.complaints)
    }

    pub fn extents(&mut self, snapshot: &Snapshot) -> Vec<Extent> {
        let extent = |(index, mesh, transform)| Extent {
            index,
            transform,
            corners: self.meshes.geometry(&mesh).map_or([Vec3::ZERO; 2], |it| it.bounds),
        };
        snapshot.with(|built_ins| built_ins.mesh.as_deref().copied()).map(extent).collect()
    }

    /// What a player sees.
    pub fn game_shot(&mut self, snapshot: &Snapshot) -> Shot {
        let eye = Eye::of_camera(snapshot)
            .unwrap_or_else(|| Orbit::around(&self.extents(snapshot)).eye());
        Shot {
            eye,
            size: SCREENSHOT_SIZE,
            selected: Vec::new(),
            has_grid: false,
            lines: Vec::new(),
        }
    }

    /// Returns the picture, in sRGB.
    pub fn draw(&mut self, snapshot: &Snapshot, shot: &Shot) -> wgpu::TextureView {
        let size = shot
            .size
            .clamp(UVec2::ONE, UVec2::splat(self.device.limits().max_texture_dimension_2d));
        let target =
            self.target.take().filter(|target| target.size == size).unwrap_or_else(|| Target {
                size,
                samples: texture(&self.device, size, COLOR_FORMAT, SAMPLES),
                depth: texture(&self.device, size, DEPTH_FORMAT, SAMPLES),
                picture: texture(&self.device, size, COLOR_FORMAT, 1),
            });
        self.queue.write_buffer(
            &self.globals,
            0,
            bytemuck::bytes_of(&globals(snapshot, &shot.eye, size)),
        );
        let batches = batches(&self.device, &mut self.meshes, snapshot, shot, size);

        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = begin_pass(&mut encoder, &[], &self.shadow_map);
        pass.set_pipeline(&self.pipelines.shadows);
        pass.set_bind_group(0, &self.shadow_bindings, &[]);
        batches.iter().filter(|it| it.casts_shadows()).for_each(|it| it.draw(&mut pass));
        drop(pass);

        let color = wgpu::RenderPassColorAttachment {
            view: &target.samples,
            resolve_target: Some(&target.picture),
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(SKY), store: wgpu::StoreOp::Store },
            depth_slice: None,
        };
        let mut pass = begin_pass(&mut encoder, &[Some(color)], &target.depth);
        pass.set_bind_group(0, &self.scene_bindings, &[]);
        for batch in &batches {
            pass.set_pipeline(batch.pipeline(&self.pipelines));
            batch.draw(&mut pass);
        }
        if shot.has_grid {
            pass.set_pipeline(&self.pipelines.grid);
            pass.draw(0..6, 0..1);
        }
        let lines = shot.lines.iter().chain(&snapshot.overlay.lines);
        let lines: Vec<_> = lines.map(|&Line { ends, color }| Segment { ends, color }).collect();
        if !lines.is_empty() {
            pass.set_pipeline(&self.pipelines.lines);
            pass.set_vertex_buffer(
                0,
                buffer(&self.device, &lines, wgpu::BufferUsages::VERTEX).slice(..),
            );
            pass.draw(0..6, 0..lines.len() as u32);
        }
        drop(pass);
        self.queue.submit([encoder.finish()]);
        self.target.insert(target).picture.clone()
    }
}

fn globals(snapshot: &Snapshot, eye: &Eye, size: UVec2) -> Globals {
    use glam::camera::rh::{proj::directx, view};
    let lights = |kind: LightKind| {
        let found = snapshot
            .with(|built_ins| built_ins.light.as_deref().copied())
            .filter(move |(_, light, _)| light.kind == kind);
        found.map(|(_, light, at)| {
            (Vec4::from(light.color.to_array()).abs().powf(2.2) * light.intensity, light.reach, at)
        })
    };
    let (sun, sunlight) = lights(LightKind::Sun)
        .next()
        .map_or((SUN.normalize(), SUNLIGHT), |(color, _, at)| (-at.forward(), color));
    let mut points = [[Vec4::ZERO; 2]; MAX_POINT_LIGHTS];
    for (slot, (color, reach, at)) in points.iter_mut().zip(lights(LightKind::Point)) {
        *slot = [at.position.extend(reach), color];
    }
    // Shadows cover what is near the middle of the view.
    let (middle, reach) = (eye.target(), eye.shadow_reach());
    let sun_view =
        view::look_at_mat4(middle + sun * reach * 2.0, middle, sun.any_orthonormal_vector());
    Globals {
        world_to_clip: eye.projection(size.x as f32 / size.y as f32) * eye.view(),
        world_to_shadow: directx::orthographic(-reach, reach, -reach, reach, 0.0, reach * 4.0)
            * sun_view,
        eye: eye.position.extend(eye.focus),
        sun: sun.extend(2.0 * reach / SHADOW_MAP_SIZE as f32),
        sunlight,
        picture: size.as_vec2().extend(0.0).extend(0.0),
        points,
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
