//! Finds names and frames that an entity's art does not have. `rekindle check` and the running game
//! warn in the same words.

use super::layer::Clips;
use super::rig::Rig;
use crate::built_ins::BuiltIns;
use std::sync::Arc;

/// Each with the scene key of the component at fault. `rig_of` gives nothing for a model that cannot
/// be read, which has its own error.
pub fn misuses(
    own: &BuiltIns,
    parent: Option<&BuiltIns>,
    mut rig_of: impl FnMut(&str) -> Option<Arc<Rig>>,
) -> Vec<(&'static str, String)> {
    let mut found = Vec::new();
    let mut note =
        |key, outcome: Result<(), String>| found.extend(outcome.err().map(|it| (key, it)));
    let model = own.model().filter(|_| own.animator.is_some() || own.parts.is_some());
    let rig = model.and_then(&mut rig_of);
    if let Some(animator) = own.animator.as_ref().filter(|_| model.is_some() == rig.is_some()) {
        note("animator", Clips::of(own, rig.as_deref()).check(&animator.clip));
    }
    for name in own.parts.iter().flat_map(|it| &it.hidden) {
        match (model, &rig) {
            (Some(path), Some(rig)) => note("parts", rig.find(path, name).map(drop)),
            (None, _) => note("parts", Err(format!("it has no model to hide `{name}` in"))),
            _ => {}
        }
    }
    if let Some(socket) = &own.socket {
        let outcome = match parent.and_then(|it| it.model()) {
            Some(path) => rig_of(path).map_or(Ok(()), |rig| rig.find(path, &socket.bone).map(drop)),
            None => {
                Err("its socket holds to nothing: make it a child of the entity with the model"
                    .into())
            }
        };
        note("socket", outcome);
    }
    if let Some(sprite) = &own.sprite {
        let cells = sprite.grid.as_u64vec2().element_product();
        let mut frames =
            sprite.clips.values().flat_map(|it| [it.from, it.to]).chain([sprite.frame]);
        if frames.any(|frame| u64::from(frame) >= cells) {
            let last = cells.saturating_sub(1);
            note(
                "sprite",
                Err(format!("its sprite has a frame past the last of its `grid`, which is {last}")),
            );
        }
    }
    found
}
