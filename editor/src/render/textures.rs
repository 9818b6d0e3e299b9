//! Pictures on the graphics card.

use super::pipelines::COLOR_FORMAT;
use eframe::wgpu::{self, AddressMode, FilterMode, util::DeviceExt};
use image::{Rgba, RgbaImage};

/// An image with no longer side than this is pixel art, and keeps its edges when it is enlarged.
const PIXEL_ART_SIDE: u32 = 64;

pub(crate) fn is_pixel_art(image: &RgbaImage) -> bool {
    image.width().max(image.height()) <= PIXEL_ART_SIDE
}

pub(super) struct Textures {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub layout: wgpu::BindGroupLayout,
}

impl Textures {
    /// A model's own texture, which may repeat. Without one, the surface is white.
    pub(super) fn of_model(&self, image: Option<RgbaImage>) -> wgpu::BindGroup {
        let white = || RgbaImage::from_pixel(1, 1, Rgba([255; 4]));
        self.upload(image.unwrap_or_else(white), AddressMode::Repeat, FilterMode::Linear)
    }

    /// The texture that a mesh names.
    pub(super) fn of_mesh(&self, image: RgbaImage) -> wgpu::BindGroup {
        let filter = if is_pixel_art(&image) { FilterMode::Nearest } else { FilterMode::Linear };
        self.upload(image, AddressMode::ClampToEdge, filter)
    }

    fn upload(
        &self,
        mut image: RgbaImage,
        edges: AddressMode,
        mag_filter: FilterMode,
    ) -> wgpu::BindGroup {
        let limit = self.device.limits().max_texture_dimension_2d;
        if image.width().max(image.height()) > limit {
            image = image::imageops::thumbnail(
                &image,
                image.width().min(limit),
                image.height().min(limit),
            );
        }
        // The shader divides by alpha, so the colour of a clear pixel never bleeds into an edge.
        for pixel in image.as_chunks_mut().0 {
            let [r, g, b, a] = *pixel;
            *pixel = if a < 128 { [0; 4] } else { [r, g, b, 255] };
        }
        let (format, usage) =
            (COLOR_FORMAT.add_srgb_suffix(), wgpu::TextureUsages::TEXTURE_BINDING);
        let descriptor = super::describe_texture(image.dimensions().into(), format, 1, usage);
        let texture = self.device.create_texture_with_data(
            &self.queue,
            &descriptor,
            Default::default(),
            &image,
        );
        let sampler = self.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: edges,
            address_mode_v: edges,
            mag_filter,
            min_filter: FilterMode::Linear,
            ..Default::default()
        });
        let view = texture.create_view(&Default::default());
        let entries = [
            (0, wgpu::BindingResource::TextureView(&view)),
            (1, wgpu::BindingResource::Sampler(&sampler)),
        ];
        let entries =
            &entries.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.layout,
            entries,
        })
    }
}
