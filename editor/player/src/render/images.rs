//! Reads PNG and JPEG files.

use anyhow::{Result, anyhow, ensure};
use image::{ImageDecoder, ImageReader, RgbaImage};
use std::path::Path;

/// In pixels.
const MAX_SIDE: u32 = 4096;

/// The error names the file.
pub fn read_image(project: &Path, path: &str) -> Result<RgbaImage, String> {
    decode(&project.join(path)).map_err(|cause| format!("cannot show {path}: {cause:#}"))
}

fn decode(file: &Path) -> Result<RgbaImage> {
    // The error's own text includes its source, which a chain would repeat.
    let damaged = |error| anyhow!("it is damaged, or neither PNG nor JPEG: {error}");
    let decoder =
        ImageReader::open(file)?.with_guessed_format()?.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    ensure!(
        width.max(height) <= MAX_SIDE,
        "it has {width}×{height} pixels, and the limit is {MAX_SIDE} a side"
    );
    Ok(image::DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgba8())
}

/// Scales an image down if a side is longer than the graphics adapter allows.
pub fn fitted(image: RgbaImage, limit: u32) -> RgbaImage {
    let (width, height) = image.dimensions();
    if width.max(height) <= limit {
        return image;
    }
    image::imageops::thumbnail(&image, width.min(limit), height.min(limit))
}
