//! What a game tells of the fields that it is asked to watch.

use crate::operation::Operation;
use rekindle_model::value::Value;
use serde::{Deserialize, Serialize};

/// What has become of a field while it was watched. It has no value while it does not exist.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Watched {
    pub first: Option<Value>,
    pub last: Option<Value>,
    /// The last few changes in the last tick that had any, oldest first. Its removal ends them.
    pub writes: Vec<Write>,
}

/// One change of a field.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Write {
    pub frame: u64,
    pub before: Option<Value>,
    pub after: Value,
    pub writer: Writer,
}

/// What changes a field.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum Writer {
    Hook(Box<HookCall>),
    Physics,
    /// A sprite's clip, or the bone of a socket.
    Animation,
    /// The loading of a scene.
    Scene,
    /// The removal of the entity that it referred to.
    Removal,
    /// It is `None` until the operation is done.
    Operation(Option<Box<Operation>>),
    /// Any other work of a tick.
    #[default]
    Engine,
}

/// One hook of one script.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HookCall {
    pub entity: String,
    pub behaviour: String,
    /// As the SDK names it, or else `coroutine` or `button`.
    pub hook: String,
    /// The routine of a coroutine, or the method of a button.
    pub function: Option<String>,
    /// A message's topic.
    pub topic: Option<String>,
    /// The entity that sent a message, unless it came from outside the game.
    pub sender: Option<String>,
    /// The other entity of a collision.
    pub other: Option<String>,
}
