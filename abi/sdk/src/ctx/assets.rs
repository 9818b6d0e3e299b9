use crate::{Asset, Ctx, Scene, Sound, Text};

/// # Scenes, text and sound
impl Ctx {
    /// Replaces every entity with those of a scene, at the end of the tick. Globals stay.
    pub fn load_scene(&mut self, scene: impl Into<Asset<Scene>>) {
        self.link().load_scene(scene.into().path());
    }

    /// Loads the scene that is playing again.
    pub fn restart_scene(&mut self) {
        self.link().restart_scene();
    }

    /// What a text file holds. It follows the file during play, with no build.
    pub fn text(&self, text: impl Into<Asset<Text>>) -> Option<&str> {
        self.link().text(text.into().path())
    }

    /// A number that changes when a text file does, to tell when to read it again; 0 if it is missing.
    pub fn revision(&self, text: impl Into<Asset<Text>>) -> u64 {
        self.link().revision(text.into().path())
    }

    /// The factor on every sound: 1, until the game sets another.
    pub fn volume(&self) -> f32 {
        self.link().volume()
    }

    /// Sets that, from 0 to 4. Loops follow at once, and so do sounds that begin from now on.
    pub fn set_volume(&mut self, volume: f32) {
        self.link().set_volume(volume);
    }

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
}
