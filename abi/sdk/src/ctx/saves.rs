use crate::Ctx;

/// # Saved games
impl Ctx {
    /// Writes every global but the settings to `saves/<slot>.toml`. A slot's name has only letters, digits, `-` and `_`.
    pub fn save_game(&mut self, slot: &str) {
        self.call.link.save_game(slot);
        self.link().unwind_if_faulted();
    }

    /// Replaces those globals with what a slot holds. False if there is no such saved game.
    pub fn load_game(&mut self, slot: &str) -> bool {
        let is_loaded = self.call.link.load_game(slot);
        self.link().unwind_if_faulted();
        is_loaded
    }

    /// Whether a slot holds a saved game.
    pub fn has_saved_game(&self, slot: &str) -> bool {
        self.link().has_slot(slot)
    }

    /// The slots that do, in the order of their names.
    pub fn saved_games(&self) -> Vec<String> {
        self.link().slots().unwrap_or_default().lines().map(str::to_owned).collect()
    }

    /// Deletes a slot's file, if there is one.
    pub fn delete_saved_game(&mut self, slot: &str) {
        self.link().delete_slot(slot);
    }

    /// Stores every `#[global(settings)]`, for the next time that the game starts.
    pub fn save_settings(&mut self) {
        self.call.link.save_settings();
        self.link().unwind_if_faulted();
    }
}
