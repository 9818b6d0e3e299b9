//! The answer to "who set this?".

use rekindle_model::value::Value;
use rekindle_world::{HookCall, Pin};
use serde::Serialize;
use serde_json::{Value as Json, json};
use std::fmt;

/// The last change of a field.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// The field.
    pub of: Pin,
    /// The tick. Without a change, the first of the history.
    pub frame: u64,
    /// `None` if the field did not exist.
    pub before: Option<Value>,
    /// What it has held since.
    pub after: Value,
    /// What made it.
    pub cause: Cause,
    /// The hook, if one made it.
    pub hook: Option<HookCall>,
    /// The file of that hook or mod, and a line in it.
    pub source: Option<(String, u32)>,
    /// Why it may be wrong.
    pub warning: Option<String>,
    /// The changes before it in the same tick, the newest first.
    pub earlier: Vec<Explanation>,
}

/// What changes a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Cause {
    Script,
    Physics,
    Animation,
    Scene,
    Removal,
    Edit,
    Mod,
    Reload,
    Engine,
    /// It has not changed.
    None,
}

impl Explanation {
    pub(crate) fn to_json(&self) -> Json {
        let (hook, has_changed) = (self.hook.as_ref(), self.cause != Cause::None);
        json!({
            "of": self.of,
            "frame": has_changed.then_some(self.frame),
            "before": self.before,
            "after": self.after,
            "cause": self.cause,
            "entity": hook.map(|it| &it.entity),
            "behaviour": hook.map(|it| &it.behaviour),
            "hook": hook.map(|it| &it.hook),
            "function": hook.map(|it| &it.function),
            "topic": hook.map(|it| &it.topic),
            "sender": hook.map(|it| &it.sender),
            "other": hook.map(|it| &it.other),
            "file": self.source.as_ref().map(|it| &it.0),
            "line": self.source.as_ref().map(|it| it.1),
            "warning": self.warning,
            "earlier": self.earlier.iter().map(Self::to_json).collect::<Json>(),
            "text": self.to_string(),
        })
    }

    fn author(&self) -> String {
        let Some(HookCall { entity, behaviour, hook, function, topic, sender, other }) = &self.hook
        else {
            return match (self.cause, &self.source) {
                (Cause::Mod, Some((path, _))) => path.as_str(),
                (Cause::Mod, None) => "a mod",
                (Cause::Physics, _) => "physics",
                (Cause::Animation, _) => "an animation",
                (Cause::Scene, _) => "the loading of a scene",
                (Cause::Removal, _) => "the removal of an entity",
                (Cause::Edit, _) => "an edit",
                (Cause::Reload, _) => "a reload",
                _ => "Rekindle itself",
            }
            .to_owned();
        };
        let occasion = match (function, topic, sender, other) {
            (Some(function), ..) => format!(" `{function}`"),
            (_, Some(topic), Some(sender), _) => format!(" `{topic}` from {sender}"),
            (_, Some(topic), None, _) => format!(" `{topic}` from outside the game"),
            (.., Some(other)) => format!(" with {other}"),
            _ => String::new(),
        };
        format!("{behaviour} on {entity}, in its {hook}{occasion}")
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { of: Pin { entity, component, path }, frame, before, .. } = self;
        let after = self.after.brief();
        write!(f, "{entity}: {component}.{path} ")?;
        match before {
            _ if self.cause == Cause::None && *frame == 0 => {
                write!(f, "has been {after} since Play")
            }
            _ if self.cause == Cause::None => {
                write!(f, "has been {after} since tick {frame}, the oldest in the history")
            }
            Some(before) => write!(
                f,
                "went from {} to {after} in tick {frame}, by {}",
                before.brief(),
                self.author()
            ),
            None => write!(f, "began as {after} in tick {frame}, by {}", self.author()),
        }
    }
}
