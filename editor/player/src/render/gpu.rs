//! Buffers and textures, and the forms in which the shaders take them.

use bytemuck::{Pod, Zeroable};
use eframe::wgpu::{self, util::DeviceExt};
use glam::{Affine3A, Mat4, UVec2, Vec2, Vec3, Vec4};

pub const NO_ADAPTER: &str = "there is no usable graphics adapter: install your card's Vulkan or \
    OpenGL driver, or Mesa's software renderer (on Debian or Ubuntu, libegl1 and libgl1-mesa-dri)";

/// Not an sRGB format, because egui expects the shader to have encoded the colours.
pub(super) const COLOR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub(super) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
pub(super) const SAMPLES: u32 = 4;

/// WebGL 2 has no storage buffers, so long lists go into textures of up to this many texels a side.
pub(super) const TABLE_WIDTH: usize = 2048;

/// The flags of an instance or a quad.
pub(super) const KEEPS_ALPHA: u32 = 1;
pub(super) const ADDS: u32 = 2;
pub(super) const CULLS: u32 = 4;

/// A primitive in one place.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Instance {
    pub rows: [Vec4; 3],
    /// sRGB and opacity.
    pub tint: Vec4,
    /// Where its joints are in the table of poses.
    pub first_joint: u32,
    /// The same for its morph targets, each with its weight.
    pub first_weight: u32,
    pub weight_count: u32,
    pub flags: u32,
    /// For an outline, in clip space.
    pub shift: Vec2,
    /// Pixels with less alpha are cut out.
    pub cutoff: f32,
    pub padding: f32,
}

/// A sprite or a particle.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Quad {
    pub middle: Vec3,
    /// Its edges.
    pub right: Vec3,
    pub up: Vec3,
    /// The left, top, right and bottom of its part of the texture.
    pub cell: [f32; 4],
    /// sRGB and opacity.
    pub color: [u8; 4],
    pub flags: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Segment {
    pub ends: [Vec3; 2],
    pub color: [u8; 4],
}

pub(super) fn rows_of(matrix: Affine3A) -> [Vec4; 3] {
    let rows = Mat4::from(matrix).transpose();
    [rows.x_axis, rows.y_axis, rows.z_axis]
}

/// A list for a shader to index.
pub(super) fn table(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    mut texels: Vec<Vec4>,
) -> wgpu::TextureView {
    let (width, height) = (
        texels.len().clamp(1, TABLE_WIDTH),
        texels.len().div_ceil(TABLE_WIDTH).clamp(1, TABLE_WIDTH),
    );
    texels.resize(width * height, Vec4::ZERO);
    let size = UVec2::new(width as u32, height as u32);
    let descriptor = describe_texture(
        size,
        wgpu::TextureFormat::Rgba32Float,
        1,
        wgpu::TextureUsages::TEXTURE_BINDING,
    );
    let texture = device.create_texture_with_data(
        queue,
        &descriptor,
        Default::default(),
        bytemuck::cast_slice(&texels),
    );
    texture.create_view(&Default::default())
}

/// The resources are numbered from 0.
pub(super) fn bind<'a>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &Vec::from_iter(entries),
    })
}

pub(super) fn buffer<T: Pod>(
    device: &wgpu::Device,
    items: &[T],
    usage: wgpu::BufferUsages,
) -> wgpu::Buffer {
    let contents = bytemuck::cast_slice(items);
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
}

pub(super) fn texture(
    device: &wgpu::Device,
    size: UVec2,
    format: wgpu::TextureFormat,
    sample_count: u32,
) -> wgpu::TextureView {
    let mut usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
    usage.set(wgpu::TextureUsages::TEXTURE_BINDING, sample_count == 1);
    usage.set(wgpu::TextureUsages::COPY_SRC, sample_count == 1 && format == COLOR_FORMAT);
    device
        .create_texture(&describe_texture(size, format, sample_count, usage))
        .create_view(&Default::default())
}

pub(super) fn describe_texture(
    size: UVec2,
    format: wgpu::TextureFormat,
    sample_count: u32,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}
