//! Draws a stage with wgpu: instanced shapes, a sun with shadows, and a grid. It stays within
//! WebGL 2's limits, which are all that a software adapter may offer.

mod camera;
mod pipelines;
mod screenshot;
mod shapes;

pub(crate) use camera::Camera;
pub(crate) use screenshot::screenshot;

use bytemuck::{Pod, Zeroable};
use eframe::wgpu::{self, util::DeviceExt};
use glam::{Mat4, UVec2, Vec3, Vec4};
use pipelines::{COLOR_FORMAT, DEPTH_FORMAT, Pipelines, SAMPLES};
use rekindle_host::component::Shape;
use rekindle_host::view::Stage;
use std::ops::Range;

const SUN: Vec3 = Vec3::new(-0.42, 0.8, 0.43);
const SKY: wgpu::Color = wgpu::Color { r: 0.106, g: 0.118, b: 0.145, a: 1.0 };
const SHADOW_MAP_SIZE: u32 = 2048;

/// One picture to draw.
pub(crate) struct Shot<'a> {
    pub stage: &'a Stage,
    pub camera: Camera,
    pub size: UVec2,
    /// An index into the outline.
    pub selected: Option<usize>,
    pub has_grid: bool,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Globals {
    world_to_clip: Mat4,
    world_to_shadow: Mat4,
    /// With the camera's distance in w.
    eye: Vec4,
    /// With the size of a shadow texel in w.
    sun: Vec4,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Instance {
    model: Mat4,
    /// sRGB, and 1 in w if it is selected.
    color: Vec4,
}

pub(crate) struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipelines: Pipelines,
    globals: wgpu::Buffer,
    shadow_map: wgpu::TextureView,
    shadow_bindings: wgpu::BindGroup,
    scene_bindings: wgpu::BindGroup,
    vertices: wgpu::Buffer,
    /// Where each shape is in `vertices`.
    shapes: [Range<u32>; Shape::ALL.len()],
    target: Option<Target>,
}

struct Target {
    size: UVec2,
    samples: wgpu::TextureView,
    depth: wgpu::TextureView,
    picture: wgpu::TextureView,
}

impl Renderer {
    pub(crate) fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let mut vertices = Vec::new();
        let shapes = Shape::ALL.map(|shape| {
            let start = vertices.len() as u32;
            vertices.extend(shapes::triangles(shape));
            start..vertices.len() as u32
        });
        let pipelines = Pipelines::new(device);
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let globals = buffer(device, &[Globals::zeroed()], usage);
        let shadow_map = texture(device, UVec2::splat(SHADOW_MAP_SIZE), DEPTH_FORMAT, 1);
        let (shadow_bindings, scene_bindings) = pipelines.bind(device, &globals, &shadow_map);
        Self {
            vertices: buffer(device, &vertices, wgpu::BufferUsages::VERTEX),
            device: device.clone(),
            queue: queue.clone(),
            target: None,
            pipelines,
            globals,
            shadow_map,
            shadow_bindings,
            scene_bindings,
            shapes,
        }
    }

    /// Returns the picture, in sRGB.
    pub(crate) fn draw(&mut self, shot: &Shot<'_>) -> wgpu::TextureView {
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
        self.queue.write_buffer(&self.globals, 0, bytemuck::bytes_of(&globals(shot)));
        let batches = self.batches(shot);
        let draw_shapes = |pass: &mut wgpu::RenderPass<'_>| {
            pass.set_vertex_buffer(0, self.vertices.slice(..));
            for (vertices, instances, count) in &batches {
                pass.set_vertex_buffer(1, instances.slice(..));
                pass.draw(vertices.clone(), 0..*count);
            }
        };

        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = begin_pass(&mut encoder, &[], &self.shadow_map);
        pass.set_pipeline(&self.pipelines.shadows);
        pass.set_bind_group(0, &self.shadow_bindings, &[]);
        draw_shapes(&mut pass);
        drop(pass);

        let color = wgpu::RenderPassColorAttachment {
            view: &target.samples,
            resolve_target: Some(&target.picture),
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(SKY), store: wgpu::StoreOp::Store },
            depth_slice: None,
        };
        let mut pass = begin_pass(&mut encoder, &[Some(color)], &target.depth);
        pass.set_pipeline(&self.pipelines.shapes);
        pass.set_bind_group(0, &self.scene_bindings, &[]);
        draw_shapes(&mut pass);
        if shot.has_grid {
            pass.set_pipeline(&self.pipelines.grid);
            pass.draw(0..6, 0..1);
        }
        drop(pass);
        self.queue.submit([encoder.finish()]);
        self.target.insert(target).picture.clone()
    }

    /// For each shape in use: its vertices, its instances, and their number.
    fn batches(&self, shot: &Shot<'_>) -> Vec<(Range<u32>, wgpu::Buffer, u32)> {
        let mut by_shape = Shape::ALL.map(|_| Vec::new());
        for (index, mesh, transform) in shot.stage.visible() {
            let highlight = f32::from(u8::from(shot.selected == Some(index)));
            let color = Vec4::from(mesh.color.to_array()).with_w(highlight);
            by_shape[mesh.shape as usize]
                .push(Instance { model: transform.to_affine().into(), color });
        }
        let batches =
            self.shapes.iter().zip(by_shape).filter(|(_, instances)| !instances.is_empty());
        let upload = |(vertices, instances): (&Range<u32>, Vec<Instance>)| {
            let uploaded = buffer(&self.device, &instances, wgpu::BufferUsages::VERTEX);
            (vertices.clone(), uploaded, instances.len() as u32)
        };
        batches.map(upload).collect()
    }
}

fn globals(shot: &Shot<'_>) -> Globals {
    use glam::camera::rh::{proj::directx, view};
    let Camera { target, distance, .. } = shot.camera;
    // Shadows cover what is near the middle of the view.
    let (sun, reach) = (SUN.normalize(), distance * 0.9);
    let sun_view = view::look_at_mat4(target + sun * reach * 2.0, target, Vec3::Y);
    Globals {
        world_to_clip: shot.camera.world_to_clip(shot.size.as_vec2()),
        world_to_shadow: directx::orthographic(-reach, reach, -reach, reach, 0.0, reach * 4.0)
            * sun_view,
        eye: shot.camera.eye().extend(distance),
        sun: sun.extend(2.0 * reach / SHADOW_MAP_SIZE as f32),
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

fn buffer<T: Pod>(device: &wgpu::Device, items: &[T], usage: wgpu::BufferUsages) -> wgpu::Buffer {
    let contents = bytemuck::cast_slice(items);
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
}

fn texture(
    device: &wgpu::Device,
    size: UVec2,
    format: wgpu::TextureFormat,
    sample_count: u32,
) -> wgpu::TextureView {
    let mut usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
    usage.set(wgpu::TextureUsages::TEXTURE_BINDING, sample_count == 1);
    usage.set(wgpu::TextureUsages::COPY_SRC, sample_count == 1 && format == COLOR_FORMAT);
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}
