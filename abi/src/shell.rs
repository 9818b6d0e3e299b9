use crate::{RkControl, RkStr, RkWorld};
use core::ffi::CStr;

/// The name of the host's `RkShellTable`. Older hosts do not have it.
pub const RK_SHELL_TABLE: &CStr = c"rekindle.shell/1";

/// How many gamepads are told apart.
pub const RK_MAX_PADS: u32 = 8;

/// What becomes of the pointer over the game.
pub type RkCursor = u32;
/// It shows.
pub const RK_CURSOR_VISIBLE: RkCursor = 0;
/// It moves, and does not show.
pub const RK_CURSOR_HIDDEN: RkCursor = 1;
/// It neither shows nor leaves the game.
pub const RK_CURSOR_LOCKED: RkCursor = 2;

/// The program around a game: its end, its window, its volume, and its devices.
#[repr(C)]
pub struct RkShellTable {
    /// Ends the game after this tick.
    pub quit: unsafe extern "C" fn(world: *mut RkWorld),
    /// Names the window.
    pub set_window_title: unsafe extern "C" fn(world: *mut RkWorld, title: RkStr),
    /// Asks for a size, in the desktop's points.
    pub set_window_size: unsafe extern "C" fn(world: *mut RkWorld, width: u32, height: u32),
    /// What `set_fullscreen` was last given.
    pub is_fullscreen: unsafe extern "C" fn(world: *mut RkWorld) -> bool,
    /// Asks for the whole screen, or for a window.
    pub set_fullscreen: unsafe extern "C" fn(world: *mut RkWorld, is_fullscreen: bool),
    /// What `set_cursor` was last given.
    pub cursor: unsafe extern "C" fn(world: *mut RkWorld) -> RkCursor,
    /// Shows, hides or locks the pointer.
    pub set_cursor: unsafe extern "C" fn(world: *mut RkWorld, cursor: RkCursor),
    /// The factor on every sound.
    pub volume: unsafe extern "C" fn(world: *mut RkWorld) -> f32,
    /// Sets that.
    pub set_volume: unsafe extern "C" fn(world: *mut RkWorld, volume: f32),
    /// The text that was typed since the last tick. It stays valid until `run` returns.
    pub typed: unsafe extern "C" fn(world: *mut RkWorld) -> RkStr,
    /// The connected gamepads: bit 0 is pad 1.
    pub pads: unsafe extern "C" fn(world: *mut RkWorld) -> u32,
    /// As `RkInputTable.control`, on the one gamepad of this number.
    pub pad_control: unsafe extern "C" fn(world: *mut RkWorld, pad: u32, name: RkStr) -> RkControl,
}
