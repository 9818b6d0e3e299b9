//! Reads prefabs and scenes from the catalog.

use crate::game::Game;
use crate::game::files::Files;
use rekindle_model::catalog::Digest;
use rekindle_model::scene::{Expander, MAX_FINDINGS, Scene};
use std::rc::Rc;

impl Game {
    pub(crate) fn adopt_catalog(&mut self, catalog: Digest) {
        self.state.controls.readings.clear();
        let fresh = Files::new(Rc::clone(&self.files.environment), catalog);
        self.files.words.retain(|_, is_known| *is_known);
        let models = std::mem::take(&mut self.files.catalog.models);
        self.files = Files {
            words: std::mem::take(&mut self.files.words),
            used: self.files.used.take().into(),
            ..fresh
        };
        self.state.catalog = catalog;
        self.follow_models(&models);
        let art = &self.state.art;
        self.unsettled.art.extend(art.animators.keys().chain(&art.sockets));
        // A file that is still wrong after a save deserves its warning again.
        self.warned.clear();
    }

    /// The texts that it has read since it was made or restored.
    pub fn used_texts(&self) -> Vec<Digest> {
        self.files.used.borrow().iter().copied().collect()
    }

    pub(crate) fn prefab(&mut self, path: &str) -> Result<Rc<Scene>, String> {
        if !self.files.prefabs.contains_key(path) {
            let prefab = self.files.expand(&self.code.schema, |it| Ok(it.prefab(path)?.0));
            prefab.iter().for_each(|prefab| self.warn_of_unused_values(path, prefab));
            self.files.prefabs.insert(path.to_owned(), prefab.map(Rc::new));
        }
        self.files.prefabs[path].clone()
    }

    /// What the editor says of the open scene, for a file that only the game opens.
    fn warn_of_unused_values(&mut self, path: &str, expanded: &Scene) {
        let (Ok(scene), code) = (self.files.read_scene(path), Rc::clone(&self.code)) else {
            return;
        };
        let findings = scene.unknown_keys(path).chain(scene.check(path, &code.schema, expanded));
        for finding in findings.take(MAX_FINDINGS) {
            self.warn_once_about(None, finding.to_string());
        }
    }

    /// Warns of the values in the playing scene that the code does not use. An editor has said so
    /// before Play.
    pub fn check_scene(&mut self) {
        let path = self.state.scene.clone();
        if let Ok(scene) = self.expand_scene(&path) {
            self.warn_of_unused_values(&path, &scene);
        }
    }

    fn expand_scene(&self, path: &str) -> Result<Scene, String> {
        let expand =
            |expander: &mut Expander<'_>| Ok(expander.expand(&self.files.read_scene(path)?));
        self.files.expand(&self.code.schema, expand)
    }

    pub(crate) fn load_scene(&mut self, path: &str) -> Result<(), String> {
        let scene = self.expand_scene(path)?;
        if path != self.state.scene {
            self.warn_of_unused_values(path, &scene);
        }
        self.unsettled.next_scene = Some((path.to_owned(), scene));
        Ok(())
    }
}
