use crate::{Asset, Color, Ctx, Field, Image, Mouse};
use glam::{Vec2, Vec3};
use rekindle_abi::*;

/// A pen for drawing over the game, from [`Ctx::hud`]. Say where and how, then what:
///
/// ```
/// # use rekindle::prelude::*;
/// # fn draw(ctx: &mut Ctx) {
/// ctx.hud().at(Anchor::Top, 0.0, 20.0).font_size(32.0).text("Wave 1");
/// if ctx.hud().at(Anchor::Center, 0.0, 80.0).button("Again") {
///     ctx.restart_scene();
/// }
/// # }
/// ```
///
/// A drawing lasts for one tick. The picture is 720 units high, whatever its size in pixels.
#[derive(Clone, Copy)]
#[must_use = "a pen draws nothing until `text`, `bar`, `image` or `button`"]
pub struct Hud<'a> {
    ctx: &'a Ctx,
    anchor: Vec2,
    offset: Vec2,
    size: Option<Vec2>,
    color: Color,
    font_size: f32,
}

/// A point of the picture. An item has its own such point there, so `TopRight` grows leftwards.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Anchor {
    TopLeft,
    Top,
    TopRight,
    Left,
    Center,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
}

/// # Drawing
impl Ctx {
    /// A white pen in the top left corner.
    pub fn hud(&self) -> Hud<'_> {
        let (anchor, offset) = (Vec2::ZERO, Vec2::splat(16.0));
        Hud { ctx: self, anchor, offset, size: None, color: Color::WHITE, font_size: 24.0 }
    }

    /// Draws a line in the world for one tick, in front of everything.
    pub fn debug_line(&self, from: Vec3, to: Vec3, color: Color) {
        let bytes = color.to_array().map(|part| (part * 255.0).round() as u8);
        self.link().draw_line(from, to, u32::from_be_bytes(bytes));
    }
}

impl Hud<'_> {
    /// Draws `x` to the right of an anchor and `y` below it.
    pub fn at(self, anchor: Anchor, x: f32, y: f32) -> Self {
        let (column, row) = (anchor as u8 % 3, anchor as u8 / 3);
        Self { anchor: Vec2::new(column.into(), row.into()) / 2.0, offset: Vec2::new(x, y), ..self }
    }

    /// Sets the size of a bar, image or button. Text wraps at this width.
    pub fn size(self, width: f32, height: f32) -> Self {
        Self { size: Some(Vec2::new(width, height)), ..self }
    }

    /// Sets the colour of letters or of a bar, or the tint of an image.
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets the height of letters; 24 by default.
    pub fn font_size(self, font_size: f32) -> Self {
        Self { font_size, ..self }
    }

    /// Draws text.
    pub fn text(self, text: impl AsRef<str>) {
        self.draw(RK_HUD_TEXT, Vec2::ZERO, text.as_ref(), 0.0);
    }

    /// Draws a bar that is filled to `share`, from 0 to 1; 200 by 16 by default.
    pub fn bar(self, share: f32) {
        self.draw(RK_HUD_BAR, Vec2::new(200.0, 16.0), "", share);
    }

    /// Draws an image; 64 by 64 by default.
    pub fn image(self, image: impl Into<Asset<Image>>) {
        self.draw(RK_HUD_IMAGE, Vec2::splat(64.0), image.into().path(), 0.0);
    }

    /// Draws a button, 200 by 48 by default, and says whether it was clicked in this tick.
    pub fn button(self, label: impl AsRef<str>) -> bool {
        let (input, size) = (self.ctx.input(), self.size.unwrap_or(Vec2::new(200.0, 48.0)));
        let within = input.pointer() - self.offset - self.anchor * (input.screen() - size);
        let is_hovered = within.cmpge(Vec2::ZERO).all() && within.cmple(size).all();
        self.draw(RK_HUD_BUTTON, size, label.as_ref(), is_hovered.into());
        is_hovered && input.pressed(Mouse::Left)
    }

    fn draw(self, kind: RkHudKind, default_size: Vec2, text: &str, amount: f32) {
        self.ctx.link().draw_hud(RkHudItem {
            kind,
            anchor: self.anchor.into(),
            offset: self.offset.into(),
            size: self.size.unwrap_or(default_size).into(),
            color: self.color.to_array(),
            font_size: self.font_size,
            amount,
            text: RkStr::text(text),
        });
    }
}
