//! Prefabs: scene files with one root, which other scenes hold instances of.
//!
//! The document stores an instance as one entity with overrides. All else sees the *expanded*
//! scene, in which the prefab's other entities stand as `instance/child`.

use super::overrides::{FIELDS, stored};
use super::references::owner_of;
use super::slots::Slots;
use super::{Block, Entity, MAX_ENTITIES, Scene};
use crate::component::Pose;
use crate::edit::{Change, Edit};
use crate::schema::Schema;
use crate::value::{Table, Value};
use crate::view::{EntityView, Focus};
use rekindle::Component;
use std::collections::HashMap;
use std::sync::Arc;

const MAX_NESTING: usize = 16;

/// Expands scenes, reading each prefab once.
pub struct Expander<'a> {
    /// Gives the prefab at a path in the project.
    pub(super) read: &'a dyn Fn(&str) -> Result<Scene, String>,
    pub(super) schema: &'a Schema,
    files: HashMap<String, Result<Scene, String>>,
    /// How many entities each comes to.
    sizes: HashMap<String, usize>,
    expanded: HashMap<String, Result<Scene, String>>,
    open: Vec<String>,
    /// Why some instances stay empty.
    pub problems: Vec<String>,
}

impl<'a> Expander<'a> {
    pub fn new(read: &'a dyn Fn(&str) -> Result<Scene, String>, schema: &'a Schema) -> Self {
        let (files, sizes, expanded, open, problems) = Default::default();
        Self { read, schema, files, sizes, expanded, open, problems }
    }

    pub(super) fn forget_prefabs(&mut self) {
        (self.files, self.sizes, self.expanded) = Default::default();
    }

    /// The result is for looking at and playing; it cannot be saved.
    pub fn expand(&mut self, scene: &Scene) -> Scene {
        self.try_expand(scene).unwrap_or_else(|cause| {
            self.problems.push(cause);
            scene.clone()
        })
    }

    /// Refuses a scene that would pass a limit.
    pub(super) fn try_expand(&mut self, scene: &Scene) -> Result<Scene, String> {
        if !scene.has_instances() {
            return Ok(scene.clone());
        }
        let size = self.size_of(scene);
        if size > MAX_ENTITIES {
            return Err(format!(
                "a scene holds at most {MAX_ENTITIES} entities, and with its prefabs this one has {size}"
            ));
        }
        let mut blocks = Slots::default();
        for block in scene.blocks.iter() {
            let members = self.blocks_of(block).unwrap_or_else(|cause| {
                self.problems.push(format!("entity `{}`: {cause}", block.entity.id));
                vec![Arc::clone(block)]
            });
            members.into_iter().for_each(|member| _ = blocks.push(member));
        }
        let flat = Scene::unchecked(Arc::clone(&scene.head), blocks);
        flat.check_links().map(|()| flat).map_err(|(.., cause)| cause)
    }

    /// What stands for a block in the expanded scene.
    pub(super) fn blocks_of(&mut self, block: &Arc<Block>) -> Result<Vec<Arc<Block>>, String> {
        if block.entity.prefab.is_none() {
            return Ok(vec![Arc::clone(block)]);
        }
        let member = |(_, entity)| {
            Arc::new(Block {
                entity,
                source: Arc::clone(&block.source),
                patched: None,
                may_have_unknown_keys: true,
            })
        };
        Ok(self.members(&block.entity, true)?.into_iter().map(member).collect())
    }

    /// Counts what a scene expands to, and makes none of it.
    fn size_of(&mut self, scene: &Scene) -> usize {
        let sizes =
            scene.entities().map(|it| it.prefab.as_ref().map_or(1, |it| self.size_of_prefab(it)));
        sizes.fold(0, usize::saturating_add)
    }

    /// An instance of one that cannot be used stays one entity.
    pub(super) fn size_of_prefab(&mut self, path: &str) -> usize {
        if let Some(&size) = self.sizes.get(path) {
            return size;
        }
        let size = self.inside(path, |it, prefab| Ok(it.size_of(prefab)));
        let size = size.unwrap_or(1).max(1);
        if self.check_nesting(path).is_ok() {
            self.sizes.insert(path.to_owned(), size);
        }
        size
    }

    fn check_nesting(&self, path: &str) -> Result<(), String> {
        if self.open.iter().any(|open| open == path) || self.open.len() == MAX_NESTING {
            return Err(format!(
                "{path} holds itself, or prefabs nest more than {MAX_NESTING} deep"
            ));
        }
        Ok(())
    }

    fn inside<R>(
        &mut self,
        path: &str,
        work: impl FnOnce(&mut Self, &Scene) -> Result<R, String>,
    ) -> Result<R, String> {
        self.check_nesting(path)?;
        let prefab =
            self.files.entry(path.to_owned()).or_insert_with(|| (self.read)(path)).clone()?;
        self.open.push(path.to_owned());
        let outcome = work(self, &prefab);
        self.open.pop();
        outcome
    }

    /// The expanded prefab, and its root.
    pub fn prefab(&mut self, path: &str) -> Result<(Scene, Entity), String> {
        self.check_nesting(path)?;
        if !self.expanded.contains_key(path) {
            let expanded = self.inside(path, |it, prefab| {
                it.try_expand(prefab).map_err(|cause| format!("{path}: {cause}"))
            });
            self.expanded.insert(path.to_owned(), expanded);
        }
        let prefab = self.expanded[path].clone()?;
        let roots: Vec<&Entity> =
            prefab.entities().filter(|entity| entity.parent.is_none()).collect();
        match roots[..] {
            [root] => Ok((prefab.clone(), root.clone())),
            _ => Err(format!(
                "{path} has {} entities without a parent, and a prefab has one",
                roots.len()
            )),
        }
    }

    /// The entities of an instance, each with its id in the prefab.
    pub(super) fn members(
        &mut self,
        instance: &Entity,
        with_overrides: bool,
    ) -> Result<Vec<(String, Entity)>, String> {
        let (prefab, root) = self.prefab(instance.prefab.as_deref().unwrap_or_default())?;
        let mut instance = instance.clone();
        instance.use_current_names(self.schema);
        let ids = prefab.ids_in_instance(&instance.id);
        let member = |inner: &Entity| {
            let mut entity = inner.as_member(&ids, self.schema);
            if inner.id == root.id {
                let mut own = instance.clone();
                entity
                    .scripts
                    .retain(|it| own.scripts.iter().all(|own| own.behaviour != it.behaviour));
                entity.scripts.append(&mut own.scripts);
                entity.built_ins.fill_from(&own.built_ins);
                entity = Entity {
                    name: own.name.take().or(entity.name),
                    built_ins: entity.built_ins,
                    scripts: entity.scripts,
                    ..own
                };
            }
            let overrides = instance.overrides.get(&inner.id).and_then(Value::as_table);
            overrides
                .filter(|_| with_overrides)
                .into_iter()
                .for_each(|it| entity.lay_over(it, self.schema));
            (inner.id.clone(), entity)
        };
        Ok(prefab.entities().map(member).collect())
    }

    /// What an entity of an instance would be without overrides, but for an instance's own place.
    pub fn inherited(&mut self, scene: &Scene, id: &str) -> Option<EntityView> {
        let instance = scene.entity(owner_of(id)).filter(|it| it.prefab.is_some())?;
        let (_, base) =
            self.members(instance, false).ok()?.into_iter().find(|(_, it)| it.id == id)?;
        let mut view = base.view(self.schema, &Focus::All);
        view.components.retain(|component| id != instance.id || !component.is_built_in(Pose::NAME));
        Some(view)
    }

    /// Makes edits that address the expanded scene. In an instance, they become overrides.
    pub fn apply(&mut self, scene: &mut Scene, edits: &[Edit]) -> Result<(), String> {
        let flat = self.expand(scene);
        self.apply_with(scene, flat, edits)
    }

    /// The same for a caller that has the expanded scene.
    pub fn apply_with(
        &mut self,
        scene: &mut Scene,
        mut flat: Scene,
        edits: &[Edit],
    ) -> Result<(), String> {
        for edit in edits {
            let before = flat.entity(&edit.entity).cloned();
            // In an instance, a built-in field goes back to the prefab's value, as a script's does.
            // So does a member of a field that is overridden whole.
            let mut edit = edit.clone();
            if let Change::Reset { component, path } = &edit.change
                && (self.schema.built_in(component).is_some()
                    || !path.steps.is_empty()
                        && self.is_whole(scene, &edit.entity, component, &path.field))
                && let Some(inherited) = self.inherited(scene, &edit.entity)
                && let Ok(value) = inherited.get(component, path)
            {
                edit.change = Change::Set {
                    component: component.clone(),
                    path: path.clone(),
                    value: value.into_owned(),
                };
            }
            let shown = before.as_ref().filter(|_| is_in_instance(scene, &edit.entity));
            let parts = shown.and_then(|it| it.edits_of_members(&edit, self.schema));
            for edit in parts.as_deref().unwrap_or(std::slice::from_ref(&edit)) {
                flat.apply(edit, self.schema)?;
            }
            let edited =
                flat.entity(&edit.entity).filter(|edited| Some(*edited) != before.as_ref());
            if !edited.map_or(Ok(true), |edited| self.store(scene, edited, &Table::default()))? {
                return Err(format!(
                    "`{}` has that from its prefab: open the prefab to change it",
                    edit.entity
                ));
            }
        }
        Ok(())
    }

    /// Whether an instance overrides this field of one of its entities as a whole.
    fn is_whole(&mut self, scene: &Scene, id: &str, behaviour: &str, field: &str) -> bool {
        let instance = scene.entity(owner_of(id)).filter(|it| it.prefab.is_some());
        let Some(mut instance) = instance.cloned() else { return false };
        instance.use_current_names(self.schema);
        let mut members = self.members(&instance, false).into_iter().flatten();
        let overrides =
            members.find(|it| it.1.id == id).and_then(|it| instance.overrides.get(&it.0));
        overrides.and_then(|it| stored(it.as_table()?, behaviour, FIELDS)?.get(field)).is_some()
    }

    /// Puts an entity of the expanded scene into the document, and says whether that changed it.
    /// `laid` are the overrides that made it what it is, if any did.
    pub(super) fn store(
        &mut self,
        scene: &mut Scene,
        edited: &Entity,
        laid: &Table,
    ) -> Result<bool, String> {
        let position = scene.position_of(owner_of(&edited.id))?;
        let mut owner = scene.blocks[position].entity.clone();
        let members = owner.prefab.as_ref().and_then(|_| self.members(&owner, false).ok());
        match members.into_iter().flatten().find(|(_, base)| base.id == edited.id) {
            None => owner = edited.clone(),
            Some((key, base)) => {
                let mut edited = edited.clone();
                // An instance has its own name, switch and place.
                if edited.id == owner.id {
                    (owner.active, owner.pose) = (edited.active, edited.pose);
                    owner.name = if edited.name == base.name { owner.name } else { edited.name };
                    (edited.name, edited.active, edited.pose) =
                        (base.name.clone(), base.active, base.pose);
                }
                let mut current = owner.clone();
                current.use_current_names(self.schema);
                let own = current.overrides.get(&key).and_then(Value::as_table);
                let earlier: Vec<&Table> = [laid].into_iter().chain(own).collect();
                match edited.overrides_of(&base, &earlier, self.schema) {
                    none if none.is_empty() => drop(owner.overrides.remove(&key)),
                    overrides => owner.overrides.insert(&key, Value::Table(overrides)),
                }
            }
        }
        let is_changed = owner != scene.blocks[position].entity;
        scene.replace(position, owner);
        Ok(is_changed)
    }
}

fn is_in_instance(scene: &Scene, id: &str) -> bool {
    scene.entity(owner_of(id)).is_some_and(|owner| owner.prefab.is_some())
}

impl Scene {
    /// The entities of an instance of this expanded prefab that has no overrides.
    pub fn instantiate(&self, id: &str, schema: &Schema) -> Vec<Entity> {
        let ids = self.ids_in_instance(id);
        self.entities().map(|inner| inner.as_member(&ids, schema)).collect()
    }

    fn ids_in_instance(&self, instance: &str) -> HashMap<&str, String> {
        let outer = |inner: &Entity| match inner.parent {
            None => instance.to_owned(),
            Some(_) => format!("{instance}/{}", inner.id),
        };
        self.entities().map(|inner| (inner.id.as_str(), outer(inner))).collect()
    }

    pub fn clear_overrides(&mut self, id: &str) -> Result<(), String> {
        let position = self.position_of(id)?;
        self.replace(
            position,
            Entity { overrides: Table::default(), ..self.blocks[position].entity.clone() },
        );
        Ok(())
    }
}

impl Entity {
    fn as_member(&self, ids: &HashMap<&str, String>, schema: &Schema) -> Self {
        let mut member = Self {
            id: ids[self.id.as_str()].clone(),
            name: Some(self.label().to_owned()),
            parent: self.parent.as_deref().map(|parent| ids[parent].clone()),
            prefab: None,
            overrides: Table::default(),
            ..self.clone()
        };
        member.use_current_names(schema);
        member.redirect_references(ids, schema);
        member
    }
}
