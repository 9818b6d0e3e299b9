use crate::{Asset, Ctx, Entity, Sound};
use glam::Vec3;
use rekindle_abi::{RkSound, RkStr, RkVec3};

const DEFAULT_REACH: f32 = 40.0;

/// A sound that is about to play, from [`Ctx::sound`]. Say how, then `play` or `repeat`:
///
/// ```
/// # use rekindle::prelude::*;
/// # fn sounds(ctx: &mut Ctx, door: Vec3) {
/// ctx.sound("assets/knock.ogg").pitch(1.2).at(door).play();
/// ctx.sound("assets/theme.mp3").music().volume(0.5).repeat();
/// # }
/// ```
#[derive(Clone, Copy)]
#[must_use = "nothing is heard until `play` or `repeat`"]
pub struct Voice<'a> {
    ctx: &'a Ctx,
    sound: RkSound,
    is_placed: bool,
}

impl Voice<'_> {
    /// Sets its volume, up to 4. 1 is as recorded.
    pub fn volume(self, volume: f32) -> Self {
        Self { sound: RkSound { volume, ..self.sound }, ..self }
    }

    /// Plays it faster and higher, or slower and lower: from 1/16 to 16, where 2 is an octave up.
    pub fn pitch(self, pitch: f32) -> Self {
        Self { sound: RkSound { pitch, ..self.sound }, ..self }
    }

    /// Has it come from a point of the world, as the camera hears it.
    pub fn at(self, point: Vec3) -> Self {
        let (source, point) = (Entity::NONE.0, RkVec3 { xyz: point.into() });
        Self { sound: RkSound { source, point, ..self.sound }, is_placed: true, ..self }
    }

    /// Has it come from an entity, which a loop follows. One that is unset or gone makes no sound.
    pub fn from(self, entity: impl Into<Entity>) -> Self {
        let source = entity.into().or_gone().0;
        Self { sound: RkSound { source, ..self.sound }, is_placed: true, ..self }
    }

    /// Sets the metres from the camera at which a sound with a place has faded out; 40 by default.
    pub fn reach(self, metres: f32) -> Self {
        Self { sound: RkSound { reach: metres.max(f32::MIN_POSITIVE), ..self.sound }, ..self }
    }

    /// Puts it under the music's volume. All else counts as an effect.
    pub fn music(self) -> Self {
        Self { sound: RkSound { is_music: true, ..self.sound }, ..self }
    }

    /// Plays it once.
    pub fn play(self) {
        self.ctx.link().play(self.finished());
    }

    /// Plays it over and over while this entity lives. If it is playing, it goes on with these
    /// settings. [`Ctx::stop_sound`] ends it.
    pub fn repeat(self) {
        self.ctx.link().repeat(self.ctx.entity(), self.finished());
    }

    fn finished(self) -> RkSound {
        RkSound { reach: if self.is_placed { self.sound.reach } else { 0.0 }, ..self.sound }
    }
}

/// # Sound
impl Ctx {
    /// Plays a sound once. A volume of 1 is as recorded.
    pub fn play_sound(&self, sound: impl Into<Asset<Sound>>, volume: f32) {
        self.link().play_sound(sound.into().path(), volume);
    }

    /// Plays a sound over and over while this entity lives. If it is playing, this sets its volume.
    pub fn loop_sound(&self, sound: impl Into<Asset<Sound>>, volume: f32) {
        self.link().loop_sound(self.entity(), sound.into().path(), volume);
    }

    /// Stops a sound that this entity loops.
    pub fn stop_sound(&self, sound: impl Into<Asset<Sound>>) {
        self.loop_sound(sound, 0.0);
    }

    /// A sound to give a pitch or a place, or to play as music.
    pub fn sound(&self, sound: impl Into<Asset<Sound>>) -> Voice<'_> {
        let sound = RkSound {
            path: RkStr::text(sound.into().path()),
            volume: 1.0,
            pitch: 1.0,
            reach: DEFAULT_REACH,
            source: Entity::NONE.0,
            point: RkVec3::default(),
            is_music: false,
        };
        Voice { ctx: self, sound, is_placed: false }
    }

    /// The factor on every sound: 1, until the game sets another.
    pub fn volume(&self) -> f32 {
        self.link().volume()
    }

    /// Sets that, from 0 to 4. Loops follow at once, and so do sounds that begin from now on.
    pub fn set_volume(&mut self, volume: f32) {
        self.link().set_volume(volume);
    }

    /// A further factor on music.
    pub fn music_volume(&self) -> f32 {
        self.link().channel_volume(true)
    }

    /// Sets that, as [`set_volume`](Self::set_volume) does.
    pub fn set_music_volume(&mut self, volume: f32) {
        self.link().set_channel_volume(true, volume);
    }

    /// A further factor on all but music.
    pub fn effects_volume(&self) -> f32 {
        self.link().channel_volume(false)
    }

    /// Sets that, as [`set_volume`](Self::set_volume) does.
    pub fn set_effects_volume(&mut self, volume: f32) {
        self.link().set_channel_volume(false, volume);
    }
}
