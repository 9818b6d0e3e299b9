use crate::{RkEntity, RkHudItem, RkHudKind, RkStr, RkVec3, RkWorld};
use core::ffi::CStr;

/// The name of the host's `RkWidgetTable`. Older hosts do not have it.
pub const RK_WIDGET_TABLE: &CStr = c"rekindle.widgets/1";

/// An area in the colour `fill`.
pub const RK_HUD_PANEL: RkHudKind = 4;
/// A column on a panel, as wide as `size`. `text` names it from one tick to the next.
pub const RK_HUD_MENU: RkHudKind = 5;
/// In a menu: items side by side.
pub const RK_HUD_ROW: RkHudKind = 6;
/// In a menu: items one under the other.
pub const RK_HUD_COLUMN: RkHudKind = 7;
/// In a menu: a slider that says `text`, and stands at `amount`.
pub const RK_HUD_SLIDER: RkHudKind = 8;
/// In a menu: a switch that says `text`, and is on if `amount` is 1.
pub const RK_HUD_TOGGLE: RkHudKind = 9;
/// In a menu: a box that says `text`, and holds `value`, of at most `amount` characters.
pub const RK_HUD_TEXT_FIELD: RkHudKind = 10;
/// In a menu: a gap as high as `size`.
pub const RK_HUD_SPACE: RkHudKind = 11;

/// A HUD item that may have a font or a place in the world, be part of a menu, or be used.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct RkWidget {
    /// What it is. The host says whether a button is lit.
    pub item: RkHudItem,
    /// The menu, row or column of this tick that it goes into, or 0.
    pub group: u64,
    /// The path of its font, or nothing.
    pub font: RkStr,
    /// Depends on the kind.
    pub value: RkStr,
    /// Likewise: sRGB and alpha.
    pub fill: [f32; 4],
    /// With `is_in_world`: the entity that `point` is measured from, or none.
    pub entity: RkEntity,
    /// With `is_in_world`: what takes the place of the anchor's point of the picture.
    pub point: RkVec3,
    /// Whether it has such a place.
    pub is_in_world: bool,
    /// In a menu: whether it is pale, and cannot be used.
    pub is_disabled: bool,
}

/// What the player did with a widget in this tick.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct RkResponse {
    /// For a menu, row or column: what its items give as their `group`.
    pub group: u64,
    /// A text field's new `value`, or null if that is as it was.
    pub value: RkStr,
    /// A slider's new `amount`.
    pub amount: f32,
    /// Whether it was pressed, moved, switched or confirmed.
    pub is_used: bool,
}

/// The HUD with menus. A press that a widget takes does not show in `RkInputTable.control`.
#[repr(C)]
pub struct RkWidgetTable {
    /// Draws over the game, for this tick.
    pub draw: unsafe extern "C" fn(world: *mut RkWorld, widget: RkWidget) -> RkResponse,
}
