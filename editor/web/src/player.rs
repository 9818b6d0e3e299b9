//! What `page.js` calls.

use crate::page;
use crate::play::{Play, Tick};
use crate::surroundings::Surroundings;
use crate::window::Canvas;
use eframe::{WebOptions, WebRunner};
use glam::Vec2;
use rekindle_model::input::{InputEvent, MOTION};
use rekindle_model::settings::Manifest;
use rekindle_player::host::{Host, Phase};
use rekindle_player::sound::Speaker;
use rekindle_world::Failure;
use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use wasm_bindgen::prelude::{JsError, JsValue, wasm_bindgen};
use web_sys::HtmlCanvasElement;

/// Every method takes `&self`, as a trap leaves a borrow behind.
#[wasm_bindgen]
pub struct Player {
    surroundings: Rc<Surroundings>,
    play: RefCell<Option<Play>>,
    newest: Rc<RefCell<Arc<Tick>>>,
    speaker: RefCell<Speaker>,
    canvas: WebRunner,
}

#[wasm_bindgen]
impl Player {
    #[wasm_bindgen(constructor)]
    #[expect(clippy::new_without_default, reason = "only JavaScript makes one")]
    pub fn new() -> Self {
        // eframe's hook calls this one in turn.
        std::panic::set_hook(Box::new(|panic| page::fail(&panic.to_string())));
        let speaker =
            Speaker::new(PathBuf::new(), |level, message| page::log(&level.to_string(), &message));
        let (surroundings, play, newest) = Default::default();
        Self { surroundings, play, newest, speaker: speaker.into(), canvas: WebRunner::new() }
    }

    /// One of the game's files or a saved game, by its path in the project.
    pub fn add_file(&self, path: String, bytes: Vec<u8>) {
        self.surroundings.add_file(path, bytes);
    }

    pub async fn show(&self, canvas: HtmlCanvasElement) -> Result<(), JsValue> {
        let (surroundings, newest) = (Rc::clone(&self.surroundings), Rc::clone(&self.newest));
        let create: eframe::AppCreator<'_> =
            Box::new(|context| Ok(Box::new(Canvas::new(context, surroundings, newest))));
        self.canvas.start(canvas, WebOptions::default(), create).await
    }

    /// `manifest` is the text of a `rekindle-game.toml`.
    pub fn begin(&self, library: usize, manifest: &str) -> Result<(), JsError> {
        let settings = Manifest::parse(manifest, "rekindle-game.toml").and_then(|it| it.settings());
        let settings = settings.map_err(|problem| JsError::new(&problem.to_string()))?;
        let play =
            Play::begin(library, &settings, Rc::clone(&self.surroundings)).map_err(thrown)?;
        self.play.replace(Some(play));
        Ok(())
    }

    /// To call in each frame, and not from one of eframe's, which a trap would end.
    pub fn advance(&self) -> Result<(), JsError> {
        let last = Arc::clone(&self.newest.borrow());
        if let Some(play) = &mut *self.play.borrow_mut()
            && let Some(tick) = play.advance(&last, &self.speaker).map_err(thrown)?
        {
            self.newest.replace(Arc::new(tick));
        }
        Ok(())
    }

    /// eframe tells only of where the pointer is, and a locked one is nowhere.
    pub fn move_mouse(&self, right: f32, down: f32) {
        self.surroundings.feed(Vec::from_iter(InputEvent::new(MOTION, Vec2::new(right, -down))));
    }

    /// A page that is hidden gets no frames, and so no ticks.
    pub fn pause_sound(&self) {
        self.speaker.borrow_mut().follow(|it| it.phase = Phase::Paused);
    }

    pub fn end(&self) {
        self.speaker.borrow_mut().follow(|it| it.phase = Phase::NoGame);
        self.canvas.destroy();
    }

    /// The fault in words, after `begin` or `advance` has thrown `cause`.
    pub fn explain(&self, cause: &str) -> String {
        self.surroundings.explain(cause)
    }

    pub fn recording(&self, fault: &str) -> Option<String> {
        self.surroundings.recording(fault).map(|it| it.to_string())
    }
}

fn thrown(failure: Failure) -> JsError {
    match failure {
        Failure::Refused(cause) | Failure::Runaway(cause) => JsError::new(&cause),
        Failure::Panicked(panic) => JsError::new(&panic.message),
    }
}
