//! The keys, buttons and sticks, tick by tick.

use glam::Vec2;
use rekindle_abi::RkControl;
use rekindle_model::input::{Binding, InputEvent, POINTER, SCREEN, WHEEL};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, VecDeque};

/// Where a trigger or stick goes down, and up again. The gap keeps a tremble from pressing it.
const DOWN_FROM: f32 = 0.5;
const UP_BELOW: f32 = 0.4;

#[derive(Serialize, Deserialize)]
pub(crate) struct Controls {
    known: BTreeMap<String, Control>,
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
}

impl Control {
    /// A tap between two ticks has its value for one tick.
    fn felt(self) -> Vec2 {
        self.pressed.filter(|_| !self.is_down).unwrap_or(self.value)
    }
}

impl Default for Controls {
    fn default() -> Self {
        let places = [(POINTER, Vec2::splat(0.5)), (SCREEN, Vec2::new(1280.0, 720.0))];
        let known =
            places.map(|(name, value)| (name.into(), Control { value, ..Control::default() }));
        Self { known: known.into(), queue: VecDeque::new(), readings: Vec::new() }
    }
}

impl Controls {
    /// Takes the queue up to the second press or release of any control, so that each gets a tick.
    pub(crate) fn begin_tick(&mut self) {
        self.readings.clear();
        self.known.remove(WHEEL);
        self.known.values_mut().for_each(|it| (it.pressed, it.was_released) = (None, false));
        let mut has_clicked = false;
        while let Some(event) = self.queue.front() {
            // A click is where the pointer was then.
            if has_clicked && event.control == POINTER {
                return;
            }
            let control = self.known.entry(event.control.clone()).or_default();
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

    pub(crate) fn read(&self, name: &str) -> RkControl {
        let control = self.known.get(name).copied().unwrap_or_default();
        RkControl {
            value: control.felt().into(),
            is_held: control.is_down || control.pressed.is_some(),
            was_pressed: control.pressed.is_some(),
            was_released: control.was_released,
        }
    }

    pub(crate) fn read_action(&self, bindings: &[Binding]) -> RkControl {
        let (mut action, mut sum, mut is_down) = (RkControl::default(), Vec2::ZERO, false);
        for Binding { control, direction } in bindings {
            let part = self.read(control);
            sum += direction.map_or(part.value.into(), |direction| direction * part.value[0]);
            action.is_held |= part.is_held;
            action.was_pressed |= part.was_pressed;
            action.was_released |= part.was_released;
            is_down |= !part.was_released && part.is_held;
        }
        let was_released = action.was_released && !is_down;
        RkControl { value: sum.clamp_length_max(1.0).into(), was_released, ..action }
    }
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
        controls.begin_tick();
        controls
    }

    #[test]
    fn a_click_stays_where_it_was_and_a_tremble_is_one_press() {
        let click = [(POINTER, 0.1), ("MouseLeft", 1.0), ("MouseLeft", 0.0), (POINTER, 0.9)];
        assert_eq!(after_a_tick(&click).read(POINTER).value, [0.1, 0.0]);
        let trembling = after_a_tick(&[0.51, 0.49, 0.51, 0.49].map(|x| ("PadLeftStick", x)));
        assert!(trembling.queue.is_empty() && !trembling.read("PadLeftStick").was_released);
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
                controls.begin_tick();
                let key = controls.read("A");
                prop_assert!(key.is_held || !key.was_pressed);
                seen[0] += usize::from(key.was_pressed);
                seen[1] += usize::from(key.was_released);
            }
            prop_assert_eq!(seen, [usize::div_ceil(sent, 2), sent / 2]);
        }
    }
}
