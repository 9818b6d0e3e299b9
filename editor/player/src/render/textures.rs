//! Pictures on the graphics card, and the samplers that read them.

use super::gpu::{COLOR_FORMAT, bind, describe_texture};
use super::pipelines::Layouts;
use super::pixels::{Coverage, Pixels, Usage};
use eframe::wgpu::{self, AddressMode, BindingResource, FilterMode, util::DeviceExt};
use glam::{UVec2, Vec2};
use image::{Rgba, RgbaImage};
use rekindle::Filter;
use rekindle_model::gltf::{Sampler, Wrap};
use std::collections::HashMap;
use std::sync::Arc;

/// Keeps a floor sharp when it is seen at a slant.
const ANISOTROPY: u16 = 4;
const DOT_SIDE: u32 = 64;

pub(super) struct Textures {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub layouts: Layouts,
    pub white: wgpu::TextureView,
    /// By what is wanted, and the anisotropy.
    samplers: HashMap<(Sampler, u16), wgpu::Sampler>,
}

/// A texture that gives a surface its colour.
#[derive(Clone)]
pub(super) struct Base {
    /// In the file's pixels.
    pub size: UVec2,
    /// Only an editor keeps it, for picking.
    pub coverage: Option<Arc<Coverage>>,
    auto: wgpu::BindGroup,
    sharp: wgpu::BindGroup,
    smooth: wgpu::BindGroup,
}

impl Base {
    pub(super) fn with(&self, filter: Filter) -> &wgpu::BindGroup {
        match filter {
            Filter::Sharp => &self.sharp,
            Filter::Smooth => &self.smooth,
            _ => &self.auto,
        }
    }
}

pub(super) fn white_pixel() -> Pixels {
    Pixels::new(RgbaImage::from_pixel(1, 1, Rgba([255; 4])), Usage::Data, 1)
}

/// What stands in for a file that is missing or damaged.
pub(super) fn checkers() -> Pixels {
    let pixel = |x: u32, y: u32| Rgba([[255, 0, 220, 255], [24, 0, 24, 255]][(x + y) as usize % 2]);
    Pixels::new(RgbaImage::from_fn(4, 4, pixel), Usage::Opaque, 4)
}

/// The picture of a particle that has none.
pub(super) fn soft_dot() -> Pixels {
    let pixel = |x: u32, y: u32| {
        let way = (UVec2::new(x, y).as_vec2() + 0.5) * 2.0 / DOT_SIDE as f32 - Vec2::ONE;
        Rgba([255, 255, 255, ((1.0 - way.length_squared()).max(0.0).powi(2) * 255.0) as u8])
    };
    Pixels {
        is_pixel_art: false,
        ..Pixels::new(RgbaImage::from_fn(DOT_SIDE, DOT_SIDE, pixel), Usage::Blended, DOT_SIDE)
    }
}

impl Textures {
    pub(super) fn new(device: &wgpu::Device, queue: &wgpu::Queue, layouts: &Layouts) -> Self {
        let white = upload(device, queue, &white_pixel());
        Self {
            device: device.clone(),
            queue: queue.clone(),
            layouts: layouts.clone(),
            white,
            samplers: HashMap::new(),
        }
    }

    pub(super) fn upload(&self, pixels: &Pixels) -> wgpu::TextureView {
        upload(&self.device, &self.queue, pixels)
    }

    /// An image that a component names.
    pub(super) fn of_image(&mut self, pixels: &Pixels) -> Base {
        let sampler = Sampler {
            wrap: [Wrap::Clamp; 2],
            enlarges_sharply: pixels.is_pixel_art,
            ..Sampler::default()
        };
        // It would reach into the next cell of a sheet.
        let anisotropy = if pixels.usage == Usage::Cutout { ANISOTROPY } else { 1 };
        Base {
            size: pixels.full_size,
            coverage: pixels.coverage.clone(),
            ..self.base(&self.upload(pixels), sampler, anisotropy)
        }
    }

    /// Mesa's software renderer blurs with it, and so mixes the swatches of a model's palette.
    pub(super) fn anisotropy_for_models(&self) -> u16 {
        if self.device.adapter_info().device_type == wgpu::DeviceType::Cpu { 1 } else { ANISOTROPY }
    }

    pub(super) fn base(
        &mut self,
        view: &wgpu::TextureView,
        sampler: Sampler,
        anisotropy: u16,
    ) -> Base {
        let [auto, sharp, smooth] =
            [sampler.enlarges_sharply, true, false].map(|enlarges_sharply| {
                let sampler = self.sampler(Sampler { enlarges_sharply, ..sampler }, anisotropy);
                bind(
                    &self.device,
                    &self.layouts.base,
                    [BindingResource::TextureView(view), BindingResource::Sampler(&sampler)],
                )
            });
        Base {
            coverage: None,
            size: UVec2::new(view.texture().width(), view.texture().height()),
            auto,
            sharp,
            smooth,
        }
    }

    pub(super) fn sampler(&mut self, wanted: Sampler, anisotropy: u16) -> wgpu::Sampler {
        let Sampler {
            wrap,
            enlarges_sharply,
            shrinks_sharply,
            steps_between_mipmaps,
            lacks_mipmaps,
        } = wanted;
        let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
            Wrap::Repeat => AddressMode::Repeat,
            Wrap::Mirror => AddressMode::MirrorRepeat,
            Wrap::Clamp => AddressMode::ClampToEdge,
        });
        let filter = |is_sharp| if is_sharp { FilterMode::Nearest } else { FilterMode::Linear };
        let descriptor = wgpu::SamplerDescriptor {
            address_mode_u,
            address_mode_v,
            mag_filter: filter(enlarges_sharply),
            min_filter: filter(shrinks_sharply),
            mipmap_filter: if steps_between_mipmaps || lacks_mipmaps {
                wgpu::MipmapFilterMode::Nearest
            } else {
                wgpu::MipmapFilterMode::Linear
            },
            // At 0, the card could not tell enlarging from shrinking.
            lod_max_clamp: if lacks_mipmaps { 0.25 } else { 32.0 },
            // wgpu allows it only where every filter is linear.
            anisotropy_clamp: if wanted == (Sampler { wrap, ..Sampler::default() }) {
                anisotropy
            } else {
                1
            },
            ..Default::default()
        };
        self.samplers
            .entry((wanted, anisotropy))
            .or_insert_with(|| self.device.create_sampler(&descriptor))
            .clone()
    }
}

fn upload(device: &wgpu::Device, queue: &wgpu::Queue, pixels: &Pixels) -> wgpu::TextureView {
    let format =
        if pixels.usage == Usage::Data { COLOR_FORMAT } else { COLOR_FORMAT.add_srgb_suffix() };
    let descriptor = wgpu::TextureDescriptor {
        mip_level_count: pixels.level_count,
        ..describe_texture(pixels.size, format, 1, wgpu::TextureUsages::TEXTURE_BINDING)
    };
    device
        .create_texture_with_data(queue, &descriptor, Default::default(), &pixels.levels)
        .create_view(&Default::default())
}
