//! What a front end is looking at, and whether it has seen the latest.

use crate::api::error::SessionError;
use crate::api::event::View;
use crate::document::Document;
use crate::project::{FileStamp, Project};
use crate::runtime::connection::Connection;
use crate::runtime::own::Staleness;
use glam::Vec3;
use rekindle::Transform;
use rekindle_model::schema::Schema;
use rekindle_model::snapshot::Snapshot;
use rekindle_model::value::Value;
use rekindle_model::view::Focus;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

const RELIST: Duration = Duration::from_secs(1);
/// Where the camera is if there is none.
const DEFAULT_VIEWPOINT: Transform = Transform::at(Vec3::new(0.0, 1.0, 5.0));

#[derive(Default)]
pub(crate) struct Viewer {
    /// Where the editor's camera is.
    camera: Option<Transform>,
    selected: Option<String>,
    is_published: bool,
    /// The last that the game has sent, unless it is another game by now.
    snapshot: Option<Snapshot>,
    files: Arc<[String]>,
    assets_revision: u64,
    files_listed_at: Option<Instant>,
}

impl Viewer {
    pub(crate) fn select(&mut self, entity: Option<String>) {
        (self.selected, self.is_published) = (entity, false);
    }

    pub(crate) fn selected(&self) -> Option<&str> {
        self.selected.as_deref()
    }

    pub(crate) fn move_camera(&mut self, to: Transform) {
        self.camera = Some(to);
    }

    pub(crate) fn note(&mut self, staleness: Staleness) {
        self.is_published &= staleness == Staleness::Nothing;
        self.snapshot.take_if(|_| staleness == Staleness::Everything);
    }

    /// Whether there is something new to show. From now on it counts as shown.
    pub(crate) fn take_news(&mut self) -> bool {
        !std::mem::replace(&mut self.is_published, true)
    }

    /// The project's scenes, prefabs, assets and recordings, and a number that changes with any asset.
    pub(crate) fn files(&self) -> (Arc<[String]>, u64) {
        (Arc::clone(&self.files), self.assets_revision)
    }

    pub(crate) fn list_files_if_due(&mut self, project: &Project) {
        if self.files_listed_at.is_some_and(|at| at.elapsed() <= RELIST) {
            return;
        }
        let assets: Vec<PathBuf> = project.files_in("assets").collect();
        let stamps: Vec<_> = assets.iter().map(|path| FileStamp::of(path)).collect();
        self.assets_revision = BuildHasherDefault::<DefaultHasher>::new().hash_one(stamps);
        let files = project.scene_files().into_iter().chain(assets).chain(project.recordings());
        self.files = files.map(|path| project.display(&path)).collect();
        self.files_listed_at = Some(Instant::now());
    }

    pub(crate) fn view_document(&mut self, document: &mut Document) -> View {
        let (schema, snapshot) = (document.schema(), document.snapshot());
        let mut selected = self.selected().and_then(|id| document.inspect(id, &Focus::All).ok());
        if let Some(entity) = &mut selected
            && let Some(inherited) = document.inherited(&entity.id)
        {
            entity.mark_overrides(&inherited);
        }
        View { snapshot, selected, schema, pace: None }
    }

    pub(crate) fn view_game(
        &mut self,
        game: &mut impl Connection,
        schema: Arc<Schema>,
        pace: Option<(Instant, Duration)>,
    ) -> Result<View, SessionError> {
        let known = self.snapshot.take();
        let snapshot = game.view(known.is_none())?.apply(known.unwrap_or_default());
        self.snapshot = Some(snapshot.clone());
        let selected = match self.selected().map(|id| game.inspect(id, Focus::All)) {
            None | Some(Err(SessionError::Refused(_))) => None,
            // Looking at this entity is what faults, so looking again would too.
            Some(found) => Some(found.inspect_err(|_| self.selected = None)?),
        };
        Ok(View { snapshot, selected, schema, pace })
    }

    /// The game's camera during play, and else the editor's; failing that, the other.
    pub(crate) fn viewpoint(&self, snapshot: &Snapshot, is_in_play: bool) -> Value {
        let game = snapshot.with(|it| it.camera.as_deref()).next().map(|(.., at)| at);
        let at = if is_in_play { game.or(self.camera) } else { self.camera.or(game) };
        let at = at.unwrap_or(DEFAULT_VIEWPOINT);
        let entries = [("position", at.position), ("forward", at.forward())];
        Value::Table(entries.into_iter().map(|(key, it)| (key.to_owned(), it.into())).collect())
    }
}
