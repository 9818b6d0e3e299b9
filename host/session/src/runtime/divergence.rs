//! Notices that a tick, played again, has not come out as it had before.

use crate::build::Build;
use crate::history::Segment;
use crate::recording::verdict::USUAL_SUSPECTS;
use rekindle_world::{TickReport, columns};

pub(crate) struct Divergence {
    pub frame: u64,
    pub message: String,
}

pub(crate) fn divergence(segment: &Segment<Build>, report: &TickReport) -> Option<Divergence> {
    let (frame, column) = segment.divergence(&report.tick_hashes)?;
    let field = columns(&segment.build.schema).nth(column);
    let what = field.map(|(behaviour, field)| format!("{behaviour}.{field}"));
    let what = what.as_deref().unwrap_or("a built-in component, a name, a parent or a switch");
    let message = format!(
        "{what} is not deterministic: it came out differently when tick {frame} was \
         played again; {USUAL_SUSPECTS}"
    );
    Some(Divergence { frame, message })
}
