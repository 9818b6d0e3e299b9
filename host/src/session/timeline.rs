//! What the timeline shows: marks, plots, trails and the profile.

use super::engine::Engine;
use super::link::Trouble;
use super::reload::Build;
use super::replay::play_log;
use super::scout::{Errand, Scout};
use super::{Cost, Event, Mark, Pin};
use crate::history::Segment;
use crate::runner::{Answer, Request};
use crate::world::{Probe, Restore, Watch};
use crossbeam_channel::{Receiver, Sender};
use glam::Vec3;
use serde::Serialize;
use std::sync::Arc;
use std::time::{Duration, Instant};

const MAX_PINS: usize = 8;
const MAX_PLOT_POINTS: usize = 1000;
/// How far a trail reaches, unless there is a loop.
const TRAIL_SECONDS: f64 = 5.0;
/// While the user scrubs or drags, no trail is begun.
const TRAIL_DELAY: Duration = Duration::from_millis(60);
const PUBLISH_EVERY: Duration = Duration::from_millis(100);
const PROFILE_EVERY: Duration = Duration::from_millis(500);

/// All that is known of a play's course.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Timeline {
    /// Reloads, edits, faults and log lines.
    pub marks: Vec<Mark>,
    /// What the user has done in the past, which counts once the game goes on.
    pub tuning: Vec<String>,
    /// Whether the tick that is shown was played by an earlier build than the newest.
    #[serde(rename = "newer_code")]
    pub has_newer_code: bool,
    /// The pinned fields.
    pub plots: Vec<Plot>,
    /// The paths of the selected entity from the past tick that is shown, once they are known.
    pub trails: Option<Trails>,
    /// Where the time of the last ticks went, the most first.
    pub profile: Vec<Cost>,
}

/// A field over time.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Plot {
    /// The field.
    #[serde(flatten)]
    pub pin: Pin,
    /// Ticks and values. Of a long history, only the lows and highs of each stretch.
    pub points: Vec<(u64, f32)>,
    /// Whether all of the history has been gone through.
    #[serde(rename = "complete")]
    pub is_complete: bool,
}

/// An entity's place in the world in each of the next ticks, as long as it exists.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Trails {
    /// As it was.
    pub recorded: Vec<Vec3>,
    /// As a replay would have it now.
    pub predicted: Vec<Vec3>,
    /// Why that replay would end early.
    pub problem: Option<String>,
}

/// What a scout reports, with the number of its errand.
pub(super) struct Finding(u64, Found);

enum Found {
    Readings(Vec<(u64, Vec3)>),
    AllRead,
    Trails(Trails),
}

struct Series {
    pin: Pin,
    /// By tick; NaN where it is not known.
    values: Vec<f32>,
    /// The scout that goes through the history.
    survey: Option<(u64, Errand)>,
}

pub(super) struct Insights {
    pub findings: Receiver<Finding>,
    reports: Sender<Finding>,
    errand_count: u64,
    series: Vec<Series>,
    trails: Option<Trails>,
    trail_errand: Option<(u64, Errand)>,
    are_trails_stale: bool,
    profile: Vec<Cost>,
    published: Arc<Timeline>,
    next_publish: Instant,
    next_profile: Instant,
}

impl Default for Insights {
    fn default() -> Self {
        let (reports, findings) = crossbeam_channel::unbounded();
        let (errand_count, series, trails, trail_errand, are_trails_stale, profile, published) =
            Default::default();
        let (next_publish, next_profile) = (Instant::now(), Instant::now());
        Self {
            findings,
            reports,
            errand_count,
            series,
            trails,
            trail_errand,
            are_trails_stale,
            profile,
            published,
            next_publish,
            next_profile,
        }
    }
}

impl Series {
    fn set(&mut self, frame: u64, reading: Vec3) {
        self.values.resize(self.values.len().max(frame as usize + 1), f32::NAN);
        self.values[frame as usize] = reading.x;
    }

    fn plot(&self, first: u64) -> Plot {
        let known = (0..)
            .zip(self.values.iter().copied())
            .skip(first as usize)
            .filter(|it| it.1.is_finite());
        let mut points: Vec<(u64, f32)> = known.collect();
        if points.len() > MAX_PLOT_POINTS {
            let by_value = |a: &&(u64, f32), b: &&(u64, f32)| a.1.total_cmp(&b.1);
            let stretches = points.chunks(points.len().div_ceil(MAX_PLOT_POINTS / 2));
            let extremes =
                stretches.flat_map(|it| [it.iter().min_by(by_value), it.iter().max_by(by_value)]);
            points = extremes.flatten().copied().collect();
            points.sort_by_key(|(frame, _)| *frame);
        }
        Plot { pin: self.pin.clone(), points, is_complete: self.survey.is_none() }
    }
}

impl Insights {
    pub(super) fn probes(&self) -> Vec<Probe> {
        self.series.iter().map(|series| Probe::Field(series.pin.clone())).collect()
    }

    /// Takes the live readings of [`Self::probes`].
    pub(super) fn note(&mut self, readings: Vec<(u64, Vec<Vec3>)>) {
        for (frame, readings) in readings {
            self.series
                .iter_mut()
                .zip(readings)
                .for_each(|(series, reading)| series.set(frame, reading));
        }
    }

    pub(super) fn hear(&mut self, Finding(errand, found): Finding) {
        let is_it =
            |known: &Option<(u64, Errand)>| known.as_ref().is_some_and(|(id, _)| *id == errand);
        match (found, self.series.iter_mut().find(|series| is_it(&series.survey))) {
            (Found::Readings(readings), Some(series)) => {
                readings.into_iter().for_each(|(frame, it)| series.set(frame, it))
            }
            (Found::AllRead, Some(series)) => series.survey = None,
            (Found::Trails(trails), _) if is_it(&self.trail_errand) => {
                (self.trails, self.trail_errand) = (Some(trails), None)
            }
            _ => {}
        }
    }

    /// They are of another tick or entity.
    pub(super) fn forget_trails(&mut self) {
        self.trails = None;
        self.renew_trails();
    }

    /// They stay until there are new ones, so that a drag does not flicker.
    pub(super) fn renew_trails(&mut self) {
        (self.trail_errand, self.are_trails_stale) = (None, true);
    }

    pub(super) fn unpin_all(&mut self) {
        self.series.clear();
    }

    /// The pins stay for the next play.
    pub(super) fn end_play(&mut self) {
        self.series
            .iter_mut()
            .for_each(|series| (series.values, series.survey) = Default::default());
        self.profile.clear();
        self.forget_trails();
    }
}

impl Engine {
    pub(super) fn pin(&mut self, pin: Pin, is_pinned: bool) -> Result<(), Trouble> {
        self.insights.series.retain(|series| series.pin != pin);
        if !is_pinned {
            return Ok(());
        }
        for entity in self.inspect(Some(pin.entity.clone()))? {
            let value = entity.get(&pin.component, &pin.path)?;
            if value.as_f64().is_none() && !matches!(value, crate::value::Value::Bool(_)) {
                return Err(format!(
                    "only a number can be plotted, and `{}` is {}",
                    pin.path,
                    value.brief()
                )
                .into());
            }
        }
        if self.insights.series.len() == MAX_PINS {
            return Err(format!("at most {MAX_PINS} fields can be plotted: unpin one").into());
        }
        let survey = self.survey(&pin);
        self.insights.series.push(Series { pin, values: Vec::new(), survey });
        Ok(())
    }

    /// The ticks after `frame` are about to be played anew.
    pub(super) fn note_new_future(&mut self, frame: u64) {
        self.insights.forget_trails();
        for mut series in std::mem::take(&mut self.insights.series) {
            series.values.truncate(frame as usize + 1);
            series.survey = series.survey.and_then(|_| self.survey(&series.pin));
            self.insights.series.push(series);
        }
    }

    fn survey(&mut self, pin: &Pin) -> Option<(u64, Errand)> {
        let played = self.play.as_ref()?.history.segments().filter(|it| it.end > it.frame);
        let (segments, probe): (Vec<Segment<Build>>, _) =
            (played.rev().cloned().collect(), Probe::Field(pin.clone()));
        self.send_scout(move |scout, report| {
            // A segment that faults leaves a gap, and no runner that could go on.
            let surveyed = segments.iter().map_while(|segment| scout.survey(segment, &probe).ok());
            surveyed.for_each(|readings| report(Found::Readings(readings)));
            report(Found::AllRead);
        })
    }

    fn send_scout(
        &mut self,
        work: impl FnOnce(&mut Scout, &dyn Fn(Found)) + Send + 'static,
    ) -> Option<(u64, Errand)> {
        self.insights.errand_count += 1;
        let (id, reports) = (self.insights.errand_count, self.insights.reports.clone());
        let texts = self.play.as_ref()?.assets.texts.all();
        // Nobody listens once the session has ended.
        let work =
            move |scout: &mut Scout| work(scout, &|found| drop(reports.send(Finding(id, found))));
        Some((id, Scout::send(self.runner_options(), texts, work)))
    }

    fn trace_trails(&mut self) -> Option<(u64, Errand)> {
        let (probe, newest) =
            (Probe::Position(self.viewer.selected()?.to_owned()), self.builds.current.clone()?);
        let play = self.play.as_ref()?;
        let (past, from) = (play.rewind.past.clone()?, play.frame);
        let reach = from + (TRAIL_SECONDS * play.origin.tick_rate) as u64;
        let to = play.rewind.looped.map(|(_, to)| to).filter(|&to| to > from).unwrap_or(reach);
        let crossed = play.history.segments().filter(|it| it.end > from && it.frame < to);
        let segments: Vec<Segment<Build>> = crossed.map(|it| it.up_to(it.end.min(to))).collect();
        let plan = self.plan(true).ok()?;
        self.send_scout(move |scout, report| {
            if !scout.linger(TRAIL_DELAY) {
                return;
            }
            let mut trails = Trails::default();
            let recorded =
                segments.iter().map_while(|segment| scout.survey(segment, &probe).ok()).flatten();
            let unbroken = recorded
                .filter(|(frame, _)| *frame > from)
                .zip(from + 1..)
                .take_while(|((frame, _), due)| frame == due);
            trails.recorded =
                unbroken.map(|((_, at), _)| at).take_while(|at| at.is_finite()).collect();

            let predict = || {
                let how = if past.build == newest { Restore::Recover } else { Restore::Reload };
                scout.open(&newest, Some((past.checkpoint, how)))?;
                let to = to.min(plan.end);
                let (script, _) =
                    plan.begin(|action| scout.ask(&Request::Act(action)).map(drop))?;
                let (watch, mut script) =
                    (Watch { probes: vec![probe], ..Watch::default() }, &script[..]);
                // Tick by tick, so that a fault leaves the way up to it.
                for frame in from..to {
                    let due =
                        script.split_off(..script.partition_point(|entry| entry.frame <= frame));
                    let notes = play_log(
                        &mut |it| scout.ask(it),
                        (frame, frame + 1),
                        due.unwrap_or_default(),
                        &watch,
                    )?;
                    let Some(at) =
                        notes.readings.first().map(|it| it.1[0]).filter(|at| at.is_finite())
                    else {
                        break;
                    };
                    trails.predicted.push(at);
                }
                Ok(())
            };
            trails.problem = predict().err().map(|trouble| scout.explain(trouble));
            report(Found::Trails(trails));
        })
    }

    pub(super) fn timeline(&mut self) -> Result<Timeline, Trouble> {
        let is_running = self.play.as_ref().is_some_and(|play| play.next_tick().is_some());
        let is_in_present = self.play.as_ref().is_some_and(|play| play.rewind.past.is_none());
        if is_in_present
            && self.runner.is_some()
            && (!is_running || self.insights.next_profile <= Instant::now())
        {
            self.insights.next_profile = Instant::now() + PROFILE_EVERY;
            match self.ask(&Request::Profile)? {
                Answer::Profile(costs) if !costs.is_empty() => self.insights.profile = costs,
                _ => {}
            }
        }
        let first = self.play.as_ref().map_or(0, |play| play.history.first());
        let tuning = self.play.iter().flat_map(|play| &play.rewind.tuning);
        Ok(Timeline {
            marks: self.link.marks.since(first),
            tuning: tuning.map(ToString::to_string).collect(),
            has_newer_code: self.shown_build() != self.builds.current.as_ref(),
            plots: self.insights.series.iter().map(|series| series.plot(first)).collect(),
            trails: self.insights.trails.clone(),
            profile: self.insights.profile.clone(),
        })
    }

    pub(super) fn publish_timeline(&mut self) {
        if std::mem::take(&mut self.insights.are_trails_stale) {
            self.insights.trail_errand = self.trace_trails();
        }
        let is_running = self.play.as_ref().is_some_and(|play| play.next_tick().is_some());
        if !self.options.views
            || !self.options.edits
            || is_running && Instant::now() < self.insights.next_publish
        {
            return;
        }
        self.insights.next_publish = Instant::now() + PUBLISH_EVERY;
        match self.timeline() {
            Ok(timeline) if timeline == *self.insights.published => {}
            Ok(timeline) => {
                self.insights.published = Arc::new(timeline);
                self.link.emit(Event::Timeline(Arc::clone(&self.insights.published)));
            }
            Err(trouble) => drop(self.deal_with(trouble)),
        }
    }
}
