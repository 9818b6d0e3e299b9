//! What a game asks of its window.

use crate::game::Game;
use glam::UVec2;
use rekindle_abi::*;
use rekindle_model::diagnostic::shortened;
use rekindle_model::presentation::Cursor;
use std::ops::RangeInclusive;

const MAX_TITLE_CHARACTERS: usize = 200;
const WINDOW_SIDES: RangeInclusive<u32> = 120..=8192;

impl Game {
    pub(crate) fn set_window_title(&mut self, title: &str) {
        let title = shortened(title, MAX_TITLE_CHARACTERS).replace(char::is_control, " ");
        self.state.overlay.window.title = Some(title);
    }

    pub(crate) fn set_window_size(&mut self, size: UVec2) -> Result<(), String> {
        if !WINDOW_SIDES.contains(&size.x) || !WINDOW_SIDES.contains(&size.y) {
            let (least, most) = WINDOW_SIDES.into_inner();
            return Err(format!(
                "a window's sides are from {least} to {most}, so it stays as it was"
            ));
        }
        self.state.overlay.window.size = Some(size);
        Ok(())
    }

    pub(crate) fn set_cursor(&mut self, cursor: RkCursor) {
        self.state.overlay.window.cursor = match cursor {
            RK_CURSOR_HIDDEN => Cursor::Hidden,
            RK_CURSOR_LOCKED => Cursor::Locked,
            _ => Cursor::Visible,
        };
    }
}
