//! How each sort of HUD item looks.

use crate::theme;
use egui::text::{CCursor, LayoutJob};
use egui::{Align, Align2, Color32, FontFamily, FontId, Galley, Painter, Rect, Stroke, StrokeKind};
use egui::{Vec2, pos2, vec2};
use rekindle_model::presentation::HudItem;
use std::sync::Arc;

/// Larger letters would not fit egui's atlas.
const MAX_FONT_PIXELS: f32 = 600.0;
/// In HUD units.
const CORNER_RADIUS: f32 = 6.0;
const INSET: f32 = 14.0;
/// The offset of a text's shadow, as a share of the height of its letters.
const SHADOW_SHARE: f32 = 0.05;
/// Text that does not fit gets this much smaller at a time, so many times at most.
const SHRINKING: (f32, i32) = (0.9, 12);

/// Paints in the colour and letters of one item.
pub(super) struct Brush<'a> {
    pub painter: &'a Painter,
    /// Points for each HUD unit.
    pub scale: f32,
    pub color: Color32,
    pub family: FontFamily,
    /// In points.
    pub font_size: f32,
}

impl Brush<'_> {
    /// Lines wrap at `width` unless that is 0, and keep to the side that `anchor` is on.
    pub(super) fn lay_out(&self, text: &str, width: f32, anchor: f32) -> Arc<Galley> {
        self.lay_out_at(self.font_size, text, width, anchor)
    }

    fn lay_out_at(&self, font_size: f32, text: &str, width: f32, anchor: f32) -> Arc<Galley> {
        // Whole pixels keep a size that changes in every tick from filling the atlas.
        let density = self.painter.pixels_per_point();
        let font_size = (font_size * density).round().clamp(1.0, MAX_FONT_PIXELS) / density;
        let font = FontId::new(font_size, self.family.clone());
        let width = if width > 0.0 { width } else { f32::INFINITY };
        let mut job = LayoutJob::simple(text.to_owned(), font, Color32::PLACEHOLDER, width);
        job.halign =
            [Align::Min, Align::Center, Align::Max][((anchor * 2.0).round() as usize).min(2)];
        self.painter.layout_job(job)
    }

    /// In the middle of `rect`.
    pub(super) fn write(&self, galley: Arc<Galley>, rect: Rect) {
        let at = rect.center() - galley.rect.center().to_vec2();
        let shadow = Vec2::splat(self.font_size * SHADOW_SHARE);
        self.painter.galley(at + shadow, Arc::clone(&galley), self.shade());
        self.painter.galley(at, galley, self.color);
    }

    /// With letters that are small enough for `rect`.
    pub(super) fn label(&self, text: &str, rect: Rect, align: Align2) {
        let (anchor, (factor, most)) = (align.x().to_factor(), SHRINKING);
        let at = |step: i32| {
            self.lay_out_at(self.font_size * factor.powi(step), text, rect.width(), anchor)
        };
        // A font's lines may be higher than those that the menu has made room for.
        let fits = |it: &Arc<Galley>| {
            it.size().y <= rect.height() || it.rows.len() <= text.lines().count()
        };
        let galley = (0..most).map(at).find(fits).unwrap_or_else(|| at(most));
        let place = align.align_size_within_rect(galley.size(), rect);
        self.write(galley, place);
    }

    pub(super) fn panel(&self, rect: Rect) {
        self.painter.rect_filled(rect, 2.0 * self.radius(), self.color);
    }

    pub(super) fn bar(&self, rect: Rect, share: f32) {
        self.painter.rect_filled(rect, self.radius() / 2.0, self.shade());
        let filled = rect.with_max_x(rect.min.x + rect.width() * share);
        self.painter.with_clip_rect(filled).rect_filled(rect, self.radius() / 2.0, self.color);
    }

    /// What a button and the like stand on.
    pub(super) fn frame(&self, rect: Rect, is_lit: bool) {
        let fill = if is_lit { self.shade().lerp_to_gamma(self.color, 0.3) } else { self.shade() };
        let edge = Stroke::new(1.5 * self.scale, self.color.gamma_multiply(0.7));
        self.painter.rect(rect, self.radius(), fill, edge, StrokeKind::Inside);
    }

    pub(super) fn slider(&self, rect: Rect, label: &str, share: f32) {
        let [from, to] = HudItem::TRACK.map(|it| rect.min.x + rect.width() * it);
        self.caption(label, rect.with_max_x(from));
        let (middle, knob) = (rect.center().y, self.font_size * 0.36);
        let track = Rect::from_x_y_ranges(from..=to, middle - knob / 3.0..=middle + knob / 3.0);
        self.painter.rect_filled(track, knob, self.color.gamma_multiply(0.3));
        let at = pos2(from + (to - from) * share, middle);
        self.painter.rect_filled(track.with_max_x(at.x), knob, self.color);
        self.painter.circle_filled(at, knob, self.color);
    }

    pub(super) fn toggle(&self, rect: Rect, label: &str, is_on: bool) {
        let (size, room) =
            (vec2(1.8, 1.0) * self.font_size, rect.shrink2(vec2(INSET * self.scale, 0.0)));
        let switch = Align2::RIGHT_CENTER.align_size_within_rect(size, room);
        self.caption(label, rect.with_max_x(switch.min.x));
        let (fill, knob, end) = match is_on {
            true => (self.color, theme::BACKDROP, switch.max.x - size.y / 2.0),
            false => (self.color.gamma_multiply(0.3), self.color, switch.min.x + size.y / 2.0),
        };
        self.painter.rect_filled(switch, size.y, fill);
        self.painter.circle_filled(pos2(end, switch.center().y), size.y * 0.36, knob);
    }

    pub(super) fn text_field(&self, rect: Rect, label: &str, text: &str, caret: Option<usize>) {
        let from = if label.is_empty() { 0.0 } else { HudItem::TRACK[0] } * rect.width();
        self.caption(label, rect.with_max_x(rect.min.x + from));
        let well = rect.with_min_x(rect.min.x + from).shrink(INSET / 2.0 * self.scale);
        self.painter.rect_filled(well, self.radius() / 2.0, self.shade());
        let (room, galley) =
            (well.shrink2(vec2(INSET / 2.0 * self.scale, 0.0)), self.lay_out(text, 0.0, 0.0));
        let caret = caret.map(|index| galley.pos_from_cursor(CCursor::new(index)).min.x);
        let left = room.min.x - (caret.unwrap_or(0.0) - room.width()).max(0.0);
        let painter = self.painter.with_clip_rect(room.expand(self.scale));
        painter.galley(pos2(left, room.center().y - galley.size().y / 2.0), galley, self.color);
        let stroke = Stroke::new(2.0 * self.scale, self.color);
        caret.map(|x| painter.vline(left + x, room.y_range().shrink(4.0 * self.scale), stroke));
    }

    /// At the left of `rect`.
    fn caption(&self, text: &str, rect: Rect) {
        if !text.is_empty() {
            self.label(text, rect.shrink2(vec2(INSET * self.scale, 0.0)), Align2::LEFT_CENTER);
        }
    }

    fn shade(&self) -> Color32 {
        theme::HUD_SHADE.gamma_multiply(f32::from(self.color.a()) / 255.0)
    }

    fn radius(&self) -> f32 {
        CORNER_RADIUS * self.scale
    }
}
