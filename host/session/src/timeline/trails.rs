//! The path of an entity from the past tick that is shown: as it was, and as a replay would have it.

use crate::api::error::SessionError;
use crate::api::timeline::Trails;
use crate::build::Build;
use crate::history::Segment;
use crate::play::plan::Plan;
use crate::runtime::connection::Connection;
use crate::runtime::spare::{Job, SpareRunner};
use crate::timeline::surveyor::Surveyor;
use crossbeam_channel::Receiver;
use glam::Vec3;
use rekindle_world::{Probe, Restore, TickOptions};
use std::ops::Range;
use std::time::Duration;

/// How far a trail reaches, unless there is a loop.
const TRAIL_SECONDS: f64 = 5.0;
/// While the user scrubs or drags, no trail is begun.
const TRAIL_DELAY: Duration = Duration::from_millis(60);

/// `None` unless the past is shown.
pub(crate) fn trace(
    entity: &str,
    newest: Build,
    surveyor: &Surveyor<'_>,
) -> Option<(Job, Receiver<Trails>)> {
    let (play, probe) = (surveyor.play, Probe::Position(entity.to_owned()));
    let (past, from) = (play.past()?.clone(), play.frame());
    let reach = from + (TRAIL_SECONDS * play.origin().tick_rate) as u64;
    let to = play.looped().map(|(_, to)| to).filter(|&to| to > from).unwrap_or(reach);
    let crossed = play.history().segments().filter(|it| it.end > from && it.frame < to);
    let segments: Vec<Segment<Build>> = crossed.map(|it| it.up_to(it.end.min(to))).collect();
    let plan = play.plan(true);
    Some(surveyor.spawn(move |spare, report| {
        if !spare.linger(TRAIL_DELAY) {
            return;
        }
        let mut trails =
            Trails { recorded: recorded(spare, &segments, &probe, from), ..Trails::default() };
        let how = if past.build == newest { Restore::Recover } else { Restore::Reload };
        let predicted = spare
            .open(&newest, Some((past.checkpoint, how)))
            .and_then(|()| predict(spare, plan, probe, from..to, &mut trails.predicted));
        trails.problem = predicted.err().map(|error| spare.explain(error));
        report(trails);
    }))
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
        let report = spare.play_log((frame, frame + 1), due.unwrap_or_default(), &options)?;
        let Some(at) = report.readings.first().map(|it| it.1[0]).filter(|at| at.is_finite()) else {
            break;
        };
        way.push(at);
    }
    Ok(())
}
