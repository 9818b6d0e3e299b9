//! Works out what the timeline panel shows beside the marks: plots, trails and the profile.

mod plots;
mod surveyor;
mod trails;

use crate::api::error::SessionError;
use crate::api::event::Event;
use crate::api::timeline::{Timeline, Trails};
use crate::build::Build;
use crate::play::game::{Play, PlayNews};
use crate::runtime::connection::Connection;
use crate::runtime::own::{OwnRunner, Runtime};

use crossbeam_channel::{Receiver, Sender};
use plots::Plots;
use rekindle_model::value::Value;
use rekindle_world::{Cost, Pin, Probe};
use std::sync::Arc;
use std::time::{Duration, Instant};
use surveyor::Surveyor;
use trails::Tracer;

const PUBLISH_EVERY: Duration = Duration::from_millis(100);
const PROFILE_EVERY: Duration = Duration::from_millis(500);

pub(crate) struct Analysis {
    plots: Plots,
    trails: Option<Trails>,
    tracing: Option<Tracer>,
    are_trails_stale: bool,
    profile: Vec<Cost>,
    /// Has a message whenever a job has found something.
    wake: (Sender<()>, Receiver<()>),
    published: Arc<Timeline>,
    next_publish: Instant,
    next_profile: Instant,
}

impl Analysis {
    pub(crate) fn new() -> Self {
        let (plots, trails, tracing, profile, published) = Default::default();
        let (next_publish, next_profile) = (Instant::now(), Instant::now());
        let (wake, are_trails_stale) = (crossbeam_channel::bounded(1), false);
        Self {
            plots,
            trails,
            tracing,
            are_trails_stale,
            profile,
            wake,
            published,
            next_publish,
            next_profile,
        }
    }

    /// To wait on.
    pub(crate) fn wake_ups(&self) -> Receiver<()> {
        self.wake.1.clone()
    }

    pub(crate) fn probes(&self) -> Vec<Probe> {
        self.plots.probes()
    }

    pub(crate) fn pin(
        &mut self,
        pin: Pin,
        value: &Value,
        play: Option<&Play>,
        runtime: &Runtime,
    ) -> Result<(), String> {
        self.plots.pin(pin, value, play.map(|play| Surveyor { play, runtime, wake: &self.wake.0 }))
    }

    pub(crate) fn unpin(&mut self, pin: &Pin) {
        self.plots.unpin(pin);
    }

    pub(crate) fn unpin_all(&mut self) {
        self.plots = Plots::default();
    }

    pub(crate) fn follow(&mut self, play: &mut Play, runtime: &Runtime) {
        for news in play.take_news() {
            match news {
                PlayNews::Readings(readings) => self.plots.note(readings),
                PlayNews::Branched(frame) => {
                    self.plots.forget_after(frame, &Surveyor { play, runtime, wake: &self.wake.0 });
                    self.forget_trails();
                }
                PlayNews::Jumped => self.forget_trails(),
                // They stay until there are new ones, so that a drag does not flicker.
                PlayNews::Tuned => self.are_trails_stale = true,
            }
        }
    }

    /// They are of another tick or entity.
    pub(crate) fn forget_trails(&mut self) {
        (self.trails, self.tracing, self.are_trails_stale) = (None, None, true);
    }

    pub(crate) fn trace_if_stale(
        &mut self,
        entity: Option<&str>,
        play: &Play,
        newest: &Build,
        runtime: &Runtime,
    ) {
        if std::mem::take(&mut self.are_trails_stale) {
            let surveyor = Surveyor { play, runtime, wake: &self.wake.0 };
            let earlier = self.tracing.take();
            self.tracing =
                entity.and_then(|entity| Tracer::trace(earlier, entity, newest, &surveyor));
        }
    }

    pub(crate) fn end_play(&mut self) {
        self.plots.end_play();
        self.profile.clear();
        self.forget_trails();
    }

    pub(crate) fn timeline(
        &mut self,
        play: Option<&Play>,
        newest: Option<&Build>,
        mut runner: OwnRunner<'_>,
    ) -> Result<Timeline, SessionError> {
        self.plots.collect();
        if let Some(trails) = self.tracing.as_ref().and_then(|it| it.found.try_iter().last()) {
            self.trails = Some(trails);
        }
        let is_due = |play: &Play| {
            play.past().is_none()
                && (play.next_tick().is_none() || self.next_profile <= Instant::now())
        };
        if runner.runtime.is_running() && play.is_some_and(is_due) {
            self.next_profile = Instant::now() + PROFILE_EVERY;
            self.profile =
                Some(runner.profile()?).filter(|it| !it.is_empty()).unwrap_or(self.profile.clone());
        }
        let first = play.map_or(0, |play| play.history().first());
        Ok(Timeline {
            marks: runner.frontend.marks.since(first),
            tuning: play.iter().flat_map(|play| play.tuning()).map(ToString::to_string).collect(),
            has_newer_code: play
                .and_then(Play::past)
                .is_some_and(|past| Some(&past.build) != newest),
            plots: self.plots.plot(first),
            trails: self.trails.clone(),
            profile: self.profile.clone(),
        })
    }

    /// Sends the timeline if it has changed, and while the game runs not too often.
    pub(crate) fn publish(
        &mut self,
        play: Option<&Play>,
        newest: Option<&Build>,
        runner: OwnRunner<'_>,
    ) -> Result<(), SessionError> {
        if play.and_then(Play::next_tick).is_some() && Instant::now() < self.next_publish {
            return Ok(());
        }
        self.next_publish = Instant::now() + PUBLISH_EVERY;
        let (events, timeline) =
            (runner.frontend.events.clone(), self.timeline(play, newest, runner)?);
        if timeline != *self.published {
            self.published = Arc::new(timeline);
            events.emit(Event::Timeline(Arc::clone(&self.published)));
        }
        Ok(())
    }
}
