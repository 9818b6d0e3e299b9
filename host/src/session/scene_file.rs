//! Which scene is open, and keeping it in step with its file and its backup.

use super::Options;
use super::document::{Document, write_scene};
use super::engine::Engine;
use crate::diagnostic::Level;
use crate::project::{Scratch, Settings};
use crate::scene::{MAX_FINDINGS, Scene};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

impl Engine {
    pub(super) fn adopt_settings(&mut self, settings: Settings) {
        let is_elsewhere =
            scene_path(&self.options, &settings) != scene_path(&self.options, &self.settings);
        if is_elsewhere && self.document.status().has_unsaved_edits {
            self.link.log(
                Level::Warning,
                "the `scene` setting has changed; the open scene stays, as it has unsaved edits",
            );
        } else if is_elsewhere {
            self.load_document(&settings);
        }
        self.settings = settings;
    }

    pub(super) fn write_new_scene(&self, path: &Path, scene: &Scene) -> Result<(), String> {
        let (file, name) = (self.options.project.root().join(path), path.display());
        if file.exists() {
            return Err(format!("{name} exists already: choose another name"));
        }
        write_scene(scene, &file, &name.to_string()).map(drop)
    }

    pub(super) fn switch_scene(&mut self, path: PathBuf) {
        self.options.scene = Some(path);
        self.load_document(&self.settings.clone());
    }

    fn load_document(&mut self, settings: &Settings) {
        self.document = open_document(&self.options, settings, &self.scratch);
        self.play_edits = Arc::default();
        self.insights.unpin_all();
        self.viewer.invalidate();
        self.report_document();
    }

    pub(super) fn follow_file(&mut self) {
        if self.prefabs.refresh() {
            self.viewer.invalidate();
        }
        if self.document.refresh() {
            self.viewer.invalidate();
            self.report_document();
        }
    }

    pub(super) fn report_document(&mut self) {
        let status = self.document.status();
        match (&status.problem, self.document.scene()) {
            // Without a scene, a session that only plays fails with this very message.
            (Some(_), Err(_)) if !self.options.edits && !self.options.watch => {}
            (Some(problem), _) => self.link.log(Level::Error, problem.summary()),
            _ if status.has_conflict => {
                let message =
                    format!("{} has changed on disk, and has unsaved edits here", status.name);
                self.link.log(Level::Warning, message);
            }
            (None, scene) => {
                let unknown = scene.into_iter().flat_map(|scene| scene.unknown_keys(&status.name));
                unknown
                    .take(MAX_FINDINGS)
                    .for_each(|it| self.link.log(Level::Warning, it.summary()));
                self.report_orphans();
            }
        }
    }

    pub(super) fn report_orphans(&mut self) {
        let Ok(expanded) = self.expanded() else { return };
        let (Some(build), Ok(scene)) = (&self.builds.current, self.document.scene()) else {
            return;
        };
        let name = self.document.status().name;
        let findings = scene.check(&name, &build.schema, &expanded).take(MAX_FINDINGS);
        findings.for_each(|finding| self.link.log(Level::Warning, finding.summary()));
    }

    pub(super) fn back_up_if_due(&mut self) {
        if self.document.backup_due().is_some_and(|due| due <= Instant::now()) {
            self.back_up();
        }
    }

    pub(super) fn back_up(&mut self) {
        if let Err(reason) = self.document.back_up(&self.scratch) {
            self.link.log(Level::Warning, reason);
        }
    }
}

fn scene_path(options: &Options, settings: &Settings) -> PathBuf {
    options.project.root().join(options.scene.as_ref().unwrap_or(&settings.scene))
}

pub(super) fn open_document(options: &Options, settings: &Settings, scratch: &Scratch) -> Document {
    let path = scene_path(options, settings);
    let name = options.project.display(&path);
    let leftover = scratch.sweep(&name).filter(|_| options.edits);
    Document::open(path, name, leftover)
}
