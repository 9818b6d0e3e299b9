//! Buffers and textures, and the forms in which the shaders take them.

use bytemuck::{Pod, Zeroable};
use eframe::wgpu::{self, util::DeviceExt};
use glam::{Mat4, UVec2, Vec3, Vec4};

pub const NO_ADAPTER: &str = "there is no usable graphics adapter: install your card's Vulkan or \
    OpenGL driver, or Mesa's software renderer (on Debian or Ubuntu, libegl1 and libgl1-mesa-dri)";

pub(super) const COLOR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub(super) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
pub(super) const SAMPLES: u32 = 4;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Instance {
    pub model: Mat4,
    /// sRGB. For an outline, its offset in clip space instead.
    pub color: Vec4,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Segment {
    pub ends: [Vec3; 2],
    pub color: [u8; 4],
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
