//! The changes that can be made to an entity, in the document and in the running world alike.

use crate::component::{BuiltIn, PROPERTIES};
use crate::diagnostic::not_among;
use crate::schema::{Behaviour, Member, Precision, Schema, Type, TypeRef};
use crate::value::{FieldPath, Step, Table, Value};
use crate::view::{EntityView, FieldView, Focus};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::fmt;

/// A change to one entity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    /// The entity's id.
    pub entity: String,
    /// What happens to it.
    pub change: Change,
}

impl Edit {
    /// The entity, component and path that it sets, if it is a `Set`.
    pub fn place(&self) -> Option<(&str, &str, &FieldPath)> {
        let Change::Set { component, path, .. } = &self.change else { return None };
        Some((&self.entity, component, path))
    }
}

/// An edit of a running game, with the scene or prefab that its entity was read from.
#[derive(Clone, Debug, PartialEq)]
pub struct PlayEdit {
    /// Its path in the project.
    pub file: String,
    pub edit: Edit,
}

/// What an [`Edit`] does. A component is a built-in one, such as `"Transform"`, or a behaviour.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// Sets a field, or a part of one.
    Set {
        component: String,
        #[serde(rename = "field")]
        path: FieldPath,
        value: Value,
    },
    /// Returns a field or a struct's member to its default, or discards an orphan.
    Reset {
        component: String,
        #[serde(rename = "field")]
        path: FieldPath,
    },
    /// Adds a component.
    Attach { component: String },
    /// Removes a component.
    Detach { component: String },
    /// Switches a script on or off.
    Enable { behaviour: String, enabled: bool },
    /// Moves a script in its entity's list, which is only how it is shown. Only while editing.
    Reorder { behaviour: String, position: usize },
    /// Gives an orphan to the field `to`, or without one, a script's values to the behaviour `to`.
    /// Only while editing.
    Reassign { component: String, orphan: Option<String>, to: String },
    /// Switches the entity, and so its children, on or off.
    Activate { active: bool },
    /// Gives the entity another name. Its id stays.
    Rename { name: String },
    /// Calls the method behind a script's button. Only during play.
    Press { behaviour: String, button: String },
    /// Runs one of the entity's coroutines from its beginning. Only during play.
    #[serde(rename = "restart_coroutine")]
    RestartTask {
        #[serde(rename = "coroutine")]
        task: u64,
    },
    /// Ends one. Only during play.
    #[serde(rename = "cancel_coroutine")]
    CancelTask {
        #[serde(rename = "coroutine")]
        task: u64,
    },
}

/// Tells whether an entity exists and, if a component is named, has it.
pub type Lookup<'a> = &'a dyn Fn(&str, Option<&str>) -> bool;

pub fn find_behaviour<'a>(schema: &'a Schema, name: &str) -> Result<&'a Behaviour, String> {
    if schema.behaviours.is_empty() {
        return Err(format!("`{name}` is unknown: no build with behaviours is loaded"));
    }
    let names = schema.behaviours.iter().map(|behaviour| behaviour.name.as_str());
    schema.behaviour(name).ok_or_else(|| not_among("the loaded build", name, names))
}

/// As [`find_behaviour`], for one to give to an entity.
pub fn find_attachable<'a>(schema: &'a Schema, name: &str) -> Result<&'a Behaviour, String> {
    let found = Some(find_behaviour(schema, name)?).filter(|found| !found.is_global);
    found.ok_or_else(|| format!("`{name}` is a global, which no entity can have"))
}

/// Which of an entity's scripts is `behaviour`.
pub fn find_script<'a>(
    schema: &Schema,
    entity: &str,
    scripts: impl Iterator<Item = &'a str> + Clone,
    behaviour: &str,
) -> Result<usize, String> {
    schema
        .find_script(scripts.clone(), behaviour)
        .ok_or_else(|| not_among(entity, behaviour, scripts))
}

pub fn find_field<'a>(behaviour: &'a Behaviour, name: &str) -> Result<(usize, &'a Member), String> {
    let names = behaviour.fields.iter().map(|field| field.name.as_str());
    behaviour.field(name).ok_or_else(|| not_among(&behaviour.name, name, names))
}

/// The complete value of `field` once `value` is put at `steps`. Unlike a stored value, a new one
/// must fit entirely.
pub fn assign(
    schema: &Schema,
    field: &Member,
    current: &Value,
    (steps, value): (&[Step], &Value),
    exists: Lookup<'_>,
) -> Result<Value, String> {
    let path = FieldPath { field: field.name.clone(), steps: steps.to_vec() };
    let mut wanted = current.clone();
    wanted
        .put(steps, value.clone())
        .ok_or_else(|| format!("there is no `{path}` in {}", current.brief()))?;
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

/// Notes in `given` that the part of `field` at `steps` was set. The rest stays as it was written,
/// so what was unset goes on following its default.
pub fn record(
    schema: &Schema,
    field: &Member,
    steps: &[Step],
    complete: &Value,
    given: &mut Table,
) {
    let grafted = graft(schema, field.ty, steps, complete, given.get(&field.name));
    given.insert(&field.name, grafted);
}

fn graft(
    schema: &Schema,
    ty: TypeRef,
    steps: &[Step],
    complete: &Value,
    given: Option<&Value>,
) -> Value {
    let descend = || {
        let (step, rest) = steps.split_first().filter(|_| !matches!(complete, Value::Packed(_)))?;
        let (one, part) = (std::slice::from_ref(step), &*complete.at(&steps[..1])?);
        let inner = match (&schema[ty], step) {
            (Type::Option(element), _) => {
                return Some(graft(schema, *element, steps, complete, given));
            }
            (Type::Struct(record), Step::Key(key)) => {
                let member = record.members.iter().find(|member| member.name == *key)?;
                let mut table = given.and_then(Value::as_table).cloned().unwrap_or_default();
                self::record(schema, member, rest, part, &mut table);
                return Some(Value::Table(table));
            }
            (Type::Enum(record), Step::Key(key)) => record.variant(key)?.1.ty,
            (Type::List(element) | Type::Array { element, .. }, Step::Index(_)) => *element,
            (Type::Map { value, .. }, Step::Key(_)) => *value,
            _ => return None,
        };
        // Only what is in use as it stands can be changed in place.
        let length = |value: &Value| value.as_list().map(<[Value]>::len);
        let is_in_use =
            |given: &&Value| length(given) == length(complete) && schema.fits(ty, given);
        let mut whole = given.filter(is_in_use)?.clone();
        *whole.at_mut(one)? = graft(schema, inner, rest, part, given?.at(one).as_deref());
        Some(whole)
    };
    descend().unwrap_or_else(|| complete.clone())
}

/// `component` after a [`Change::Set`], or after a [`Change::Reset`] if there is no value.
pub fn change_built_in<T: BuiltIn>(
    component: &T,
    path: &FieldPath,
    value: Option<&Value>,
) -> Result<T, String> {
    let (_, field) = find_field(T::described(), &path.field)?;
    let mut table = component.to_table();
    let current = table.remove(&field.name).unwrap_or(Value::Null);
    let default = T::default_table().get(&field.name);
    if let Some(value) = value.map(Cow::Borrowed).or_else(|| default?.at(&path.steps)) {
        let schema = crate::component::built_in_schema();
        let value = assign(schema, field, &current, (&path.steps, &value), &|_, _| false)?;
        table.insert(&field.name, value);
    }
    T::from_table(&table).map_err(|misfit| misfit.to_string())
}

impl Change {
    /// What [`EntityView::reversal_of`] needs to see.
    pub fn focus(&self) -> Focus {
        match self {
            Self::Set { component, path, .. } | Self::Reset { component, path } => {
                Focus::Field(component.clone(), path.field.clone())
            }
            Self::Detach { component } => Focus::Component(component.clone()),
            _ => Focus::Nothing,
        }
    }
}

impl EntityView {
    /// The changes that take `change` back, if it is made to the entity as it is here.
    pub fn reversal_of(&self, change: &Change, schema: &Schema) -> Vec<Change> {
        let find = |name: &str| self.component(name);
        let restore = |component: &str, field: &FieldView| {
            let default = schema.behaviour(component).and_then(|behaviour| {
                Some(schema.default_of(
                    behaviour,
                    behaviour.field(&field.name)?.0,
                    Precision::Readable,
                ))
            });
            let (component, path) = (component.to_owned(), FieldPath::new(&field.name));
            // A field that followed its default does so again.
            if !field.is_set && default.as_ref() == Some(&field.value) {
                Change::Reset { component, path }
            } else {
                Change::Set { component, path, value: field.value.clone() }
            }
        };
        let restore_named = |component: &str, name: &str| {
            let field =
                find(component).and_then(|it| it.fields.iter().find(|field| field.name == name));
            field.map(|field| restore(component, field)).into_iter().collect()
        };
        match change {
            Change::Set { component, path, .. }
                if schema.built_in(component) == Some(PROPERTIES)
                    && self.get(component, path).is_err() =>
            {
                vec![Change::Reset { component: component.clone(), path: path.clone() }]
            }
            Change::Set { component, path, .. } | Change::Reset { component, path } => {
                restore_named(component, &path.field)
            }
            Change::Attach { component } => vec![Change::Detach { component: component.clone() }],
            Change::Detach { component } => {
                let fields =
                    find(component).into_iter().flat_map(|it| &it.fields).filter(|it| it.is_set);
                let attach = Change::Attach { component: component.clone() };
                let disable = find(component)
                    .filter(|script| !script.enabled)
                    .map(|_| Change::Enable { behaviour: component.clone(), enabled: false });
                std::iter::once(attach)
                    .chain(disable)
                    .chain(fields.map(|field| restore(component, field)))
                    .collect()
            }
            Change::Enable { behaviour, .. } => {
                let enabled = find(behaviour).is_none_or(|script| script.enabled);
                vec![Change::Enable { behaviour: behaviour.clone(), enabled }]
            }
            Change::Activate { .. } => vec![Change::Activate { active: self.active }],
            Change::Rename { .. } => vec![Change::Rename { name: self.name.clone() }],
            Change::Press { .. }
            | Change::RestartTask { .. }
            | Change::CancelTask { .. }
            | Change::Reorder { .. }
            | Change::Reassign { .. } => Vec::new(),
        }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let on_or_off = |is_on: bool| if is_on { "on" } else { "off" };
        match self {
            Self::Set { component, path, value } => {
                write!(f, "{component}.{path} = {}", value.brief())
            }
            Self::Reset { component, path } => write!(f, "reset {component}.{path}"),
            Self::Attach { component } => write!(f, "add {component}"),
            Self::Detach { component } => write!(f, "remove {component}"),
            Self::Enable { behaviour, enabled } => {
                write!(f, "switch {behaviour} {}", on_or_off(*enabled))
            }
            Self::Reorder { behaviour, .. } => write!(f, "move {behaviour}"),
            Self::Reassign { component, to, .. } => write!(f, "reassign {component} to {to}"),
            Self::Activate { active } => write!(f, "switch {}", on_or_off(*active)),
            Self::Rename { name } => write!(f, "rename to {name}"),
            Self::Press { behaviour, button } => write!(f, "press {behaviour}.{button}"),
            Self::RestartTask { task } => write!(f, "restart coroutine {task}"),
            Self::CancelTask { task } => write!(f, "cancel coroutine {task}"),
        }
    }
}
