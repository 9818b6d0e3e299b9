//! The player's input on its way to the game.

use glam::Vec2;
use rekindle_model::input::{InputEvent, MOTION};
use std::collections::BTreeMap;

#[derive(Default)]
pub(crate) struct PlayerInput {
    /// What the player has done since the last tick.
    pub unsent: Vec<InputEvent>,
    /// How the player really holds each control that this play has known.
    held: BTreeMap<String, Vec2>,
}

impl PlayerInput {
    /// Unless the game `is_live`, only the way that the controls end up counts.
    pub(crate) fn note(&mut self, events: &[InputEvent], is_live: bool) {
        for event in events {
            if !event.is_momentary() {
                self.held.insert(event.control.clone(), event.value);
            }
            if is_live {
                self.queue(event.clone());
            }
        }
    }

    /// A mouse says where it is, and how it has moved, many times in a tick.
    fn queue(&mut self, mut event: InputEvent) {
        let is_move = |it: &InputEvent| it.is_a_place() || it.control == MOTION;
        let mut moves = self.unsent.iter().rev().take_while(|it| is_move(it) && is_move(&event));
        if let Some(back) = moves.position(|it| it.control == event.control) {
            let earlier = self.unsent.remove(self.unsent.len() - 1 - back);
            event.value += if event.control == MOTION { earlier.value } else { Vec2::ZERO };
        }
        self.unsent.push(event);
    }

    /// Notes the buttons that a recording presses, so that none sticks after it.
    pub(crate) fn learn_from(&mut self, events: &[InputEvent]) {
        let buttons = events.iter().filter(|it| !it.is_a_place() && !it.is_momentary());
        self.held.extend(buttons.map(|it| (it.control.clone(), Vec2::ZERO)));
    }

    /// Has the next tick find each control as the player holds it, rather than as the past did.
    pub(crate) fn hand_back(&mut self) {
        let held = self.held.iter();
        self.unsent =
            held.map(|(control, &value)| InputEvent { control: control.clone(), value }).collect();
    }
}
