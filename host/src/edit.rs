//! The changes that can be made to an entity, in the document and in the running world alike.

use crate::component::BuiltIn;
use crate::schema::{Behaviour, Member, Schema, Type};
use crate::value::{FieldPath, Step, Table, Value};
use crate::view::not_among;
use serde::{Deserialize, Serialize};

/// A change to one entity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    /// The entity's id.
    pub entity: String,
    /// What happens to it.
    pub change: Change,
}

/// What an [`Edit`] does. A component is `"Transform"`, `"Mesh"` or the name of a behaviour.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the fields are described with their variants")]
pub enum Change {
    /// Sets a field, or a part of one.
    Set { component: String, path: FieldPath, value: Value },
    /// Returns a field to its default, or discards the orphan of that name.
    Reset { component: String, field: String },
    /// Adds a mesh or a script.
    Attach { component: String },
    /// Removes a mesh or a script.
    Detach { component: String },
    /// Switches a script on or off.
    Enable { behaviour: String, enabled: bool },
    /// Switches the entity, and so its children, on or off.
    Activate { active: bool },
    /// Calls the method behind a script's button. Only during play.
    Press { behaviour: String, button: String },
}

/// Tells whether an entity exists and, if a component is named, has it.
pub(crate) type Lookup<'a> = &'a dyn Fn(&str, Option<&str>) -> bool;

pub(crate) fn find_behaviour<'a>(schema: &'a Schema, name: &str) -> Result<&'a Behaviour, String> {
    let names = schema.behaviours.iter().map(|behaviour| behaviour.name.as_str());
    schema.behaviour(name).ok_or_else(|| not_among("the loaded build", name, names))
}

pub(crate) fn find_field<'a>(
    behaviour: &'a Behaviour,
    name: &str,
) -> Result<(usize, &'a Member), String> {
    let names = behaviour.fields.iter().map(|field| field.name.as_str());
    behaviour.field(name).ok_or_else(|| not_among(&behaviour.name, name, names))
}

/// The complete value of `field` once `value` is put at `steps`. Unlike a stored value, a new one
/// must fit entirely.
pub(crate) fn assign(
    schema: &Schema,
    field: &Member,
    current: &Value,
    (steps, value): (&[Step], &Value),
    exists: Lookup<'_>,
) -> Result<Value, String> {
    let path = FieldPath { field: field.name.clone(), steps: steps.to_vec() };
    let mut wanted = current.clone();
    let slot = wanted.at_mut(steps);
    *slot.ok_or_else(|| format!("there is no `{path}` in {}", current.brief()))? = value.clone();
    let fit = schema.conform(field, &wanted, current);
    if let Some(misfit) = fit.misfits.first() {
        return Err(misfit.to_string());
    }
    let is_new = |at: &FieldPath| current.at(&at.steps) != fit.value.at(&at.steps);
    let mut new_references = fit.references.iter().filter(|it| is_new(&it.path));
    match new_references.find_map(|it| it.problem(exists)) {
        Some(problem) => Err(problem),
        None => Ok(fit.value),
    }
}

/// Notes in `given` that the part of `field` at `steps` was set. Other members of a struct stay
/// unset, and so go on following their defaults.
pub(crate) fn record(
    schema: &Schema,
    field: &Member,
    steps: &[Step],
    complete: &Value,
    given: &mut Table,
) {
    if let (Type::Struct(inner), [Step::Key(key), rest @ ..]) = (&schema[field.ty], steps)
        && let Some(member) = inner.members.iter().find(|member| member.name == *key)
        && let Some(part) = complete.entry(key)
    {
        let mut table =
            given.get(&field.name).and_then(Value::as_table).cloned().unwrap_or_default();
        record(schema, member, rest, part, &mut table);
        return given.insert(&field.name, Value::Table(table));
    }
    given.insert(&field.name, complete.clone());
}

/// `component` after a [`Change::Set`], or after a [`Change::Reset`] if there is no value.
pub(crate) fn change_built_in<T: BuiltIn>(
    component: &T,
    path: &FieldPath,
    value: Option<&Value>,
) -> Result<T, String> {
    let (_, field) = find_field(T::described(), &path.field)?;
    let mut table = component.to_table();
    let current = table.remove(&field.name).unwrap_or(Value::Null);
    if let Some(value) = value {
        let schema = crate::component::built_in_schema();
        let value = assign(schema, field, &current, (&path.steps, value), &|_, _| false)?;
        table.insert(&field.name, value);
    }
    T::from_table(&table).map_err(|misfit| misfit.to_string())
}
