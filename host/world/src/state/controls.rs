//! The keys, buttons and sticks, tick by tick.

use glam::Vec2;
use rekindle_abi::{RK_HUD_HEIGHT, RK_MAX_PADS, RkControl};
use rekindle_model::input::{Binding, InputEvent, on_pad, split_pad};
use rekindle_model::input::{MOTION, PAD, POINTER, SCREEN, TYPED, WHEEL};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, VecDeque};
use std::ops::Bound::{Included, Unbounded};

/// Where a trigger or stick goes down, and up again. The gap keeps a tremble from pressing it.
const DOWN_FROM: f32 = 0.5;
const UP_BELOW: f32 = 0.4;

const EDITING: [&str; 11] = [
    "Backspace",
    "Delete",
    "Home",
    "End",
    "Left",
    "Right",
    "Up",
    "Down",
    "Tab",
    "Enter",
    "MouseLeft",
];

#[derive(Serialize, Deserialize)]
pub(crate) struct Controls {
    /// A gamepad's have its number. What comes without one is pad 1's.
    known: BTreeMap<String, Control>,
    /// The text of this tick.
    pub typed: String,
    /// Whether a text field has taken that.
    pub is_text_taken: bool,
    /// What has happened since the last tick, or did not fit into it.
    pub queue: VecDeque<InputEvent>,
    /// What has been asked in this tick. Every script of a behaviour asks the same.
    #[serde(skip)]
    pub readings: Vec<(String, RkControl)>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Control {
    value: Vec2,
    is_down: bool,
    /// The value that it went down with in this tick.
    pressed: Option<Vec2>,
    was_released: bool,
    /// Whether the HUD has taken its last press, which the game then sees nothing of.
    is_taken: bool,
}

/// Who reads a control.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reader {
    Game,
    /// It sees what it has taken too.
    Hud,
}

impl Control {
    /// A tap between two ticks has its value for one tick.
    fn felt(self) -> Vec2 {
        self.pressed.filter(|_| !self.is_down).unwrap_or(self.value)
    }

    fn reading(self) -> RkControl {
        RkControl {
            value: self.felt().into(),
            is_held: self.is_down || self.pressed.is_some(),
            was_pressed: self.pressed.is_some(),
            was_released: self.was_released,
        }
    }
}

impl Default for Controls {
    fn default() -> Self {
        let places = [(POINTER, Vec2::splat(0.5)), (SCREEN, Vec2::new(1280.0, 720.0))];
        let known =
            places.map(|(name, value)| (name.into(), Control { value, ..Control::default() }));
        let (typed, is_text_taken, queue, readings) = Default::default();
        Self { known: known.into(), typed, is_text_taken, queue, readings }
    }
}

impl Controls {
    /// Takes the queue up to the second press or release of any control, so that each gets a tick.
    /// While a menu is open, each press that works it gets a tick too, after the text before it.
    pub(crate) fn begin_tick(&mut self, has_menu: bool) {
        self.readings.clear();
        self.typed.clear();
        self.known.remove(WHEEL);
        self.known.remove(MOTION);
        for control in self.known.values_mut() {
            (control.pressed, control.was_released) = (None, false);
            control.is_taken &= control.is_down;
        }
        let (mut has_clicked, mut has_edited) = (false, false);
        while let Some(event) = self.queue.front() {
            // A click is where the pointer was then.
            if has_clicked && event.control == POINTER {
                return;
            }
            let edits = has_menu && event.value != Vec2::ZERO && works_a_menu(&event.control);
            if has_edited && (edits || event.control == TYPED) || edits && !self.typed.is_empty() {
                return;
            }
            has_edited |= edits;
            if event.control == TYPED {
                self.typed
                    .extend(char::from_u32(event.value.x as u32).filter(|it| !it.is_control()));
                self.queue.pop_front();
                continue;
            } else if event.control == MOTION {
                self.known.entry(MOTION.into()).or_default().value += event.value;
                self.queue.pop_front();
                continue;
            }
            let name = on_pad(1, &event.control).unwrap_or_else(|| event.control.clone());
            if let Some((number, _)) = split_pad(&name).filter(|_| event.value != Vec2::ZERO) {
                self.known.entry(format!("{PAD}{number}")).or_default().value = Vec2::X;
            }
            let control = self.known.entry(name).or_default();
            let value =
                if event.control == WHEEL { control.value + event.value } else { event.value };
            let is_down = value.length() >= if control.is_down { UP_BELOW } else { DOWN_FROM };
            match (control.is_down, is_down) {
                _ if event.is_a_place() => {}
                (false, true) if control.pressed.is_some() => return,
                (false, true) => control.pressed = Some(value),
                (true, false) if control.was_released => return,
                (true, false) => control.was_released = true,
                _ => {}
            }
            has_clicked |= control.pressed.is_some() && event.control.starts_with("Mouse");
            (control.value, control.is_down) = (value, is_down);
            self.queue.pop_front();
        }
    }

    /// A gamepad's control that has no number is that of any pad.
    pub(crate) fn read(&self, name: &str, reader: Reader) -> RkControl {
        let visible = |it: &&Control| reader == Reader::Hud || !it.is_taken;
        let Some(rest) = name.strip_prefix(PAD).filter(|_| split_pad(name).is_none()) else {
            return self.known.get(name).filter(visible).copied().unwrap_or_default().reading();
        };
        let pads = self.known.range::<str, _>((Included(PAD), Unbounded));
        let pads = pads.map_while(|(name, it)| Some((name.strip_prefix(PAD)?.get(1..)?, it)));
        let parts =
            pads.filter(|it| it.0 == rest).map(|it| it.1).filter(visible).map(|it| it.reading());
        combine(parts, |most, it| if it.length() > most.length() { it } else { most })
    }

    /// With a `pad`, only the bindings to that count.
    pub(crate) fn read_action(&self, bindings: &[Binding], pad: Option<u32>) -> RkControl {
        let read = |Binding { control, direction }: &Binding| {
            let part = match pad {
                Some(number) => self.read(&on_pad(number, control)?, Reader::Game),
                None => self.read(control, Reader::Game),
            };
            let value =
                direction.map_or(part.value, |direction| (direction * part.value[0]).into());
            Some(RkControl { value, ..part })
        };
        let action = combine(bindings.iter().filter_map(read), |sum, it| sum + it);
        RkControl { value: Vec2::from(action.value).clamp_length_max(1.0).into(), ..action }
    }

    /// Has the HUD take those of this tick's presses that it wants. A gamepad's come with no number.
    pub(crate) fn take_presses(&mut self, is_wanted: impl Fn(&str) -> bool) {
        for (name, control) in self.known.iter_mut().filter(|(_, it)| it.pressed.is_some()) {
            control.is_taken = is_wanted(split_pad(name).as_ref().map_or(name, |(_, plain)| plain));
        }
    }

    /// A bit for each that is connected.
    pub(crate) fn pads(&self) -> u32 {
        let is_there =
            |number: &u32| self.read(&format!("{PAD}{number}"), Reader::Hud).value[0] > 0.0;
        (1..=RK_MAX_PADS).filter(is_there).map(|number| 1 << (number - 1)).sum()
    }

    /// In HUD units, here and below.
    pub(crate) fn screen(&self) -> Vec2 {
        let pixels = Vec2::from(self.read(SCREEN, Reader::Hud).value).max(Vec2::ONE);
        pixels * RK_HUD_HEIGHT / pixels.y
    }

    pub(crate) fn pointer(&self) -> Vec2 {
        Vec2::from(self.read(POINTER, Reader::Hud).value) * self.screen()
    }
}

/// Several controls as one, which comes up only with the last of them.
fn combine(parts: impl Iterator<Item = RkControl>, join: fn(Vec2, Vec2) -> Vec2) -> RkControl {
    let (mut whole, mut is_down) = (RkControl::default(), false);
    for part in parts {
        whole.value = join(whole.value.into(), part.value.into()).into();
        whole.is_held |= part.is_held;
        whole.was_pressed |= part.was_pressed;
        whole.was_released |= part.was_released;
        is_down |= !part.was_released && part.is_held;
    }
    RkControl { was_released: whole.was_released && !is_down, ..whole }
}

fn works_a_menu(control: &str) -> bool {
    let on_any_pad = split_pad(control).map(|it| it.1);
    let control = on_any_pad.as_deref().unwrap_or(control);
    EDITING.contains(&control)
        || ["Space", "PadSouth", "PadUp", "PadDown", "PadLeft", "PadRight"].contains(&control)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use rekindle_model::testing::seeded;

    fn after_a_tick(events: &[(&str, f32)]) -> Controls {
        let event = |(name, x): &(&str, f32)| InputEvent::new(name, Vec2::X * *x).unwrap();
        let mut controls =
            Controls { queue: events.iter().map(event).collect(), ..Controls::default() };
        controls.begin_tick(false);
        controls
    }

    #[test]
    fn a_click_stays_where_it_was_and_a_tremble_is_one_press() {
        let click = [(POINTER, 0.1), ("MouseLeft", 1.0), ("MouseLeft", 0.0), (POINTER, 0.9)];
        assert_eq!(after_a_tick(&click).read(POINTER, Reader::Game).value, [0.1, 0.0]);
        let trembling = after_a_tick(&[0.51, 0.49, 0.51, 0.49].map(|x| ("PadLeftStick", x)));
        assert!(
            trembling.queue.is_empty()
                && !trembling.read("PadLeftStick", Reader::Game).was_released
        );
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn every_press_and_release_shows_in_exactly_one_tick(flips in prop::collection::vec(0..6usize, 1..20)) {
            let (mut controls, mut sent) = (Controls::default(), 0);
            let mut seen = [0, 0];
            for count in flips.iter().copied().chain([0; 60]) {
                for _ in 0..count {
                    sent += 1;
                    controls.queue.push_back(InputEvent::new("A", Vec2::X * (sent % 2) as f32).unwrap());
                }
                controls.begin_tick(false);
                let key = controls.read("A", Reader::Game);
                prop_assert!(key.is_held || !key.was_pressed);
                seen[0] += usize::from(key.was_pressed);
                seen[1] += usize::from(key.was_released);
            }
            prop_assert_eq!(seen, [usize::div_ceil(sent, 2), sent / 2]);
        }
    }
}
