//! Keeps the running world's catalog in step with the project's files.

use super::engine::Engine;
use super::link::Trouble;
use crate::catalog::{Catalog, Digest, Texts};
use crate::project::{FileStamp, Project, Settings};
use crate::scene::read_text;
use crate::world::Action;
use std::collections::HashMap;
use std::path::Path;
use std::time::{Duration, Instant};

const RESCAN: Duration = Duration::from_millis(200);
/// Looking at many files takes at most one part in this many of the time.
const SCAN_DUTY: u32 = 50;
const MAX_TEXT_ASSET_BYTES: u64 = 1 << 20;

pub(super) struct Assets {
    pub texts: Texts,
    /// The scene that is playing, as it was at Play: unsaved edits and all.
    scene: (String, Digest),
    seen: HashMap<String, (Option<FileStamp>, Result<Digest, String>)>,
    current: Catalog,
    next_scan: Instant,
}

impl Assets {
    pub(super) fn new(scene: &str, text: &str) -> Self {
        let mut texts = Texts::default();
        let scene = (scene.to_owned(), texts.add(text));
        Self {
            texts,
            scene,
            seen: HashMap::new(),
            current: Catalog::default(),
            next_scan: Instant::now(),
        }
    }

    /// Returns the new catalog, if anything has changed.
    pub(super) fn scan(&mut self, project: &Project, settings: &Settings) -> Option<Digest> {
        let began = Instant::now();
        let (actions, gravity) = (settings.actions.clone(), settings.gravity);
        let mut catalog =
            Catalog { files: [(self.scene.0.clone(), Ok(self.scene.1))].into(), actions, gravity };
        for path in
            ["scenes", "prefabs", "assets", "saves"].into_iter().flat_map(|it| project.files_in(it))
        {
            let (name, stamp) = (project.display(&path), FileStamp::of(&path));
            if name == self.scene.0 {
                continue;
            }
            if self.seen.get(&name).is_none_or(|(seen, _)| *seen != stamp) {
                let digest = read(&path, &name).map(|text| self.texts.add(&text));
                self.seen.insert(name.clone(), (stamp, digest));
            }
            catalog.files.insert(name.clone(), self.seen[&name].1.clone());
        }
        self.next_scan = Instant::now() + RESCAN.max(began.elapsed() * SCAN_DUTY).min(25 * RESCAN);
        (std::mem::replace(&mut self.current, catalog) != self.current)
            .then(|| self.texts.add_catalog(&self.current))
    }
}

fn read(path: &Path, name: &str) -> Result<String, String> {
    let is_too_large = path.metadata().is_ok_and(|it| it.len() > MAX_TEXT_ASSET_BYTES);
    if name.starts_with("assets") && is_too_large {
        return Err(format!(
            "{name}: it is larger than {} MiB, the limit for a text",
            MAX_TEXT_ASSET_BYTES >> 20
        ));
    }
    read_text(path, name).map_err(|problem| problem.to_string())
}

impl Engine {
    pub(super) fn follow_assets_if_due(&mut self) {
        let is_due = |play: &super::play::Play| {
            play.next_tick().is_some() && play.assets.next_scan <= Instant::now()
        };
        if self.options.watch && self.play.as_ref().is_some_and(is_due) {
            self.or_pause(Self::follow_assets);
        }
    }

    pub(super) fn follow_assets(&mut self) -> Result<(), Trouble> {
        let changed = self
            .play
            .as_mut()
            .and_then(|play| play.assets.scan(&self.options.project, &self.settings));
        changed.map_or(Ok(()), |catalog| self.act(Action::Catalog(catalog)).map(drop))
    }
}
