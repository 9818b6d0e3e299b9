//! Finding entities, and reading and writing their components and properties.

use super::World;
use super::layouts::{LayoutId, Loss};
use crate::component::{self, Body, Collider, PROPERTIES, Pose};
use crate::edit;
use crate::parts::Parts;
use crate::schema::Precision;
use crate::value::{FieldPath, Value};
use rekindle::Component;
use rekindle_abi::*;

impl World {
    pub(super) fn has(&self, entity: usize, component: &str) -> bool {
        component == Pose::NAME
            || self.state.entities.nodes[entity].parts.has(component)
            || self.state.scripts[entity].iter().any(|script| script.behaviour == component)
    }

    pub(super) fn find_script(&self, entity: usize, behaviour: &str) -> Result<usize, String> {
        let names = self.state.scripts[entity].iter().map(|script| script.behaviour.as_str());
        edit::find_script(
            &self.library.schema,
            &self.state.entities.nodes[entity].id,
            names,
            behaviour,
        )
    }

    /// Which of an entity's scripts is of the library's `behaviour`.
    pub(super) fn script_of(&self, entity: usize, behaviour: u32) -> Option<usize> {
        self.state.scripts[entity]
            .iter()
            .position(|script| script.class() == Some(behaviour as usize))
    }

    pub(super) fn has_trait(&self, entity: usize, by: RkBy, key: &str) -> bool {
        let node = &self.state.entities.nodes[entity];
        match by {
            RK_BY_NAME => node.label() == key,
            RK_BY_TAG => node.parts.has_tag(key),
            RK_BY_COMPONENT => self.has(entity, key),
            _ => false,
        }
    }

    pub(super) fn find_all(&self, by: RkBy, key: &str) -> impl Iterator<Item = usize> {
        let is_seen =
            move |entity: usize| by == RK_BY_NAME || self.state.entities.nodes[entity].is_active;
        self.state.entities.living().filter(move |&it| is_seen(it) && self.has_trait(it, by, key))
    }

    /// Warns of a tag or layer that was asked for in vain, and that no scene or prefab has either.
    pub(super) fn check_spelling(&mut self, what: &str, word: &str) {
        let nodes = &self.state.entities.nodes;
        let is_in_use = || nodes.iter().flat_map(|node| node.parts.words()).any(|it| it == word);
        if !self.files.knows_word(word, is_in_use) {
            self.warn_once(format!(
                "no scene or prefab has the {what} `{word}`, and no entity has had it"
            ));
        }
    }

    /// Every change to a built-in component goes through here, so that those who care hear of it.
    pub(super) fn change_parts<R>(
        &mut self,
        entity: usize,
        component: &str,
        change: impl FnOnce(&mut Parts) -> R,
    ) -> R {
        // A body's speed is passed on at each step, and no outline shows it.
        let at_rest = |parts: &Parts| {
            parts.body.as_deref().copied().map(|mut body| {
                (body.velocity, body.spin) = Default::default();
                body
            })
        };
        let parts = &mut self.state.entities.nodes[entity].parts;
        let collider = (component == Collider::NAME).then(|| parts.collider.clone());
        let body = at_rest(parts);
        let result = change(parts);
        // A refused edit is in no log, so it must not disturb the physics.
        let is_collider_new = collider.is_some_and(|before| before != parts.collider);
        let is_body_new = at_rest(parts) != body;
        parts.words().for_each(|word| self.files.learn_word(word));
        self.is_outline_stale |= component != Body::NAME || is_body_new;
        if is_collider_new || is_body_new {
            self.note_physical_change(entity);
        }
        result
    }

    /// Leaves the encoding in `lent`, if the entity has that component.
    pub(super) fn lend_component(
        &mut self,
        entity: usize,
        name: &str,
        layout: LayoutId,
    ) -> Option<Result<(), String>> {
        let slot =
            self.state.entities.nodes[entity].parts.slot(name).filter(|it| it.is_filled())?;
        let (schema, ty) = component::type_of(name)?;
        let (layout, bytes) = (&self.state.layouts[layout], &mut self.lent.0);
        bytes.clear();
        slot.encode(bytes);
        if layout.is_that_of(name) {
            return Some(Ok(()));
        }
        let value = schema.decode(ty, bytes, &self.state.entities, Precision::Exact);
        let converted =
            value.and_then(|it| layout.encode(&it, &self.state.entities, Loss::Allowed));
        Some(converted.map(|converted| *bytes = converted))
    }

    pub(super) fn set_component(
        &mut self,
        entity: usize,
        name: &str,
        (layout, bytes): (LayoutId, &[u8]),
    ) -> Result<(), String> {
        let layout = &self.state.layouts[layout];
        if layout.is_that_of(name) {
            self.change_parts(entity, name, |parts| {
                parts.slot_mut(name).map(|slot| slot.decode(bytes))
            });
            return Ok(());
        }
        let members = layout.decode(bytes, &self.state.entities, Precision::Exact)?;
        self.change_parts(entity, name, |parts| {
            let slot =
                parts.slot_mut(name).ok_or_else(|| format!("`{name}` is no built-in component"))?;
            if !slot.is_filled() {
                slot.put_default();
            }
            let mut members = members.as_table().into_iter().flat_map(|table| table.iter());
            members.try_for_each(|(key, value)| {
                slot.change(&FieldPath::new(key), Some(value)).unwrap_or(Ok(()))
            })
        })
    }

    /// Leaves the encoding in `lent`, if the entity has that property.
    pub(super) fn lend_property(
        &mut self,
        entity: usize,
        name: &str,
        layout: LayoutId,
    ) -> Option<Result<(), String>> {
        let value = self.state.entities.nodes[entity].parts.properties.as_ref()?.get(name)?;
        let layout = &self.state.layouts[layout];
        let encoded = layout.encode(value, &self.state.entities, Loss::Refused);
        let unfit = |_| format!("the property `{name}` cannot be read as `{}`", layout.name);
        Some(encoded.map(|encoded| self.lent.0 = encoded).map_err(unfit))
    }

    /// Without a value, removes it.
    pub(super) fn set_property(&mut self, entity: usize, name: &str, value: Option<&Value>) {
        // Only the removal of one that is not there can fail.
        drop(self.change_parts(entity, PROPERTIES, |it| {
            it.change(PROPERTIES, &FieldPath::new(name), value)
        }));
    }
}
