//! The prefabs that the open scene uses.

use crate::project::{FileStamp, Project};
use rekindle_model::scene::Scene;
use std::cell::RefCell;
use std::collections::HashMap;

/// Each prefab file that has been read, as it was then.
pub(crate) struct Prefabs {
    project: Project,
    files: RefCell<HashMap<String, PrefabFile>>,
}

type PrefabFile = (Option<FileStamp>, Result<Scene, String>);

impl Prefabs {
    pub(crate) fn new(project: Project) -> Self {
        Self { project, files: RefCell::default() }
    }

    pub(crate) fn read(&self, path: &str) -> Result<Scene, String> {
        let read =
            || (FileStamp::of(&self.project.root().join(path)), self.project.read_prefab(path));
        self.files.borrow_mut().entry(path.to_owned()).or_insert_with(read).1.clone()
    }

    /// Forgets the files that have changed, and says whether there were any.
    pub(crate) fn refresh(&mut self) -> bool {
        let is_stale = |path: &String, file: &mut PrefabFile| {
            FileStamp::of(&self.project.root().join(path)) != file.0
        };
        self.files.get_mut().extract_if(is_stale).count() > 0
    }
}
