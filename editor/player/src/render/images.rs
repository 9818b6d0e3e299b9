//! Reads PNG and JPEG files.

use image::{ImageDecoder, ImageReader, RgbaImage};
use rekindle_session::read_art;
use std::io::Cursor;
use std::path::Path;

/// In pixels.
const MAX_SIDE: u32 = 4096;

/// The error names the file.
pub fn read_image(project: &Path, path: &str) -> Result<RgbaImage, String> {
    let image = read_art(project, path).and_then(|bytes| decode(&bytes));
    image.map_err(|cause| format!("cannot show {path}: {cause}"))
}

/// The error is a cause.
pub(super) fn decode(bytes: &[u8]) -> Result<RgbaImage, String> {
    let damaged = |error| format!("it is damaged, or neither PNG nor JPEG: {error}");
    let reader =
        ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|it| it.to_string())?;
    let decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > MAX_SIDE {
        return Err(format!("it has {width}×{height} pixels, and the limit is {MAX_SIDE} a side"));
    }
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
