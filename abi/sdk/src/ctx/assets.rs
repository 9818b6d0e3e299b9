use crate::{Asset, Ctx, Scene, Text};

/// # Scenes and text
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
}
