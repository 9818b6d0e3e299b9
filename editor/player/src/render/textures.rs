//! Pictures on the graphics card.

use super::gpu::{COLOR_FORMAT, describe_texture};
use eframe::wgpu::{self, AddressMode, FilterMode, util::DeviceExt};
use glam::UVec2;
use image::{Rgba, RgbaImage};

/// An image with no longer side than this is pixel art, and keeps its edges when it is enlarged.
const PIXEL_ART_SIDE: u32 = 64;
/// Keeps a floor sharp when it is seen at a slant.
const ANISOTROPY: u16 = 4;

pub fn is_pixel_art(image: &RgbaImage) -> bool {
    image.width().max(image.height()) <= PIXEL_ART_SIDE
}

pub(super) struct Textures {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub layout: wgpu::BindGroupLayout,
}

/// An image with its mipmaps, ready for the graphics card.
pub(super) struct Pixels {
    size: UVec2,
    level_count: u32,
    levels: Vec<u8>,
    is_pixel_art: bool,
}

impl Pixels {
    /// No side stays longer than `limit`.
    pub(super) fn new(image: RgbaImage, limit: u32) -> Self {
        let (is_pixel_art, mut image) = (is_pixel_art(&image), super::images::fitted(image, limit));
        // The shader divides by alpha, so the colour of a clear pixel never bleeds into an edge.
        for pixel in image.as_chunks_mut().0 {
            let [r, g, b, a] = *pixel;
            *pixel = if a < 128 { [0; 4] } else { [r, g, b, 255] };
        }
        let size = image.dimensions().into();
        let levels: Vec<_> =
            std::iter::successors(Some(image), halved).map(RgbaImage::into_raw).collect();
        Self { size, level_count: levels.len() as u32, levels: levels.concat(), is_pixel_art }
    }
}

impl Textures {
    /// A model's own texture, which may repeat. Without one, the surface is white.
    pub(super) fn of_model(&self, pixels: Option<Pixels>) -> wgpu::BindGroup {
        let white = || Pixels::new(RgbaImage::from_pixel(1, 1, Rgba([255; 4])), 1);
        self.upload(pixels.unwrap_or_else(white), AddressMode::Repeat, FilterMode::Linear)
    }

    /// The texture that a mesh names.
    pub(super) fn of_mesh(&self, pixels: Pixels) -> wgpu::BindGroup {
        let filter = if pixels.is_pixel_art { FilterMode::Nearest } else { FilterMode::Linear };
        self.upload(pixels, AddressMode::ClampToEdge, filter)
    }

    fn upload(
        &self,
        pixels: Pixels,
        edges: AddressMode,
        mag_filter: FilterMode,
    ) -> wgpu::BindGroup {
        let (format, usage) =
            (COLOR_FORMAT.add_srgb_suffix(), wgpu::TextureUsages::TEXTURE_BINDING);
        let descriptor = wgpu::TextureDescriptor {
            mip_level_count: pixels.level_count,
            ..describe_texture(pixels.size, format, 1, usage)
        };
        let texture = self.device.create_texture_with_data(
            &self.queue,
            &descriptor,
            Default::default(),
            &pixels.levels,
        );
        let sampler = self.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: edges,
            address_mode_v: edges,
            mag_filter,
            min_filter: FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            // wgpu allows it only where every filter is linear.
            anisotropy_clamp: if mag_filter == FilterMode::Linear { ANISOTROPY } else { 1 },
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

/// The next mipmap level of an image whose pixels are opaque, or clear and black. So are its own.
fn halved(image: &RgbaImage) -> Option<RgbaImage> {
    let (width, height) = (image.width() as usize, image.height() as usize);
    let pixels: &[[u8; 4]] = image.as_chunks().0;
    let average = |x: u32, y: u32| {
        let (left, top) = (2 * x as usize, 2 * y as usize * width);
        let (right, bottom) =
            (left + usize::from(width > 1), top + if height > 1 { width } else { 0 });
        let (a, b, c, d) = (
            pixels[top + left],
            pixels[top + right],
            pixels[bottom + left],
            pixels[bottom + right],
        );
        let sum = |part: usize| a[part] as u32 + b[part] as u32 + c[part] as u32 + d[part] as u32;
        match sum(3) / 255 {
            0 | 1 => Rgba([0; 4]),
            opaque => Rgba([
                (sum(0) / opaque) as u8,
                (sum(1) / opaque) as u8,
                (sum(2) / opaque) as u8,
                255,
            ]),
        }
    };
    let half = |side: usize| (side as u32 / 2).max(1);
    (pixels.len() > 1).then(|| RgbaImage::from_fn(half(width), half(height), average))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mipmaps_halve_down_to_one_pixel_and_clear_pixels_do_not_darken_them() {
        let row = [[200, 0, 0, 255], [100, 0, 0, 255], [90, 0, 0, 255], [0; 4], [0; 4]];
        let image = RgbaImage::from_fn(5, 3, |x, _| Rgba(row[x as usize]));
        let levels: Vec<_> =
            std::iter::successors(halved(&image), halved).map(RgbaImage::into_raw).collect();
        assert_eq!(levels, [vec![150, 0, 0, 255, 90, 0, 0, 255], vec![120, 0, 0, 255]]);
    }
}
