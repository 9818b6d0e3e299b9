//! All that the game reports to and asks, and all that must outlast its fault.
//!
//! A panic in wasm is a trap: nothing unwinds, and whatever is borrowed stays so. Nothing here is
//! borrowed across a call of the game.

use crate::page;
use rekindle_model::catalog::{self, Catalog, Digest, Texts};
use rekindle_model::diagnostic::LogLine;
use rekindle_model::extract::Extract;
use rekindle_model::input::InputEvent;
use rekindle_model::settings::Settings;
use rekindle_model::value::Value;
use rekindle_player::files;
use rekindle_player::host::Host;
use rekindle_player::render::Complaint;
use rekindle_world::{Activity, Environment, GameSetup, Monitor, Operation, Panic, ServiceCall};
use serde_json::{Value as Json, json};
use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// A play with more is not recorded.
const MAX_LOG_ENTRIES: usize = 400_000;

#[derive(Default)]
pub(crate) struct Surroundings {
    activity: Activity,
    files: RefCell<BTreeMap<String, Result<Digest, String>>>,
    texts: RefCell<Texts>,
    reported: RefCell<HashSet<String>>,
    reason: RefCell<Option<Panic>>,
    /// What the player has done since the last tick.
    pub unsent: RefCell<Vec<InputEvent>>,
    /// The scene, the catalog and the tick rate.
    origin: OnceCell<(String, Digest, f64)>,
    log: RefCell<Vec<(u64, Operation)>>,
}

impl Surroundings {
    pub(crate) fn add_file(&self, path: String, bytes: Vec<u8>) {
        let text = catalog::check_size(&path, bytes.len() as u64).and_then(|()| {
            str::from_utf8(&bytes).map_err(|_| format!("{path}: it is not UTF-8 text"))
        });
        let digest = text.map(|text| self.texts.borrow_mut().add(text));
        self.files.borrow_mut().insert(path.clone(), digest);
        files::add(path, bytes);
    }

    pub(crate) fn setup(&self, settings: &Settings) -> GameSetup {
        let catalog = Catalog::new(self.files.take(), settings, |_| 0);
        let catalog = self.texts.borrow_mut().add_catalog(&catalog);
        let (scene, tick_rate) = (settings.scene.display().to_string(), settings.tick_rate);
        self.origin.get_or_init(|| (scene.clone(), catalog, tick_rate));
        GameSetup { scene, entities: None, catalog, seed: 0, tick_rate }
    }

    /// To call before the game is given it.
    pub(crate) fn note(&self, frame: u64, operation: &Operation) {
        let mut log = self.log.borrow_mut();
        if log.len() < MAX_LOG_ENTRIES {
            log.push((frame, operation.clone()));
        }
    }

    /// Forgets a reason that was only a refusal's.
    pub(crate) fn finish_tick(&self) {
        self.activity.finish_frame();
        self.reason.take();
    }

    /// The fault in words. `cause` is for one that no panic explains.
    pub(crate) fn explain(&self, cause: &str) -> String {
        let (place, kind, message) = match self.reason.take() {
            Some(Panic { message, file, line }) => (format!("{file}:{line}: "), "panic", message),
            None => (String::new(), "fault", cause.to_owned()),
        };
        let behaviour =
            self.activity.behaviour().filter(|_| self.activity.running_call().is_some());
        let within = behaviour.map(|name| format!(" in {name}")).unwrap_or_default();
        format!("{place}{kind}{within} at tick {}: {message}", self.activity.frame())
    }

    /// The play up to its fault, as the editor opens it.
    pub(crate) fn recording(&self, fault: &str) -> Option<Json> {
        let (log, texts) = (self.log.borrow(), self.texts.borrow());
        let (scene, catalog, tick_rate) =
            self.origin.get().filter(|_| log.len() < MAX_LOG_ENTRIES)?;
        Some(json!({
            "format": 1,
            "scene": scene,
            "catalog": catalog,
            "seed": 0,
            "tick_rate": tick_rate,
            "frames": self.activity.finished_frame() + 1,
            "fault": fault,
            "texts": Vec::from_iter(texts.all().iter().map(|(_, text)| text.text())),
            "log": Vec::from_iter(log.iter().map(|(frame, it)| json!({"frame": frame, "do": it}))),
            "expected": {"fields": {}, "states": {}},
        }))
    }
}

impl Monitor for Surroundings {
    fn activity(&self) -> &Activity {
        &self.activity
    }

    fn log(&self, line: LogLine) {
        page::log(&line.level.to_string(), &line.message);
    }

    /// There is no profile to show.
    fn now(&self) -> Duration {
        Duration::ZERO
    }

    fn note_reason(&self, reason: &Panic) {
        self.reason.replace(Some(reason.clone()));
    }
}

impl Environment for Surroundings {
    fn text(&self, digest: Digest) -> Option<Arc<str>> {
        self.texts.borrow().get(digest)
    }

    fn model(&self, path: &str, extract: Extract, digest: Digest) -> Arc<str> {
        let text = extract.text(path, digest, &|path| files::read_art(Path::new(""), path));
        self.texts.borrow_mut().add(&text);
        text.into()
    }

    fn is_replaying(&self) -> bool {
        false
    }

    fn call_service(&self, call: ServiceCall) -> Result<Value, String> {
        Err(format!("there is no service `{}` in a browser", call.name))
    }
}

impl Host for Surroundings {
    fn asset_source(&self) -> (PathBuf, u64) {
        (PathBuf::new(), 1)
    }

    fn report_asset(&self, (level, complaint): Complaint) {
        if self.reported.borrow_mut().insert(complaint.clone()) {
            page::log(&level.to_string(), &complaint);
        }
    }

    /// A browser's console keeps its lines.
    fn withdraw(&self, _: &str) {}

    fn feed(&self, events: Vec<InputEvent>) {
        self.unsent.borrow_mut().extend(events);
    }
}
