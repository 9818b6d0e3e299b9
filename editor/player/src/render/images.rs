//! Reads PNG and JPEG files.

use crate::files::read_art;
use image::{ImageDecoder, ImageFormat, ImageReader, RgbaImage};
use std::io::Cursor;
use std::path::Path;

/// In pixels.
const MAX_SIDE: u32 = 4096;

/// The error names the file.
pub fn read_image(project: &Path, path: &str) -> Result<RgbaImage, String> {
    let image = read_art(project, path).and_then(|bytes| decode(&bytes, true));
    image.map_err(|cause| format!("cannot show {path}: {cause}"))
}

/// The error is a cause. glTF has no use for the turn that a camera notes in a photo.
pub(super) fn decode(bytes: &[u8], turns_upright: bool) -> Result<RgbaImage, String> {
    let damaged = |error| format!("it is damaged, or neither PNG nor JPEG: {error}");
    let reader =
        ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|it| it.to_string())?;
    let is_jpeg = reader.format() == Some(ImageFormat::Jpeg);
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > MAX_SIDE {
        return Err(format!("it has {width}×{height} pixels, and the limit is {MAX_SIDE} a side"));
    }
    if is_jpeg && !has_its_end(bytes) {
        return Err("it is damaged: the file ends too early".into());
    }
    let turn = decoder.orientation().ok().filter(|_| turns_upright);
    let mut image = image::DynamicImage::from_decoder(decoder).map_err(damaged)?;
    turn.into_iter().for_each(|turn| image.apply_orientation(turn));
    Ok(image.into_rgba8())
}

/// The decoder fills the rest of a JPEG file that is cut off with grey, and says nothing.
fn has_its_end(jpeg: &[u8]) -> bool {
    // The segments before the picture may hold a thumbnail, which has an end of its own.
    let mut rest = jpeg.get(2..).unwrap_or_default();
    while let &[0xff, 0xe0..=0xef, high, low, ..] = rest {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.array_windows().any(|marker| *marker == [0xff, 0xd9])
}

/// Scales an image down if a side is longer than the graphics adapter allows.
pub fn fitted(image: RgbaImage, limit: u32) -> RgbaImage {
    let (width, height) = image.dimensions();
    if width.max(height) <= limit {
        return image;
    }
    image::imageops::thumbnail(&image, width.min(limit), height.min(limit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_photo_stands_upright_and_one_that_is_cut_off_is_refused() {
        let mut plain = Cursor::new(Vec::new());
        image::RgbImage::from_fn(64, 32, |x, y| [(x * y) as u8; 3].into())
            .write_to(&mut plain, ImageFormat::Jpeg)
            .unwrap();
        let exif =
            b"Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0\xff\xd9";
        let photo =
            [&[0xff, 0xd8, 0xff, 0xe1, 0, exif.len() as u8 + 2], &exif[..], &plain.get_ref()[2..]]
                .concat();
        assert_eq!([true, false].map(|turns| decode(&photo, turns).unwrap().width()), [32, 64]);
        assert!((0..photo.len()).step_by(7).all(|length| decode(&photo[..length], true).is_err()));
        assert!(decode(&[&photo[..], b"a video"].concat(), true).is_ok());
    }
}
