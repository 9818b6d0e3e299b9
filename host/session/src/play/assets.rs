//! Keeps the running game's catalog in step with the project's files.

use crate::project::{FileStamp, Project};
use crate::text_file::read_for_catalog;
use rekindle_model::catalog;
use rekindle_model::catalog::{Catalog, Digest, Texts};
use rekindle_model::settings::Settings;
use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;
use std::time::{Duration, Instant};

const RESCAN: Duration = Duration::from_millis(200);
/// Looking at many files takes at most one part in this many of the time.
const SCAN_DUTY: u32 = 50;

pub(crate) struct Assets {
    pub texts: Texts,
    /// The files that stay as they were at Play: the scene, with its unsaved edits, and the saved
    /// games, which the world keeps track of itself. Absent if all are those of a recording.
    fixed: Option<BTreeMap<String, Result<Digest, String>>>,
    /// Whether the saved games have yet to join those.
    takes_saves: bool,
    seen: HashMap<String, (Option<FileStamp>, Result<Digest, String>)>,
    newest: Option<(Catalog, Digest)>,
    next_scan: Instant,
}

impl Assets {
    pub(crate) fn new(scene: &str, text: &str) -> Self {
        let mut texts = Texts::default();
        let fixed = Some([(scene.to_owned(), Ok(texts.add(text)))].into());
        Self { fixed, takes_saves: true, ..Self::recorded(texts) }
    }

    /// The project's files as they are now, but for these.
    pub(crate) fn with_fixed(
        texts: Texts,
        fixed: BTreeMap<String, Result<Digest, String>>,
    ) -> Self {
        Self { fixed: Some(fixed), takes_saves: false, ..Self::recorded(texts) }
    }

    pub(crate) fn recorded(texts: Texts) -> Self {
        let (fixed, takes_saves, seen, newest) = Default::default();
        Self { texts, fixed, takes_saves, seen, newest, next_scan: Instant::now() }
    }

    pub(crate) fn newest(&self) -> Option<Digest> {
        self.newest.as_ref().map(|(_, digest)| *digest)
    }

    pub(crate) fn is_scan_due(&self) -> bool {
        self.next_scan <= Instant::now()
    }

    /// Returns the new catalog, if anything has changed.
    pub(crate) fn scan(&mut self, project: &Project, settings: &Settings) -> Option<Digest> {
        self.next_scan = Instant::now() + RESCAN;
        let (began, fixed) = (Instant::now(), self.fixed.as_mut()?);
        let mut look = |path: PathBuf| {
            let (name, stamp) = (project.display(&path), FileStamp::of(&path));
            if self.seen.get(&name).is_none_or(|(seen, _)| *seen != stamp) {
                let digest = read_for_catalog(&path, &name).map(|text| self.texts.add(&text));
                self.seen.insert(name.clone(), (stamp, digest));
            }
            let digest = self.seen[&name].1.clone();
            (name, digest)
        };
        if std::mem::take(&mut self.takes_saves) {
            fixed.extend(project.files_in("saves").map(&mut look));
        }
        let paths = catalog::FOLDERS.into_iter().flat_map(|it| project.files_in(it));
        let files = paths
            .filter(|path| !fixed.contains_key(&project.display(path)))
            .map(look)
            .chain(fixed.clone());
        let files = files.collect();
        let stamp_of = |path: &str| {
            let stamp = self.seen.get(path).map(|(stamp, _)| stamp);
            BuildHasherDefault::<DefaultHasher>::new().hash_one(stamp)
        };
        let catalog = Catalog::new(files, settings, stamp_of);
        self.next_scan = Instant::now() + RESCAN.max(began.elapsed() * SCAN_DUTY).min(25 * RESCAN);
        if self.newest.as_ref().is_some_and(|(known, _)| *known == catalog) {
            return None;
        }
        let digest = self.texts.add_catalog(&catalog);
        Some(self.newest.insert((catalog, digest)).1)
    }
}
