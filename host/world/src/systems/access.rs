//! Reading and writing an entity's components and properties.

use crate::game::Game;
use crate::state::layouts::{LayoutId, Loss};
use rekindle::Component;

use rekindle_model::built_ins::BuiltIns;
use rekindle_model::component::{self, Body, Collider, PROPERTIES};
use rekindle_model::edit;
use rekindle_model::schema::Precision;
use rekindle_model::value::{FieldPath, Value};

impl Game {
    pub(crate) fn has(&self, entity: usize, component: &str) -> bool {
        let built_ins = &self.state.entities.nodes[entity].built_ins;
        self.state.scripts[entity]
            .iter()
            .any(|it| self.code.schema.answers_to(&it.behaviour, component))
            || self.code.schema.built_in(component).is_some_and(|name| built_ins.has(name))
    }

    /// The plain name of the built-in component that `name` means on this entity, if any.
    pub(crate) fn built_in<'a>(&self, entity: usize, name: &'a str) -> Option<&'a str> {
        let scripts = self.state.scripts[entity].iter().map(|script| script.behaviour.as_str());
        self.code.schema.built_in_among(scripts, name)
    }

    pub(crate) fn find_script(&self, entity: usize, behaviour: &str) -> Result<usize, String> {
        let names = self.state.scripts[entity].iter().map(|script| script.behaviour.as_str());
        edit::find_script(
            &self.code.schema,
            &self.state.entities.nodes[entity].id,
            names,
            behaviour,
        )
    }

    /// Which of an entity's scripts is of the library's `behaviour`.
    pub(crate) fn script_of(&self, entity: usize, behaviour: usize) -> Option<usize> {
        self.state.scripts[entity].iter().position(|script| script.class() == Some(behaviour))
    }

    /// Warns of a tag or layer that was asked for in vain, and that no scene or prefab has either.
    pub(crate) fn check_spelling(&mut self, what: &str, word: &str) {
        let nodes = &self.state.entities.nodes;
        let is_in_use =
            || nodes.iter().flat_map(|node| node.built_ins.words()).any(|it| it == word);
        if !self.files.knows_word(word, is_in_use) {
            self.warn_once(format!(
                "no scene or prefab has the {what} `{word}`, and no entity has had it"
            ));
        }
    }

    /// Every change to a built-in component goes through here, so that those who care hear of it.
    pub(crate) fn change_built_ins<R>(
        &mut self,
        entity: usize,
        component: &str,
        change: impl FnOnce(&mut BuiltIns) -> R,
    ) -> R {
        // A body's speed is passed on at each step, and no outline shows it.
        let at_rest = |built_ins: &BuiltIns| {
            built_ins.body.as_deref().copied().map(|mut body| {
                (body.velocity, body.spin) = Default::default();
                body
            })
        };
        let built_ins = &mut self.state.entities.nodes[entity].built_ins;
        let collider = (component == Collider::NAME).then(|| built_ins.collider.clone());
        let look = |built_ins: &BuiltIns| {
            let mesh = built_ins.mesh.as_ref().filter(|_| built_ins.has_modelled_collider());
            (mesh.map(|it| (it.model, it.shape)), built_ins.joint.is_some())
        };
        let (body, looked) = (at_rest(built_ins), look(built_ins));
        let (had_art, model) = (built_ins.has_art(), built_ins.model());
        let result = change(built_ins);
        // A refused edit is in no log, so it must not disturb the physics.
        let is_collider_new = collider.is_some_and(|before| before != built_ins.collider)
            || look(built_ins) != looked;
        let is_body_new = at_rest(built_ins) != body;
        if (had_art || built_ins.has_art()) && component != Body::NAME || built_ins.model() != model
        {
            self.unsettled.art.insert(entity);
        }
        built_ins.words().for_each(|word| self.files.learn_word(word));
        if component != Body::NAME || is_body_new {
            self.touch(entity);
        }
        if is_collider_new || is_body_new {
            self.note_physical_change(entity);
        }
        result
    }

    /// Leaves the encoding in `lent`, if the entity has that component.
    pub(crate) fn lend_component(
        &mut self,
        entity: usize,
        name: &str,
        layout: LayoutId,
    ) -> Option<Result<(), String>> {
        let slot =
            self.state.entities.nodes[entity].built_ins.slot(name).filter(|it| it.is_filled())?;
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

    pub(crate) fn set_component(
        &mut self,
        entity: usize,
        name: &str,
        (layout, bytes): (LayoutId, &[u8]),
    ) -> Result<(), String> {
        let layout = &self.state.layouts[layout];
        if layout.is_that_of(name) {
            self.change_built_ins(entity, name, |built_ins| {
                built_ins.slot_mut(name).map(|slot| slot.decode(bytes))
            });
            return Ok(());
        }
        let members = layout.decode(bytes, &self.state.entities, Precision::Exact)?;
        self.change_built_ins(entity, name, |built_ins| {
            let slot = built_ins
                .slot_mut(name)
                .ok_or_else(|| format!("`{name}` is no built-in component"))?;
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
    pub(crate) fn lend_property(
        &mut self,
        entity: usize,
        name: &str,
        layout: LayoutId,
    ) -> Option<Result<(), String>> {
        let value = self.state.entities.nodes[entity].built_ins.properties.as_ref()?.get(name)?;
        let layout = &self.state.layouts[layout];
        let encoded = layout.encode(value, &self.state.entities, Loss::Refused);
        let unfit = |_| format!("the property `{name}` cannot be read as `{}`", layout.name);
        Some(encoded.map(|encoded| self.lent.0 = encoded).map_err(unfit))
    }

    /// Without a value, removes it.
    pub(crate) fn set_property(&mut self, entity: usize, name: &str, value: Option<&Value>) {
        // Only the removal of one that is not there can fail.
        drop(self.change_built_ins(entity, PROPERTIES, |it| {
            it.change(PROPERTIES, &FieldPath::new(name), value)
        }));
    }
}
