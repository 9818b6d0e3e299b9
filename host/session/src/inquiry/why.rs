//! Finds the last change of a field: it plays one segment after another, from the newest back.

use super::explain::explain;
use crate::api::error::SessionError;
use crate::api::explanation::{Cause, Explanation};
use crate::build::Build;
use crate::history::Segment;
use crate::project::Project;
use crate::recording::verdict::USUAL_SUSPECTS;
use crate::runtime::connection::{Connection, garbled};
use crate::runtime::divergence::divergence;
use crate::runtime::spare::SpareRunner;
use rekindle_model::value::Value;
use rekindle_runner::Request;
use rekindle_world::{Hashing, Pin, Restore, TickOptions, Watched, Write, Writer};

pub(crate) struct WhySearch {
    pub pin: Pin,
    /// Its value in the tick that is shown.
    pub shown: Value,
    /// Whether that tick is a past one with edits, which no segment has yet.
    pub is_tuned: bool,
    /// Those that lead to that tick, oldest first.
    pub segments: Vec<Segment<Build>>,
    pub project: Project,
}

impl WhySearch {
    pub(crate) fn run(&self, spare: &mut SpareRunner) -> Result<Explanation, SessionError> {
        // What the field held as the next segment began.
        let (mut held, mut next) = (self.shown.clone(), None);
        for segment in self.segments.iter().rev() {
            let Watched { first, last, write } = self.replay(spare, segment)?;
            if last.as_ref() != Some(&held) {
                let write = Write {
                    frame: segment.end,
                    before: last,
                    after: held,
                    writer: Writer::Operation(None),
                };
                return self.explain_gap(spare, write, segment, next);
            }
            if let Some(write) = write {
                let warning = doubt(spare, segment)?;
                return Ok(Explanation { warning, ..self.explain(write, segment) });
            }
            (held, next) = (first.ok_or_else(garbled)?, Some(segment));
        }
        let oldest = next.ok_or_else(garbled)?;
        let unchanged = Write {
            frame: oldest.frame,
            before: Some(held.clone()),
            after: held,
            writer: Writer::Engine,
        };
        Ok(Explanation { cause: Cause::None, ..self.explain(unchanged, oldest) })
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
            None if self.is_tuned => Ok(self.explain(write, segment)),
            Some(next) if next.build != segment.build => {
                // Doing the reload again tells a hook's work from the migration's.
                self.replay(spare, segment)?;
                let checkpoint = spare.checkpoint()?;
                spare.restore(&next.build, checkpoint, Restore::RecoverQuietly)?;
                let by_hook = self.watch(spare, |spare| spare.tell(&Request::GreetNewCode))?.write;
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
