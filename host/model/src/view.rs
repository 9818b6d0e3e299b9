//! One entity as seen from outside, whether it is in the document or in the running world.

use crate::component::{BuiltIn, PROPERTIES, qualified, unqualified};
use crate::diagnostic::not_among;
use crate::schema::{Behaviour, Precision, Schema};
use crate::value::{FieldPath, Table, Value};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// The id of the entity that stands for the globals during play. It has nothing else.
pub const GLOBALS: &str = "#globals";

/// All of one entity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EntityView {
    /// Its id.
    pub id: String,
    /// Its name, or else its id.
    pub name: String,
    /// Its parent's id.
    pub parent: Option<String>,
    /// Its own switch, whatever its parents' are.
    pub active: bool,
    /// The transform, the other built-in components, then the scripts.
    pub components: Vec<ComponentView>,
}

/// Which of an entity's fields a view must have. The others may be left out, or hold `Null`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Focus {
    All,
    /// Those of this component or behaviour.
    Component(String),
    /// The same, of this name.
    Field(String, String),
    /// None of a script.
    BuiltIns,
    Nothing,
}

impl Focus {
    pub fn has_built_in(&self, name: &str) -> bool {
        match self {
            Self::Component(wanted) | Self::Field(wanted, _) => unqualified(wanted) == name,
            Self::All | Self::BuiltIns => true,
            Self::Nothing => false,
        }
    }

    /// For a script or the properties, where each field has a cost of its own.
    pub fn has_field(&self, component: &str, name: &str) -> bool {
        match self {
            Self::Field(_, wanted) if wanted != name => false,
            Self::BuiltIns => component == PROPERTIES,
            _ => self.has_built_in(component),
        }
    }
}

/// A built-in component or a script.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ComponentView {
    /// The name of the component or behaviour.
    pub name: String,
    /// What it is.
    pub kind: ComponentKind,
    /// Whether its hooks run.
    pub enabled: bool,
    /// Its fields, in the order of the code. The document has only the public ones.
    pub fields: Vec<FieldView>,
    /// The stored values that no field takes.
    pub orphans: Vec<Orphan>,
    /// Its coroutines, oldest first.
    pub tasks: Vec<TaskView>,
}

/// A coroutine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TaskView {
    /// Its number in this play.
    pub id: u64,
    /// The name of its routine.
    pub routine: String,
    /// Where it waits, or why it has stopped.
    pub state: String,
    /// The seconds of game time until it is due, if it waits for a time.
    pub remaining: Option<f64>,
    /// Whether it cannot go on with this code.
    #[serde(rename = "halted")]
    pub is_halted: bool,
}

/// Where a component's code is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ComponentKind {
    /// In Rekindle.
    BuiltIn,
    /// In the user's library.
    Script,
    /// Nowhere, for now: all its values are orphans.
    Missing,
}

/// One field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FieldView {
    /// Its name.
    pub name: String,
    /// Its complete value.
    pub value: Value,
    /// Whether someone set it, so that it no longer follows its default.
    pub is_set: bool,
}

/// A value that is kept although nothing uses it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Orphan {
    /// Where it is stored.
    pub path: FieldPath,
    /// The value.
    pub value: Value,
    /// Why no field takes it.
    pub reason: String,
}

impl EntityView {
    /// Puts `rekindle::` before each built-in component whose name is a behaviour's too.
    pub fn with_distinct_names(mut self, schema: &Schema) -> Self {
        let count = self.components.partition_point(|it| it.kind == ComponentKind::BuiltIn);
        let (built_ins, scripts) = self.components.split_at_mut(count);
        for ComponentView { name, .. } in built_ins {
            if schema.built_in_among(scripts.iter().map(|it| it.name.as_str()), name).is_none() {
                *name = qualified(name);
            }
        }
        self
    }

    pub(crate) fn component(&self, name: &str) -> Option<&ComponentView> {
        let is_it = |it: &&ComponentView| {
            it.name == name || it.is_built_in(unqualified(name)) && unqualified(name) != name
        };
        self.components.iter().find(is_it)
    }

    /// In an instance, a field counts as set only if it differs from the prefab's.
    pub fn mark_overrides(&mut self, inherited: &Self) {
        for component in &mut self.components {
            for field in &mut component.fields {
                let base = inherited.get(&component.name, &FieldPath::new(&field.name));
                field.is_set = base.map_or(field.is_set, |base| *base != field.value);
            }
        }
    }

    /// The value at `path`, or a message that says what there is instead.
    pub fn get(&self, component: &str, path: &FieldPath) -> Result<Cow<'_, Value>, String> {
        let Some(found) = self.component(component) else {
            let names = self.components.iter().map(|known| known.name.as_str());
            return Err(not_among(&self.id, component, names));
        };
        let component = &match found.kind {
            ComponentKind::Missing => format!("{component}, which no loaded build defines,"),
            _ => component.to_owned(),
        };
        let fields = || found.fields.iter().map(|field| (field.name.as_str(), &field.value));
        let orphans = found.orphans.iter().filter(|orphan| orphan.path.steps.is_empty());
        let mut all = fields().chain(orphans.map(|it| (it.path.field.as_str(), &it.value)));
        let Some((_, value)) = all.find(|(name, _)| *name == path.field) else {
            return Err(not_among(component, &path.field, fields().map(|(name, _)| name)));
        };
        value.at(&path.steps).ok_or_else(|| format!("there is no `{path}` in {}", value.brief()))
    }
}

impl ComponentView {
    pub fn new(name: &str, kind: ComponentKind) -> Self {
        let (fields, orphans, tasks) = Default::default();
        Self { name: name.to_owned(), kind, enabled: true, fields, orphans, tasks }
    }

    /// Whether it is the built-in component of this plain name.
    pub fn is_built_in(&self, name: &str) -> bool {
        self.kind == ComponentKind::BuiltIn && unqualified(&self.name) == name
    }

    /// Out of focus, it has no fields.
    pub fn built_in<T: BuiltIn>(component: &T, focus: &Focus) -> Self {
        let mut view = Self::new(T::NAME, ComponentKind::BuiltIn);
        if focus.has_built_in(T::NAME) {
            let defaults = T::default_table();
            let field = |(name, value): (String, Value)| FieldView {
                is_set: defaults.get(&name) != Some(&value),
                name,
                value,
            };
            view.fields = component.to_table().into_iter().map(field).collect();
        }
        view
    }

    /// A script as its stored values describe it.
    pub fn stored(
        schema: &Schema,
        name: &str,
        enabled: bool,
        stored: &Table,
        focus: &Focus,
    ) -> Self {
        let behaviour = schema.behaviour(name);
        let kind = behaviour.map_or(ComponentKind::Missing, |_| ComponentKind::Script);
        let mut view = Self { enabled, ..Self::new(behaviour.map_or(name, |it| &it.name), kind) };
        let stored = &*schema.with_moves(behaviour.map_or(&[], |it| &it.fields), stored);
        let used =
            behaviour.map(|it| view.read_fields(schema, it, stored, focus)).unwrap_or_default();
        for (key, value) in stored.iter().filter(|(key, _)| !used.contains(key)) {
            let reason = match behaviour.map(|behaviour| (behaviour, behaviour.field(key))) {
                None => format!("there is no behaviour `{name}`"),
                Some((_, Some((_, field)))) if !field.public => format!("`{key}` is not `pub`"),
                Some((_, Some((_, field)))) => format!("`{}` is set as well", field.name),
                Some((behaviour, None)) => {
                    not_among(&view.name, key, behaviour.fields.iter().map(|it| it.name.as_str()))
                }
            };
            view.orphans.push(Orphan { path: FieldPath::new(key), value: value.clone(), reason });
        }
        view
    }

    /// Returns the keys of `stored` that a field has claimed.
    fn read_fields<'a>(
        &mut self,
        schema: &Schema,
        behaviour: &'a Behaviour,
        stored: &Table,
        focus: &Focus,
    ) -> Vec<&'a str> {
        let mut used = Vec::new();
        for (index, field) in behaviour.fields.iter().enumerate().filter(|(_, it)| it.public) {
            let given = field.names().find_map(|name| Some((name, stored.get(name)?)));
            used.extend(given.map(|(key, _)| key));
            if !focus.has_field(&behaviour.name, &field.name) {
                self.fields.push(FieldView {
                    name: field.name.clone(),
                    value: Value::Null,
                    is_set: given.is_some(),
                });
                continue;
            }
            let mut value = schema.default_of(behaviour, index, Precision::Readable);
            let mut is_set = false;
            if let Some((key, given)) = given {
                let fit = schema.conform(field, given, &value);
                is_set = fit.misfits.is_empty() || fit.value != value;
                value = fit.value;
                self.orphans.extend(fit.misfits.into_iter().map(|misfit| Orphan {
                    value: given.at(misfit.unused()).map_or_else(|| given.clone(), Cow::into_owned),
                    path: FieldPath { field: key.to_owned(), steps: misfit.unused().to_vec() },
                    reason: misfit.reason,
                }));
            }
            self.fields.push(FieldView { name: field.name.clone(), value, is_set });
        }
        used
    }
}
