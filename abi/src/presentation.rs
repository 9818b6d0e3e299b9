use crate::{RkEntity, RkStr, RkVec3, RkWorld};
use core::ffi::CStr;

/// The name of the host's `RkPresentationTable`.
pub const RK_PRESENTATION_TABLE: &CStr = c"rekindle.presentation/1";

/// The height of the picture in HUD units, whatever its size in pixels.
pub const RK_HUD_HEIGHT: f32 = 720.0;

/// What a HUD item is.
pub type RkHudKind = u32;
/// `text`, as large as it needs.
pub const RK_HUD_TEXT: RkHudKind = 0;
/// A bar, filled to `amount`.
pub const RK_HUD_BAR: RkHudKind = 1;
/// The image at the path `text`.
pub const RK_HUD_IMAGE: RkHudKind = 2;
/// A button that says `text`, lit to `amount`.
pub const RK_HUD_BUTTON: RkHudKind = 3;

/// Something to draw over the game.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct RkHudItem {
    /// What it is.
    pub kind: RkHudKind,
    /// The point of the picture, and of the item, that `offset` joins: shares from the top left.
    pub anchor: [f32; 2],
    /// To the right and down.
    pub offset: [f32; 2],
    /// Its width and height.
    pub size: [f32; 2],
    /// sRGB and alpha.
    pub color: [f32; 4],
    /// The height of its letters.
    pub font_size: f32,
    /// From 0 to 1.
    pub amount: f32,
    /// Depends on the kind.
    pub text: RkStr,
}

/// What the player sees and hears, besides meshes. Drawings last until the next tick begins.
#[repr(C)]
pub struct RkPresentationTable {
    /// Draws over the game.
    pub draw_hud: unsafe extern "C" fn(world: *mut RkWorld, item: RkHudItem),
    /// Draws a line in world space. `color` is `0xrrggbbaa`.
    pub draw_line: unsafe extern "C" fn(world: *mut RkWorld, from: RkVec3, to: RkVec3, color: u32),
    /// Plays a sound once. A `volume` of 1 is as recorded.
    pub play_sound: unsafe extern "C" fn(world: *mut RkWorld, path: RkStr, volume: f32),
    /// Sets the volume of a sound that loops while the entity lives. 0 stops it.
    pub loop_sound:
        unsafe extern "C" fn(world: *mut RkWorld, entity: RkEntity, path: RkStr, volume: f32),
}
