//! The prefabs that the open scene uses, and the commands about them.

use super::document::write_scene;
use super::engine::Engine;
use super::link::Trouble;
use crate::component::Pose;
use crate::diagnostic::Level;
use crate::project::{FileStamp, Project};
use crate::scene::{Arrangement, Expander, Scene};
use std::cell::RefCell;
use std::collections::HashMap;

/// Each prefab file that has been read, as it was then.
pub(super) struct Prefabs {
    project: Project,
    files: RefCell<HashMap<String, PrefabFile>>,
    /// The problems that the user has been told of.
    reported: Vec<String>,
}

type PrefabFile = (Option<FileStamp>, Result<Scene, String>);

impl Prefabs {
    pub(super) fn new(project: Project) -> Self {
        Self { project, files: RefCell::default(), reported: Vec::new() }
    }

    pub(super) fn read(&self, path: &str) -> Result<Scene, String> {
        let read =
            || (FileStamp::of(&self.project.root().join(path)), self.project.read_prefab(path));
        self.files.borrow_mut().entry(path.to_owned()).or_insert_with(read).1.clone()
    }

    /// Forgets the files that have changed, and says whether there were any.
    pub(super) fn refresh(&mut self) -> bool {
        let is_stale = |path: &String, file: &mut PrefabFile| {
            FileStamp::of(&self.project.root().join(path)) != file.0
        };
        self.files.get_mut().extract_if(is_stale).count() > 0
    }
}

impl Engine {
    /// The document with its instances filled in.
    pub(super) fn expanded(&mut self) -> Result<Scene, String> {
        let (schema, read) = (self.builds.schema(), |path: &str| self.prefabs.read(path));
        let mut expander = Expander::new(&read, &schema);
        let (scene, problems) = (expander.expand(self.document.scene()?), expander.problems);
        if problems != self.prefabs.reported {
            problems
                .iter()
                .take(crate::scene::MAX_FINDINGS)
                .for_each(|it| self.link.log(Level::Error, it));
            self.prefabs.reported = problems;
        }
        Ok(scene)
    }

    /// Changes the document as one step, with the prefabs at hand.
    pub(super) fn change_document<R>(
        &mut self,
        gesture: Option<u64>,
        change: impl FnOnce(&mut Scene, &mut Expander<'_>) -> Result<R, String>,
    ) -> Result<R, String> {
        if self.play.is_some() {
            return Err("this works while editing: stop first".into());
        }
        self.viewer.invalidate();
        let (schema, read) = (self.builds.schema(), |path: &str| self.prefabs.read(path));
        self.document.change(self.author.gesture().or(gesture), |scene| {
            change(scene, &mut Expander::new(&read, &schema))
        })
    }

    pub(super) fn make_prefab(&mut self, id: &str) -> Result<(), String> {
        if self.builds.current.is_none() {
            return Err("making a prefab needs a build, to know which fields are references".into());
        }
        let (root, schema) = (self.options.project.root().to_owned(), self.builds.schema());
        let suffixes =
            std::iter::once(String::new()).chain((2..).map(|number: u32| format!("-{number}")));
        let mut paths =
            suffixes.map(|suffix| format!("prefabs/{}{suffix}.toml", id.trim_start_matches('.')));
        let path = paths.find(|path| !root.join(path).exists()).unwrap_or_default();
        self.change_document(None, |scene, _| {
            let prefab = scene.extract_prefab(id, &path, &schema)?;
            write_scene(&prefab, &root.join(&path), &path).map(drop)
        })
    }

    pub(super) fn place_prefab(
        &mut self,
        path: &str,
        position: glam::Vec3,
    ) -> Result<Vec<String>, Trouble> {
        if self.play.is_none() && path == self.document.status().name {
            return Err("a prefab cannot hold itself".to_owned().into());
        }
        let (schema, read) = (self.builds.schema(), |path: &str| self.prefabs.read(path));
        let (_, root) = Expander::new(&read, &schema).prefab(path)?;
        let (name, pose) = (root.label().to_owned(), Pose { position, ..root.pose });
        self.follow_assets()?;
        self.arrange(&Arrangement::Place { name, pose, prefab: path.to_owned() })
    }

    pub(super) fn apply_overrides(&mut self, id: &str) -> Result<(), String> {
        let root = self.options.project.root().to_owned();
        let applied = self.change_document(None, |scene, expander| {
            let (path, prefab) = expander.absorb_overrides(scene, id)?;
            write_scene(&prefab, &root.join(&path), &path)?;
            scene.clear_overrides(id)
        });
        self.prefabs.refresh();
        applied
    }
}
