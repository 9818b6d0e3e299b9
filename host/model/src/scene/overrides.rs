//! How an entity of a prefab's instance differs from the prefab's own.
//!
//! Overrides have the keys of an entity, with `script` a table by behaviour, and hold only what
//! differs. `false` stands for a component that the instance lacks. A script's `fields` replace the
//! prefab's whole, and its `members` replace only the members that they name.

use super::{Entity, Script};
use crate::component::{BuiltIn, Pose};
use crate::edit::{Change, Edit};
use crate::schema::{Member, Schema, Type, TypeRef};
use crate::value::{FieldPath, Step, Table, Value};
use crate::view::Focus;
use std::borrow::Cow;

pub(super) const FIELDS: &str = "fields";
pub(super) const MEMBERS: &str = "members";

impl Entity {
    /// The overrides that turn `base` into this. A field keeps the form that it has in `earlier` ones.
    pub(super) fn overrides_of(&self, base: &Self, earlier: &[&Table], schema: &Schema) -> Table {
        let mut overrides = difference(&base.overridable(), &self.overridable(), &[]);
        for script in &base.scripts {
            let behaviour = script.behaviour.as_str();
            let fields = stored(&overrides, behaviour, FIELDS).cloned().unwrap_or_default();
            for (field, value) in fields.iter() {
                let was =
                    |form| earlier.iter().find_map(|it| stored(it, behaviour, form)?.get(field));
                let (ty, base) = (schema.type_of_field(behaviour, field), script.fields.get(field));
                let members = match ty {
                    _ if was(FIELDS).is_some_and(|whole| whole.as_table().is_some()) => None,
                    Some(ty) => schema.changed_members(ty, base, value),
                    None => was(MEMBERS)
                        .filter(|part| with_entries(base, part) == *value)
                        .and_then(Value::as_table)
                        .cloned(),
                };
                let Some(members) = members else { continue };
                take(&mut overrides, &["script", behaviour, FIELDS, field]);
                if !members.is_empty() || !ty.is_some_and(|ty| schema.is_nothing_new(ty, base)) {
                    put(
                        &mut overrides,
                        &["script", behaviour, MEMBERS, field],
                        Value::Table(members),
                    );
                }
            }
        }
        overrides
    }

    /// An edit that sets a struct, as edits of the members that it changes. Setting the others too
    /// would keep them from following the prefab.
    pub(super) fn edits_of_members(&self, edit: &Edit, schema: &Schema) -> Option<Vec<Edit>> {
        let Change::Set { component, path, value: value @ Value::Table(_) } = &edit.change else {
            return None;
        };
        let ty = path.steps.iter().try_fold(
            schema.type_of_field(component, &path.field)?,
            |ty, step| {
                if let Step::Key(key) = step { schema.type_of_entry(ty, key) } else { None }
            },
        )?;
        let view = self.view(schema, &Focus::All);
        let current = &*view.get(component, path).ok()?;
        let (_, field) = schema.behaviour(component)?.field(&path.field)?;
        let fit = schema.conform(&Member { ty, ..field.clone() }, value, current);
        let mut parts = Vec::new();
        changed_parts(schema, ty, path.clone(), (current, &fit.value), &mut parts);
        let set = |(path, value)| Edit {
            entity: edit.entity.clone(),
            change: Change::Set { component: component.clone(), path, value },
        };
        fit.misfits.is_empty().then(|| parts.into_iter().map(set).collect())
    }

    /// A value that does not suit a built-in component leaves that component as it was.
    pub(super) fn lay_over(&mut self, overrides: &Table, schema: &Schema) {
        let mut keys = self.overridable();
        merge(&mut keys, overrides, 0);
        let is_on = |value: Option<&Value>| value != Some(&Value::Bool(false));
        self.name = keys.get("name").and_then(Value::as_str).map(str::to_owned);
        self.active = is_on(keys.get("active"));
        self.pose = Pose::from_table(&keys).unwrap_or(self.pose);
        for slot in self.built_ins.slots_mut() {
            let _ = slot.put(keys.get(slot.key()).filter(|stored| is_on(Some(stored))));
        }
        let scripts =
            keys.get("script").and_then(Value::as_table).into_iter().flat_map(Table::iter);
        let script = |(behaviour, keys): (&str, &Value)| {
            let table = |form| keys.entry(form).and_then(Value::as_table);
            let mut fields = table(FIELDS).cloned().unwrap_or_default();
            for (field, part) in table(MEMBERS).into_iter().flat_map(Table::iter) {
                let whole = match schema.type_of_field(behaviour, field) {
                    Some(ty) => schema.with_members(ty, fields.get(field), part),
                    None => with_entries(fields.get(field), part),
                };
                fields.insert(field, whole);
            }
            Script {
                behaviour: behaviour.to_owned(),
                enabled: is_on(keys.entry("enabled")),
                fields,
            }
        };
        self.scripts = scripts.filter(|(_, keys)| keys.as_table().is_some()).map(script).collect();
    }

    /// The stored fields of each script and of each overridden one, with the behaviour's name.
    pub(super) fn stored_fields_mut(&mut self) -> impl Iterator<Item = (&str, &mut Table)> {
        let own =
            self.scripts.iter_mut().map(|script| (script.behaviour.as_str(), &mut script.fields));
        let overridden = self.overrides.values_mut().filter_map(Value::as_table_mut);
        own.chain(overridden.flat_map(forms_mut).map(|(behaviour, _, fields)| (behaviour, fields)))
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
            for (name, keys) in scripts.iter_mut() {
                let script = schema.behaviour(name).zip(keys.as_table_mut());
                script.into_iter().for_each(|(it, keys)| move_overridden(schema, &it.fields, keys));
            }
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
            slot.stored().into_iter().for_each(|whole| keys.insert(slot.key(), whole));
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

/// A field that has moved into a struct overrides only its own member of that.
fn move_overridden(schema: &Schema, fields: &[Member], keys: &mut Table) {
    let Some(before) = keys.get(FIELDS).and_then(Value::as_table) else { return };
    let Cow::Owned(after) = schema.with_moves(fields, before) else { return };
    let is_new = |(key, value): &(String, Value)| {
        value.as_table().is_some() && before.get(key).is_none_or(|it| it.as_table().is_none())
    };
    let (parts, wholes): (Vec<_>, Vec<_>) = after.into_iter().partition(is_new);
    keys.remove(FIELDS);
    wholes.into_iter().for_each(|(key, whole)| put(keys, &[FIELDS, &key], whole));
    for (key, part) in parts {
        let set = keys.get(MEMBERS).and_then(|it| it.entry(&key));
        let part = set.map_or(part.clone(), |set| with_entries(Some(&part), set));
        put(keys, &[MEMBERS, &key], part);
    }
}

/// The members, at any depth of structs, in which two complete values differ.
fn changed_parts(
    schema: &Schema,
    ty: TypeRef,
    path: FieldPath,
    (old, new): (&Value, &Value),
    parts: &mut Vec<(FieldPath, Value)>,
) {
    match &schema[ty] {
        _ if old == new => {}
        Type::Option(inner)
            if *old != Value::Null && !schema.is_nullable(*inner) && *new != Value::Null =>
        {
            changed_parts(schema, *inner, path, (old, new), parts);
        }
        Type::Struct(record) => {
            for Member { name, ty, .. } in &record.members {
                let Some(values) = old.entry(name).zip(new.entry(name)) else { continue };
                changed_parts(schema, *ty, path.join(Step::Key(name.clone())), values, parts);
            }
        }
        _ => parts.push((path, new.clone())),
    }
}

/// The `fields` or the `members` of a script in one entity's overrides.
pub(super) fn stored<'a>(overrides: &'a Table, behaviour: &str, form: &str) -> Option<&'a Table> {
    overrides.get("script")?.entry(behaviour)?.entry(form)?.as_table()
}

/// The `fields` and `members` of each script in one entity's overrides, after its behaviour and that key.
pub(super) fn forms_mut(overrides: &mut Table) -> impl Iterator<Item = (&str, &str, &mut Table)> {
    let scripts = overrides.get_mut("script").and_then(Value::as_table_mut);
    scripts.into_iter().flat_map(Table::iter_mut).flat_map(|(behaviour, keys)| {
        let entries = keys.as_table_mut().into_iter().flat_map(Table::iter_mut);
        let forms = entries.filter(|(key, _)| [FIELDS, MEMBERS].contains(key));
        forms.filter_map(move |(form, fields)| Some((behaviour, form, fields.as_table_mut()?)))
    })
}

/// Inserts a value, and the tables that lead to it.
pub(super) fn put(table: &mut Table, path: &[&str], value: Value) {
    match path {
        [] => {}
        [key] => table.insert(key, value),
        [key, rest @ ..] => {
            if table.get(key).and_then(Value::as_table).is_none() {
                table.insert(key, Value::Table(Table::default()));
            }
            if let Some(Value::Table(inner)) = table.get_mut(key) {
                put(inner, rest, value);
            }
        }
    }
}

/// Removes a value, and the tables that held nothing else.
fn take(table: &mut Table, path: &[&str]) {
    let Some((key, rest)) = path.split_first() else { return };
    if let (Some(Value::Table(inner)), [_, ..]) = (table.get_mut(key), rest) {
        take(inner, rest);
        if !inner.is_empty() {
            return;
        }
    }
    table.remove(key);
}

/// The best guess at `members` while no build says what the field's type is.
fn with_entries(base: Option<&Value>, part: &Value) -> Value {
    let (Some(Value::Table(base)), Value::Table(part)) = (base, part) else { return part.clone() };
    let mut whole = base.clone();
    part.iter().for_each(|(key, part)| whole.insert(key, with_entries(base.get(key), part)));
    Value::Table(whole)
}

fn overridden_scripts(overrides: &mut Table) -> impl Iterator<Item = &mut Table> {
    overrides
        .values_mut()
        .filter_map(|entity| entity.as_table_mut()?.get_mut("script")?.as_table_mut())
}

/// `script`, a behaviour and `fields` lead to a field, which is taken whole here.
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
