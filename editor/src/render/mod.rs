//! Draws a stage with wgpu: instanced shapes, a sun with shadows, and a grid. It stays within
//! WebGL 2's limits, which are all that a software adapter may offer.

mod camera;
mod pipelines;
mod screenshot;
mod shapes;

pub(crate) use camera::{Eye, Orbit};
pub(crate) use screenshot::screenshot;

use bytemuck::{Pod, Zeroable};
use eframe::wgpu::{self, util::DeviceExt};
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};
use pipelines::{COLOR_FORMAT, DEPTH_FORMAT, Pipelines, SAMPLES};
use rekindle_host::component::{LightKind, Shape};
use rekindle_host::view::Stage;
use std::ops::Range;

const SUN: Vec3 = Vec3::new(-0.42, 0.8, 0.43);
const SUNLIGHT: Vec4 = Vec4::new(0.95, 0.88, 0.78, 0.0);
const SKY: wgpu::Color = wgpu::Color { r: 0.106, g: 0.118, b: 0.145, a: 1.0 };
const SHADOW_MAP_SIZE: u32 = 2048;

const MAX_POINT_LIGHTS: usize = 8;
const OUTLINE_PIXELS: f32 = 1.5;

/// How to draw a stage.
#[derive(PartialEq)]
pub(crate) struct Shot {
    pub eye: Eye,
    pub size: UVec2,
    /// Ascending indices into the outline.
    pub selected: Vec<usize>,
    pub has_grid: bool,
}

impl Shot {
    /// What a player sees.
    pub(crate) fn of_game(stage: &Stage) -> Self {
        Self {
            eye: Eye::of_game(stage),
            size: screenshot::SIZE,
            selected: Vec::new(),
            has_grid: false,
        }
    }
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
    sunlight: Vec4,
    /// Of each point light: its position and reach, and its colour.
    points: [[Vec4; 2]; MAX_POINT_LIGHTS],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Instance {
    model: Mat4,
    /// sRGB. For an outline, its offset in clip space instead.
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
    pub(crate) fn draw(&mut self, stage: &Stage, shot: &Shot) -> wgpu::TextureView {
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
            bytemuck::bytes_of(&globals(stage, &shot.eye, size)),
        );
        let [plain, outlines, selected] = self.batches(stage, shot, size);
        let draw_shapes = |pass: &mut wgpu::RenderPass<'_>, batches: &[Batch]| {
            pass.set_vertex_buffer(0, self.vertices.slice(..));
            for (vertices, instances, count) in batches {
                pass.set_vertex_buffer(1, instances.slice(..));
                pass.draw(vertices.clone(), 0..*count);
            }
        };

        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = begin_pass(&mut encoder, &[], &self.shadow_map);
        pass.set_pipeline(&self.pipelines.shadows);
        pass.set_bind_group(0, &self.shadow_bindings, &[]);
        [&plain, &selected].into_iter().for_each(|batches| draw_shapes(&mut pass, batches));
        drop(pass);

        let color = wgpu::RenderPassColorAttachment {
            view: &target.samples,
            resolve_target: Some(&target.picture),
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(SKY), store: wgpu::StoreOp::Store },
            depth_slice: None,
        };
        let mut pass = begin_pass(&mut encoder, &[Some(color)], &target.depth);
        pass.set_bind_group(0, &self.scene_bindings, &[]);
        // An outline is shifted copies that write no depth, with the shape drawn over them.
        let Pipelines { shapes, outline, .. } = &self.pipelines;
        for (pipeline, batches) in [(shapes, &plain), (outline, &outlines), (shapes, &selected)] {
            pass.set_pipeline(pipeline);
            draw_shapes(&mut pass, batches);
        }
        if shot.has_grid {
            pass.set_pipeline(&self.pipelines.grid);
            pass.draw(0..6, 0..1);
        }
        drop(pass);
        self.queue.submit([encoder.finish()]);
        self.target.insert(target).picture.clone()
    }

    /// The unselected shapes, the outlines, and the selected shapes.
    fn batches(&self, stage: &Stage, shot: &Shot, size: UVec2) -> [Vec<Batch>; 3] {
        let mut layers = [(); 3].map(|()| Shape::ALL.map(|_| Vec::new()));
        for (index, mesh, transform) in stage.visible() {
            let (shape, model) = (mesh.shape as usize, transform.to_affine().into());
            let is_selected = shot.selected.binary_search(&index).is_ok();
            layers[if is_selected { 2 } else { 0 }][shape]
                .push(Instance { model, color: mesh.color.to_array().into() });
            for corner in [Vec2::ONE, Vec2::NEG_ONE, Vec2::ONE.perp(), Vec2::NEG_ONE.perp()]
                .into_iter()
                .filter(|_| is_selected)
            {
                let offset = corner * OUTLINE_PIXELS * 2.0 / size.as_vec2();
                layers[1][shape].push(Instance { model, color: (offset, Vec2::ZERO).into() });
            }
        }
        let upload = |(vertices, instances): (&Range<u32>, Vec<Instance>)| {
            let uploaded = buffer(&self.device, &instances, wgpu::BufferUsages::VERTEX);
            (vertices.clone(), uploaded, instances.len() as u32)
        };
        layers.map(|layer| {
            self.shapes.iter().zip(layer).filter(|it| !it.1.is_empty()).map(upload).collect()
        })
    }
}

/// The vertices of one shape, its instances, and their number.
type Batch = (Range<u32>, wgpu::Buffer, u32);

fn globals(stage: &Stage, eye: &Eye, size: UVec2) -> Globals {
    use glam::camera::rh::{proj::directx, view};
    let lights = |kind: LightKind| {
        let found = stage.with(|parts| parts.light).filter(move |(_, light, _)| light.kind == kind);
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
    let (middle, reach) = (eye.position + eye.rotation * Vec3::NEG_Z * eye.focus, eye.focus * 0.9);
    let sun_view =
        view::look_at_mat4(middle + sun * reach * 2.0, middle, sun.any_orthonormal_vector());
    Globals {
        world_to_clip: eye.projection(size.x as f32 / size.y as f32) * eye.view(),
        world_to_shadow: directx::orthographic(-reach, reach, -reach, reach, 0.0, reach * 4.0)
            * sun_view,
        eye: eye.position.extend(eye.focus),
        sun: sun.extend(2.0 * reach / SHADOW_MAP_SIZE as f32),
        sunlight,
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
