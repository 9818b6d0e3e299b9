//! Paints what behaviours draw over the game.

use crate::background::{Loaded, Loader};
use crate::picture::WHOLE;
use crate::render::{is_pixel_art, read_image};
use crate::theme;
use egui::text::LayoutJob;
use egui::{
    Align, Color32, ColorImage, Context, FontId, Galley, Painter, Rect, Stroke, StrokeKind,
};
use egui::{TextureHandle, TextureOptions, Vec2, vec2};
use image::RgbaImage;
use rekindle_model::presentation::{HudItem, HudKind};
use std::path::PathBuf;
use std::sync::Arc;

/// Larger letters would not fit egui's atlas.
const MAX_FONT_PIXELS: f32 = 600.0;
/// In HUD units.
const CORNER_RADIUS: f32 = 6.0;
/// The offset of a text's shadow, as a share of the height of its letters.
const SHADOW_SHARE: f32 = 0.05;

#[derive(Default)]
pub(super) struct Hud {
    images: Loader<(ColorImage, TextureOptions), TextureHandle>,
    /// The project, and the revision of its assets that `images` is from.
    source: (PathBuf, u64),
    /// Whether it waits for its images, as a screenshot must.
    pub waits: bool,
}

impl Hud {
    /// Returns what is wrong with the images that it read.
    pub(super) fn paint(
        &mut self,
        painter: &Painter,
        picture: Rect,
        items: &[HudItem],
        source: (PathBuf, u64),
    ) -> Vec<String> {
        if self.source != source {
            self.images.refresh(&source.0);
            self.source = source;
        }
        let (context, mut complaints) = (painter.ctx(), Vec::new());
        for item in items {
            if let HudKind::Image(path) = &item.kind
                && self.waits
            {
                self.image(context, path);
            }
        }
        let upload = |path: &str, (image, options)| context.load_texture(path, image, options);
        self.images.collect(self.waits, &mut complaints, upload);
        items.iter().for_each(|item| self.paint_item(painter, picture, item));
        complaints
    }

    pub(super) fn pending_files(&self) -> impl Iterator<Item = &str> {
        self.images.pending()
    }

    fn paint_item(&mut self, painter: &Painter, picture: Rect, item: &HudItem) {
        let scale = picture.height() / HudItem::HEIGHT;
        let [anchor, offset, size] =
            [item.anchor, item.offset * scale, item.size * scale].map(|it| vec2(it.x, it.y));
        let place = |size: Vec2| {
            Rect::from_min_size(picture.min + offset + anchor * (picture.size() - size), size)
        };
        let [r, g, b, a] = item.color.to_array().map(|part| (part * 255.0).round() as u8);
        let (color, opacity) = (Color32::from_rgba_unmultiplied(r, g, b, a), f32::from(a) / 255.0);
        let (shade, radius) = (theme::HUD_SHADE.gamma_multiply(opacity), CORNER_RADIUS * scale);
        let write = |galley: Arc<Galley>, rect: Rect| {
            let at = rect.center() - galley.rect.center().to_vec2();
            let shadow = Vec2::splat(item.font_size * scale * SHADOW_SHARE);
            painter.galley(at + shadow, Arc::clone(&galley), shade);
            painter.galley(at, galley, color);
        };
        match &item.kind {
            HudKind::Text(text) => {
                let galley = lay_out(painter, text, item.font_size * scale, size.x, anchor.x);
                let rect = place(galley.size());
                write(galley, rect);
            }
            HudKind::Bar(share) => {
                let rect = place(size);
                painter.rect_filled(rect, radius / 2.0, shade);
                let filled = rect.with_max_x(rect.min.x + size.x * share);
                painter.with_clip_rect(filled).rect_filled(rect, radius / 2.0, color);
            }
            HudKind::Image(path) => {
                self.image(painter.ctx(), path)
                    .map(|it| painter.image(it.id(), place(size), WHOLE, color));
            }
            HudKind::Button { label, is_hovered } => {
                let fill = if *is_hovered { shade.lerp_to_gamma(color, 0.3) } else { shade };
                let edge = Stroke::new(1.5 * scale, color.gamma_multiply(0.7));
                painter.rect(place(size), radius, fill, edge, StrokeKind::Inside);
                write(lay_out(painter, label, item.font_size * scale, size.x, 0.5), place(size));
            }
        }
    }

    fn image(&mut self, context: &Context, path: &str) -> Option<TextureHandle> {
        let max_side = context.input(|input| input.max_texture_side) as u32;
        match self
            .images
            .get(path, move |project, path| Ok(prepare(read_image(project, path)?, max_side)))
        {
            Loaded::Ready(texture) => Some(texture),
            Loaded::Pending | Loaded::Failed => None,
        }
    }
}

/// Lines wrap at `width` unless that is 0, and keep to the side that `anchor` is on.
fn lay_out(painter: &Painter, text: &str, font_size: f32, width: f32, anchor: f32) -> Arc<Galley> {
    // Whole pixels keep a size that changes in every tick from filling the atlas.
    let density = painter.pixels_per_point();
    let font_size = (font_size * density).round().clamp(1.0, MAX_FONT_PIXELS) / density;
    let font = FontId::new(font_size, theme::strong_font().family);
    let width = if width > 0.0 { width } else { f32::INFINITY };
    let mut job = LayoutJob::simple(text.to_owned(), font, Color32::PLACEHOLDER, width);
    job.halign = [Align::Min, Align::Center, Align::Max][((anchor * 2.0).round() as usize).min(2)];
    painter.layout_job(job)
}

fn prepare(image: RgbaImage, max_side: u32) -> (ColorImage, TextureOptions) {
    let image = crate::render::fitted(image, max_side);
    let mut options = TextureOptions::LINEAR;
    if is_pixel_art(&image) {
        options.magnification = egui::TextureFilter::Nearest;
    }
    let size = [image.width(), image.height()].map(|side| side as usize);
    (ColorImage::from_rgba_unmultiplied(size, &image), options)
}
