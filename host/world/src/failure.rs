//! Why a call into a game did not do its work.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Failure {
    /// It was refused, and nothing changed.
    Refused(String),
    /// A behaviour stopped halfway, so the game cannot be trusted.
    Panicked(Panic),
    /// The same, because the game has passed one of the host's limits.
    Runaway(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Panic {
    pub message: String,
    /// Empty if the library did not say.
    pub file: String,
    pub line: u32,
}

impl Panic {
    pub fn without_place(message: String) -> Self {
        Self { message, file: String::new(), line: 0 }
    }
}

impl From<String> for Failure {
    fn from(reason: String) -> Self {
        Self::Refused(reason)
    }
}
