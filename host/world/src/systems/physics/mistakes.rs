//! Warns of set-ups whose collision hooks can never run.

use super::gap::Gap;
use crate::game::Game;
use crate::state::physics::Physics;
use rapier3d::prelude::{Collider, QueryFilter};
use rekindle_model::scene::physics_check::{no_body, script_on_child};

impl Game {
    pub(crate) fn check_for_script_on_child(&mut self, entity: usize) {
        let (state, nodes) = (&self.state, &self.state.entities.nodes);
        let script = nodes[entity].built_ins.collider.as_ref().and(state.scripts[entity].first());
        let Some(script) = script else { return };
        let owner = state.owner_of(entity);
        if owner != entity {
            // Names, which the copies of a prefab share, so that they share one warning.
            let [child, body] = [entity, owner].map(|it| nodes[it].label());
            self.warn_once_about(Some(entity), script_on_child(&script.behaviour, child, body));
        }
    }

    /// For a fixed `owner` that code has moved since the last step.
    pub(super) fn check_for_missed_trigger(&mut self, owner: usize, physics: &Physics) {
        let (rapier, Some(proxy)) = (&physics.rapier, physics.proxies.get(&owner)) else { return };
        let has_script = |entity: usize| !self.state.scripts[entity].is_empty();
        let missed_by = |own: &Collider| {
            let pose = *rapier.bodies[proxy.handle].position() * *own.position_wrt_parent()?;
            let filter = QueryFilter::only_fixed().exclude_rigid_body(proxy.handle);
            let query = rapier.query_pipeline_with_filter(filter.groups(own.collision_groups()));
            let has_entered = |other: &&Collider| {
                let overlaps = |at| {
                    let gap =
                        Gap::between((own.shape(), at), (other.shape(), *other.position()), 0.0);
                    gap.is_some_and(|it| it.distance < 0.0)
                };
                // Those that move together are where they were, to each other.
                let stands_still = || {
                    let body = other.parent().map(|it| *rapier.bodies[it].position());
                    body.zip(other.position_wrt_parent()).map(|(body, on)| body * *on)
                        == Some(*other.position())
                };
                (own.is_sensor() || other.is_sensor())
                    && (has_script(owner) || has_script(other.user_data as usize))
                    && (overlaps(pose) && !overlaps(*own.position()) && stands_still())
            };
            let near = query.intersect_aabb_conservative(own.shape().compute_aabb(&pose));
            near.map(|(_, other)| other).filter(has_entered).map(|it| it.user_data as usize).min()
        };
        let mut colliders = proxy.pieces.iter().map(|piece| &rapier.colliders[piece.handle]);
        if let Some(other) = colliders.find_map(missed_by) {
            let [moved, other] = [owner, other].map(|it| self.state.entities.nodes[it].label());
            self.warn_once_about(Some(owner), no_body(moved, other));
        }
    }
}
