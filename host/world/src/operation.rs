//! What can be done to a game from outside, between two ticks.

use rekindle_model::catalog::Digest;
use rekindle_model::edit::Edit;
use rekindle_model::input::InputEvent;
use rekindle_model::presentation::Recipient;
use rekindle_model::scene::Arrangement;
use rekindle_model::value::Value;
use serde::{Deserialize, Serialize};

/// All that a world depends on besides its ticks, and so all that the tick log holds besides them.
/// Recordings store it as JSON, so its names and those of all that it holds are a file format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    /// The first `start`s run, unless they have.
    Begin,
    Edit(Edit),
    /// One that makes entities. The id is chosen outside, so that a replay gives the same one.
    Add {
        id: String,
        what: Arrangement,
    },
    Arrange(Arrangement),
    Send(OutsideMessage),
    Input(Vec<InputEvent>),
    /// A file or a setting has changed.
    Catalog(Digest),
}

impl std::fmt::Display for Operation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Edit(edit) => write!(f, "{}: {}", edit.entity, edit.change),
            Self::Add { what: arrangement, .. } | Self::Arrange(arrangement) => arrangement.fmt(f),
            Self::Send(message) => write!(f, "send `{}`", message.topic),
            Self::Begin => f.write_str("start"),
            Self::Input(_) => f.write_str("input"),
            Self::Catalog(_) => f.write_str("a file has changed"),
        }
    }
}

/// A message from outside the game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutsideMessage {
    /// Where it goes.
    pub to: Recipient,
    /// Its topic.
    pub topic: String,
    /// What it carries; `Null` for nothing.
    pub payload: Value,
}
