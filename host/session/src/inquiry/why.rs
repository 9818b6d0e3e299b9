//! Finds the last change of a field: it plays the history again in stretches, from the newest back.

use super::explain::explain;
use crate::api::error::SessionError;
use crate::api::explanation::{Cause, Explanation};
use crate::build::Build;
use crate::history::{Entry, Segment};
use crate::project::Project;
use crate::recording::verdict::USUAL_SUSPECTS;
use crate::runtime::connection::{Connection, garbled};
use crate::runtime::divergence::divergence;
use crate::runtime::spare::SpareRunner;
use rekindle_model::value::Value;
use rekindle_runner::Request;
use rekindle_world::{Hashing, Pin, Restore, TickOptions, Watched, Write, Writer};

const MAX_RUNNERS: usize = 8;
/// Restoring a checkpoint takes as long as some ten ticks, so several segments are played in one go.
const MAX_SEGMENTS_AT_ONCE: usize = 12;

pub(crate) struct WhySearch {
    pub pin: Pin,
    /// Its value in the tick that is shown.
    pub shown: Value,
    /// The edits made in the past, which no segment has yet.
    pub tuning: Vec<Entry>,
    /// Those that lead to that tick, oldest first.
    pub segments: Vec<Segment<Build>>,
    pub project: Project,
}

impl WhySearch {
    pub(crate) fn run(&self, spare: &mut SpareRunner) -> Result<Explanation, SessionError> {
        let tuned = self.tuned_segment(spare)?;
        let stretches =
            stretches(self.segments.iter().rev().skip(usize::from(tuned.is_some())), tuned);
        let (wanted, work) = crossbeam_channel::unbounded();
        let ask = |stretch| {
            let (sender, result) = crossbeam_channel::bounded(1);
            // The receiver is still here.
            let _ = wanted.send((stretch, sender));
            (stretch, result)
        };
        let results: Vec<_> = stretches.iter().map(ask).collect();
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        std::thread::scope(|scope| {
            for (mut spare, work) in
                (0..cores.min(MAX_RUNNERS).min(results.len())).map(|_| (spare.sibling(), &work))
            {
                // It ends once its results are no longer wanted.
                scope.spawn(move || {
                    work.try_iter().all(|(stretch, sender)| {
                        let seen =
                            self.replay(&mut spare, stretch).map_err(|error| spare.refusal(error));
                        sender.send(seen).is_ok()
                    })
                });
            }
            self.conclude(
                spare,
                results.into_iter().map(|(stretch, result)| {
                    (stretch, move || result.recv().map_err(|_| garbled())?)
                }),
            )
        })
    }

    /// Goes through what has been seen in each stretch, as far as that takes.
    fn conclude<'a>(
        &self,
        spare: &mut SpareRunner,
        stretches: impl Iterator<
            Item = (&'a Segment<Build>, impl FnOnce() -> Result<Watched, SessionError>),
        >,
    ) -> Result<Explanation, SessionError> {
        // What the field held as the next segment began, and the changes so far, which are of one tick.
        let (mut held, mut next, mut found) =
            (Some(self.shown.clone()), None, Vec::<Explanation>::new());
        let mut warning = None;
        for (segment, seen) in stretches {
            let Some(after) =
                held.take().filter(|_| found.first().is_none_or(|it| it.frame == segment.end))
            else {
                break;
            };
            let Watched { first, last, writes } = seen()?;
            if last.as_ref() != Some(&after) {
                let write = Write {
                    frame: segment.end,
                    before: last,
                    after,
                    writer: Writer::Operation(None),
                };
                found.push(self.explain_gap(spare, write, segment, next)?);
            }
            if let Some(write) = writes.last().filter(|_| found.is_empty()) {
                let own = self
                    .segments
                    .iter()
                    .find(|it| it.frame >= segment.frame && it.end >= write.frame);
                warning = own.map(|it| doubt(spare, it)).transpose()?.flatten();
            }
            let frame = found.first().map(|it| it.frame);
            let of_that_tick =
                writes.into_iter().rev().filter(|it| frame.is_none_or(|frame| it.frame == frame));
            found.extend(of_that_tick.map(|it| self.explain(it, segment)));
            (held, next) = (first, Some(segment));
        }
        if !found.is_empty() {
            let last = found.remove(0);
            return Ok(Explanation { warning, earlier: found, ..last });
        }
        let held = held.ok_or_else(garbled)?;
        let oldest = next.ok_or_else(garbled)?;
        let unchanged = Write {
            frame: oldest.frame,
            before: Some(held.clone()),
            after: held,
            writer: Writer::Engine,
        };
        Ok(Explanation { cause: Cause::None, ..self.explain(unchanged, oldest) })
    }

    /// The newest segment with the edits made in the past, if those are what is shown. A seek hides them.
    fn tuned_segment(
        &self,
        spare: &mut SpareRunner,
    ) -> Result<Option<Segment<Build>>, SessionError> {
        let Some(mut tuned) = self.segments.last().filter(|_| !self.tuning.is_empty()).cloned()
        else {
            return Ok(None);
        };
        tuned.log.extend_from_slice(&self.tuning);
        Ok((self.replay(spare, &tuned)?.last.as_ref() == Some(&self.shown)).then_some(tuned))
    }

    fn replay(
        &self,
        spare: &mut SpareRunner,
        segment: &Segment<Build>,
    ) -> Result<Watched, SessionError> {
        spare.go_to_start_of(segment)?;
        self.watch(spare, |spare| {
            spare.play_log(&segment.log, segment.end, &TickOptions::default()).map(drop)
        })
    }

    fn watch(
        &self,
        spare: &mut SpareRunner,
        work: impl FnOnce(&mut SpareRunner) -> Result<(), SessionError>,
    ) -> Result<Watched, SessionError> {
        spare.tell(&Request::Watch(vec![self.pin.clone()]))?;
        work(spare)?;
        spare.unwatch()?.pop().ok_or_else(garbled)
    }

    /// For a change between the end of a segment and what follows it.
    fn explain_gap(
        &self,
        spare: &mut SpareRunner,
        write: Write,
        segment: &Segment<Build>,
        next: Option<&Segment<Build>>,
    ) -> Result<Explanation, SessionError> {
        match next {
            None if !self.tuning.is_empty() => Ok(self.explain(write, segment)),
            Some(next) if next.build != segment.build => {
                // Doing the reload again tells a hook's work from the migration's.
                self.replay(spare, segment)?;
                let checkpoint = spare.checkpoint()?;
                spare.restore(&next.build, checkpoint, Restore::RecoverQuietly)?;
                let by_hook =
                    self.watch(spare, |spare| spare.tell(&Request::GreetNewCode))?.writes.pop();
                let write = by_hook.filter(|it| it.after == write.after).unwrap_or(write);
                Ok(Explanation { cause: Cause::Reload, ..self.explain(write, next) })
            }
            _ => {
                let (Pin { component, path, .. }, Segment { frame, end, .. }) =
                    (&self.pin, segment);
                Err(format!(
                    "{component}.{path} is not deterministic: it came out differently when ticks {frame} to {end} were played again; {USUAL_SUSPECTS}"
                )
                .into())
            }
        }
    }

    fn explain(&self, write: Write, segment: &Segment<Build>) -> Explanation {
        explain(self.pin.clone(), write, &segment.log, &segment.build.schema, &self.project)
    }
}

/// Joins segments that follow from each other, newest first. The nearest are short, as most answers lie near.
fn stretches<'a>(
    newest_first: impl Iterator<Item = &'a Segment<Build>>,
    first: Option<Segment<Build>>,
) -> Vec<Segment<Build>> {
    let (mut stretches, mut room) = (Vec::from_iter(first), 0);
    for segment in newest_first {
        let mut stretch = segment.without_hashes();
        match stretches
            .pop_if(|later| room > 0 && later.build == segment.build && !later.is_inherited)
        {
            Some(later) => {
                stretch.log.extend(later.log);
                (stretch.end, room) = (later.end, room - 1);
            }
            None => room = stretches.len().min(MAX_SEGMENTS_AT_ONCE - 1),
        }
        stretches.push(stretch);
    }
    stretches
}

/// Hashing costs more than the search, so only the segment with the answer is held against its past.
fn doubt(
    spare: &mut SpareRunner,
    segment: &Segment<Build>,
) -> Result<Option<String>, SessionError> {
    spare.go_to_start_of(segment)?;
    let options = TickOptions { hashing: Hashing::Affordably, ..TickOptions::default() };
    let report = spare.play_log(&segment.log, segment.end, &options)?;
    Ok(divergence(segment, &report).map(|it| it.message))
}
