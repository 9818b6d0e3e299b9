//! Passes `ctx.service` to the embedding program, with each value as the other side reads it.

use crate::environment::ServiceCall;
use crate::game::Game;
use crate::state::State;
use crate::state::layouts::{LayoutId, Loss};

impl Game {
    pub(crate) fn call_service(
        &mut self,
        name: &str,
        (layout, request): (LayoutId, &[u8]),
        answer: LayoutId,
    ) -> Result<Vec<u8>, String> {
        let State { layouts, entities, service_calls, clock, .. } = &mut self.state;
        let request = layouts[layout].decode_alone(request, entities)?;
        *service_calls += 1;
        let call =
            ServiceCall { number: *service_calls, frame: clock.frame, name: name.into(), request };
        let given = self.files.environment.call_service(call)?;
        layouts[answer].encode(&given, entities, Loss::Refused).map_err(|_| {
            let expected = &layouts[answer].name;
            format!("the service `{name}` answers {}, which is no `{expected}`", given.brief())
        })
    }
}
