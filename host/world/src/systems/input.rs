//! What behaviours read of the controls and actions.

use crate::game::Game;
use crate::state::controls::Reader;
use rekindle_abi::*;
use rekindle_model::diagnostic::not_among;
use rekindle_model::input::{known_control, on_pad};

impl Game {
    pub(crate) fn control(&mut self, name: &str) -> Result<RkControl, String> {
        let readings = &self.state.controls.readings;
        if let Some((_, reading)) = readings.iter().find(|(asked, _)| asked == name) {
            return Ok(*reading);
        }
        let reading = self.read_control(name, None)?;
        Ok(self.state.controls.readings.push_mut((name.to_owned(), reading)).1)
    }

    pub(crate) fn pad_control(&self, pad: u32, name: &str) -> Result<RkControl, String> {
        if !(1..=RK_MAX_PADS).contains(&pad) {
            return Err(format!(
                "there is no pad {pad}: they are numbered from 1 to {RK_MAX_PADS}"
            ));
        }
        self.read_control(name, Some(pad))
    }

    fn read_control(&self, name: &str, pad: Option<u32>) -> Result<RkControl, String> {
        let (controls, actions) = (&self.state.controls, &self.files.catalog.actions.0);
        if let Some(bindings) = actions.get(name) {
            return Ok(controls.read_action(bindings, pad));
        } else if known_control(name).as_deref() != Ok(name) {
            let known = actions.keys().map(String::as_str);
            return Err(not_among("the list of input actions", name, known));
        }
        let name =
            pad.map_or(Some(name.to_owned()), |number| on_pad(number, name)).ok_or_else(|| {
                format!("`{name}` is not on a gamepad: ask `ctx.input()` for it, without `pad`")
            })?;
        Ok(controls.read(&name, Reader::Game))
    }
}
