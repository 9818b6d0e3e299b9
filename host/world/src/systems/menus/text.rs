//! Edits the text of a text field.

use crate::state::menus::{Menus, Step};

/// What a gamepad goes through, as on an arcade's table of scores.
const SPELLING: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 ";

impl Menus {
    /// `text` after this tick's `step`, and then what was `typed`.
    pub(super) fn edit(
        &mut self,
        text: &str,
        step: Option<Step>,
        typed: &str,
        most: usize,
    ) -> String {
        let mut before: Vec<char> = text.chars().collect();
        let mut after = before.split_off(before.len().saturating_sub(self.after_caret));
        let length = before.len() + after.len();
        match step {
            Some(step) if self.is_spelling => spell(&mut before, step, length < most),
            None if self.is_spelling && before.is_empty() => {
                spell(&mut before, Step::Right, length < most)
            }
            Some(Step::Backspace) => drop(before.pop()),
            Some(Step::Delete) => drop(after.drain(..after.len().min(1))),
            Some(Step::Left) => drop(after.splice(..0, before.pop())),
            Some(Step::Right) => before.extend(after.drain(..after.len().min(1))),
            Some(Step::Home) => drop(after.splice(..0, before.drain(..))),
            Some(Step::End) => before.append(&mut after),
            _ => {}
        }
        let room = most.saturating_sub(before.len() + after.len());
        before.extend(typed.chars().take(room));
        self.after_caret = after.len();
        before.into_iter().chain(after).collect()
    }
}

/// Up and down change the last letter, right adds one and left takes it away.
fn spell(text: &mut Vec<char>, step: Step, has_room: bool) {
    let letters = SPELLING.as_bytes();
    let place = text.last().and_then(|last| SPELLING.find(last.to_ascii_uppercase()));
    let next = match (step, place) {
        (Step::Left | Step::Backspace, _) => return text.truncate(text.len().saturating_sub(1)),
        (Step::Right, _) => return text.extend(has_room.then_some(char::from(letters[0]))),
        (Step::Up, Some(place)) => place + 1,
        (Step::Down, Some(place)) => place + letters.len() - 1,
        (Step::Up | Step::Down, None) => 0,
        _ => return,
    };
    text.last_mut().into_iter().for_each(|last| *last = letters[next % letters.len()].into());
}
