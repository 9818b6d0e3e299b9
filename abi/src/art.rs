use crate::{RkEntity, RkStr, RkVec3, RkWorld};
use core::ffi::CStr;

/// The name of the host's `RkArtTable`. Older hosts do not have it.
pub const RK_ART_TABLE: &CStr = c"rekindle.art/1";

/// A clip to play.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct RkAnimation {
    /// Its name in the entity's model or sprite. Empty for the rest pose.
    pub clip: RkStr,
    /// The seconds in which it takes over. Below 0, the animator's own `fade`.
    pub fade: f32,
    /// A factor on the animator's speed. Below 0, it plays backwards.
    pub speed: f32,
    /// Whether it stays at its end, and does not loop.
    pub is_once: bool,
    /// Whether it begins again if it is playing already.
    pub restarts: bool,
}

/// How far an entity's clip has come.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct RkClipState {
    /// From 0 to 1.
    pub progress: f32,
    /// True at the end of a clip, for one tick after each round of a loop, and if nothing plays.
    pub has_ended: bool,
}

/// Where a bone is in the world.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct RkBone {
    /// In metres.
    pub position: RkVec3,
    /// A unit quaternion: x, y, z and w.
    pub rotation: [f32; 4],
    /// Whether there is such a bone.
    pub is_found: bool,
}

/// A sound to play.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct RkSound {
    /// Its file in the project.
    pub path: RkStr,
    /// 1 is as recorded.
    pub volume: f32,
    /// A factor on its speed: 2 is an octave higher.
    pub pitch: f32,
    /// The metres from the camera at which it has faded out. With 0 it has no place.
    pub reach: f32,
    /// What it comes from, or none.
    pub source: RkEntity,
    /// Where it comes from in the world, without a `source`.
    pub point: RkVec3,
    /// Whether the music's volume applies, or that of the effects.
    pub is_music: bool,
}

/// Animation, particles, and sounds with a pitch or a place.
#[repr(C)]
pub struct RkArtTable {
    /// Plays a clip, and gives the entity an animator if it has none.
    pub animate: unsafe extern "C" fn(world: *mut RkWorld, entity: RkEntity, clip: RkAnimation),
    /// How far the newest clip has come.
    pub clip_state: unsafe extern "C" fn(world: *mut RkWorld, entity: RkEntity) -> RkClipState,
    /// A node of the entity's model, as it is posed now.
    pub bone: unsafe extern "C" fn(world: *mut RkWorld, entity: RkEntity, name: RkStr) -> RkBone,
    /// Has the entity's emitter give off particles at once.
    pub emit: unsafe extern "C" fn(world: *mut RkWorld, entity: RkEntity, count: u32),
    /// Plays a sound once.
    pub play: unsafe extern "C" fn(world: *mut RkWorld, sound: RkSound),
    /// Loops a sound while `owner` lives, or changes that loop. A volume of 0 stops it.
    pub repeat: unsafe extern "C" fn(world: *mut RkWorld, owner: RkEntity, sound: RkSound),
    /// The factor on music, or else on effects.
    pub channel_volume: unsafe extern "C" fn(world: *mut RkWorld, is_music: bool) -> f32,
    /// Sets that.
    pub set_channel_volume: unsafe extern "C" fn(world: *mut RkWorld, is_music: bool, volume: f32),
}
