//! The pads of Windows, macOS or a browser, which are asked in each frame.

use super::change::{Change, Listener, along_x, pull_of, tilt_of};
use gilrs::ev::filter::{Filter, axis_dpad_to_button};
use gilrs::{Axis, Button, EventType, GamepadId, Gilrs, GilrsBuilder};
use glam::Vec2;
use rekindle::__private::abi::RK_MAX_PADS;
use rekindle_model::input::PAD;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(super) struct Pads {
    gilrs: Gilrs,
    /// By number. A new pad takes the lowest that is free.
    pads: [Option<Pad>; RK_MAX_PADS as usize],
    listener: Arc<Listener>,
}

struct Pad {
    id: GamepadId,
    /// Before the dead zone.
    sticks: BTreeMap<&'static str, Vec2>,
    /// The controls to release when it is pulled out.
    used: BTreeSet<&'static str>,
}

impl Pads {
    pub(super) fn open(listener: Arc<Listener>) -> Option<Self> {
        // The dead zones are the same as on Linux.
        let gilrs = GilrsBuilder::new().with_default_filters(false).build().ok()?;
        let present: Vec<GamepadId> = gilrs.gamepads().map(|(id, _)| id).collect();
        let mut pads = Self { gilrs, pads: Default::default(), listener };
        present.into_iter().for_each(|id| pads.hear(id, EventType::Connected));
        Some(pads)
    }

    pub(super) fn poll(&mut self) {
        while let Some(event) =
            self.gilrs.next_event().filter_ev(&axis_dpad_to_button, &mut self.gilrs)
        {
            self.hear(event.id, event.event);
        }
    }

    fn hear(&mut self, id: GamepadId, event: EventType) {
        let known = self.pads.iter().position(|pad| pad.as_ref().is_some_and(|it| it.id == id));
        let Some(index) = known.or_else(|| self.pads.iter().position(Option::is_none)) else {
            return;
        };
        let pad = self.pads[index].get_or_insert_with(|| Pad {
            id,
            sticks: BTreeMap::new(),
            used: BTreeSet::new(),
        });
        let arrival = known.is_none().then_some((PAD, Vec2::X));
        for change in arrival.into_iter().chain(pad.translate(event)) {
            pad.used.insert(change.0);
            (self.listener)(index as u32 + 1, change);
        }
        if let Some(gone) = self.pads[index].take_if(|_| event == EventType::Disconnected) {
            gone.used
                .into_iter()
                .rev()
                .for_each(|it| (self.listener)(index as u32 + 1, (it, Vec2::ZERO)));
        }
    }
}

impl Pad {
    fn translate(&mut self, event: EventType) -> Option<Change> {
        Some(match event {
            EventType::ButtonChanged(Button::LeftTrigger2, share, _) => {
                ("PadLeftTrigger", pull_of(share))
            }
            EventType::ButtonChanged(Button::RightTrigger2, share, _) => {
                ("PadRightTrigger", pull_of(share))
            }
            EventType::ButtonPressed(button, _) => (name_of(button)?, along_x(true)),
            EventType::ButtonReleased(button, _) => (name_of(button)?, along_x(false)),
            EventType::AxisChanged(axis, value, _) => {
                let (control, coordinate) = match axis {
                    Axis::LeftStickX => ("PadLeftStick", 0),
                    Axis::LeftStickY => ("PadLeftStick", 1),
                    Axis::RightStickX => ("PadRightStick", 0),
                    Axis::RightStickY => ("PadRightStick", 1),
                    _ => return None,
                };
                let stick = self.sticks.entry(control).or_default();
                stick[coordinate] = value;
                (control, tilt_of(*stick))
            }
            _ => return None,
        })
    }
}

fn name_of(button: Button) -> Option<&'static str> {
    Some(match button {
        Button::South => "PadSouth",
        Button::East => "PadEast",
        Button::West => "PadWest",
        Button::North => "PadNorth",
        Button::DPadLeft => "PadLeft",
        Button::DPadRight => "PadRight",
        Button::DPadUp => "PadUp",
        Button::DPadDown => "PadDown",
        Button::Start => "PadStart",
        Button::Select => "PadSelect",
        Button::LeftTrigger => "PadLeftBumper",
        Button::RightTrigger => "PadRightBumper",
        Button::LeftThumb => "PadLeftThumb",
        Button::RightThumb => "PadRightThumb",
        _ => return None,
    })
}
