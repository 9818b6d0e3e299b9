//! Makes an image ready for the graphics card, with its mipmaps.

use super::images::fitted;
use glam::{UVec2, Vec2};
use image::{Rgba, RgbaImage};
use std::sync::{Arc, LazyLock};

/// An image with no longer side than this is pixel art, and keeps its edges when it is enlarged.
const PIXEL_ART_SIDE: u32 = 64;
const COVERAGE_SIDE: u32 = 512;

/// The amount of light that each sRGB byte stands for, out of `u16::MAX`.
static LIGHT: LazyLock<[u16; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| {
        (egui::ecolor::linear_f32_from_gamma_u8(byte as u8) * f32::from(u16::MAX)).round() as u16
    })
});
static BYTE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    (0..=u16::MAX)
        .map(|light| egui::ecolor::gamma_u8_from_linear_f32(f32::from(light) / f32::from(u16::MAX)))
        .collect()
});

pub fn is_pixel_art(image: &RgbaImage) -> bool {
    image.width().max(image.height()) <= PIXEL_ART_SIDE
}

/// What an image's pixels mean.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Usage {
    /// Each is solid or clear, at every size.
    Cutout,
    Blended,
    Opaque,
    /// They are no colours, as in a normal map.
    Data,
}

pub(super) struct Pixels {
    pub size: UVec2,
    /// As it was before the adapter's limit.
    pub full_size: UVec2,
    pub usage: Usage,
    pub level_count: u32,
    pub levels: Vec<u8>,
    pub is_pixel_art: bool,
    pub coverage: Option<Arc<Coverage>>,
}

/// Which parts of an image are not clear, at a size that takes little room.
pub(super) struct Coverage {
    size: UVec2,
    is_painted: Vec<bool>,
}

impl Coverage {
    pub(super) fn of(image: &RgbaImage) -> Self {
        let whole = UVec2::from(image.dimensions());
        let size = whole.min(UVec2::splat(COVERAGE_SIDE));
        let mut is_painted = vec![false; size.element_product() as usize];
        for (x, y, _) in image.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 16) {
            let at = UVec2::new(x, y) * size / whole;
            is_painted[(at.y * size.x + at.x) as usize] = true;
        }
        Self { size, is_painted }
    }

    /// `at` is in shares from the top left.
    pub(super) fn is_painted(&self, at: Vec2) -> bool {
        let at = (at * self.size.as_vec2()).as_uvec2().min(self.size - 1);
        self.is_painted[(at.y * self.size.x + at.x) as usize]
    }
}

impl Pixels {
    /// No side stays longer than `limit`.
    pub(super) fn new(image: RgbaImage, usage: Usage, limit: u32) -> Self {
        let (is_pixel_art, full_size) = (is_pixel_art(&image), image.dimensions().into());
        let (mut image, light, byte) = (fitted(image, limit), &*LIGHT, &**BYTE);
        // The shader divides by alpha, so the colour of a clear pixel never bleeds into an edge.
        for pixel in image.as_chunks_mut::<4>().0.iter_mut().filter(|it| it[3] < u8::MAX) {
            let [r, g, b, a] = *pixel;
            let dimmed =
                |part: u8| byte[usize::from(light[usize::from(part)]) * usize::from(a) / 255];
            *pixel = match usage {
                Usage::Blended => [dimmed(r), dimmed(g), dimmed(b), a],
                Usage::Cutout if a < 128 => [0; 4],
                _ => [r, g, b, u8::MAX],
            };
        }
        let size = image.dimensions().into();
        let levels: Vec<_> = std::iter::successors(Some(image), |it| halved(it, usage))
            .map(RgbaImage::into_raw)
            .collect();
        Self {
            size,
            full_size,
            usage,
            level_count: levels.len() as u32,
            levels: levels.concat(),
            is_pixel_art,
            coverage: None,
        }
    }
}

/// The next mipmap level.
fn halved(image: &RgbaImage, usage: Usage) -> Option<RgbaImage> {
    let (width, height) = (image.width() as usize, image.height() as usize);
    let (pixels, light, byte) = (image.as_chunks::<4>().0, &*LIGHT, &**BYTE);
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
        let lit = |pixel: [u8; 4], part: usize| light[pixel[part] as usize] as usize;
        let mixed =
            |part: usize| byte[(lit(a, part) + lit(b, part) + lit(c, part) + lit(d, part)) / 4];
        let over = |count: u32| {
            Rgba([(sum(0) / count) as u8, (sum(1) / count) as u8, (sum(2) / count) as u8, 255])
        };
        match (usage, sum(3) / 255) {
            (Usage::Cutout, 0 | 1) => Rgba([0; 4]),
            (Usage::Cutout | Usage::Data, opaque) => over(opaque),
            _ => Rgba([mixed(0), mixed(1), mixed(2), ((sum(3) + 2) / 4) as u8]),
        }
    };
    let half = |side: usize| (side as u32 / 2).max(1);
    (pixels.len() > 1).then(|| RgbaImage::from_fn(half(width), half(height), average))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn levels(row: &[[u8; 4]], usage: Usage) -> Vec<u8> {
        let image = RgbaImage::from_fn(row.len() as u32, 1, |x, _| Rgba(row[x as usize]));
        Pixels::new(image, usage, 64).levels.split_off(row.len() * 4)
    }

    #[test]
    fn mipmaps_halve_down_to_one_pixel_and_clear_pixels_do_not_darken_them() {
        let row = [[200, 0, 0, 255], [100, 0, 0, 255], [90, 0, 0, 255], [0; 4], [0; 4]];
        assert_eq!(levels(&row, Usage::Cutout), [150, 0, 0, 255, 90, 0, 0, 255, 120, 0, 0, 255]);
    }

    #[test]
    fn colours_are_mixed_as_light_and_data_as_numbers() {
        let row = [[255, 0, 0, 255], [0, 255, 0, 0]];
        assert_eq!(levels(&row, Usage::Opaque), [188, 188, 0, 255]);
        assert_eq!(levels(&row, Usage::Blended), [188, 0, 0, 128]);
        assert_eq!(levels(&row, Usage::Data), [127, 127, 0, 255]);
    }
}
