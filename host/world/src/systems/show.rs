//! Takes what behaviours draw.

use crate::game::Game;

use rekindle_abi::*;
use rekindle_model::presentation::{HudItem, HudKind, Line};

const MAX_HUD_ITEMS: usize = 10_000;
const MAX_HUD_TEXT_BYTES: usize = 256 << 10;
const MAX_LINES: usize = 100_000;

const MAX_FONT_SIZE: f32 = 400.0;

pub(super) fn has_room(count: usize, limit: usize, what: &str) -> Result<(), String> {
    if count < limit { Ok(()) } else { Err(format!("over {limit} {what}: the rest are dropped")) }
}

impl Game {
    pub(crate) fn draw_hud(&mut self, item: RkHudItem, text: String) -> Result<(), String> {
        let blank = self.admit_hud_item(&item, text.len())?;
        let kind = self.plain_hud_kind(&item, text)?;
        self.state.overlay.hud.push(HudItem { kind, ..blank });
        Ok(())
    }

    /// Counts an item against the limits of a tick, and returns it as a panel.
    pub(crate) fn admit_hud_item(
        &mut self,
        item: &RkHudItem,
        text_bytes: usize,
    ) -> Result<HudItem, String> {
        let count = self.state.overlay.hud.len() + self.state.menus.draft.nodes.len();
        has_room(count, MAX_HUD_ITEMS, "HUD items in one tick")?;
        self.hud_text_bytes += text_bytes;
        has_room(self.hud_text_bytes, MAX_HUD_TEXT_BYTES, "bytes of HUD text in one tick")?;
        let RkHudItem { anchor, offset, size, color, font_size, amount, .. } = *item;
        if ![anchor, offset, size, [font_size, amount]]
            .as_flattened()
            .iter()
            .all(|it| it.is_finite())
        {
            return Err("a HUD item holds NaN or infinity, so it is not drawn".into());
        }
        Ok(HudItem {
            kind: HudKind::Panel,
            anchor: anchor.into(),
            offset: offset.into(),
            size: glam::Vec2::from(size).abs(),
            color: color.into(),
            font_size: font_size.clamp(1.0, MAX_FONT_SIZE),
            font: None,
            place: None,
        })
    }

    pub(crate) fn plain_hud_kind(&self, item: &RkHudItem, text: String) -> Result<HudKind, String> {
        Ok(match item.kind {
            RK_HUD_TEXT => HudKind::Text(text),
            RK_HUD_BAR => HudKind::Bar(item.amount.clamp(0.0, 1.0)),
            RK_HUD_IMAGE => self.files.entry(&text).map(|_| HudKind::Image(text))?,
            RK_HUD_BUTTON => HudKind::Button { label: text, is_hovered: item.amount > 0.0 },
            kind => return Err(format!("there is no HUD item of kind {kind}")),
        })
    }

    pub(crate) fn draw_line(&mut self, line: Line) -> Result<(), String> {
        has_room(self.state.overlay.lines.len(), MAX_LINES, "debug lines in one tick")?;
        self.state
            .overlay
            .lines
            .extend(line.ends.iter().all(|end| end.is_finite()).then_some(line));
        Ok(())
    }
}
