//! What a player does, and the actions that a project names.

use crate::diagnostic::not_among;
use crate::value::Value;
use glam::Vec2;
use rekindle::__private::control_names;
use rekindle_abi::RK_MAX_PADS;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The controls that are a place or a size, and so are never pressed.
pub const POINTER: &str = "Pointer";
pub const SCREEN: &str = "Screen";
/// The controls that add up over a tick, and then start from zero.
pub const WHEEL: &str = "MouseWheel";
pub const MOTION: &str = "MouseMotion";
/// Each of its events is one character, with its code point in X.
pub const TYPED: &str = "Typed";
/// With a number, as in `Pad2`, it is 1 while that gamepad is connected.
pub const PAD: &str = "Pad";

/// The number in the name of one gamepad's control, and the name without it: `PadSouth` for `Pad2South`.
pub fn split_pad(control: &str) -> Option<(u32, String)> {
    let mut rest = control
        .get(..PAD.len())
        .filter(|it| it.eq_ignore_ascii_case(PAD))
        .map(|_| control[PAD.len()..].chars())?;
    let number = rest.next()?.to_digit(10).filter(|it| (1..=RK_MAX_PADS).contains(it))?;
    Some((number, format!("{PAD}{}", rest.as_str())))
}

/// The other way. `None` if the control is not a gamepad's.
pub fn on_pad(number: u32, control: &str) -> Option<String> {
    let rest = control.strip_prefix(PAD).filter(|_| split_pad(control).is_none())?;
    Some(format!("{PAD}{number}{rest}"))
}

/// How many characters are taken at once, as from a paste.
const MAX_TYPED: usize = 4096;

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
            || split_pad(&self.control).is_some_and(|(_, control)| control == PAD)
    }

    /// Whether it is over once a tick has seen it.
    pub fn is_momentary(&self) -> bool {
        [WHEEL, MOTION, TYPED].contains(&self.control.as_str())
    }

    /// One for each character, but for line ends and the like.
    pub fn typing(text: &str) -> impl Iterator<Item = Self> {
        let event = |it: char| Self { control: TYPED.into(), value: Vec2::X * it as u32 as f32 };
        text.chars().filter(|it| !it.is_control()).take(MAX_TYPED).map(event)
    }
}

/// A control's name as it is spelt, from one in any letter case.
pub fn known_control(name: &str) -> Result<String, String> {
    let names = || control_names().iter().copied().chain([MOTION, TYPED]);
    let spelt = |name: &str| names().find(|known| known.eq_ignore_ascii_case(name));
    let known = match split_pad(name) {
        Some((number, control)) if control == PAD => on_pad(number, PAD),
        Some((number, control)) => spelt(&control).and_then(|it| on_pad(number, it)),
        None => spelt(name).map(str::to_owned),
    };
    known.ok_or_else(|| not_among("the list of controls", name, names()))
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
