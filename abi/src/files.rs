use crate::{RkStr, RkWorld};
use core::ffi::CStr;

/// The name of the host's `RkFileTable`.
pub const RK_FILE_TABLE: &CStr = c"rekindle.files/1";

/// The name of the host's `RkSaveTable`. Older hosts do not have it.
pub const RK_SAVE_TABLE: &CStr = c"rekindle.saves/1";

/// The project's files, by their paths in it, and saved games.
#[repr(C)]
pub struct RkFileTable {
    /// A text asset. It stays valid until `run` returns.
    pub text: unsafe extern "C" fn(world: *mut RkWorld, path: RkStr) -> RkStr,
    /// A number that changes when the file does; 0 if there is no such file.
    pub revision: unsafe extern "C" fn(world: *mut RkWorld, path: RkStr) -> u64,
    /// Replaces every entity with those of a scene, at the end of the tick.
    pub load_scene: unsafe extern "C" fn(world: *mut RkWorld, path: RkStr),
    /// The same for the scene that is playing.
    pub restart_scene: unsafe extern "C" fn(world: *mut RkWorld),
    /// Stores every global. May fault, and calls the library's `save`.
    pub save_game: unsafe extern "C" fn(world: *mut RkWorld, slot: RkStr),
    /// Replaces every global, or gives false. May fault, and calls all of the library's functions
    /// but `run`.
    pub load_game: unsafe extern "C" fn(world: *mut RkWorld, slot: RkStr) -> bool,
}

/// The slots of saved games, and the player's settings.
#[repr(C)]
pub struct RkSaveTable {
    /// Whether a slot holds a saved game.
    pub has_slot: unsafe extern "C" fn(world: *mut RkWorld, slot: RkStr) -> bool,
    /// The names of all that do, in order and one to a line.
    pub slots: unsafe extern "C" fn(world: *mut RkWorld) -> RkStr,
    /// Empties a slot.
    pub delete_slot: unsafe extern "C" fn(world: *mut RkWorld, slot: RkStr),
    /// Stores the globals with `RK_BEHAVIOUR_SETTINGS`. May fault, and calls the library's `save`.
    pub save_settings: unsafe extern "C" fn(world: *mut RkWorld),
}
