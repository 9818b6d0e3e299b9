//! Plays a stretch of log to a runner, whichever that is.

use super::link::Trouble;
use super::reload::Build;
use crate::history::{Entry, Segment};
use crate::runner::{Answer, Request};
use crate::world::{Notes, Watch, columns};
use std::time::Duration;

/// The way to a runner.
pub(super) type Ask<'a> = &'a mut dyn FnMut(&Request) -> Result<Answer, Trouble>;

/// Takes a world from tick `from` to `to`, and does what `log` says on the way. What the world
/// refuses is left out, as under other code it may.
pub(super) fn play_log<'a>(
    ask: Ask<'_>,
    (mut from, to): (u64, u64),
    log: impl IntoIterator<Item = &'a Entry>,
    watch: &Watch,
) -> Result<Notes, Trouble> {
    let mut notes = Notes::default();
    let stops = log.into_iter().map(|entry| (entry.frame, Some(&entry.action)));
    for (frame, action) in stops.chain([(to, None)]) {
        if frame > from {
            let request =
                Request::Tick { count: frame - from, budget: Duration::MAX, watch: watch.clone() };
            let Answer::Ticked(_, more) = ask(&request)? else { return Err(Trouble::garbled()) };
            notes.append(more);
            from = frame;
        }
        match action.map(|action| ask(&Request::Act(action.clone()))) {
            None | Some(Ok(_) | Err(Trouble::Refused(_))) => {}
            Some(Err(trouble)) => return Err(trouble),
        }
    }
    Ok(notes)
}

/// A tick that did not come out as it had before.
pub(super) struct Divergence {
    pub frame: u64,
    pub message: String,
}

/// What to say of code that does not do the same twice.
pub(super) const USUAL_SUSPECTS: &str =
    "look for the clock, a static, a `skip` field, I/O, or the order of a `HashMap`";

pub(super) fn divergence(segment: &Segment<Build>, notes: &Notes) -> Option<Divergence> {
    let (frame, column) = segment.divergence(&notes.prints)?;
    let field = columns(&segment.build.schema).nth(column);
    let what = field.map(|(behaviour, field)| format!("{behaviour}.{field}"));
    let what = what.as_deref().unwrap_or("a built-in component, a name, a parent or a switch");
    let message = format!(
        "{what} is not deterministic: it came out differently when tick {frame} was \
         played again; {USUAL_SUSPECTS}"
    );
    Some(Divergence { frame, message })
}
