//! What behaviours read of the controls and actions.

use crate::game::Game;
use rekindle::__private::control_names;
use rekindle_abi::*;
use rekindle_model::diagnostic::not_among;

impl Game {
    pub(crate) fn control(&mut self, name: &str) -> Result<RkControl, String> {
        let (controls, actions) = (&mut self.state.controls, &self.files.catalog.actions.0);
        if let Some((_, reading)) = controls.readings.iter().find(|(asked, _)| asked == name) {
            return Ok(*reading);
        }
        let reading = match actions.get(name) {
            Some(bindings) => controls.read_action(bindings),
            None if control_names().contains(&name) => controls.read(name),
            None => {
                return Err(not_among(
                    "the list of input actions",
                    name,
                    actions.keys().map(String::as_str),
                ));
            }
        };
        Ok(controls.readings.push_mut((name.to_owned(), reading)).1)
    }
}
