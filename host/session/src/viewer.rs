//! What a front end is looking at, and whether it has seen the latest.

use crate::api::error::SessionError;
use crate::api::event::View;
use crate::document::Document;
use rekindle_model::mixed::Mixed;

use crate::runtime::connection::Connection;
use crate::runtime::own::Staleness;
use glam::Vec3;
use rekindle::Transform;
use rekindle_model::schema::Schema;
use rekindle_model::snapshot::Snapshot;
use rekindle_model::value::Value;
use rekindle_model::view::Focus;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Comparing a large selection takes at most one part in this many of the time.
const COMPARING_DUTY: u32 = 30;
/// Where the camera is if there is none.
const DEFAULT_VIEWPOINT: Transform = Transform::at(Vec3::new(0.0, 1.0, 5.0));

#[derive(Default)]
pub(crate) struct Viewer {
    /// Where the editor's camera is.
    camera: Option<Transform>,
    /// The last is the one that is shown in full.
    selected: Vec<String>,
    /// What a client has last asked the editor to select, after the count of such requests.
    pub request: (u64, Option<String>),
    mixed: Arc<Mixed>,
    /// Until when that must do, and whether it may be out of date.
    mixed_lasts: Option<(Instant, bool)>,
    is_published: bool,
    /// The last that the game has sent, unless it is another game by now.
    snapshot: Option<Snapshot>,
}

impl Viewer {
    pub(crate) fn select(&mut self, entities: Vec<String>) {
        (self.selected, self.is_published, self.mixed_lasts) = (entities, false, None);
    }

    pub(crate) fn selected(&self) -> Option<&str> {
        self.selected.last().map(String::as_str)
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
        let is_owed =
            self.mixed_lasts.is_some_and(|(until, is_stale)| is_stale && until <= Instant::now());
        !std::mem::replace(&mut self.is_published, true) || is_owed
    }

    fn mixed<E>(
        &mut self,
        compare: impl FnOnce(&[String]) -> Result<Mixed, E>,
    ) -> Result<Arc<Mixed>, E> {
        let began = Instant::now();
        match &mut self.mixed_lasts {
            _ if self.selected.len() < 2 => self.mixed = Arc::default(),
            Some((until, is_stale)) if began < *until => *is_stale = true,
            _ => {
                // If looking at one of them faults, looking again would too.
                self.mixed =
                    compare(&self.selected).inspect_err(|_| self.select(Vec::new()))?.into();
                let pause =
                    (began.elapsed() * COMPARING_DUTY).saturating_sub(Duration::from_millis(50));
                self.mixed_lasts = Some((began + pause, false));
            }
        }
        Ok(Arc::clone(&self.mixed))
    }

    pub(crate) fn view_document(&mut self, document: &mut Document) -> View {
        let (schema, snapshot) = (document.schema(), document.snapshot());
        let mut selected = self.selected().and_then(|id| document.inspect(id, &Focus::All).ok());
        if let Some(entity) = &mut selected
            && let Some(inherited) = document.inherited(&entity.id)
        {
            entity.mark_overrides(&inherited);
        }
        let inspect = |id: &str| Ok::<_, Infallible>(document.inspect(id, &Focus::All).ok());
        let Ok(mixed) = self.mixed(|ids| Mixed::among(ids, inspect));
        View { scene: document.status().name, snapshot, selected, mixed, schema, pace: None }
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
            Some(found) => Some(found.inspect_err(|_| self.selected.clear())?),
        };
        Ok(View {
            scene: String::new(),
            snapshot,
            selected,
            mixed: self.mixed(|ids| game.mixed(ids))?,
            schema,
            pace,
        })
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
