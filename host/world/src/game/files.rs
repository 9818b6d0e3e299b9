//! The project's files, as far as the catalog has them.

use crate::environment::Environment;
use rekindle_model::animation::Rig;
use rekindle_model::catalog::{Catalog, Digest, out_of_reach};
use rekindle_model::diagnostic::not_among;
use rekindle_model::extract::{Extract, rig_in, triangles_in};
use rekindle_model::geometry::Geometry;
use rekindle_model::scene::{Expander, Scene};
use rekindle_model::schema::Schema;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

pub(crate) struct Files {
    pub environment: Rc<dyn Environment>,
    pub catalog: Catalog,
    /// Each is read when it is first spawned.
    pub prefabs: HashMap<String, Result<Rc<Scene>, String>>,
    /// Each is read when its model is first posed.
    pub rigs: RefCell<HashMap<String, Result<Arc<Rig>, String>>>,
    /// Whether a tag or layer is one that exists.
    pub words: HashMap<String, bool>,
    /// The texts that behaviours have been given, which they may hold until their hook returns.
    pub lent: HashMap<Digest, Arc<str>>,
    /// The texts that the game has read, and that a recording of it therefore needs.
    pub used: RefCell<BTreeSet<Digest>>,
}

impl Files {
    pub(crate) fn new(environment: Rc<dyn Environment>, catalog: Digest) -> Self {
        let catalog = environment.text(catalog).and_then(|it| serde_json::from_str(&it).ok());
        let (prefabs, rigs, words, lent, used) = Default::default();
        Self { environment, catalog: catalog.unwrap_or_default(), prefabs, rigs, words, lent, used }
    }

    /// The inner error says why the file is no text.
    pub(crate) fn entry(&self, path: &str) -> Result<&Result<Digest, String>, String> {
        let paths = self.catalog.files.keys().map(String::as_str);
        self.catalog.files.get(path).ok_or_else(|| match path {
            "" => "an asset is used that is not set".into(),
            _ => match (not_among("the project", path, paths), out_of_reach(path)) {
                (missing, Some(rule)) if !missing.ends_with('?') => rule,
                (missing, _) => missing,
            },
        })
    }

    pub(crate) fn text(&self, path: &str) -> Result<Arc<str>, String> {
        let digest = self.entry(path)?.clone()?;
        self.used.borrow_mut().insert(digest);
        self.environment.text(digest).ok_or_else(|| format!("{path} is not at hand"))
    }

    /// What an extract of a model is known by.
    pub(crate) fn model_digest(&self, path: &str, extract: Extract) -> Result<Digest, String> {
        self.entry(path)?;
        let model = self.catalog.models.get(path).copied();
        let digest =
            extract.digest(model.ok_or_else(|| extract.refusal(path, "it is no .glb or .gltf"))?);
        self.used.borrow_mut().insert(digest);
        Ok(digest)
    }

    pub(crate) fn geometry(&self, path: &str, digest: Digest) -> Result<Geometry, String> {
        triangles_in(&self.extract(path, Extract::Triangles, digest))
    }

    pub(crate) fn rig(&self, path: &str) -> Result<Arc<Rig>, String> {
        if let Some(known) = self.rigs.borrow().get(path) {
            return known.clone();
        }
        let read = |digest| rig_in(&self.extract(path, Extract::Rig, digest)).map(Arc::new);
        let rig = self.model_digest(path, Extract::Rig).and_then(read);
        self.rigs.borrow_mut().insert(path.to_owned(), rig.clone());
        rig
    }

    fn extract(&self, path: &str, extract: Extract, digest: Digest) -> Arc<str> {
        self.environment
            .text(digest)
            .unwrap_or_else(|| self.environment.model(path, extract, digest))
    }

    /// As [`Self::text`], for a behaviour.
    pub(crate) fn lend_text(&mut self, path: &str) -> Result<Arc<str>, String> {
        let (digest, text) = (self.entry(path)?.clone()?, self.text(path)?);
        Ok(Arc::clone(self.lent.entry(digest).or_insert(text)))
    }

    pub(crate) fn read_scene(&self, path: &str) -> Result<Scene, String> {
        Scene::parse(&self.text(path)?, path).map_err(|problem| problem.to_string())
    }

    pub(crate) fn expand(
        &self,
        schema: &Schema,
        work: impl FnOnce(&mut Expander<'_>) -> Result<Scene, String>,
    ) -> Result<Scene, String> {
        let read = |path: &str| self.read_scene(path);
        let mut expander = Expander::new(&read, schema);
        let scene = work(&mut expander)?;
        expander.problems.into_iter().next().map_or(Ok(scene), Err)
    }

    pub(crate) fn learn_word(&mut self, word: &str) {
        if self.words.get(word) != Some(&true) {
            self.words.insert(word.to_owned(), true);
        }
    }

    pub(crate) fn knows_word(&mut self, word: &str, is_in_use: impl FnOnce() -> bool) -> bool {
        self.words.get(word).copied().unwrap_or_else(|| {
            let quoted = [format!("\"{word}\""), format!("'{word}'")];
            let scenes = self.catalog.files.iter().filter(|(path, _)| path.ends_with(".toml"));
            // Only a warning depends on these, so they do not count as used.
            let mut texts = scenes.filter_map(|(_, it)| self.environment.text(*it.as_ref().ok()?));
            let is_known =
                is_in_use() || texts.any(|text| quoted.iter().any(|quoted| text.contains(quoted)));
            *self.words.entry(word.to_owned()).or_insert(is_known)
        })
    }
}
