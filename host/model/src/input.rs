//! What a player does, and the actions that a project names.

use crate::diagnostic::not_among;
use crate::value::Value;
use glam::Vec2;
use rekindle::__private::control_names;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The controls that are a place or a size, and so are never pressed.
pub const POINTER: &str = "Pointer";
pub const SCREEN: &str = "Screen";
/// The control that adds up over a tick, and then starts from zero.
pub const WHEEL: &str = "MouseWheel";

/// A control has a new value. A button has 0 or 1 in X.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InputEvent {
    pub control: String,
    pub value: Vec2,
}

impl InputEvent {
    /// `control` is a name such as `Space`, `MouseLeft`, `PadLeftStick`, `Pointer` or `Screen`.
    pub fn new(control: &str, value: Vec2) -> Result<Self, String> {
        if !value.is_finite() {
            return Err(format!("the value of `{control}` must be finite"));
        }
        Ok(Self { control: known_control(control)?, value })
    }

    /// Whether a later event of its control leaves nothing of this one to notice.
    pub fn is_a_place(&self) -> bool {
        [POINTER, SCREEN].contains(&self.control.as_str())
    }
}

fn known_control(name: &str) -> Result<String, String> {
    let names = || control_names().iter().copied();
    let known = names().find(|known| known.eq_ignore_ascii_case(name));
    known.map(str::to_owned).ok_or_else(|| not_among("the list of controls", name, names()))
}

/// A control's part in an action.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    pub control: String,
    /// The way that a button pushes. Without one, the control's own value counts.
    pub direction: Option<Vec2>,
}

/// The named actions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Actions(pub BTreeMap<String, Vec<Binding>>);

const DIRECTIONS: [(&str, Vec2); 4] =
    [("left", Vec2::NEG_X), ("right", Vec2::X), ("down", Vec2::NEG_Y), ("up", Vec2::Y)];

impl Default for Actions {
    fn default() -> Self {
        let plain = |control: &&str| Binding { control: (*control).to_owned(), direction: None };
        let cross = |controls: [&'static str; 4]| {
            let arms = controls.into_iter().zip(DIRECTIONS);
            arms.map(move |(control, (_, way))| Binding { direction: Some(way), ..plain(&control) })
        };
        let crosses = [
            ["A", "D", "S", "W"],
            ["Left", "Right", "Down", "Up"],
            ["PadLeft", "PadRight", "PadDown", "PadUp"],
        ];
        let moves = crosses.into_iter().flat_map(cross).chain([plain(&"PadLeftStick")]);
        Self(BTreeMap::from([
            ("move".into(), moves.collect()),
            ("aim".into(), vec![plain(&"PadRightStick")]),
            ("jump".into(), ["Space", "PadSouth"].iter().map(plain).collect()),
            ("fire".into(), ["MouseLeft", "PadRightTrigger"].iter().map(plain).collect()),
        ]))
    }
}

impl Actions {
    /// The events by which a player gives a control, or else an action, this value.
    pub fn events(&self, name: &str, value: Vec2) -> Result<Vec<InputEvent>, String> {
        let Some(bindings) = self.0.get(name) else {
            let known = control_names().iter().copied().chain(self.0.keys().map(String::as_str));
            known_control(name).map_err(|_| not_among("the list of controls", name, known))?;
            return Ok(vec![InputEvent::new(name, value)?]);
        };
        if let Some(plain) = bindings.iter().find(|binding| binding.direction.is_none()) {
            return Ok(vec![InputEvent::new(&plain.control, value)?]);
        }
        let arm = |(_, way): (&str, Vec2)| {
            let binding = bindings.iter().find(|binding| binding.direction == Some(way))?;
            Some(InputEvent::new(&binding.control, Vec2::X * value.dot(way).max(0.0)))
        };
        DIRECTIONS.into_iter().filter_map(arm).collect()
    }

    /// Defines an action from its setting: a control, a table of directions, or a list of those.
    pub fn define(&mut self, action: &str, setting: &Value) -> Result<(), String> {
        if control_names().contains(&action) {
            return Err(format!("`{action}` is a control: give the action another name"));
        }
        let wrong = || {
            format!(
                "`{action}` must list controls, like `[\"Space\", {{ left = \"A\", right = \"D\" }}]`"
            )
        };
        let control = |name: &Value| known_control(name.as_str().ok_or_else(wrong)?);
        let mut bindings = Vec::new();
        for item in setting.as_list().unwrap_or(std::slice::from_ref(setting)) {
            let Some(arms) = item.as_table() else {
                bindings.push(Binding { control: control(item)?, direction: None });
                continue;
            };
            for (arm, name) in arms.iter() {
                let (_, way) =
                    DIRECTIONS.into_iter().find(|(known, _)| *known == arm).ok_or_else(|| {
                        format!("`{arm}` is no direction: use `left`, `right`, `down` or `up`")
                    })?;
                bindings.push(Binding { control: control(name)?, direction: Some(way) });
            }
        }
        self.0.insert(action.to_owned(), bindings);
        Ok(())
    }
}
