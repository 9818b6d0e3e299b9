//! Starts searches of the history, and pauses the game when a watched field changes.

use super::{Coordinator, NOT_PLAYING, Stepping};
use crate::api::command::{Get, Handler, When, Why};
use crate::api::error::SessionError;
use crate::api::event::Event;
use crate::api::explanation::{Cause, Explanation};
use crate::api::reply::{Reply, Responder};
use crate::history::Entry;
use crate::inquiry::{WhenSearch, WhySearch, explain};
use crate::runtime::connection::Connection;
use crate::runtime::spare::{Job, SpareRunner};
use rekindle_model::value::Value;
use rekindle_runner::Request;
use rekindle_world::{Pin, Write, Writer};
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
        let tuning =
            play.tuned_entries().map(|it| Entry { frame: play.frame(), ..it.clone() }).collect();
        Ok(WhySearch { pin, shown, tuning, segments, project: self.options.project.clone() })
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
                    let in_words = |error, spare: &SpareRunner| match spare.linger(Duration::ZERO) {
                        true => spare.explain(spare.refusal(error)),
                        false => {
                            "the search was cancelled, or another has taken its place".to_owned()
                        }
                    };
                    responder.send(run(&search, spare).map_err(|error| in_words(error, spare)));
                }));
            }
            Err(error) => responder.send(Err(self.recover_from(error))),
        }
    }

    pub(super) fn set_watched(&mut self, pin: Pin, is_watched: bool) -> Result<(), SessionError> {
        if !is_watched && !self.watched.contains(&pin) {
            return Err(
                format!("{}.{} of {} is not watched", pin.component, pin.path, pin.entity).into()
            );
        }
        let others = self.watched.iter().filter(|it| **it != pin).cloned();
        let watched: Vec<Pin> = others.chain(is_watched.then(|| pin.clone())).collect();
        if watched.len() > MAX_WATCHED {
            return Err(format!("at most {MAX_WATCHED} fields can be watched: unwatch one").into());
        }
        self.watched = watched.into();
        Ok(())
    }

    /// Does `work`, and pauses if that has changed a watched field.
    pub(super) fn watching(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<(), SessionError>,
    ) -> Result<(), SessionError> {
        let pins = self.watched.to_vec();
        if pins.is_empty() || self.stepping == Stepping::ToASeek {
            return work(self);
        }
        self.runner().tell(&Request::Watch(pins.clone()))?;
        work(self)?;
        if self.play.is_some() {
            for (pin, seen) in pins.into_iter().zip(self.runner().unwatch()?) {
                let explanation =
                    seen.writes.into_iter().next_back().and_then(|it| self.explain_live(pin, it));
                explanation
                    .into_iter()
                    .filter(|it| it.cause != Cause::Edit)
                    .for_each(|it| self.pause_for(it));
            }
        }
        Ok(())
    }

    /// To take before a reload, which no watch in the runner outlasts.
    pub(super) fn watched_values(&mut self) -> Vec<Option<Value>> {
        let pins = if self.play.is_some() { self.watched.to_vec() } else { Vec::new() };
        pins.into_iter()
            .map(|it| self.runner().get(it.entity, it.component, it.path).ok())
            .collect()
    }

    pub(super) fn pause_if_reload_changed(&mut self, before: Vec<Option<Value>>) {
        let (pins, frame) = (self.watched.to_vec(), self.play.as_ref().map_or(0, |it| it.frame()));
        for ((pin, before), after) in pins.into_iter().zip(before).zip(self.watched_values()) {
            let write = after.filter(|it| Some(it) != before.as_ref()).map(|after| Write {
                frame,
                before,
                after,
                writer: Writer::Engine,
            });
            if let Some(explanation) = write.and_then(|it| self.explain_live(pin, it)) {
                self.pause_for(Explanation { cause: Cause::Reload, ..explanation });
            }
        }
    }

    fn explain_live(&self, pin: Pin, write: Write) -> Option<Explanation> {
        let (log, build) = (&self.play.as_ref()?.history().newest().log, self.shown_build()?);
        Some(explain(pin, write, log, &build.schema, &self.options.project))
    }

    fn pause_for(&mut self, explanation: Explanation) {
        self.play.iter_mut().for_each(|play| play.pause());
        self.stepping = Stepping::CutShort;
        self.frontend.events.emit(Event::Changed(explanation.into()));
    }
}
