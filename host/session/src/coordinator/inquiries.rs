//! Starts searches of the history, and pauses the game when a watched field changes.

use super::{Coordinator, NOT_PLAYING};
use crate::api::command::{Get, Handler, When, Why};
use crate::api::error::SessionError;
use crate::api::event::Event;
use crate::api::reply::{Reply, Responder};
use crate::inquiry::{WhenSearch, WhySearch, explain};
use crate::runtime::connection::Connection;
use crate::runtime::spare::{Job, SpareRunner};
use rekindle_runner::Request;
use rekindle_world::Pin;
use std::time::Duration;

const MAX_WATCHED: usize = 16;

impl Coordinator {
    pub(super) fn why_search(
        &mut self,
        Why { entity, component, field }: Why,
    ) -> Result<WhySearch, SessionError> {
        let pin = Pin { entity: entity.clone(), component: component.clone(), path: field.clone() };
        let shown = self.get(Get { entity, component, field })?;
        let play = self.play.as_ref().ok_or(NOT_PLAYING)?;
        // The present may be that of a build which has yet to play a tick.
        let segments = match play.past() {
            Some(_) => play.history().whole_way_to(play.frame()),
            None => play.history().segments().cloned().collect(),
        };
        let is_tuned = play.tuning().next().is_some();
        Ok(WhySearch { pin, shown, is_tuned, segments, project: self.options.project.clone() })
    }

    pub(super) fn when_search(
        &mut self,
        When { code, from }: When,
    ) -> Result<WhenSearch, SessionError> {
        let stretches = self.play_mut()?.history().showing(from);
        let (executable, limit) =
            (self.options.executable.clone(), Duration::from_secs_f64(self.settings.hang_limit));
        Ok(WhenSearch { code, stretches, executable, limit })
    }

    /// Replies with what `run` finds, on another thread. It takes the place of any other search.
    pub(super) fn answer_from_search<S: Send + 'static, T: Reply>(
        &mut self,
        search: Result<S, SessionError>,
        responder: Responder<T>,
        run: fn(&S, &mut SpareRunner) -> Result<T, SessionError>,
    ) {
        match search {
            Ok(search) => {
                self.deferred.search = Some(Job::spawn(self.runtime.spare_setup(), move |spare| {
                    responder.send(run(&search, spare).map_err(|error| match error {
                        SessionError::Aborted => "the search was cancelled".to_owned(),
                        SessionError::Faulted(_) => format!(
                            "the past faults when it is played again: {}",
                            spare.explain(error)
                        ),
                        _ => spare.explain(error),
                    }));
                }));
            }
            Err(error) => responder.send(Err(self.recover_from(error))),
        }
    }

    pub(super) fn set_watched(&mut self, pin: Pin, is_watched: bool) -> Result<(), SessionError> {
        let others = self.watched.iter().filter(|it| **it != pin).cloned();
        let watched: Vec<Pin> = others.chain(is_watched.then(|| pin.clone())).collect();
        if watched.len() > MAX_WATCHED {
            return Err(format!("at most {MAX_WATCHED} fields can be watched: unwatch one").into());
        }
        self.watched = watched.into();
        Ok(())
    }

    /// Does `work`, and pauses if that has changed a watched field. Says whether it has.
    pub(super) fn watching(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<(), SessionError>,
    ) -> Result<bool, SessionError> {
        let pins = self.watched.to_vec();
        if pins.is_empty() {
            return work(self).map(|()| false);
        }
        self.runner().tell(&Request::Watch(pins.clone()))?;
        work(self)?;
        let Some(build) = self.shown_build().filter(|_| self.play.is_some()) else {
            return Ok(false);
        };
        let seen = self.runner().unwatch()?;
        let writes: Vec<_> =
            pins.into_iter().zip(seen).filter_map(|(pin, it)| Some((pin, it.write?))).collect();
        let (has_changed, play) = (!writes.is_empty(), self.play.as_mut().ok_or(NOT_PLAYING)?);
        for (pin, write) in writes {
            play.pause();
            let explanation = explain(
                pin,
                write,
                &play.history().newest().log,
                &build.schema,
                &self.options.project,
            );
            self.frontend.events.emit(Event::Changed(explanation.into()));
        }
        Ok(has_changed)
    }
}
