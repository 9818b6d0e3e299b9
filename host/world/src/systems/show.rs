//! Takes what behaviours draw and play.

use crate::game::Game;
use crate::report::Effect;
use rekindle_abi::*;
use rekindle_model::presentation::{Cue, HudItem, HudKind, Line};

const MAX_HUD_ITEMS: usize = 10_000;
const MAX_HUD_TEXT_BYTES: usize = 256 << 10;
const MAX_LINES: usize = 100_000;
const MAX_SOUNDS: usize = 64;
const MAX_FONT_SIZE: f32 = 400.0;
const MAX_VOLUME: f32 = 4.0;

fn has_room(count: usize, limit: usize, what: &str) -> Result<(), String> {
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

    pub(crate) fn set_volume(&mut self, volume: f32) -> Result<(), String> {
        if !(0.0..=MAX_VOLUME).contains(&volume) {
            return Err(format!("the volume is from 0 to {MAX_VOLUME}, so it stays as it was"));
        }
        self.state.volume = volume;
        Ok(())
    }

    pub(crate) fn draw_line(&mut self, line: Line) -> Result<(), String> {
        has_room(self.state.overlay.lines.len(), MAX_LINES, "debug lines in one tick")?;
        self.state
            .overlay
            .lines
            .extend(line.ends.iter().all(|end| end.is_finite()).then_some(line));
        Ok(())
    }

    pub(crate) fn play_sound(&mut self, path: &str, volume: f32) -> Result<(), String> {
        has_room(self.effects.len(), MAX_SOUNDS, "sounds in one tick")?;
        let cue = self.cue(path, volume.clamp(0.0, MAX_VOLUME) * self.state.volume)?;
        self.effects.extend(cue.map(Effect::Sound));
        Ok(())
    }

    pub(crate) fn loop_sound(
        &mut self,
        entity: usize,
        path: &str,
        volume: f32,
    ) -> Result<(), String> {
        let (cue, id) = (self.cue(path, volume)?, &self.state.entities.nodes[entity].id);
        let loops = &mut self.state.overlay.loops;
        loops.retain(|(owner, known)| owner != id || known.path != path);
        has_room(loops.len(), MAX_SOUNDS, "looping sounds")?;
        loops.extend(cue.map(|cue| (id.to_string(), cue)));
        Ok(())
    }

    /// `None` if it would be silent.
    fn cue(&self, path: &str, volume: f32) -> Result<Option<Cue>, String> {
        self.files.entry(path).map(|_| {
            (volume > 0.0).then(|| Cue { path: path.to_owned(), volume: volume.min(MAX_VOLUME) })
        })
    }
}
