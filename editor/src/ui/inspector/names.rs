//! The clips, bones and parts that a component can name.

use rekindle::{Animator, Component, Parts, Socket};
use rekindle_model::animation::Clips;
use rekindle_model::snapshot::Outline;
use rekindle_player::rigs::Rigs;

/// `component` is the plain name of a built-in one of the entity `id`.
pub(super) fn names_for(
    component: &str,
    id: &str,
    outline: &Outline,
    rigs: &mut Rigs,
) -> Option<Vec<String>> {
    let row = || outline.iter().find(|row| row.id == id);
    let owner = match component {
        Animator::NAME | Parts::NAME => &row()?.built_ins,
        Socket::NAME => &outline[row()?.parent?].built_ins,
        _ => return None,
    };
    let rig = owner.model().and_then(|path| rigs.of(path));
    let names = match component {
        Animator::NAME => Clips::of(owner, rig.as_deref()).names(),
        _ => rig.as_deref()?.names().collect(),
    };
    Some(names.into_iter().map(str::to_owned).collect())
}
