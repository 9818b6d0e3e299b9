//! Turns a pad's events, as the kernel's gamepad specification has them, into controls.

use super::change::{Change, along_x, pull_of, tilt_of};
use evdev::{AbsoluteAxisCode as Axis, EventSummary, InputEvent, KeyCode};
use glam::Vec2;
use std::collections::BTreeMap;

/// The drivers of Sony's and Nintendo's pads name the face buttons by their places. The others go by
/// an Xbox pad's letters, and the kernel's `BTN_X` is its `BTN_NORTH`, although X is on the left.
const VENDORS_BY_PLACE: [u16; 2] = [0x054c, 0x057e];

const BUTTONS: [(KeyCode, &str); 16] = [
    (KeyCode::BTN_SOUTH, "PadSouth"),
    (KeyCode::BTN_EAST, "PadEast"),
    (KeyCode::BTN_WEST, "PadWest"),
    (KeyCode::BTN_NORTH, "PadNorth"),
    (KeyCode::BTN_DPAD_LEFT, "PadLeft"),
    (KeyCode::BTN_DPAD_RIGHT, "PadRight"),
    (KeyCode::BTN_DPAD_UP, "PadUp"),
    (KeyCode::BTN_DPAD_DOWN, "PadDown"),
    (KeyCode::BTN_START, "PadStart"),
    (KeyCode::BTN_SELECT, "PadSelect"),
    (KeyCode::BTN_TL, "PadLeftBumper"),
    (KeyCode::BTN_TR, "PadRightBumper"),
    (KeyCode::BTN_TL2, "PadLeftTrigger"),
    (KeyCode::BTN_TR2, "PadRightTrigger"),
    (KeyCode::BTN_THUMBL, "PadLeftThumb"),
    (KeyCode::BTN_THUMBR, "PadRightThumb"),
];

/// What an axis is for.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// With the index of its coordinate.
    Stick(&'static str, usize),
    Trigger(&'static str),
    /// The buttons at its low and high end.
    Hat([&'static str; 2]),
}

/// One pad.
pub(super) struct Mapping {
    is_by_letter: bool,
    /// Each with its least and greatest value.
    axes: Vec<(Axis, Role, [f32; 2])>,
    /// Before the dead zone, with Y down.
    sticks: BTreeMap<&'static str, Vec2>,
    told: BTreeMap<&'static str, Vec2>,
}

impl Mapping {
    /// From the pad's USB vendor, and its axes, each with its least and greatest value.
    pub(super) fn new(vendor: u16, axes: impl Iterator<Item = (Axis, i32, i32)>) -> Self {
        let axes: Vec<_> = axes.filter(|(_, min, max)| min < max).collect();
        // Pads without RX and RY have their right stick on Z and RZ.
        let has_rx = axes.iter().any(|(axis, ..)| *axis == Axis::ABS_RX);
        let role = |axis| {
            Some(match axis {
                Axis::ABS_X => Role::Stick("PadLeftStick", 0),
                Axis::ABS_Y => Role::Stick("PadLeftStick", 1),
                Axis::ABS_Z if has_rx => Role::Trigger("PadLeftTrigger"),
                Axis::ABS_RZ if has_rx => Role::Trigger("PadRightTrigger"),
                Axis::ABS_RX | Axis::ABS_Z => Role::Stick("PadRightStick", 0),
                Axis::ABS_RY | Axis::ABS_RZ => Role::Stick("PadRightStick", 1),
                Axis::ABS_BRAKE => Role::Trigger("PadLeftTrigger"),
                Axis::ABS_GAS => Role::Trigger("PadRightTrigger"),
                Axis::ABS_HAT0X => Role::Hat(["PadLeft", "PadRight"]),
                Axis::ABS_HAT0Y => Role::Hat(["PadUp", "PadDown"]),
                _ => return None,
            })
        };
        let axes = axes
            .iter()
            .filter_map(|&(axis, min, max)| Some((axis, role(axis)?, [min as f32, max as f32])));
        Self {
            is_by_letter: !VENDORS_BY_PLACE.contains(&vendor),
            axes: axes.collect(),
            sticks: BTreeMap::new(),
            told: BTreeMap::new(),
        }
    }

    /// The controls that an event changes.
    pub(super) fn translate(&mut self, event: InputEvent) -> Vec<Change> {
        let mut changes = match event.destructure() {
            EventSummary::Key(_, key, value) => self.button(key, value != 0).into_iter().collect(),
            EventSummary::AbsoluteAxis(_, axis, value) => self.axis(axis, value as f32),
            _ => Vec::new(),
        };
        changes.retain(|&(control, value)| {
            self.told.insert(control, value).unwrap_or_default() != value
        });
        changes
    }

    pub(super) fn release_all(self) -> impl Iterator<Item = Change> {
        self.told
            .into_iter()
            .filter(|(_, it)| *it != Vec2::ZERO)
            .map(|(control, _)| (control, Vec2::ZERO))
    }

    fn button(&self, key: KeyCode, is_down: bool) -> Option<Change> {
        let key = match key {
            KeyCode::BTN_NORTH if self.is_by_letter => KeyCode::BTN_WEST,
            KeyCode::BTN_WEST if self.is_by_letter => KeyCode::BTN_NORTH,
            _ => key,
        };
        let (_, control) = BUTTONS.into_iter().find(|(known, _)| *known == key)?;
        // Some pads report a trigger both ways.
        let is_analogue = self.axes.iter().any(|(_, role, _)| *role == Role::Trigger(control));
        (!is_analogue).then_some((control, along_x(is_down)))
    }

    fn axis(&mut self, axis: Axis, value: f32) -> Vec<Change> {
        let Some(&(_, role, [min, max])) = self.axes.iter().find(|(known, ..)| *known == axis)
        else {
            return Vec::new();
        };
        let share = (value - min) / (max - min);
        match role {
            Role::Trigger(control) => vec![(control, pull_of(share))],
            Role::Hat([low, high]) => {
                vec![(low, along_x(share < 0.25)), (high, along_x(share > 0.75))]
            }
            Role::Stick(control, coordinate) => {
                let stick = self.sticks.entry(control).or_default();
                stick[coordinate] = share * 2.0 - 1.0;
                vec![(control, tilt_of(stick.with_y(-stick.y)))]
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use evdev::EventType;

    fn pad(axes: &[Axis]) -> Mapping {
        Mapping::new(0, axes.iter().map(|&axis| (axis, 0, 200)).chain([(Axis::ABS_HAT0Y, -1, 1)]))
    }

    fn moved(axis: Axis, value: i32) -> InputEvent {
        InputEvent::new(EventType::ABSOLUTE.0, axis.0, value)
    }

    fn pressed(key: KeyCode) -> InputEvent {
        InputEvent::new(EventType::KEY.0, key.0, 1)
    }

    #[test]
    fn a_stick_has_a_round_dead_zone_y_up_and_a_length_of_at_most_one() {
        let mut pad = pad(&[Axis::ABS_X, Axis::ABS_Y]);
        assert_eq!(pad.translate(moved(Axis::ABS_X, 115)), []);
        for (axis, value, expected) in [
            (Axis::ABS_X, 160, Vec2::new(0.5, 0.0)),
            (Axis::ABS_X, 100, Vec2::ZERO),
            (Axis::ABS_Y, 0, Vec2::Y),
            (Axis::ABS_X, 0, Vec2::new(-1.0, 1.0).normalize()),
        ] {
            let changes = pad.translate(moved(axis, value));
            assert!(
                matches!(changes[..], [("PadLeftStick", it)] if it.abs_diff_eq(expected, 1e-5)),
                "{changes:?}"
            );
        }
    }

    #[test]
    fn a_hat_is_four_buttons_and_unplugging_releases_what_is_held() {
        let mut pad = pad(&[]);
        assert_eq!(pad.translate(moved(Axis::ABS_HAT0Y, -1)), [("PadUp", Vec2::X)]);
        assert_eq!(
            pad.translate(moved(Axis::ABS_HAT0Y, 1)),
            [("PadUp", Vec2::ZERO), ("PadDown", Vec2::X)]
        );
        assert_eq!(pad.release_all().collect::<Vec<_>>(), [("PadDown", Vec2::ZERO)]);
    }

    #[test]
    fn a_trigger_is_analogue_where_the_pad_has_an_axis_for_it() {
        let mut analogue = pad(&[Axis::ABS_RX, Axis::ABS_RZ]);
        assert_eq!(analogue.translate(pressed(KeyCode::BTN_TR2)), []);
        assert_eq!(analogue.translate(moved(Axis::ABS_RZ, 5)), []);
        assert_eq!(analogue.translate(moved(Axis::ABS_RZ, 200)), [("PadRightTrigger", Vec2::X)]);
        let mut plain = pad(&[Axis::ABS_Z, Axis::ABS_RZ]);
        assert_eq!(plain.translate(pressed(KeyCode::BTN_TR2)), [("PadRightTrigger", Vec2::X)]);
        assert_eq!(plain.translate(moved(Axis::ABS_RZ, 200)), [("PadRightStick", Vec2::NEG_Y)]);
    }

    #[test]
    fn the_left_face_button_is_west_on_every_pad() {
        let (microsoft, valve, sony, nintendo) = (0x045e, 0x28de, 0x054c, 0x057e);
        let (letters, places) =
            ([KeyCode(0x133), KeyCode(0x134)], [KeyCode::BTN_WEST, KeyCode::BTN_NORTH]);
        for (vendor, [left, top]) in
            [(microsoft, letters), (valve, letters), (sony, places), (nintendo, places)]
        {
            let mut pad = Mapping::new(vendor, std::iter::empty());
            assert_eq!(pad.translate(pressed(left)), [("PadWest", Vec2::X)]);
            assert_eq!(pad.translate(pressed(top)), [("PadNorth", Vec2::X)]);
        }
    }

    #[test]
    fn every_button_that_a_game_can_name_is_mapped() {
        let names = rekindle::__private::control_names().iter().copied();
        let buttons = names.filter(|it| it.starts_with("Pad") && !it.ends_with("Stick"));
        assert!(buttons.eq(BUTTONS.map(|(_, name)| name)));
    }
}
