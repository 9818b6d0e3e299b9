//! What the document and the running world look like from outside. Front ends cannot tell the
//! two apart, so whatever works while editing also works during play.

use crate::component::{BuiltIn, Pose};
use crate::parts::Parts;
use crate::presentation::Overlay;
use crate::schema::{Behaviour, Precision, Schema};
use crate::value::{FieldPath, Table, Value};
use rekindle::{Component, Transform};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The id of the entity that stands for the globals during play. It has nothing else.
pub const GLOBALS: &str = "#globals";

/// Every entity, as far as the hierarchy and the viewport need it.
#[derive(Clone, Debug, Default)]
pub struct Stage {
    /// The entities in scene order.
    pub outline: Arc<Vec<OutlineRow>>,
    /// The world transform of each.
    pub transforms: Vec<Transform>,
    /// Where each came from in the last tick; empty if that is not known.
    pub previous: Vec<Transform>,
    /// The HUD, debug lines and looping sounds.
    pub overlay: Arc<Overlay>,
}

/// The part of an entity that seldom changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutlineRow {
    /// Its id.
    pub id: String,
    /// Its name, or else its id.
    pub name: String,
    /// An index into the outline.
    pub parent: Option<usize>,
    /// Its own switch.
    pub active: bool,
    /// Whether it and all its parents are active.
    pub is_active: bool,
    /// Its built-in components.
    pub parts: Parts,
    /// The prefab that it is an instance of, while editing.
    pub prefab: Option<String>,
    /// Whether that instance differs from its prefab.
    pub has_overrides: bool,
    /// The behaviours attached to it.
    pub behaviours: Vec<String>,
}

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

impl OutlineRow {
    /// Whether the entity has this component or behaviour.
    pub fn has(&self, component: &str) -> bool {
        component == Pose::NAME
            || self.parts.has(component)
            || self.behaviours.iter().any(|name| name == component)
    }
}

impl EntityView {
    /// In an instance, a field counts as set only if it differs from the prefab's.
    pub(crate) fn mark_overrides(&mut self, inherited: &Self) {
        for component in &mut self.components {
            for field in &mut component.fields {
                let base = inherited.get(&component.name, &FieldPath::new(&field.name));
                field.is_set = base.map_or(field.is_set, |base| *base != field.value);
            }
        }
    }

    /// The value at `path`, or a message that says what there is instead.
    pub fn get(&self, component: &str, path: &FieldPath) -> Result<&Value, String> {
        let Some(found) = self.components.iter().find(|known| known.name == component) else {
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

/// The message for a name that `owner` does not have.
pub(crate) fn not_among<'a>(
    owner: &str,
    name: &str,
    known: impl Iterator<Item = &'a str>,
) -> String {
    let likeness = |known: &str| strsim::jaro(&known.to_lowercase(), &name.to_lowercase());
    match known.map(|known| (likeness(known), known)).max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((likeness, nearest)) if likeness > 0.8 && nearest != name => {
            format!("{owner} has no `{name}`; did you mean `{nearest}`?")
        }
        _ => format!("{owner} has no `{name}`"),
    }
}

impl ComponentView {
    pub(crate) fn new(name: &str, kind: ComponentKind) -> Self {
        let (fields, orphans, tasks) = Default::default();
        Self { name: name.to_owned(), kind, enabled: true, fields, orphans, tasks }
    }

    pub(crate) fn built_in<T: BuiltIn>(component: &T) -> Self {
        let defaults = T::initial().to_table();
        let field = |(name, value): (String, Value)| FieldView {
            is_set: defaults.get(&name) != Some(&value),
            name,
            value,
        };
        let fields = component.to_table().into_iter().map(field).collect();
        Self { fields, ..Self::new(T::NAME, ComponentKind::BuiltIn) }
    }

    /// A script as its stored values describe it.
    pub(crate) fn stored(schema: &Schema, name: &str, enabled: bool, stored: &Table) -> Self {
        let behaviour = schema.behaviour(name);
        let kind = behaviour.map_or(ComponentKind::Missing, |_| ComponentKind::Script);
        let mut view = Self { enabled, ..Self::new(behaviour.map_or(name, |it| &it.name), kind) };
        let used = behaviour.map(|it| view.read_fields(schema, it, stored)).unwrap_or_default();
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
    ) -> Vec<&'a str> {
        let mut used = Vec::new();
        for (index, field) in behaviour.fields.iter().enumerate().filter(|(_, it)| it.public) {
            let mut value = schema.default_of(behaviour, index, Precision::Readable);
            let given = field.names().find_map(|name| Some((name, stored.get(name)?)));
            let mut is_set = false;
            if let Some((key, given)) = given {
                used.push(key);
                let fit = schema.conform(field, given, &value);
                is_set = fit.misfits.is_empty() || fit.value != value;
                value = fit.value;
                self.orphans.extend(fit.misfits.into_iter().map(|misfit| Orphan {
                    value: given.at(misfit.unused()).unwrap_or(given).clone(),
                    path: FieldPath { field: key.to_owned(), steps: misfit.unused().to_vec() },
                    reason: misfit.reason,
                }));
            }
            self.fields.push(FieldView { name: field.name.clone(), value, is_set });
        }
        used
    }
}

/// Applies `combine` down the hierarchy: each item becomes `combine(its parent's result, item)`.
pub(crate) fn inherit<T: Copy>(
    items: &mut [T],
    parent_of: impl Fn(usize) -> Option<usize>,
    combine: impl Fn(T, T) -> T,
) {
    let mut is_done = vec![false; items.len()];
    let mut chain = Vec::new();
    for start in 0..items.len() {
        let ancestors = std::iter::successors(Some(start), |&index| parent_of(index));
        chain.extend(ancestors.take_while(|&index| !is_done[index]));
        while let Some(index) = chain.pop() {
            if let Some(parent) = parent_of(index) {
                items[index] = combine(items[parent], items[index]);
            }
            is_done[index] = true;
        }
    }
}

impl Stage {
    /// The stage at `share` of the way from the tick before to the last.
    pub fn interpolated(&self, share: f32) -> Self {
        let between = |(from, to): (&Transform, &Transform)| Transform {
            position: from.position.lerp(to.position, share),
            rotation: from.rotation.lerp(to.rotation, share),
            scale: from.scale.lerp(to.scale, share),
        };
        let from = if self.previous.is_empty() { &self.transforms } else { &self.previous };
        Self {
            outline: Arc::clone(&self.outline),
            transforms: from.iter().zip(&self.transforms).map(between).collect(),
            previous: Vec::new(),
            overlay: Arc::clone(&self.overlay),
        }
    }

    /// The active entities that have a `part`: the index, that part and the world transform of each.
    pub fn with<'a, T>(
        &'a self,
        part: fn(&'a Parts) -> Option<T>,
    ) -> impl Iterator<Item = (usize, T, Transform)> {
        let rows = self.outline.iter().zip(&self.transforms).enumerate();
        let found = rows.filter(|(_, (row, _))| row.is_active);
        let found =
            found.filter_map(move |(index, (row, at))| Some((index, part(&row.parts)?, *at)));
        found.filter(|(.., transform)| transform.to_affine().is_finite())
    }
}
