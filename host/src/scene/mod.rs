//! The document: a scene as plain data, which opens, edits and saves with no library at all.
//!
//! Each `[[entity]]` block keeps the text that it was read from. An untouched block is written
//! back as it was and an edited one is patched, so comments, unknown keys and line ends survive.

mod apply;
mod arrange;
mod check;
mod hierarchy;
mod inspect;
mod overrides;
mod prefab;
mod read;
mod split;
#[cfg(test)]
mod tests;
mod write;

pub use arrange::Arrangement;
pub(crate) use check::MAX_FINDINGS;
pub(crate) use prefab::Expander;

use crate::component::Pose;
use crate::parts::Parts;
use crate::schema::Schema;
use crate::text_file::read_text;
use crate::value::Table;
use rekindle::Component;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

/// The newest scene format that this version reads, and the one that it writes.
const FORMAT: i64 = 1;
pub(crate) const MAX_ENTITIES: usize = 1_000_000;
pub(crate) const MAX_HIERARCHY_DEPTH: usize = 256;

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
    patched: Option<OnceLock<String>>,
}

/// An entity as a scene stores it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entity {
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
    pub parts: Parts,
    /// Its behaviours, at most one of each.
    pub scripts: Vec<Script>,
    /// The path of the prefab that it is an instance of.
    pub prefab: Option<String>,
    /// How the instance differs, by the ids in the prefab.
    pub overrides: Table,
}

/// A behaviour on an entity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Script {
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
    /// Reads a scene file. `name` is what messages call it.
    pub(crate) fn read(
        path: &std::path::Path,
        name: &str,
    ) -> Result<Self, crate::diagnostic::Diagnostic> {
        Self::parse(&read_text(path, name)?, name)
    }

    /// The entities in the order of the file.
    pub(crate) fn entities(&self) -> impl ExactSizeIterator<Item = &Entity> {
        self.blocks.iter().map(|block| &block.entity)
    }

    /// The entity with this id.
    pub(crate) fn entity(&self, id: &str) -> Option<&Entity> {
        self.positions.get(id).map(|&position| &self.blocks[position].entity)
    }

    fn parent_position(&self, position: usize) -> Option<usize> {
        self.positions.get(self.blocks[position].entity.parent.as_deref()?).copied()
    }

    /// Whether the entity exists and, if a component is named, has it.
    fn has(&self, schema: &Schema, id: &str, component: Option<&str>) -> bool {
        self.entity(id).is_some_and(|entity| match component {
            None | Some(Pose::NAME) => true,
            Some(name) => entity.parts.has(name) || entity.script_position(schema, name).is_some(),
        })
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
    pub(crate) fn bare(id: String, name: &str, pose: Pose) -> Self {
        let (parent, parts, scripts, prefab, overrides) = Default::default();
        Self {
            id,
            name: Some(name.to_owned()),
            parent,
            active: true,
            pose,
            parts,
            scripts,
            prefab,
            overrides,
        }
    }

    /// Its name, or else its id.
    pub(crate) fn label(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.id)
    }

    fn script_position(&self, schema: &Schema, behaviour: &str) -> Option<usize> {
        schema.find_script(self.scripts.iter().map(|script| script.behaviour.as_str()), behaviour)
    }
}
