//! The project's files, as they were when they were last looked at.

use super::step::Move;
use super::strays::Strays;
use crate::project::{FileStamp, Project};
use rekindle_model::catalog::FOLDERS;
use rekindle_model::scene::Scene;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;
use std::time::{Duration, Instant};

const RELIST: Duration = Duration::from_secs(1);
/// Looking at many files takes at most one part in this many of the time.
const DUTY: u32 = 100;

/// A list that has not changed keeps its `Arc`, so that a front end can tell.
#[derive(Default)]
pub(crate) struct Listing {
    /// Scenes, prefabs, assets and recordings. They are sorted, as are the folders.
    pub files: Arc<[String]>,
    pub folders: Arc<[String]>,
    /// Changes with any asset or prefab.
    pub revision: u64,
    /// The files that scenes miss, and where they seem to have gone.
    pub moved: Arc<[Move]>,
    strays: Strays,
    next: Option<Instant>,
}

impl Listing {
    pub(crate) fn is_due(&self) -> bool {
        self.next.is_none_or(|due| due <= Instant::now())
    }

    pub(crate) fn is_new(&self) -> bool {
        self.next.is_none()
    }

    /// With the `open` scene and its path, it also looks for files that have been moved.
    pub(crate) fn refresh(&mut self, project: &Project, open: Option<(&str, &Scene)>) {
        let (began, mut stamps) = (Instant::now(), BTreeMap::new());
        let mut folders = BTreeSet::from(FOLDERS.map(str::to_owned));
        for entry in FOLDERS.into_iter().flat_map(|it| project.entries_in(it)).flatten() {
            let path = project.display(entry.path());
            if entry.file_type().is_dir() {
                folders.insert(path);
            } else {
                stamps.extend(FileStamp::of(entry.path()).map(|stamp| (path, stamp)));
            }
        }
        let shown: Vec<_> = stamps.iter().filter(|it| !it.0.starts_with("scenes/")).collect();
        self.revision = BuildHasherDefault::<DefaultHasher>::new().hash_one(shown);
        let first_scene = project.settings().map(|it| project.root().join(it.scene));
        let others = project.recordings().chain(first_scene).map(|it| project.display(&it));
        update(&mut self.files, stamps.keys().cloned().chain(others).collect::<BTreeSet<_>>());
        update(&mut self.folders, folders);
        if let Some(open) = open {
            update(&mut self.moved, self.strays.find(project, &stamps, open));
        }
        self.next = Some(Instant::now() + RELIST.max(began.elapsed() * DUTY).min(5 * RELIST));
    }
}

fn update<T: PartialEq>(list: &mut Arc<[T]>, items: impl IntoIterator<Item = T>) {
    let new: Arc<[T]> = items.into_iter().collect();
    if new != *list {
        *list = new;
    }
}
