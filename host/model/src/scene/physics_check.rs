//! Finds colliders and joints that cannot do what they seem to. The running game warns in the same words.

use super::references::owner_of;
use super::{Entity, Scene};
use crate::component::Joint;
use crate::component::{BodyKind, Collider, ColliderShape};
use crate::diagnostic::Diagnostic;
use std::collections::BTreeMap;

/// The warning for a script on a collider that belongs to a parent's body.
pub fn script_on_child(behaviour: &str, child: &str, body: &str) -> String {
    format!(
        "{behaviour} on `{child}` gets no `collision_enter` or `collision_exit`: its collider \
         belongs to the body of `{body}`, which gets them. Move the script there, or give \
         `{child}` a kinematic body"
    )
}

/// The warning for a fixed collider that is moved through another.
pub fn no_body(moved: &str, other: &str) -> String {
    format!(
        "`{moved}` passes through `{other}` with no `collision_enter`: a trigger needs a kinematic \
         or dynamic body on one of the two. If a script moves `{moved}`, give it a kinematic body"
    )
}

/// The warning for a collider of triangles on an entity that has none.
pub fn no_mesh(entity: &str) -> String {
    format!(
        "the collider of `{entity}` is made from its mesh, and it has none, so a box stands in: \
         give it a mesh, or put the collider on the entity with the model"
    )
}

/// The warning for a mesh collider where only a solid will do.
pub fn hollow_mesh(entity: &str) -> String {
    format!(
        "a `mesh` collider has no inside, which a trigger and a dynamic body need, so that of \
         `{entity}` acts as `convex`: choose that shape"
    )
}

/// The warning for a joint with nothing at its other end.
pub fn loose_joint(entity: &str, to: &str) -> String {
    format!(
        "the joint of `{entity}` holds nothing: `to` must be the id of another entity with a body \
         or a collider, or else be empty, and `{to}` is not"
    )
}

/// The warning for a joint with nothing to move.
pub fn idle_joint(entity: &str) -> String {
    format!("the joint of `{entity}` does nothing: give it, or the other entity, a dynamic body")
}

pub fn wide_limits(entity: &str, joint: &Joint) -> Option<String> {
    joint.limits.filter(|it| it.abs().max_element() > 180.0).map(|_| {
        format!(
            "the `limits` of the joint of `{entity}` end at -180 and 180: begin with it turned half way"
        )
    })
}

impl Scene {
    /// Warnings about colliders. The arguments are those of [`Self::check`].
    pub fn check_physics(&self, name: &str, expanded: &Self) -> Vec<Diagnostic> {
        let mut findings = expanded.scripts_on_children();
        findings.extend(expanded.entities().filter_map(|it| Some((it, expanded.misuse_on(it)?))));
        // A prefab is checked by itself, but has yet to meet the scene's triggers.
        findings.retain(|(entity, _)| !self.is_from_prefab_alone(entity, expanded));
        findings.extend(expanded.movers_without_bodies());
        let keyed = findings.into_iter().map(|(entity, message)| {
            (entity, if message.starts_with("the joint") { "joint" } else { "collider" }, message)
        });
        self.warnings_at_keys(name, keyed)
    }

    /// Whether an entity and its body are in an instance that changes nothing of its prefab.
    fn is_from_prefab_alone(&self, entity: &Entity, expanded: &Self) -> bool {
        let is_plain = |it: &Entity| it.prefab.is_some() && it.overrides.is_empty();
        self.entity(owner_of(&entity.id)).is_some_and(is_plain)
            && expanded
                .body_above(entity)
                .is_some_and(|it| owner_of(&it.id) == owner_of(&entity.id))
    }

    fn misuse_on(&self, entity: &Entity) -> Option<String> {
        let Entity { id, built_ins, .. } = entity;
        let is_dynamic = |it: &Entity| {
            let body = self.body_above(it).and_then(|it| it.built_ins.body.as_deref());
            body.is_some_and(|body| body.kind == BodyKind::Dynamic)
        };
        let mesh = built_ins.collider.as_ref().filter(|it| it.shape == ColliderShape::Mesh);
        if built_ins.has_modelled_collider() && built_ins.mesh.is_none() {
            return Some(no_mesh(id));
        } else if mesh.is_some_and(|it| it.trigger || is_dynamic(entity)) {
            return Some(hollow_mesh(id));
        }
        let joint = built_ins.joint.as_ref()?;
        if let Some(warning) = wide_limits(id, joint) {
            return Some(warning);
        }
        let to = &joint.to;
        let is_physical =
            |it: &&Entity| it.built_ins.collider.is_some() || self.body_above(it).is_some();
        match self.entity(to).filter(|it| it.id != *id).filter(is_physical) {
            None if !to.is_empty() => Some(loose_joint(id, to)),
            other => {
                (!is_dynamic(entity) && !other.is_some_and(is_dynamic)).then(|| idle_joint(id))
            }
        }
    }

    fn scripts_on_children(&self) -> Vec<(&Entity, String)> {
        let findings = self.colliders().filter_map(|(entity, _)| {
            let script = entity.scripts.first()?;
            let body = self.body_above(entity).filter(|body| body.id != entity.id)?;
            Some((entity, script_on_child(&script.behaviour, &entity.id, &body.id)))
        });
        findings.collect()
    }

    /// No file says what a script moves. So this suspects the fixed solids that have a script on or
    /// above them, and only where a trigger has no body at all to notice.
    fn movers_without_bodies(&self) -> Vec<(&Entity, String)> {
        let is_fixed = |entity: &Entity| {
            let body = self.body_above(entity).and_then(|it| it.built_ins.body.as_deref());
            body.is_none_or(|body| body.kind == BodyKind::Fixed)
        };
        let (fixed, moving): (Vec<_>, Vec<_>) = self.colliders().partition(|it| is_fixed(it.0));
        // One of each sort is enough, and keeps a large scene quick.
        let mut triggers = BTreeMap::new();
        for &(entity, collider) in fixed.iter().filter(|it| it.1.trigger) {
            triggers.entry((&collider.layer, &collider.ignores)).or_insert((entity, collider));
        }
        triggers.retain(|_, trigger| !moving.iter().any(|it| can_meet(it.1, trigger.1)));
        let mut findings = BTreeMap::new();
        for (entity, collider) in fixed.into_iter().filter(|it| !it.1.trigger) {
            let Some(mover) = self.parents_from(entity).find(|it| !it.scripts.is_empty()) else {
                continue;
            };
            let is_missed = |(trigger, sensor): &&(&Entity, &Collider)| {
                can_meet(collider, sensor) && self.parents_from(trigger).all(|it| it.id != mover.id)
            };
            if let Some((trigger, _)) = triggers.values().find(is_missed) {
                let finding = || (entity, no_body(&entity.id, &trigger.id));
                findings.entry(self.position(&mover.id)).or_insert_with(finding);
            }
        }
        findings.into_values().collect()
    }

    fn colliders(&self) -> impl Iterator<Item = (&Entity, &Collider)> {
        self.entities().filter_map(|it| Some((it, it.built_ins.collider.as_deref()?)))
    }

    /// An entity, and then its parents.
    fn parents_from<'a>(&'a self, entity: &'a Entity) -> impl Iterator<Item = &'a Entity> {
        std::iter::successors(Some(entity), |it| self.entity(it.parent.as_deref()?))
    }

    fn body_above<'a>(&'a self, entity: &'a Entity) -> Option<&'a Entity> {
        self.parents_from(entity).find(|it| it.built_ins.body.is_some())
    }
}

fn can_meet(first: &Collider, second: &Collider) -> bool {
    !first.ignores.contains(&second.layer) && !second.ignores.contains(&first.layer)
}
