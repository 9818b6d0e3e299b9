//! Fields that are plotted over time. The past of a new one is read on a spare runner.

use crate::api::timeline::Plot;
use crate::build::Build;
use crate::history::Segment;
use crate::runtime::spare::Job;
use crate::timeline::surveyor::Surveyor;
use crossbeam_channel::Receiver;
use glam::Vec3;
use rekindle_model::value::Value;
use rekindle_world::{Pin, Probe};

const MAX_PINS: usize = 8;
const MAX_PLOT_POINTS: usize = 1000;

#[derive(Default)]
pub(crate) struct Plots(Vec<Series>);

struct Series {
    pin: Pin,
    /// By tick; NaN where it is not known.
    values: Vec<f32>,
    survey: Option<Survey>,
}

/// The job that goes through the history, and the ticks and readings that it finds.
type Survey = (Job, Receiver<Vec<(u64, Vec3)>>);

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

impl Plots {
    pub(crate) fn probes(&self) -> Vec<Probe> {
        self.0.iter().map(|series| Probe::Field(series.pin.clone())).collect()
    }

    pub(crate) fn plot(&self, first: u64) -> Vec<Plot> {
        self.0.iter().map(|series| series.plot(first)).collect()
    }

    /// `value` is what the field holds now.
    pub(crate) fn pin(
        &mut self,
        pin: Pin,
        value: &Value,
        play: Option<Surveyor<'_>>,
    ) -> Result<(), String> {
        if value.as_f64().is_none() && !matches!(value, Value::Bool(_)) {
            return Err(format!(
                "only a number can be plotted, and `{}` is {}",
                pin.path,
                value.brief()
            ));
        }
        self.unpin(&pin);
        if self.0.len() == MAX_PINS {
            return Err(format!("at most {MAX_PINS} fields can be plotted: unpin one"));
        }
        let survey = play.map(|surveyor| survey(&pin, &surveyor));
        self.0.push(Series { pin, values: Vec::new(), survey });
        Ok(())
    }

    pub(crate) fn unpin(&mut self, pin: &Pin) {
        self.0.retain(|series| series.pin != *pin);
    }

    /// Takes the live readings of [`Self::probes`].
    pub(crate) fn note(&mut self, readings: Vec<(u64, Vec<Vec3>)>) {
        for (frame, readings) in readings {
            self.0
                .iter_mut()
                .zip(readings)
                .for_each(|(series, reading)| series.set(frame, reading));
        }
    }

    /// Takes what the surveys have found.
    pub(crate) fn collect(&mut self) {
        for series in &mut self.0 {
            while let Some((_, found)) = &series.survey {
                match found.try_recv() {
                    Ok(readings) => {
                        readings.into_iter().for_each(|(frame, it)| series.set(frame, it))
                    }
                    Err(error) if error.is_empty() => break,
                    Err(_) => series.survey = None,
                }
            }
        }
    }

    /// The ticks after `frame` are about to be played anew.
    pub(crate) fn forget_after(&mut self, frame: u64, surveyor: &Surveyor<'_>) {
        for series in &mut self.0 {
            series.values.truncate(frame as usize + 1);
            series.survey = series.survey.take().map(|_| survey(&series.pin, surveyor));
        }
    }

    /// The pins stay for the next play.
    pub(crate) fn end_play(&mut self) {
        self.0.iter_mut().for_each(|series| (series.values, series.survey) = Default::default());
    }
}

fn survey(pin: &Pin, surveyor: &Surveyor<'_>) -> Survey {
    let played = surveyor.play.history().segments().filter(|it| it.end > it.frame);
    let (segments, probe): (Vec<Segment<Build>>, _) =
        (played.rev().cloned().collect(), Probe::Field(pin.clone()));
    surveyor.spawn(move |spare, report| {
        // A segment that faults leaves a gap, and no runner that could go on.
        segments.iter().map_while(|segment| spare.survey(segment, &probe).ok()).for_each(report);
    })
}
