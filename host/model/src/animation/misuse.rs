//! Finds names and frames that an entity's art does not have. `rekindle check` and the running game
//! warn in the same words.

use super::particles::MAX_LIFETIME;
use super::repertoire::Clips;
use super::rig::Rig;
use crate::built_ins::BuiltIns;
use rekindle::Sprite;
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
    note("sprite", own.sprite.as_deref().map_or(Ok(()), check_sprite));
    if own.emitter.as_ref().is_some_and(|it| it.lifetime > MAX_LIFETIME) {
        note(
            "emitter",
            Err(format!(
                "its particles end after {MAX_LIFETIME} seconds, the most that a `lifetime` can be"
            )),
        );
    }
    found
}

fn check_sprite(sprite: &Sprite) -> Result<(), String> {
    let Some(last) = sprite.grid.as_u64vec2().element_product().checked_sub(1) else {
        return Err("the `grid` of its sprite needs at least one column and one row".into());
    };
    let mut frames = sprite.clips.values().flat_map(|it| [it.from, it.to]).chain([sprite.frame]);
    if frames.any(|frame| u64::from(frame) > last) {
        Err(format!("its sprite has a frame past the last of its `grid`, which is {last}"))
    } else if sprite.clips.values().any(|it| it.rate <= 0.0) {
        Err("the `rate` of a clip must be above 0: to play it backwards, swap `from` and `to`"
            .into())
    } else if sprite.pixels_per_metre.is_some_and(|it| it <= 0.0) {
        Err("`pixels_per_metre` must be above 0: to mirror a sprite, set `flip_x`".into())
    } else {
        Ok(())
    }
}
