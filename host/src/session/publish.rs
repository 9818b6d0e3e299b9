//! Tells the front end how things stand.

use super::engine::Engine;
use super::link::Trouble;
use super::play::Play;
use super::{Event, Span, State, Status, View};
use crate::project::FileStamp;
use crate::runner::{Answer, Request};
use crate::scene::Expander;
use crate::stage::Stage;
use crate::world::Snapshot;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

const RELIST: Duration = Duration::from_secs(1);

/// What the front end is looking at, and whether it has seen the latest.
#[derive(Default)]
pub(super) struct Viewer {
    /// Where the editor's camera is.
    pub viewpoint: Option<rekindle::Transform>,
    selected: Option<String>,
    is_up_to_date: bool,
    /// Absent when the outline may have changed.
    stage: Option<Stage>,
    files: Arc<[String]>,
    assets_revision: u64,
    files_listed_at: Option<Instant>,
}

impl Viewer {
    pub(super) fn select(&mut self, entity: Option<String>) {
        (self.selected, self.is_up_to_date) = (entity, false);
    }

    pub(super) fn selected(&self) -> Option<&str> {
        self.selected.as_deref()
    }

    /// Transforms and fields may have changed.
    pub(super) fn note_tick(&mut self) {
        self.is_up_to_date = false;
    }

    /// Anything may have changed.
    pub(super) fn invalidate(&mut self) {
        (self.stage, self.is_up_to_date) = (None, false);
    }
}

impl Engine {
    pub(super) fn publish(&mut self) {
        if self.options.views && self.viewer.files_listed_at.is_none_or(|at| at.elapsed() > RELIST)
        {
            let project = &self.options.project;
            let assets: Vec<PathBuf> = project.files_in("assets").collect();
            let stamps: Vec<_> = assets.iter().map(|path| FileStamp::of(path)).collect();
            self.viewer.assets_revision =
                BuildHasherDefault::<DefaultHasher>::new().hash_one(stamps);
            let files = project.scene_files().into_iter().chain(assets).chain(project.recordings());
            self.viewer.files = files.map(|path| project.display(&path)).collect();
            self.viewer.files_listed_at = Some(Instant::now());
        }
        self.publish_status();
        if self.options.views && !self.viewer.is_up_to_date {
            match self.view() {
                Ok(view) => self.link.emit(Event::View(view)),
                Err(trouble) => {
                    // Looking at this entity is what faults, so looking again would too.
                    self.viewer.selected = None;
                    self.deal_with(trouble);
                    return self.publish_status();
                }
            }
            self.viewer.is_up_to_date = true;
        }
    }

    pub(super) fn publish_status(&mut self) {
        let play = self.play.as_ref();
        let (can_undo, can_redo) =
            play.map_or(self.document.undo.reach(), |play| play.undo.reach());
        let status = Status {
            files: Arc::clone(&self.viewer.files),
            assets_revision: self.viewer.assets_revision,
            can_undo,
            can_redo,
            play_edits: Arc::clone(&self.play_edits),
            state: play.map_or(State::Editing, |play| match play.next_tick() {
                Some(_) => State::Playing,
                None => State::Paused,
            }),
            frame: play.map_or(0, |play| play.frame),
            span: play.map_or(Span::default(), |play| Span {
                first: play.history.first(),
                present: play.history.end(),
                last: play.history.end().max(play.rewind.script_end),
                tick_rate: play.origin.tick_rate,
                is_past: play.rewind.past.is_some(),
                is_replaying: play.is_replaying(),
                looped: play.rewind.looped,
                divergence: play.rewind.divergence.clone(),
            }),
            generation: self.builds.generation,
            library: self.builds.current.as_ref().map(|build| build.artifact.path.to_path_buf()),
            runner_pid: self.runner.as_ref().map(|runner| runner.pid()),
            fault: play.and_then(|play| play.fault.clone()),
            checkpoint_time: play.map(|play| play.history.cost).unwrap_or_default(),
            checkpoint_bytes: play.map_or(0, |play| play.history.newest().checkpoint.len()),
            history_bytes: play.map_or(0, |play| play.history.bytes()),
            build: self.builds.state.clone(),
            auto_build: self.builds.automatic.unwrap_or(self.settings.auto_build),
            is_debug: self.builds.is_debug,
            is_at_breakpoint: self
                .runner
                .as_ref()
                .is_some_and(|it| self.builds.is_debug && crate::os::is_at_breakpoint(it.pid())),
            can_revert_build: self.builds.previous.is_some(),
            document: self.document.status(),
        };
        // A view says whether the game runs.
        self.viewer.is_up_to_date &= status.state == self.link.status.state;
        if status != self.link.status {
            self.link.status = status.clone();
            self.link.emit(Event::Status(status.into()));
        }
    }

    pub(super) fn view(&mut self) -> Result<View, Trouble> {
        let schema = self.shown_build().map(|build| Arc::clone(&build.schema)).unwrap_or_default();
        let stage = match (self.viewer.stage.take(), &self.play) {
            (Some(stage), None) => stage,
            (None, None) => self.expanded().map(|scene| scene.stage(&schema)).unwrap_or_default(),
            (known, Some(_)) => {
                match self.ask(&Request::Stage { with_outline: known.is_none() })? {
                    Answer::Stage(Snapshot { outline, transforms, previous, overlay }) => {
                        let outline = outline.map(Arc::new).or(known.map(|stage| stage.outline));
                        Stage {
                            outline: outline.unwrap_or_default(),
                            transforms,
                            previous,
                            overlay: overlay.into(),
                        }
                    }
                    _ => return Err(Trouble::garbled()),
                }
            }
        };
        self.viewer.stage = Some(stage.clone());
        let mut selected = match self.viewer.selected.clone().map(|id| self.inspect(Some(id))) {
            None | Some(Err(Trouble::Refused(_))) => None,
            Some(found) => found?.pop(),
        };
        let read = |path: &str| self.prefabs.read(path);
        if let (Some(entity), Ok(scene), None) = (&mut selected, self.document.scene(), &self.play)
            && let Some(inherited) = Expander::new(&read, &schema).inherited(scene, &entity.id)
        {
            entity.mark_overrides(&inherited);
        }
        Ok(View { stage, selected, schema, pace: self.play.as_ref().and_then(Play::pace) })
    }
}
