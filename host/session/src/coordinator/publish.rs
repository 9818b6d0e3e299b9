//! Tells the front ends how things stand.

use super::Coordinator;
use crate::api::error::SessionError;
use crate::api::event::{Event, State, Status, View};
use crate::api::options::Role;
use crate::history::History;
use crate::play::game::Play;

use crate::runtime::own::Staleness;

use rekindle_runner::os;
use std::sync::Arc;

impl Coordinator {
    pub(super) fn publish(&mut self) {
        // Without views, one look is enough to know the files if they are moved later.
        let is_first_look = self.options.role == Role::Editor && self.listing.is_new();
        if self.options.views && self.listing.is_due() || is_first_look {
            self.list_files();
        }
        self.publish_status();
        self.note_staleness();
        if self.options.views && self.viewer.take_news() {
            self.or_pause(|session| {
                session.view().map(|view| session.frontend.events.emit(Event::View(view)))
            });
        }
        if let (Some(play), Some(newest)) = (&self.play, self.builds.current()) {
            self.analysis.trace_if_stale(self.viewer.selected(), play, newest, &self.runtime);
        }
        if self.options.views && self.options.role == Role::Editor {
            let runner = self.runtime.with(&mut self.frontend);
            let published =
                self.analysis.publish(self.play.as_ref(), self.builds.current(), runner);
            self.or_pause(|_| published);
        }
    }

    pub(super) fn publish_status(&mut self) {
        let (play, builds) = (self.play.as_ref(), &self.builds);
        let (can_undo, can_redo) = play.map_or(self.document.undo_reach(), Play::undo_reach);
        let history = play.map(Play::history);
        let status = Status {
            state: play.map_or(State::Editing, |play| match play.next_tick() {
                Some(_) => State::Playing,
                None => State::Paused,
            }),
            frame: play.map_or(0, Play::frame),
            span: play.map(Play::span).unwrap_or_default(),
            fault: play.and_then(Play::fault).cloned(),
            has_quit: play.and_then(Play::quit).is_some(),
            checkpoint_time: history.map(|it| it.cost).unwrap_or_default(),
            checkpoint_bytes: history.map_or(0, |it| it.newest().checkpoint.len()),
            history_bytes: history.map_or(0, History::bytes),
            generation: builds.generation(),
            native_libraries: builds
                .current()
                .and_then(|it| it.artifact.native_folder())
                .map(Into::into),
            library: builds.current().map(|build| build.artifact.path.to_path_buf()),
            build: builds.state().clone(),
            auto_build: builds.is_automatic(&self.settings),
            is_debug: builds.is_debug(),
            can_revert_build: builds.previous().is_some(),
            runner_pid: self.runtime.pid(),
            is_at_breakpoint: self.debugger.is_stopped() && play.is_some()
                || builds.is_debug() && self.runtime.pid().is_some_and(os::is_at_breakpoint),
            play_edits: Arc::clone(&self.play_edits),
            root: self.options.project.root().into(),
            document: self.document.status(),
            can_undo,
            can_redo,
            files: Arc::clone(&self.listing.files),
            folders: Arc::clone(&self.listing.folders),
            moved_files: Arc::clone(&self.listing.moved),
            assets_revision: self.listing.revision,
            selection: self.viewer.request.clone(),
            watched: Arc::clone(&self.watched),
        };
        // A view says whether the game runs.
        if status.state != self.frontend.status().state {
            self.viewer.note(Staleness::Values);
        }
        self.frontend.publish(status);
    }

    fn note_staleness(&mut self) {
        self.viewer.note(self.runtime.take_staleness());
        if self.document.take_change() {
            self.viewer.note(Staleness::Values);
        }
    }

    /// The game during play, and else the document.
    pub(super) fn view(&mut self) -> Result<View, SessionError> {
        self.note_staleness();
        let Some((play, build)) = self.play.as_ref().zip(self.shown_build()) else {
            return Ok(self.viewer.view_document(&mut self.document));
        };
        self.viewer.view_game(&mut self.runtime.with(&mut self.frontend), build.schema, play.pace())
    }
}
