use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::Arc;

const MAX_PER_KIND: usize = 1000;
const MAX_TEXT_CHARS: usize = 200;

/// Something to show on the timeline.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Mark {
    /// The tick.
    pub frame: u64,
    /// What happened.
    pub kind: MarkKind,
    /// The first such thing in that tick, in words.
    pub text: Arc<str>,
}

/// The sorts of [`Mark`], the least important first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum MarkKind {
    Log,
    Edit,
    Reload,
    Fault,
}

/// One mark of each kind per tick, and only so many of a kind.
#[derive(Default)]
pub(crate) struct Marks(BTreeMap<MarkKind, BTreeMap<u64, Arc<str>>>);

impl Marks {
    pub(crate) fn add(&mut self, frame: u64, kind: MarkKind, text: &dyn std::fmt::Display) {
        let marks = self.0.entry(kind).or_default();
        let shorten =
            || rekindle_model::diagnostic::shortened(&text.to_string(), MAX_TEXT_CHARS).into();
        marks.entry(frame).or_insert_with(shorten);
        if marks.len() > MAX_PER_KIND {
            marks.pop_first();
        }
    }

    pub(crate) fn forget_after(&mut self, frame: u64) {
        self.0.values_mut().for_each(|marks| drop(marks.split_off(&(frame + 1))));
    }

    pub(crate) fn since(&self, first: u64) -> Vec<Mark> {
        let of_kind = |(&kind, marks): (&MarkKind, &BTreeMap<u64, Arc<str>>)| {
            let mark =
                |(&frame, text): (&u64, &Arc<str>)| Mark { frame, kind, text: Arc::clone(text) };
            marks.range(first..).map(mark).collect::<Vec<Mark>>()
        };
        self.0.iter().flat_map(of_kind).collect()
    }
}
