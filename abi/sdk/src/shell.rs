use crate::{Ctx, Field};
use rekindle_abi::{RK_CURSOR_HIDDEN, RK_CURSOR_LOCKED, RK_CURSOR_VISIBLE};

/// What becomes of the pointer over the game.
#[derive(Field, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cursor {
    /// It shows.
    #[default]
    Visible,
    /// It moves and does not show, so that the game can draw its own.
    Hidden,
    /// It neither shows nor leaves the game, as for looking around with the mouse.
    Locked,
}

/// # The window
///
/// The editor's Game tab follows only the cursor.
impl Ctx {
    /// Ends the game after this tick. In the editor, that is Stop.
    pub fn quit(&mut self) {
        self.link().quit();
    }

    /// Names the window. It starts with the name of the package.
    pub fn set_window_title(&mut self, title: &str) {
        self.link().set_window_title(title);
    }

    /// Asks for a window of this size, in the desktop's points.
    pub fn set_window_size(&mut self, width: u32, height: u32) {
        self.link().set_window_size(width, height);
    }

    /// Whether the game has asked for the whole screen.
    pub fn is_fullscreen(&self) -> bool {
        self.link().is_fullscreen()
    }

    /// Asks for the whole screen, or for a window again.
    pub fn set_fullscreen(&mut self, is_fullscreen: bool) {
        self.link().set_fullscreen(is_fullscreen);
    }

    /// What the game has asked of the pointer.
    pub fn cursor(&self) -> Cursor {
        match self.link().cursor() {
            RK_CURSOR_HIDDEN => Cursor::Hidden,
            RK_CURSOR_LOCKED => Cursor::Locked,
            _ => Cursor::Visible,
        }
    }

    /// Shows, hides or locks the pointer, for as long as the game runs and has the focus.
    pub fn set_cursor(&mut self, cursor: Cursor) {
        self.link().set_cursor(match cursor {
            Cursor::Visible => RK_CURSOR_VISIBLE,
            Cursor::Hidden => RK_CURSOR_HIDDEN,
            Cursor::Locked => RK_CURSOR_LOCKED,
        });
    }
}
