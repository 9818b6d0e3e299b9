//! What came of testing a recording.

use super::outcome::Difference;
use serde::Serialize;
use std::fmt;

/// What to say of code that does not do the same twice.
pub(crate) const USUAL_SUSPECTS: &str =
    "look for the clock, a static, a `skip` field, I/O, or the order of a `HashMap`";

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case", tag = "verdict")]
pub enum Verdict {
    /// It plays as recorded.
    Passed {
        /// Its length.
        frames: u64,
    },
    /// It plays otherwise.
    Differs(Difference),
    /// It played otherwise, and that is now what it expects.
    Blessed(Difference),
    /// Two runs of the same code differ from each other.
    NotDeterministic(Difference),
    /// A behaviour faulted.
    Faulted {
        /// The tick.
        frame: u64,
        /// The fault in words.
        message: String,
    },
}

impl Verdict {
    /// The tick to look at, if the recording has failed.
    pub fn failed_at(&self) -> Option<u64> {
        match self {
            Self::Passed { .. } | Self::Blessed(_) => None,
            Self::Differs(difference) | Self::NotDeterministic(difference) => {
                Some(difference.frame)
            }
            Self::Faulted { frame, .. } => Some(*frame),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Passed { frames } => write!(f, "{frames} ticks as recorded"),
            Self::Differs(difference) => difference.fmt(f),
            Self::Blessed(difference) => write!(f, "accepted that {difference}"),
            Self::NotDeterministic(difference) => {
                write!(
                    f,
                    "the game is not deterministic: between two runs, {difference}; {USUAL_SUSPECTS}"
                )
            }
            Self::Faulted { message, .. } => f.write_str(message),
        }
    }
}
