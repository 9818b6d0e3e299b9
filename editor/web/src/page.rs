//! What `page.js` does for the player.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(js_namespace = page)]
extern "C" {
    pub(crate) fn log(level: &str, message: &str);

    /// Without a text, the saved game is deleted.
    pub(crate) fn save(path: &str, text: Option<String>);

    /// What the game wants of its window.
    pub(crate) fn wish(title: Option<String>, is_fullscreen: bool, locks_pointer: bool);

    pub(crate) fn quit();

    /// The player itself cannot go on.
    pub(crate) fn fail(cause: &str);
}
