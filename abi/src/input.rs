use crate::{RkStr, RkWorld};
use core::ffi::CStr;

/// The name of the host's `RkInputTable`.
pub const RK_INPUT_TABLE: &CStr = c"rekindle.input/1";

/// A key, button, stick or action in one tick.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct RkControl {
    /// X to the right and Y up. A button has only X, from 0 to 1.
    pub value: [f32; 2],
    /// Whether it is down, or was for a moment since the last tick.
    pub is_held: bool,
    /// Whether it went down since the last tick.
    pub was_pressed: bool,
    /// Whether it came up since the last tick.
    pub was_released: bool,
}

/// What the player does.
#[repr(C)]
pub struct RkInputTable {
    /// An action of the project, or a control such as `Space`, `MouseLeft` or `PadLeftStick`.
    /// `Pointer` is a share of the picture from its top left, and `Screen` its size in pixels.
    pub control: unsafe extern "C" fn(world: *mut RkWorld, name: RkStr) -> RkControl,
}
