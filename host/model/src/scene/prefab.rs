//! Prefabs: scene files with one root, which other scenes hold instances of.
//!
//! The document stores an instance as one entity with overrides. All else sees the *expanded*
//! scene, in which the prefab's other entities stand as `instance/child`.

use super::{Block, Entity, MAX_ENTITIES, Scene};
use crate::built_ins::BuiltIns;
use crate::component::Pose;
use crate::edit::{Change, Edit};
use crate::schema::Schema;
use crate::value::{Table, Value};
use crate::view::EntityView;
use rekindle::Component;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

const MAX_NESTING: usize = 16;

/// Expands scenes, reading each prefab once.
pub struct Expander<'a> {
    /// Gives the prefab at a path in the project.
    read: &'a dyn Fn(&str) -> Result<Scene, String>,
    schema: &'a Schema,
    expanded: HashMap<String, Result<Scene, String>>,
    open: Vec<String>,
    /// Why some instances stay empty.
    pub problems: Vec<String>,
}

impl<'a> Expander<'a> {
    pub fn new(read: &'a dyn Fn(&str) -> Result<Scene, String>, schema: &'a Schema) -> Self {
        Self { read, schema, expanded: HashMap::new(), open: Vec::new(), problems: Vec::new() }
    }

    /// The result is for looking at and playing; it cannot be saved.
    pub fn expand(&mut self, scene: &Scene) -> Scene {
        if scene.entities().all(|entity| entity.prefab.is_none()) {
            return scene.clone();
        }
        let mut flat = Scene { blocks: Vec::new(), ..scene.clone() };
        for block in &scene.blocks {
            let members = block.entity.prefab.as_ref().map(|_| self.members(&block.entity, true));
            match members.transpose() {
                Ok(Some(members)) if flat.blocks.len() + members.len() <= MAX_ENTITIES => {
                    let source = &block.source;
                    let block = |(_, entity)| {
                        Arc::new(Block { entity, source: Arc::clone(source), patched: None })
                    };
                    flat.blocks.extend(members.into_iter().map(block));
                    continue;
                }
                Ok(Some(_)) => {
                    self.problems.push(format!("a scene holds at most {MAX_ENTITIES} entities"))
                }
                Ok(None) => {}
                Err(cause) => self.problems.push(format!("entity `{}`: {cause}", block.entity.id)),
            }
            flat.blocks.push(Arc::clone(block));
        }
        flat.link().map(|()| flat).unwrap_or_else(|(.., cause)| {
            self.problems.push(cause);
            scene.clone()
        })
    }

    /// The expanded prefab, and its root.
    pub fn prefab(&mut self, path: &str) -> Result<(Scene, Entity), String> {
        if self.open.iter().any(|open| open == path) || self.open.len() == MAX_NESTING {
            return Err(format!(
                "{path} holds itself, or prefabs nest more than {MAX_NESTING} deep"
            ));
        }
        if !self.expanded.contains_key(path) {
            self.open.push(path.to_owned());
            let expanded = (self.read)(path).map(|prefab| self.expand(&prefab));
            self.open.pop();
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
    fn members(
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
            overrides.filter(|_| with_overrides).into_iter().for_each(|it| entity.lay_over(it));
            (inner.id.clone(), entity)
        };
        Ok(prefab.entities().map(member).collect())
    }

    /// What an entity of an instance would be without overrides, but for an instance's own place.
    pub fn inherited(&mut self, scene: &Scene, id: &str) -> Option<EntityView> {
        let instance = scene.entity(id.split('/').next()?).filter(|it| it.prefab.is_some())?;
        let (_, base) =
            self.members(instance, false).ok()?.into_iter().find(|(_, it)| it.id == id)?;
        let mut view = base.view(self.schema);
        view.components.retain(|component| id != instance.id || !component.is_built_in(Pose::NAME));
        Some(view)
    }

    /// Makes edits that address the expanded scene. In an instance, they become overrides.
    pub fn apply(&mut self, scene: &mut Scene, edits: &[Edit]) -> Result<(), String> {
        let mut flat = self.expand(scene);
        for edit in edits {
            let before = flat.entity(&edit.entity).cloned();
            // In an instance, a built-in field goes back to the prefab's value, as a script's does.
            let mut edit = edit.clone();
            if let Change::Reset { component, path } = &edit.change
                && self.schema.built_in(component).is_some()
                && let Some(inherited) = self.inherited(scene, &edit.entity)
                && let Ok(value) = inherited.get(component, path)
            {
                edit.change = Change::Set {
                    component: component.clone(),
                    path: path.clone(),
                    value: value.clone(),
                };
            }
            flat.apply(&edit, self.schema)?;
            let edited =
                flat.entity(&edit.entity).filter(|edited| Some(*edited) != before.as_ref());
            if !edited.map_or(Ok(true), |edited| self.store(scene, edited))? {
                return Err(format!(
                    "`{}` has that from its prefab: open the prefab to change it",
                    edit.entity
                ));
            }
        }
        Ok(())
    }

    /// Puts an entity of the expanded scene into the document, and says whether that changed it.
    fn store(&mut self, scene: &mut Scene, edited: &Entity) -> Result<bool, String> {
        let position = scene.position_of(edited.id.split('/').next().unwrap_or_default())?;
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
                match edited.overrides_of(&base) {
                    none if none.is_empty() => drop(owner.overrides.remove(&key)),
                    overrides => owner.overrides.insert(&key, Value::Table(overrides)),
                }
            }
        }
        let is_changed = owner != scene.blocks[position].entity;
        scene.replace(position, owner);
        Ok(is_changed)
    }

    /// The path of an instance's prefab, and that prefab with the instance's overrides in it.
    pub fn absorb_overrides(&mut self, scene: &Scene, id: &str) -> Result<(String, Scene), String> {
        let instance = &mut scene.blocks[scene.position_of(id)?].entity.clone();
        instance.use_current_names(self.schema);
        let path = instance
            .prefab
            .clone()
            .ok_or_else(|| format!("{id} is not an instance of a prefab"))?;
        let (mut prefab, (flat, _)) = ((self.read)(&path)?, self.prefab(&path)?);
        let members = self.members(instance, false)?;
        let inner_ids: HashMap<&str, String> =
            members.iter().map(|(key, it)| (it.id.as_str(), key.clone())).collect();
        for (key, overrides) in instance.overrides.iter() {
            let (Some(entity), Some(overrides)) = (flat.entity(key), overrides.as_table()) else {
                continue;
            };
            let mut entity = entity.clone();
            entity.use_current_names(self.schema);
            entity.lay_over(overrides);
            entity.redirect_references(&inner_ids, self.schema);
            self.store(&mut prefab, &entity)?;
        }
        Ok((path, prefab))
    }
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

    /// Turns an entity and its children into an instance of `path`, and returns that prefab.
    pub fn extract_prefab(
        &mut self,
        id: &str,
        path: &str,
        schema: &Schema,
    ) -> Result<Self, String> {
        let mut prefab =
            Self::parse(&self.copy(&[id.to_owned()])?, path).map_err(|it| it.to_string())?;
        let root = prefab.position_of(id)?;
        let mut placed = prefab.blocks[root].entity.clone();
        if placed.prefab.is_some() {
            return Err(format!("`{id}` is an instance of a prefab already"));
        }
        placed.pose.position = glam::Vec3::ZERO;
        prefab.replace(root, placed);

        let children: HashSet<&str> =
            prefab.entities().map(|it| it.id.as_str()).filter(|it| *it != id).collect();
        let moved = children.iter().map(|child| (*child, format!("{id}/{child}"))).collect();
        self.delete(&children);
        for position in 0..self.blocks.len() {
            let mut entity = self.blocks[position].entity.clone();
            if entity.id == id {
                (entity.built_ins, entity.scripts) = (BuiltIns::default(), Vec::new());
                entity.prefab = Some(path.to_owned());
            }
            entity.redirect_references(&moved, schema);
            self.replace(position, entity);
        }
        self.link().map_err(|(.., cause)| cause)?;
        Ok(prefab)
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
