//! The path of an entity from the past tick that is shown: as it was, and as a replay would have it.

use crate::api::error::SessionError;
use crate::api::timeline::Trails;
use crate::build::Build;
use crate::history::Segment;
use crate::play::plan::Plan;
use crate::runtime::connection::Connection;
use crate::runtime::spare::{Job, SpareRunner};
use crate::timeline::surveyor::Surveyor;
use crossbeam_channel::{Receiver, Sender};
use glam::Vec3;
use rekindle_world::{Probe, Restore, TickOptions};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

/// How far a trail reaches, unless there is a loop.
const TRAIL_SECONDS: f64 = 5.0;
/// While the user scrubs, no trail is begun.
const TRAIL_DELAY: Duration = Duration::from_millis(60);

/// Keeps a runner at hand, so that the trail can follow a drag.
pub(super) struct Tracer {
    _job: Job,
    pub found: Receiver<Trails>,
    plans: Sender<Plan>,
    /// The build, how many texts it knows, and the last tick. With others it is of no use.
    basis: (Build, usize, u64),
}

impl Tracer {
    /// `None` unless the past is shown. `earlier` was for the same entity and tick.
    pub(super) fn trace(
        earlier: Option<Self>,
        entity: &str,
        newest: &Build,
        surveyor: &Surveyor<'_>,
    ) -> Option<Self> {
        let (play, probe) = (surveyor.play, Probe::Position(entity.to_owned()));
        let (past, from) = (play.past()?.clone(), play.frame());
        let reach = from + (TRAIL_SECONDS * play.origin().tick_rate) as u64;
        let to = play.looped().map(|(_, to)| to).filter(|&to| to > from).unwrap_or(reach);
        let basis = (newest.clone(), surveyor.runtime.text_count(), to);
        let tracer = earlier.filter(|it| it.basis == basis).unwrap_or_else(|| {
            let crossed = play.history().segments().filter(|it| it.end > from && it.frame < to);
            let segments: Vec<Segment<Build>> =
                crossed.map(|it| it.up_to(it.end.min(to))).collect();
            let ((plans, wanted), newest) = (crossbeam_channel::unbounded(), newest.clone());
            let (job, found) = surveyor.spawn(move |spare, report| {
                if !spare.linger(TRAIL_DELAY) {
                    return;
                }
                let recorded = recorded(spare, &segments, &probe, from);
                let how = if past.build == newest { Restore::Recover } else { Restore::Reload };
                let mut is_sound = false;
                // Each that is begun is finished, and of those that came meanwhile only the last counts.
                while let Ok(plan) =
                    wanted.recv().map(|first| wanted.try_iter().last().unwrap_or(first))
                {
                    let (mut predicted, checkpoint) = (Vec::new(), Arc::clone(&past.checkpoint));
                    let restored = match is_sound {
                        true => spare.restore(&newest, checkpoint, how),
                        false => spare.open(&newest, Some((checkpoint, how))),
                    };
                    let outcome = restored.and_then(|()| {
                        predict(spare, plan, probe.clone(), from..to, &mut predicted)
                    });
                    is_sound = outcome.is_ok();
                    let problem = outcome.err().map(|error| spare.explain(error));
                    report(Trails { recorded: recorded.clone(), predicted, problem });
                }
            });
            Self { _job: job, found, plans, basis }
        });
        // Without a thread there is no trail.
        let _ = tracer.plans.send(play.plan(true));
        Some(tracer)
    }
}

fn recorded(
    spare: &mut SpareRunner,
    segments: &[Segment<Build>],
    probe: &Probe,
    from: u64,
) -> Vec<Vec3> {
    let readings = segments.iter().map_while(|segment| spare.survey(segment, probe).ok()).flatten();
    let unbroken = readings
        .filter(|(frame, _)| *frame > from)
        .zip(from + 1..)
        .take_while(|((frame, _), due)| frame == due);
    unbroken.map(|((_, at), _)| at).take_while(|at| at.is_finite()).collect()
}

/// It goes tick by tick, so that a fault leaves the way up to it.
fn predict(
    spare: &mut SpareRunner,
    plan: Plan,
    probe: Probe,
    ticks: Range<u64>,
    way: &mut Vec<Vec3>,
) -> Result<(), SessionError> {
    let (end, later) = (ticks.end.min(plan.end), plan.begin(spare)?.later);
    let (options, mut later) =
        (TickOptions { probes: vec![probe], ..TickOptions::default() }, &later[..]);
    for frame in ticks.start..end {
        let due = later.split_off(..later.partition_point(|entry| entry.frame <= frame));
        let report = spare.play_log(due.unwrap_or_default(), frame + 1, &options)?;
        let Some(at) = report.readings.first().map(|it| it.1[0]).filter(|at| at.is_finite()) else {
            break;
        };
        way.push(at);
    }
    Ok(())
}
