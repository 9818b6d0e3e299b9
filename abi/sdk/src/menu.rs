use crate::export::Response;
use crate::hud::Style;
use crate::{Asset, Color, Ctx, Font, Hud, Image};
use glam::Vec2;
use rekindle_abi::*;
use std::ops::RangeInclusive;

/// A column or a row of a menu, from [`Hud::menu`], to add items to in this tick. The mouse, the keys
/// and any gamepad all work it.
///
/// ```
/// # use rekindle::prelude::*;
/// # fn draw(ctx: &mut Ctx, volume: &mut f32) {
/// let menu = ctx.hud().at(Anchor::Center, 0.0, 0.0).menu("pause");
/// menu.font_size(48.0).label(ctx, "Paused");
/// if menu.slider(ctx, "Volume", volume, 0.0..=1.0) {
///     ctx.set_volume(*volume);
/// }
/// let row = menu.row(ctx);
/// if row.button(ctx, "Resume") {
///     ctx.set_time_scale(1.0);
/// }
/// if row.button(ctx, "Quit") {
///     ctx.quit();
/// }
/// # }
/// ```
#[derive(Clone, Copy)]
#[must_use = "add items to it, such as a `button`"]
pub struct Menu {
    group: u64,
    style: Style,
    is_enabled: bool,
}

impl Hud<'_> {
    /// Begins a menu, 360 wide by default, with this pen's place and letters. Draw it in every tick
    /// that it is open. Its name keeps its focus from one to the next, so give each page its own.
    pub fn menu(self, name: &str) -> Menu {
        let group = self.draw(RK_HUD_MENU, Vec2::new(360.0, 0.0), name, 0.0).group;
        Menu { group, style: self.style, is_enabled: true }
    }
}

impl Menu {
    /// The same menu, for items in this colour.
    pub fn color(self, color: Color) -> Self {
        Self { style: Style { color, ..self.style }, ..self }
    }

    /// The same menu, for items with letters of this height. An item grows with its letters.
    pub fn font_size(self, font_size: f32) -> Self {
        Self { style: Style { font_size, ..self.style }, ..self }
    }

    /// The same menu, for items in this font.
    pub fn font(self, font: impl Into<Asset<Font>>) -> Self {
        Self { style: Style { font: font.into(), ..self.style }, ..self }
    }

    /// The same menu, for items that are pale and cannot be used unless `is_enabled`.
    pub fn enabled(self, is_enabled: bool) -> Self {
        Self { is_enabled: self.is_enabled && is_enabled, ..self }
    }

    /// Adds a row, whose items share its width.
    pub fn row(self, ctx: &Ctx) -> Self {
        Self { group: self.add(ctx, RK_HUD_ROW, "", 0.0).group, ..self }
    }

    /// Adds a column, as to a row.
    pub fn column(self, ctx: &Ctx) -> Self {
        Self { group: self.add(ctx, RK_HUD_COLUMN, "", 0.0).group, ..self }
    }

    /// Adds a gap of this height. In a row, it is an empty cell.
    pub fn space(self, ctx: &Ctx, height: f32) {
        self.draw(ctx, self.style.widget(RK_HUD_SPACE, Vec2::Y * height, "", 0.0));
    }

    /// Adds text, with a line for each of its own. Letters shrink if they would not fit.
    pub fn label(self, ctx: &Ctx, text: impl AsRef<str>) {
        self.add(ctx, RK_HUD_TEXT, text.as_ref(), 0.0);
    }

    /// Adds an image of this size.
    pub fn image(self, ctx: &Ctx, image: impl Into<Asset<Image>>, width: f32, height: f32) {
        let size = Vec2::new(width, height);
        self.draw(ctx, self.style.widget(RK_HUD_IMAGE, size, image.into().path(), 0.0));
    }

    /// Adds a button, and says whether it was pressed in this tick.
    pub fn button(self, ctx: &Ctx, label: impl AsRef<str>) -> bool {
        self.add(ctx, RK_HUD_BUTTON, label.as_ref(), 0.0).is_used
    }

    /// Adds a switch for `is_on`, and says whether the player has changed that in this tick.
    pub fn toggle(self, ctx: &Ctx, label: impl AsRef<str>, is_on: &mut bool) -> bool {
        let is_used = self.add(ctx, RK_HUD_TOGGLE, label.as_ref(), (*is_on).into()).is_used;
        *is_on ^= is_used;
        is_used
    }

    /// Adds a slider for `value`, and says whether the player has changed that in this tick. A key
    /// moves it by a twentieth of `range`.
    pub fn slider(
        self,
        ctx: &Ctx,
        label: impl AsRef<str>,
        value: &mut f32,
        range: RangeInclusive<f32>,
    ) -> bool {
        let (from, to) = range.into_inner();
        let share = if from == to { 0.0 } else { (*value - from) / (to - from) };
        let Response { amount, is_used, .. } = self.add(ctx, RK_HUD_SLIDER, label.as_ref(), share);
        let new = from * (1.0 - amount) + to * amount;
        is_used && std::mem::replace(value, new) != new
    }

    /// Adds a box in which the player edits `text`, up to `max_length` characters. It says whether
    /// they have confirmed it in this tick, as with Enter.
    pub fn text_field(
        self,
        ctx: &Ctx,
        label: impl AsRef<str>,
        text: &mut String,
        max_length: usize,
    ) -> bool {
        let plain =
            self.style.widget(RK_HUD_TEXT_FIELD, Vec2::ZERO, label.as_ref(), max_length as f32);
        let response = self.draw(ctx, RkWidget { value: RkStr::text(text), ..plain });
        response.value.into_iter().for_each(|edited| *text = edited);
        response.is_used
    }

    fn add(self, ctx: &Ctx, kind: RkHudKind, text: &str, amount: f32) -> Response {
        self.draw(ctx, self.style.widget(kind, Vec2::ZERO, text, amount))
    }

    fn draw(self, ctx: &Ctx, widget: RkWidget) -> Response {
        // A menu that the host has refused has the group 0, which would draw its items loose.
        let group = if self.group == 0 { u64::MAX } else { self.group };
        ctx.link().draw(RkWidget { group, is_disabled: !self.is_enabled, ..widget })
    }
}
