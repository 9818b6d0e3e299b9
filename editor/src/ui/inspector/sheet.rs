//! A sprite's sheet with its grid, to choose a frame by its looks.

use crate::ui::theme;
use crate::ui::thumbnails::Thumbnails;
use egui::{Color32, Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, pos2, vec2};
use glam::{UVec2, Vec2};
use rekindle_model::component::Sprite;
use rekindle_player::picture::to_glam;

const MAX_HEIGHT: f32 = 260.0;

/// Returns the frame that was clicked.
pub(super) fn show(ui: &mut Ui, sprite: &Sprite, thumbnails: &mut Thumbnails) -> Option<u32> {
    let grid = Some(sprite.grid.max(UVec2::ONE))
        .filter(|it| it.max_element() > 1 && sprite.image.is_set())?;
    let thumbnail = thumbnails.large(sprite.image.path(), Vec2::ZERO)?;
    let (texture, (pixels, part)) = thumbnail.texture.zip(thumbnail.sheet)?;
    let [left, top, width, height] =
        sprite.region.unwrap_or((UVec2::ZERO, pixels).into()).as_vec4().to_array();
    let in_texture =
        |x: f32, y: f32| part.lerp_inside(vec2(x / pixels.x as f32, y / pixels.y as f32));
    let scale = Some((ui.available_width() / width).min(MAX_HEIGHT / height))
        .filter(|_| width * height > 0.0)?;
    let (rect, response) = ui.allocate_exact_size(vec2(width, height) * scale, Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Frames of the sheet"));
    let shown = Rect::from_min_max(in_texture(left, top), in_texture(left + width, top + height));
    ui.painter().image(texture, rect, shown, Color32::WHITE);

    let cell = to_glam(rect.size()) / grid.as_vec2();
    let pointed = response.hover_pos().or(response.interact_pointer_pos()).map(|at| {
        let place = (to_glam(at - rect.min) / cell).as_uvec2().min(grid - 1);
        place.y.saturating_mul(grid.x).saturating_add(place.x)
    });
    for (frame, color) in pointed
        .map(|it| (it, theme::TEXT_STRONG))
        .into_iter()
        .chain([(sprite.frame, theme::ACCENT)])
    {
        let corner = to_glam(rect.min.to_vec2())
            + cell * UVec2::new(frame % grid.x, frame / grid.x).as_vec2();
        let outline = Rect::from_min_size(pos2(corner.x, corner.y), vec2(cell.x, cell.y));
        ui.painter_at(rect.expand(2.0)).rect_stroke(
            outline,
            0,
            Stroke::new(2.0, color),
            StrokeKind::Middle,
        );
    }
    pointed.filter(|_| response.clicked())
}
