//! How an entity of a prefab's instance differs from the prefab's own.
//!
//! Overrides have the keys of an entity, with `script` a table by behaviour, and hold only what
//! differs. `false` stands for a component that the instance lacks.

use super::{Entity, Script};
use crate::component::{BuiltIn, Pose};
use crate::schema::Schema;
use crate::value::{Table, Value};

impl Entity {
    /// The overrides that turn `base` into this.
    pub(super) fn overrides_of(&self, base: &Self) -> Table {
        difference(&base.overridable(), &self.overridable(), &[])
    }

    /// A value that does not suit a built-in component leaves that component as it was.
    pub(super) fn lay_over(&mut self, overrides: &Table) {
        let mut keys = self.overridable();
        merge(&mut keys, overrides, 0);
        let is_on = |value: Option<&Value>| value != Some(&Value::Bool(false));
        self.name = keys.get("name").and_then(Value::as_str).map(str::to_owned);
        self.active = is_on(keys.get("active"));
        self.pose = Pose::from_table(&keys).unwrap_or(self.pose);
        for slot in self.built_ins.slots_mut() {
            let _ = slot.put(keys.get(&slot.key()).filter(|stored| is_on(Some(stored))));
        }
        let scripts =
            keys.get("script").and_then(Value::as_table).into_iter().flat_map(Table::iter);
        let script = |(behaviour, keys): (&str, &Value)| Script {
            behaviour: behaviour.to_owned(),
            enabled: is_on(keys.entry("enabled")),
            fields: keys.entry("fields").and_then(Value::as_table).cloned().unwrap_or_default(),
        };
        self.scripts = scripts.filter(|(_, keys)| keys.as_table().is_some()).map(script).collect();
    }

    /// The stored fields of each script and of each overridden one, with the behaviour's name.
    pub(super) fn stored_fields_mut(&mut self) -> impl Iterator<Item = (&str, &mut Table)> {
        let own =
            self.scripts.iter_mut().map(|script| (script.behaviour.as_str(), &mut script.fields));
        let overridden = overridden_scripts(&mut self.overrides).flat_map(Table::iter_mut);
        own.chain(overridden.filter_map(|(name, keys)| {
            Some((name, keys.as_table_mut()?.get_mut("fields")?.as_table_mut()?))
        }))
    }

    /// Replaces every `was` name with the current one. A behaviour that is there under both its
    /// names keeps both.
    pub(super) fn use_current_names(&mut self, schema: &Schema) {
        for index in 0..self.scripts.len() {
            let current = schema.behaviour(&self.scripts[index].behaviour).map(|it| &it.name);
            if let Some(current) =
                current.filter(|it| self.script_position(schema, it) == Some(index))
            {
                self.scripts[index].behaviour.clone_from(current);
            }
        }
        for scripts in overridden_scripts(&mut self.overrides) {
            let aliases = schema
                .behaviours
                .iter()
                .flat_map(|it| it.was.iter().map(move |was| (was, &it.name)));
            aliases.for_each(|(was, name)| scripts.rename(was, name));
        }
        for (name, fields) in self.stored_fields_mut() {
            let behaviour = schema.behaviour(name).filter(|behaviour| behaviour.name == name);
            behaviour
                .into_iter()
                .for_each(|behaviour| schema.rename_fields(&behaviour.fields, fields));
        }
    }

    fn overridable(&self) -> Table {
        let mut keys = self.keys();
        ["id", "parent", "prefab", "overrides"].into_iter().for_each(|key| drop(keys.remove(key)));
        for slot in self.built_ins.slots() {
            slot.stored().into_iter().for_each(|whole| keys.insert(&slot.key(), whole));
        }
        let script = |script: &Script| {
            let keys = [
                ("enabled", script.enabled.into()),
                ("fields", Value::Table(script.fields.clone())),
            ];
            (
                script.behaviour.clone(),
                Value::Table(keys.map(|(key, it)| (key.to_owned(), it)).into_iter().collect()),
            )
        };
        keys.insert("script", Value::Table(self.scripts.iter().map(script).collect()));
        keys
    }
}

fn overridden_scripts(overrides: &mut Table) -> impl Iterator<Item = &mut Table> {
    overrides
        .values_mut()
        .filter_map(|entity| entity.as_table_mut()?.get_mut("script")?.as_table_mut())
}

/// `script`, a behaviour and `fields` lead to a field, which is overridden as a whole.
const FIELD_DEPTH: usize = 3;

fn difference(base: &Table, new: &Table, path: &[&str]) -> Table {
    let mut changed = Table::default();
    for (key, value) in new.iter().filter(|(key, value)| base.get(key) != Some(value)) {
        let inner = match (base.get(key), value) {
            (Some(Value::Table(base)), Value::Table(new)) if path.len() < FIELD_DEPTH => {
                Some(difference(base, new, &[path, &[key]].concat()))
            }
            _ => None,
        };
        if !inner.as_ref().is_some_and(Table::is_empty) {
            changed.insert(key, inner.map_or_else(|| value.clone(), Value::Table));
        }
    }
    // A field that was reset goes back to the prefab's value; a component can be gone.
    if matches!(path, [] | ["script"]) {
        base.iter()
            .filter(|(key, _)| new.get(key).is_none())
            .for_each(|(key, _)| changed.insert(key, false.into()));
    }
    changed
}

fn merge(keys: &mut Table, overrides: &Table, depth: usize) {
    for (key, value) in overrides.iter() {
        match (keys.get_mut(key), value) {
            (Some(Value::Table(inner)), Value::Table(value)) if depth < FIELD_DEPTH => {
                merge(inner, value, depth + 1)
            }
            _ => keys.insert(key, value.clone()),
        }
    }
}
