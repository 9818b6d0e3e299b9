//! Moves things from a scene into a prefab: Make prefab, and Apply.
//!
//! An id in a prefab means one of the prefab's entities. So a reference to any other entity stays in
//! the scene, as an override of the instance.

use super::overrides::{FIELDS, MEMBERS, forms_mut, put};
use super::references::owner_of;
use super::{Entity, Expander, Scene};
use crate::built_ins::BuiltIns;
use crate::schema::{Schema, Type, TypeRef};
use crate::value::{Table, Value};
use std::collections::{HashMap, HashSet};

/// The keys that an instance has for itself, whatever its prefab's root says.
const OWN_KEYS: [&str; 4] = ["active", "position", "rotation", "scale"];

impl Expander<'_> {
    /// Returns the path of an instance's prefab, and that prefab with the instance's overrides in it.
    /// The instance keeps those that would not mean the same there. After an error the scene is as
    /// it was.
    pub fn apply_overrides(
        &mut self,
        scene: &mut Scene,
        id: &str,
    ) -> Result<(String, Scene), String> {
        let position = scene.position_of(id)?;
        let mut instance = scene.blocks[position].entity.clone();
        instance.use_current_names(self.schema);
        let path = instance.prefab.clone();
        let path = path.ok_or_else(|| format!("{id} is not an instance of a prefab"))?;
        let (mut prefab, (flat, root)) = ((self.read)(&path)?, self.prefab(&path)?);
        let members = self.members(&instance, false)?;
        let inner_ids: HashMap<&str, String> =
            members.iter().map(|(key, it)| (it.id.as_str(), key.clone())).collect();
        let border =
            Border { schema: self.schema, scene, is_inside: &|id| inner_ids.contains_key(id) };

        let (mut kept, mut moved) = (Table::default(), Table::default());
        for (key, overrides) in std::mem::take(&mut instance.overrides) {
            let (Some(_), Value::Table(mut overrides)) = (flat.entity(&key), overrides.clone())
            else {
                kept.insert(&key, overrides);
                continue;
            };
            let mut held = Table::default();
            if key == root.id {
                hold_what_it_hides(&instance, &mut overrides, &mut held);
            }
            for (behaviour, form, fields) in forms_mut(&mut overrides) {
                // Half of a whole field would reset the other half in every instance.
                for (field, value) in border.take_outward(behaviour, fields, form == MEMBERS, form)
                {
                    put(&mut held, &["script", behaviour, form, &field], value);
                }
            }
            if !held.is_empty() {
                kept.insert(&key, Value::Table(held));
            }
            moved.insert(&key, Value::Table(overrides));
        }

        // Only what comes from the scene has the scene's ids.
        let mut carrier = Entity { overrides: moved, ..instance.clone() };
        carrier.redirect_references(&inner_ids, self.schema);
        for (key, overrides) in carrier.overrides.iter() {
            let (Some(entity), Some(overrides)) = (flat.entity(key), overrides.as_table()) else {
                continue;
            };
            let mut entity = entity.clone();
            entity.use_current_names(self.schema);
            entity.lay_over(overrides, self.schema);
            self.store(&mut prefab, &entity, overrides)?;
        }
        self.forget_prefabs();
        scene.replace(position, Entity { overrides: kept, ..instance });
        Ok((path, prefab))
    }

    /// Turns an entity and its children into an instance of `path`, and returns that prefab. After
    /// an error the scene is as it was.
    pub fn make_prefab(
        &mut self,
        scene: &mut Scene,
        id: &str,
        path: &str,
    ) -> Result<Scene, String> {
        let copied = scene.copy(&[id.to_owned()])?;
        let mut prefab = Scene::parse(&copied, path).map_err(|it| it.to_string())?;
        let root = prefab.position_of(id)?;
        let mut placed = prefab.blocks[root].entity.clone();
        if placed.prefab.is_some() {
            return Err(format!("`{id}` is an instance of a prefab already"));
        }
        placed.pose.position = glam::Vec3::ZERO;
        prefab.replace(root, placed);
        let overrides = self.take_outward_references(&mut prefab, scene);

        let children: HashSet<&str> =
            prefab.entities().map(|it| it.id.as_str()).filter(|it| *it != id).collect();
        let moved = children.iter().map(|child| (*child, format!("{id}/{child}"))).collect();
        let mut rest = scene.clone();
        rest.delete(children.iter().copied())?;
        for position in rest.blocks.clone().positions(0) {
            let mut entity = rest.blocks[position].entity.clone();
            if entity.id == id {
                (entity.built_ins, entity.scripts) = (BuiltIns::default(), Vec::new());
                (entity.prefab, entity.overrides) = (Some(path.to_owned()), overrides.clone());
            }
            entity.redirect_references(&moved, self.schema);
            rest.replace(position, entity);
        }
        rest.check_links().map_err(|(.., cause)| cause)?;
        *scene = rest;
        Ok(prefab)
    }

    /// Takes the references that lead out of a new prefab, as overrides for its first instance.
    fn take_outward_references(&mut self, prefab: &mut Scene, scene: &Scene) -> Table {
        let (inside, schema) = (prefab.clone(), self.schema);
        let border =
            Border { schema, scene, is_inside: &|id| inside.entity(owner_of(id)).is_some() };
        let mut overrides = Table::default();
        let mut take = |key: &str, behaviour: &str, form: &str, fields: &mut Table| {
            for (field, value) in border.take_outward(behaviour, fields, true, form) {
                let is_part = form == MEMBERS || fields.get(&field).is_some();
                let form = if is_part { MEMBERS } else { FIELDS };
                put(&mut overrides, &[key, "script", behaviour, form, &field], value);
            }
        };
        for position in inside.blocks.positions(0) {
            let mut entity = inside.blocks[position].entity.clone();
            for script in &mut entity.scripts {
                take(&entity.id, &script.behaviour, FIELDS, &mut script.fields);
            }
            // Without its own prefab, there is no telling what an instance's parts are called.
            if let Some((_, root)) = entity.prefab.as_ref().and_then(|it| self.prefab(it).ok()) {
                for (part, nested) in entity.overrides.iter_mut() {
                    let key = match part == root.id {
                        true => entity.id.clone(),
                        false => format!("{}/{part}", entity.id),
                    };
                    for (behaviour, form, fields) in
                        nested.as_table_mut().into_iter().flat_map(forms_mut)
                    {
                        take(&key, behaviour, form, fields);
                    }
                }
            }
            prefab.replace(position, entity);
        }
        overrides
    }
}

/// Moves to `held` the root's overrides of what the instance has for itself, which hides the prefab's.
fn hold_what_it_hides(instance: &Entity, overrides: &mut Table, held: &mut Table) {
    let filled = instance.built_ins.slots().into_iter().filter(|slot| slot.is_filled());
    let keys = OWN_KEYS.into_iter().chain(instance.name.as_ref().map(|_| "name"));
    for key in keys.chain(filled.map(|slot| slot.key())) {
        overrides.remove(key).into_iter().for_each(|value| held.insert(key, value));
    }
    let Some(Value::Table(scripts)) = overrides.get_mut("script") else { return };
    for own in &instance.scripts {
        if let Some(script) = scripts.remove(&own.behaviour) {
            put(held, &["script", &own.behaviour], script);
        }
    }
}

/// Tells the entities of a prefab from the rest of a scene.
struct Border<'a> {
    schema: &'a Schema,
    scene: &'a Scene,
    is_inside: &'a dyn Fn(&str) -> bool,
}

impl Border<'_> {
    /// Takes out the fields that refer across it, or with `may_split` only such members of a struct.
    fn take_outward(
        &self,
        behaviour: &str,
        fields: &mut Table,
        may_split: bool,
        form: &str,
    ) -> Table {
        let type_of = |field: &str| self.schema.type_of_field(behaviour, field);
        // Members cannot be merged into a value of an unknown type.
        let unknown =
            fields.iter().filter(|(field, _)| form == MEMBERS && type_of(field).is_none());
        let unknown: Vec<String> = unknown.map(|(field, _)| field.to_owned()).collect();
        let mut taken: Table =
            unknown.into_iter().filter_map(|it| Some((it.clone(), fields.remove(&it)?))).collect();
        for (field, value) in self.take_entries(fields, &type_of, may_split) {
            taken.insert(&field, value);
        }
        taken
    }

    fn take_entries(
        &self,
        table: &mut Table,
        type_of: &dyn Fn(&str) -> Option<TypeRef>,
        may_split: bool,
    ) -> Table {
        let mut taken = Table::default();
        for (key, mut value) in std::mem::take(table) {
            let ty = type_of(&key);
            let is_outward = self.is_outward(ty, &mut value);
            match (ty.filter(|ty| matches!(self.schema[*ty], Type::Struct(_))), &mut value) {
                _ if !is_outward => table.insert(&key, value),
                (Some(ty), Value::Table(members)) if may_split => {
                    let type_of = |member: &str| self.schema.type_of_entry(ty, member);
                    taken.insert(&key, Value::Table(self.take_entries(members, &type_of, true)));
                    table.insert(&key, value);
                }
                _ => taken.insert(&key, value),
            }
        }
        taken
    }

    fn is_outward(&self, ty: Option<TypeRef>, value: &mut Value) -> bool {
        let Some(ty) = ty else { return self.may_name_an_entity(value) };
        let mut is_outward = false;
        self.schema.visit(ty, value, &mut |ty, value| {
            let id = value.as_str().filter(|_| matches!(ty, Type::Entity { .. }));
            is_outward |= id.is_some_and(|id| !(self.is_inside)(id));
        });
        is_outward
    }

    /// Where the build lacks the field, any text may be a reference, and none can be redirected.
    fn may_name_an_entity(&self, value: &Value) -> bool {
        match value {
            Value::Text(text) => self.scene.entity(owner_of(text)).is_some(),
            Value::List(items) => items.iter().any(|item| self.may_name_an_entity(item)),
            Value::Table(table) => table.iter().any(|(_, entry)| self.may_name_an_entity(entry)),
            _ => false,
        }
    }
}
