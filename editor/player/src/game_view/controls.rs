//! Tells the host what the player does.

use crate::gamepad::Gamepads;
use crate::host::{Host, Standing};
use crate::picture::to_glam;
use egui::{
    Event, ImeEvent, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, Rect, Response, Ui,
};
use glam::Vec2;
use rekindle_model::input::{InputEvent, MOTION};

use std::collections::BTreeMap;

/// How far a touchpad scrolls for one notch of a wheel.
const POINTS_PER_NOTCH: f32 = 40.0;

#[derive(Default)]
pub(super) struct Controls {
    /// What the host was last told of each key, button and stick.
    told: BTreeMap<String, Vec2>,
    /// The same for `Screen`, `Pointer` and whether each pad is there, which nobody lets go of.
    places: BTreeMap<String, Vec2>,
    /// How the game stood when `places` was told.
    listener: Standing,
    unsent: Vec<InputEvent>,
    /// Whether each move of the mouse comes twice.
    pub is_echoing: bool,
    /// Absent until a game has had the focus.
    gamepads: Option<Gamepads>,
}

impl Controls {
    /// Sends what happened in this frame, if the game's view has the focus.
    pub(super) fn forward(
        &mut self,
        ui: &Ui,
        view: &Response,
        host: &dyn Host,
        standing: Standing,
    ) {
        let is_new = std::mem::replace(&mut self.listener, standing) != standing;
        if is_new {
            self.places.clear();
            let pointer = ui.input(|input| input.pointer.latest_pos());
            pointer.into_iter().for_each(|at| self.point(at, view.rect));
        }
        self.place("Screen", (to_glam(view.rect.size()) * ui.pixels_per_point()).round());
        if !view.has_focus() {
            return self.let_go(host);
        }
        let is_hovered = view.contains_pointer();
        ui.input(|input| {
            let is_real = |event: &&Event| !is_made_up(event, &input.events);
            input
                .events
                .iter()
                .filter(is_real)
                .for_each(|event| self.note(event, view.rect, is_hovered));
            self.note_modifiers(input.modifiers);
        });
        let context = ui.ctx().clone();
        let gamepads =
            self.gamepads.get_or_insert_with(|| Gamepads::watch(move || context.request_repaint()));
        for (control, value) in gamepads.poll() {
            match InputEvent::new(&control, value).is_ok_and(|it| it.is_a_place()) {
                true => self.place(&control, value),
                false => self.set(&control, value),
            }
        }
        self.send(host);
    }

    /// Releases all that is held.
    pub(super) fn let_go(&mut self, host: &dyn Host) {
        self.gamepads.iter_mut().for_each(Gamepads::skip);
        let held = std::mem::take(&mut self.told).into_iter().filter(|(_, it)| *it != Vec2::ZERO);
        held.for_each(|(control, _)| self.push(&control, Vec2::ZERO));
        self.send(host);
    }

    fn note(&mut self, event: &Event, view: Rect, is_hovered: bool) {
        match *event {
            Event::Key { key, physical_key, pressed, repeat, .. } => {
                let name = name_of(physical_key.unwrap_or(key));
                // egui goes by the letter, and so takes a press for a repeat if Shift changed the release.
                if !repeat || self.told.contains_key(&name) {
                    self.press(&name, pressed);
                }
            }
            Event::ModifiersChanged(modifiers) => self.note_modifiers(modifiers),
            Event::Text(ref text)
            | Event::Paste(ref text)
            | Event::Ime(ImeEvent::Commit(ref text)) => {
                self.unsent.extend(InputEvent::typing(text));
            }
            Event::MouseMoved(by) => {
                self.push(MOTION, Vec2::new(by.x, -by.y) * if self.is_echoing { 0.5 } else { 1.0 })
            }
            Event::PointerMoved(at) => self.point(at, view),
            Event::PointerButton { pos, button, pressed, .. }
                if !pressed || is_hovered && view.contains(pos) =>
            {
                self.point(pos, view);
                match button {
                    PointerButton::Primary => self.press("MouseLeft", pressed),
                    PointerButton::Secondary => self.press("MouseRight", pressed),
                    PointerButton::Middle => self.press("MouseMiddle", pressed),
                    _ => {}
                }
            }
            Event::MouseWheel { unit, delta, .. } if is_hovered => {
                let notch = if unit == MouseWheelUnit::Point { POINTS_PER_NOTCH } else { 1.0 };
                self.push("MouseWheel", Vec2::new(delta.y / notch, 0.0));
            }
            _ => {}
        }
    }

    fn note_modifiers(&mut self, Modifiers { shift, ctrl, alt, .. }: Modifiers) {
        for (control, is_down) in [("Shift", shift), ("Ctrl", ctrl), ("Alt", alt)] {
            self.press(control, is_down);
        }
    }

    fn point(&mut self, at: Pos2, view: Rect) {
        self.place("Pointer", to_glam((at - view.min) / view.size()));
    }

    fn place(&mut self, control: &str, value: Vec2) {
        if self.places.insert(control.to_owned(), value) != Some(value) {
            self.push(control, value);
        }
    }

    fn press(&mut self, control: &str, is_down: bool) {
        self.set(control, Vec2::new(is_down.into(), 0.0));
    }

    fn set(&mut self, control: &str, value: Vec2) {
        if self.told.insert(control.to_owned(), value).unwrap_or_default() != value {
            self.push(control, value);
        }
    }

    /// Keys that games have no name for are dropped here.
    fn push(&mut self, control: &str, value: Vec2) {
        self.unsent.extend(InputEvent::new(control, value));
    }

    fn send(&mut self, host: &dyn Host) {
        if !self.unsent.is_empty() {
            host.feed(std::mem::take(&mut self.unsent));
        }
    }
}

/// In a browser, eframe releases every key along with Ctrl. Those releases have no physical key.
fn is_made_up(event: &Event, frame: &[Event]) -> bool {
    let releases_ctrl = |it: &Event| {
        matches!(
            it,
            Event::Key {
                physical_key: Some(Key::ControlLeft | Key::ControlRight),
                pressed: false,
                ..
            }
        )
    };
    cfg!(target_family = "wasm")
        && matches!(event, Event::Key { physical_key: None, pressed: false, .. })
        && frame.iter().any(releases_ctrl)
}

fn name_of(key: Key) -> String {
    format!("{key:?}").trim_start_matches("Arrow").to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_that_a_game_can_name_has_a_key_of_the_window() {
        let names: Vec<String> = Key::ALL.iter().map(|&key| name_of(key)).collect();
        let controls = rekindle::__private::control_names().iter();
        let keys = controls.filter(|it| !it.starts_with("Pad") && !it.starts_with("Mouse"));
        let others: Vec<_> =
            keys.filter(|it| !names.iter().any(|name| name == **it)).copied().collect();
        assert_eq!(others, ["Pointer", "Screen", "Shift", "Ctrl", "Alt"]);
    }
}
