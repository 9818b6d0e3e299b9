use crate::export::Response;
use crate::{Asset, Color, Ctx, Entity, Field, Font, Image};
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
#[must_use = "a pen draws nothing until `text`, `bar`, `image`, `panel`, `button` or `menu`"]
pub struct Hud<'a> {
    ctx: &'a Ctx,
    anchor: Vec2,
    offset: Vec2,
    size: Option<Vec2>,
    fill: Color,
    pub(crate) style: Style,
    /// An entity or none, and the way from there.
    place: Option<(Entity, Vec3)>,
}

/// How letters look.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub color: Color,
    pub font_size: f32,
    pub font: Asset<Font>,
}

impl Style {
    /// One that is nowhere yet. It must not outlive `text`.
    pub(crate) fn widget(self, kind: RkHudKind, size: Vec2, text: &str, amount: f32) -> RkWidget {
        let item = RkHudItem {
            kind,
            anchor: [0.0; 2],
            offset: [0.0; 2],
            size: size.into(),
            color: self.color.to_array(),
            font_size: self.font_size,
            amount,
            text: RkStr::text(text),
        };
        RkWidget {
            item,
            group: 0,
            font: RkStr::text(self.font.path()),
            value: RkStr::text(""),
            fill: [0.0; 4],
            entity: RkEntity::default(),
            point: RkVec3::default(),
            is_in_world: false,
            is_disabled: false,
        }
    }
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
        let style = Style { color: Color::WHITE, font_size: 24.0, font: Asset::default() };
        let fill = Color { a: 0.88, ..Color::hex(0x0d0f14) };
        Hud { ctx: self, anchor, offset, size: None, fill, style, place: None }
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

    /// Draws where the camera sees a point of the world, with the item's bottom there. A later
    /// [`at`](Self::at) chooses another point of the item, and an offset.
    pub fn in_world(self, point: Vec3) -> Self {
        Self { place: Some((Entity::NONE, point)), ..self.at(Anchor::Bottom, 0.0, 0.0) }
    }

    /// The same for the point `height` metres above an entity, which it follows without lag.
    pub fn above(self, entity: impl Into<Entity>, height: f32) -> Self {
        Self {
            place: Some((entity.into().or_gone(), Vec3::Y * height)),
            ..self.in_world(Vec3::ZERO)
        }
    }

    /// Sets the size of a bar, image, panel or button. Text wraps at this width, and a menu has it.
    pub fn size(self, width: f32, height: f32) -> Self {
        Self { size: Some(Vec2::new(width, height)), ..self }
    }

    /// Sets the colour of letters or of a bar, or the tint of an image.
    pub fn color(self, color: Color) -> Self {
        Self { style: Style { color, ..self.style }, ..self }
    }

    /// Sets the height of letters; 24 by default.
    pub fn font_size(self, font_size: f32) -> Self {
        Self { style: Style { font_size, ..self.style }, ..self }
    }

    /// Sets the font. Letters that it lacks come from Rekindle's own.
    pub fn font(self, font: impl Into<Asset<Font>>) -> Self {
        Self { style: Style { font: font.into(), ..self.style }, ..self }
    }

    /// Sets the colour of a panel, or of the one behind a menu.
    pub fn fill(self, fill: Color) -> Self {
        Self { fill, ..self }
    }

    /// Draws an area for other items to stand on, 200 by 200 by default. The game gets no click on it.
    pub fn panel(self) {
        self.draw(RK_HUD_PANEL, Vec2::splat(200.0), "", 0.0);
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

    /// Draws a button, 200 by 48 by default, and says whether it was clicked in this tick. The rest of
    /// the game does not get that click. For keys and pads, put it in a [`menu`](Self::menu).
    pub fn button(self, label: impl AsRef<str>) -> bool {
        self.draw(RK_HUD_BUTTON, Vec2::new(200.0, 48.0), label.as_ref(), 0.0).is_used
    }

    pub(crate) fn draw(self, kind: RkHudKind, size: Vec2, text: &str, amount: f32) -> Response {
        let plain = self.style.widget(kind, self.size.unwrap_or(size), text, amount);
        let (entity, point) = self.place.unwrap_or_default();
        self.ctx.link().draw(RkWidget {
            item: RkHudItem {
                anchor: self.anchor.into(),
                offset: self.offset.into(),
                ..plain.item
            },
            fill: self.fill.to_array(),
            entity: entity.0,
            point: RkVec3 { xyz: point.into() },
            is_in_world: self.place.is_some(),
            ..plain
        })
    }
}
