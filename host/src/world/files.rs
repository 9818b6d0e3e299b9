//! The project's files, as far as the catalog has them.

use super::World;
use crate::catalog::{Catalog, Digest};
use crate::diagnostic::not_among;
use crate::scene::{Expander, MAX_FINDINGS, Scene};
use crate::schema::Schema;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// What a runner knows for all the worlds that it hosts.
#[derive(Default)]
pub(crate) struct Surroundings {
    texts: Mutex<HashMap<Digest, Arc<str>>>,
    is_replaying: AtomicBool,
}

impl Surroundings {
    /// A text is kept for as long as the runner lives.
    pub(crate) fn texts(&self) -> MutexGuard<'_, HashMap<Digest, Arc<str>>> {
        self.texts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn set_replaying(&self, is_replaying: bool) {
        self.is_replaying.store(is_replaying, Relaxed);
    }

    pub(super) fn is_replaying(&self) -> bool {
        self.is_replaying.load(Relaxed)
    }
}

pub(super) struct Files {
    pub surroundings: Arc<Surroundings>,
    pub catalog: Catalog,
    /// Each is read when it is first spawned.
    prefabs: HashMap<String, Result<Rc<Scene>, String>>,
    /// Whether a tag or layer is one that exists.
    words: HashMap<String, bool>,
}

impl Files {
    pub(super) fn new(surroundings: Arc<Surroundings>, catalog: Digest) -> Self {
        let catalog =
            surroundings.texts().get(&catalog).and_then(|it| serde_json::from_str(it).ok());
        let (prefabs, words) = Default::default();
        Self { surroundings, catalog: catalog.unwrap_or_default(), prefabs, words }
    }

    /// The inner error says why the file is no text.
    pub(super) fn entry(&self, path: &str) -> Result<&Result<Digest, String>, String> {
        let paths = self.catalog.files.keys().map(String::as_str);
        self.catalog.files.get(path).ok_or_else(|| match path {
            "" => "an asset is used that is not set".into(),
            _ => not_among("the project", path, paths),
        })
    }

    pub(super) fn text(&self, path: &str) -> Result<Arc<str>, String> {
        let digest = self.entry(path)?.clone()?;
        self.surroundings
            .texts()
            .get(&digest)
            .cloned()
            .ok_or_else(|| format!("{path} is not at hand"))
    }

    fn read_scene(&self, path: &str) -> Result<Scene, String> {
        Scene::parse(&self.text(path)?, path).map_err(|problem| problem.to_string())
    }

    fn expand(
        &self,
        schema: &Schema,
        work: impl FnOnce(&mut Expander<'_>) -> Result<Scene, String>,
    ) -> Result<Scene, String> {
        let read = |path: &str| self.read_scene(path);
        let mut expander = Expander::new(&read, schema);
        let scene = work(&mut expander)?;
        expander.problems.into_iter().next().map_or(Ok(scene), Err)
    }

    pub(super) fn learn_word(&mut self, word: &str) {
        if self.words.get(word) != Some(&true) {
            self.words.insert(word.to_owned(), true);
        }
    }

    pub(super) fn knows_word(&mut self, word: &str, is_in_use: impl FnOnce() -> bool) -> bool {
        self.words.get(word).copied().unwrap_or_else(|| {
            let quoted = [format!("\"{word}\""), format!("'{word}'")];
            let scenes = self.catalog.files.keys().filter(|path| path.ends_with(".toml"));
            let mut texts = scenes.filter_map(|path| self.text(path).ok());
            let is_known =
                is_in_use() || texts.any(|text| quoted.iter().any(|quoted| text.contains(quoted)));
            *self.words.entry(word.to_owned()).or_insert(is_known)
        })
    }
}

impl World {
    pub(super) fn adopt_catalog(&mut self, catalog: Digest) {
        self.state.controls.readings.clear();
        let fresh = Files::new(Arc::clone(&self.files.surroundings), catalog);
        self.files.words.retain(|_, is_known| *is_known);
        self.files = Files { words: std::mem::take(&mut self.files.words), ..fresh };
        self.state.catalog = catalog;
        // A file that is still wrong after a save deserves its warning again.
        self.warned.clear();
    }

    pub(super) fn prefab(&mut self, path: &str) -> Result<Rc<Scene>, String> {
        if !self.files.prefabs.contains_key(path) {
            let prefab = self.files.expand(&self.library.schema, |it| Ok(it.prefab(path)?.0));
            prefab.iter().for_each(|prefab| self.warn_of_unused_values(path, prefab));
            self.files.prefabs.insert(path.to_owned(), prefab.map(Rc::new));
        }
        self.files.prefabs[path].clone()
    }

    /// What the editor says of the open scene, for a file that only the game opens.
    fn warn_of_unused_values(&mut self, path: &str, expanded: &Scene) {
        let (Ok(scene), library) = (self.files.read_scene(path), Rc::clone(&self.library)) else {
            return;
        };
        for finding in scene.check(path, &library.schema, expanded).take(MAX_FINDINGS) {
            self.warn_once_about(None, finding.to_string());
        }
    }

    pub(super) fn load_scene(&mut self, path: &str) -> Result<(), String> {
        let expand =
            |expander: &mut Expander<'_>| Ok(expander.expand(&self.files.read_scene(path)?));
        let scene = self.files.expand(&self.library.schema, expand)?;
        if path != self.state.scene {
            self.warn_of_unused_values(path, &scene);
        }
        self.unsettled.next_scene = Some((path.to_owned(), scene));
        Ok(())
    }
}
