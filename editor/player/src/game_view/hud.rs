//! Paints what behaviours draw over the game.

use super::fonts::Fonts;
use super::widgets::Brush;
use crate::background::{Loaded, Loader};
use crate::picture::{WHOLE, to_glam};
use crate::render::{Eye, is_pixel_art, read_image};
use egui::{Align2, Color32, ColorImage, Context, Painter, Pos2, Rect};
use egui::{TextureHandle, TextureOptions, Vec2, vec2};
use glam::Vec3;
use image::RgbaImage;
use rekindle_model::presentation::{HudItem, HudKind, Place};
use rekindle_model::snapshot::Snapshot;
use std::cell::LazyCell;
use std::collections::HashMap;
use std::path::PathBuf;

#[derive(Default)]
pub(super) struct Hud {
    images: Loader<(ColorImage, TextureOptions), TextureHandle>,
    fonts: Fonts,
    /// The project, and the revision of its assets that those are from.
    source: (PathBuf, u64),
    /// Whether it waits for its files, as a screenshot must.
    pub waits: bool,
}

impl Hud {
    /// Takes in the images and fonts that `items` need, and returns what is wrong with those.
    pub(super) fn prepare(
        &mut self,
        context: &Context,
        items: &[HudItem],
        source: (PathBuf, u64),
    ) -> Vec<String> {
        if self.source != source {
            self.images.refresh(&source.0);
            self.fonts.0.refresh(&source.0);
            self.source = source;
        }
        for item in items.iter().take(if self.waits { usize::MAX } else { 0 }) {
            self.fonts.family(context, item.font.as_deref());
            if let HudKind::Image(path) = &item.kind {
                self.image(context, path);
            }
        }
        let upload = |path: &str, (image, options)| context.load_texture(path, image, options);
        let mut complaints = Vec::new();
        self.images.collect(self.waits, &mut complaints, upload);
        self.fonts.collect(context, self.waits, &mut complaints);
        complaints
    }

    /// `eye` is the one that the picture was drawn with.
    pub(super) fn paint(
        &mut self,
        painter: &Painter,
        picture: Rect,
        snapshot: &Snapshot,
        eye: Option<Eye>,
    ) {
        let positions: LazyCell<HashMap<&str, Vec3>, _> = LazyCell::new(|| {
            let rows =
                snapshot.outline.iter().zip(&snapshot.transforms).filter(|it| it.0.is_active);
            rows.map(|(row, at)| (row.id.as_str(), at.position)).collect()
        });
        let seen_at = |Place { entity, point }: &Place| {
            let origin =
                entity.as_deref().map_or(Some(Vec3::ZERO), |id| positions.get(id).copied())?;
            eye?.project(origin + point, to_glam(picture.size()))
        };
        for item in &snapshot.overlay.hud {
            let at =
                item.place.as_ref().map_or(Some(item.anchor * to_glam(picture.size())), seen_at);
            if let Some(at) = at.filter(|it| it.is_finite()) {
                self.paint_item(
                    painter,
                    picture.min + vec2(at.x, at.y),
                    picture.height() / HudItem::HEIGHT,
                    item,
                );
            }
        }
    }

    pub(super) fn pending_files(&self) -> impl Iterator<Item = &str> {
        self.images.pending().chain(self.fonts.0.pending())
    }

    /// `at` is the point that it is anchored to.
    fn paint_item(&mut self, painter: &Painter, at: Pos2, scale: f32, item: &HudItem) {
        let [anchor, offset, size] =
            [item.anchor, item.offset * scale, item.size * scale].map(|it| vec2(it.x, it.y));
        let place = |size: Vec2| Rect::from_min_size(at + offset - anchor * size, size);
        let [r, g, b, a] = item.color.to_array().map(|part| (part * 255.0).round() as u8);
        let (color, rect) = (Color32::from_rgba_unmultiplied(r, g, b, a), place(size));
        let family = self.fonts.family(painter.ctx(), item.font.as_deref());
        let brush = Brush { painter, scale, color, family, font_size: item.font_size * scale };
        match &item.kind {
            HudKind::Text(text) => {
                let galley = brush.lay_out(text, size.x, anchor.x);
                let rect = place(galley.size());
                brush.write(galley, rect);
            }
            HudKind::Label(text) => brush.label(text, rect, Align2::CENTER_CENTER),
            HudKind::Bar(share) => brush.bar(rect, *share),
            HudKind::Panel => brush.panel(rect),
            HudKind::Image(path) => {
                self.image(painter.ctx(), path)
                    .map(|it| painter.image(it.id(), rect, WHOLE, color));
            }
            HudKind::Button { label, .. } => {
                brush.frame(rect, item.is_lit());
                brush.label(label, rect, Align2::CENTER_CENTER);
            }
            HudKind::Slider { label, share, .. } => {
                brush.frame(rect, item.is_lit());
                brush.slider(rect, label, *share);
            }
            HudKind::Toggle { label, is_on, .. } => {
                brush.frame(rect, item.is_lit());
                brush.toggle(rect, label, *is_on);
            }
            HudKind::TextField { label, text, caret } => {
                brush.frame(rect, item.is_lit());
                brush.text_field(rect, label, text, *caret);
            }
        }
    }

    fn image(&mut self, context: &Context, path: &str) -> Option<TextureHandle> {
        let max_side = context.input(|input| input.max_texture_side) as u32;
        match self
            .images
            .get(path, move |it| Ok(prepare(read_image(&it.project, &it.path)?, max_side)))
        {
            Loaded::Ready(texture) => Some(texture),
            Loaded::Pending | Loaded::Failed => None,
        }
    }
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
