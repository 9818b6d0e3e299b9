//! The document: a scene as plain data, which opens, edits and saves with no library at all.
//!
//! Each `[[entity]]` block keeps the text that it was read from. An untouched block is written
//! back as it was and an edited one is patched, so comments, unknown keys and line ends survive.

mod afresh;
mod apply;
mod arrange;
mod check;
mod hierarchy;
mod ids;
mod inspect;
mod keys;
mod overrides;
mod patch;
pub mod physics_check;
mod prefab;
mod promote;
mod read;
mod references;
mod split;
#[cfg(test)]
mod tests;
mod write;

pub use arrange::Arrangement;
pub use check::MAX_FINDINGS;
pub use ids::NewIds;
pub use prefab::Expander;

use crate::built_ins::BuiltIns;
use crate::component::Pose;
use crate::schema::Schema;
use crate::value::Table;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

/// The newest scene format that this version reads, and the one that it writes.
const FORMAT: i64 = 1;
pub const MAX_ENTITIES: usize = 1_000_000;
pub const MAX_HIERARCHY_DEPTH: usize = 256;

/// A scene. Its ids are unique, and its parents exist and form no cycle. Clones share their blocks.
#[derive(Clone, Debug)]
pub struct Scene {
    /// The text before the first entity.
    head: Arc<str>,
    blocks: Vec<Arc<Block>>,
    positions: Arc<HashMap<String, usize>>,
}

#[derive(Debug)]
struct Block {
    entity: Entity,
    /// The text that it was read from.
    source: Arc<str>,
    /// Present once it is edited; filled when its new text is first needed.
    patched: Option<OnceLock<Written>>,
}

/// The new text of an edited block.
#[derive(Debug)]
struct Written {
    text: String,
    /// Why it does not read back as the entity, if it does not.
    flaw: Option<String>,
}

/// An entity as a scene stores it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entity {
    /// Unique in the scene.
    pub id: String,
    /// What people call it; its id if it has none.
    pub name: Option<String>,
    /// The parent's id.
    pub parent: Option<String>,
    /// An inactive entity, like its children, is neither drawn nor updated.
    pub active: bool,
    /// Its local transform.
    pub pose: Pose,
    /// Its built-in components.
    pub built_ins: BuiltIns,
    /// Its behaviours, at most one of each.
    pub scripts: Vec<Script>,
    /// The path of the prefab that it is an instance of.
    pub prefab: Option<String>,
    /// How the instance differs, by the ids in the prefab.
    pub overrides: Table,
}

/// A behaviour on an entity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Script {
    /// The behaviour's name, perhaps an earlier one.
    pub behaviour: String,
    /// Whether its hooks run.
    pub enabled: bool,
    /// Only the fields that someone set, orphans included.
    pub fields: Table,
}

impl Default for Scene {
    fn default() -> Self {
        let head = format!("format = {FORMAT}\n").into();
        Self { head, blocks: Vec::new(), positions: Arc::default() }
    }
}

impl Scene {
    /// The entities in the order of the file.
    pub fn entities(&self) -> impl ExactSizeIterator<Item = &Entity> {
        self.blocks.iter().map(|block| &block.entity)
    }

    /// The entity with this id.
    pub fn entity(&self, id: &str) -> Option<&Entity> {
        self.positions.get(id).map(|&position| &self.blocks[position].entity)
    }

    fn parent_position(&self, position: usize) -> Option<usize> {
        self.positions.get(self.blocks[position].entity.parent.as_deref()?).copied()
    }

    /// Whether the entity exists and, if a component is named, has it.
    fn has(&self, schema: &Schema, id: &str, component: Option<&str>) -> bool {
        let has = |entity: &Entity, name: &str| match entity.built_in(schema, name) {
            Some(built_in) => entity.built_ins.has(built_in),
            None => entity.script_position(schema, name).is_some(),
        };
        self.entity(id).is_some_and(|entity| component.is_none_or(|name| has(entity, name)))
    }

    fn replace(&mut self, position: usize, entity: Entity) {
        let block = &mut self.blocks[position];
        if block.entity != entity {
            let source = Arc::clone(&block.source);
            *block = Arc::new(Block { entity, source, patched: Some(OnceLock::new()) });
        }
    }
}

/// Whether the two would be saved alike.
impl PartialEq for Scene {
    fn eq(&self, other: &Self) -> bool {
        let same = |(a, b): (&Arc<Block>, &Arc<Block>)| {
            Arc::ptr_eq(a, b) || a.source == b.source && a.entity == b.entity
        };
        self.head == other.head
            && self.blocks.len() == other.blocks.len()
            && self.blocks.iter().zip(&other.blocks).all(same)
    }
}

impl Entity {
    /// One with nothing but a place.
    pub fn bare(id: String, name: &str, pose: Pose) -> Self {
        let (parent, built_ins, scripts, prefab, overrides) = Default::default();
        Self {
            id,
            name: Some(name.to_owned()),
            parent,
            active: true,
            pose,
            built_ins,
            scripts,
            prefab,
            overrides,
        }
    }

    /// Its name, or else its id.
    pub fn label(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.id)
    }

    /// The plain name of the built-in component that `name` means on this entity, if any.
    fn built_in<'a>(&self, schema: &Schema, name: &'a str) -> Option<&'a str> {
        schema.built_in_among(self.scripts.iter().map(|script| script.behaviour.as_str()), name)
    }

    fn script_position(&self, schema: &Schema, behaviour: &str) -> Option<usize> {
        schema.find_script(self.scripts.iter().map(|script| script.behaviour.as_str()), behaviour)
    }
}
