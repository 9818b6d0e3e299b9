//! The document: a scene as plain data, which opens, edits and saves with no library at all.
//!
//! Each `[[entity]]` block keeps the text that it was read from. An untouched block is written
//! back as it was and an edited one is patched, so comments, unknown keys and line ends survive.

mod afresh;
mod apply;
mod arrange;
mod check;
mod component_check;
mod expansion;
mod find;
mod hierarchy;
mod ids;
mod index;
mod inspect;
mod keys;
mod lines;
mod loose;
mod numbers;
mod order;
mod overrides;
mod patch;
pub mod physics_check;
mod prefab;
mod promote;
mod read;
mod references;
mod relocate;
mod slots;
mod split;
#[cfg(test)]
mod tests;
mod write;

pub use arrange::Arrangement;
pub use check::MAX_FINDINGS;
pub use expansion::Expansion;
pub use ids::NewIds;
pub use inspect::Viewed;
pub use prefab::Expander;
pub use read::Share;

use crate::built_ins::BuiltIns;
use crate::component::Pose;
use crate::schema::Schema;
use crate::schema::is_trait;
use crate::value::Table;
use index::{Index, Key, Kind};
use numbers::TakenNumbers;
use serde::{Deserialize, Serialize};
use slots::Slots;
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
    blocks: Slots<Block>,
    index: Index,
    taken_numbers: TakenNumbers,
}

#[derive(Debug)]
struct Block {
    entity: Entity,
    /// The text that it was read from.
    source: Arc<str>,
    /// Present once it is edited; filled when its new text is first needed.
    patched: Option<Box<OnceLock<Written>>>,
    /// False if its text is known to have none, which saves parsing that again.
    may_have_unknown_keys: bool,
}

impl Block {
    fn is_like(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.source == other.source && self.entity == other.entity
    }

    fn edited(entity: Entity, source: Arc<str>) -> Arc<Self> {
        Arc::new(Self {
            entity,
            source,
            patched: Some(Box::default()),
            may_have_unknown_keys: true,
        })
    }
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
        Self::unchecked(format!("format = {FORMAT}\n").into(), Slots::default())
    }
}

impl Scene {
    /// One whose ids and parents may be wrong, until [`Self::check_links`] says that they are not.
    fn unchecked(head: Arc<str>, blocks: Slots<Block>) -> Self {
        let keys = |position| blocks[position].entity.index_keys().map(move |key| (key, position));
        let index = blocks.positions(0).flat_map(keys).collect();
        Self { head, blocks, index, taken_numbers: TakenNumbers::default() }
    }

    /// The entities in the order of the file.
    pub fn entities(&self) -> impl Iterator<Item = &Entity> {
        self.blocks.iter().map(|block| &block.entity)
    }

    pub fn entity_count(&self) -> usize {
        self.blocks.len()
    }

    /// As `!=`, but it looks first at `hint`, and leaves that where it found a difference. So a run of
    /// edits does not go over all that the earlier ones have put back.
    pub fn differs_from(&self, other: &Self, hint: &mut usize) -> bool {
        let is_new = |&position: &usize| {
            self.blocks.get(position).is_some_and(|block| {
                other.position(&block.entity.id).is_none_or(|it| !block.is_like(&other.blocks[it]))
            })
        };
        let find = |start: usize| self.blocks.differences_from(start, &other.blocks).find(is_new);
        self.entity_count() != other.entity_count()
            || find(*hint).or_else(|| find(0)).inspect(|&found| *hint = found).is_some()
            || self != other
    }

    /// The entity with this id.
    pub fn entity(&self, id: &str) -> Option<&Entity> {
        self.position(id).map(|position| &self.blocks[position].entity)
    }

    fn position(&self, id: &str) -> Option<usize> {
        self.index.positions(Key::new(Kind::Id, id)).find(|&it| self.blocks[it].entity.id == id)
    }

    fn parent_position(&self, position: usize) -> Option<usize> {
        self.position(self.blocks[position].entity.parent.as_deref()?)
    }

    fn child_positions(&self, id: &str) -> impl Iterator<Item = usize> {
        let is_child = move |it: &usize| self.blocks[*it].entity.parent.as_deref() == Some(id);
        self.index.positions(Key::new(Kind::Parent, id)).filter(is_child)
    }

    fn has_instances(&self) -> bool {
        self.index
            .positions(Key::new(Kind::Instance, ""))
            .any(|it| self.blocks[it].entity.prefab.is_some())
    }

    /// Whether the entity exists and, if a component is named, has it.
    fn has(&self, schema: &Schema, id: &str, component: Option<&str>) -> bool {
        let has = |entity: &Entity, name: &str| match entity.built_in(schema, name) {
            Some(built_in) => entity.built_ins.has(built_in),
            None if is_trait(name) => {
                entity.behaviours(schema).any(|it| schema.answers_to(it, name))
            }
            None => entity.script_position(schema, name).is_some(),
        };
        self.entity(id).is_some_and(|entity| component.is_none_or(|name| has(entity, name)))
    }

    fn replace(&mut self, position: usize, entity: Entity) {
        let block = &self.blocks[position];
        if block.entity != entity {
            self.set_block(position, Some(Block::edited(entity, Arc::clone(&block.source))));
        }
    }

    /// Replaces a block, or removes it.
    fn set_block(&mut self, position: usize, block: Option<Arc<Block>>) {
        let (old, new) = (&self.blocks[position].entity, block.as_ref().map(|it| &it.entity));
        let keys = || new.into_iter().flat_map(Entity::index_keys);
        if !old.index_keys().eq(keys()) {
            old.index_keys().for_each(|key| self.index.remove(key, position));
            keys().for_each(|key| self.index.insert(key, position));
        }
        if new.is_none_or(|new| (&new.id, new.label()) != (&old.id, old.label())) {
            self.taken_numbers.release(&old.id, old.label());
        }
        self.blocks.set(position, block);
    }

    fn push_block(&mut self, block: Arc<Block>) {
        block.entity.index_keys().for_each(|key| self.index.insert(key, self.blocks.end()));
        self.blocks.push(block);
    }
}

/// Whether the two would be saved alike.
impl PartialEq for Scene {
    fn eq(&self, other: &Self) -> bool {
        let same = |(own, theirs): (usize, usize)| self.blocks[own].is_like(&other.blocks[theirs]);
        let same_from = |start: usize| {
            self.blocks.positions(start).zip(other.blocks.positions(start)).all(same)
        };
        self.head == other.head
            && self.blocks.len() == other.blocks.len()
            && self.blocks.differences(&other.blocks).next().is_none_or(same_from)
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

    fn index_keys(&self) -> impl Iterator<Item = Key> {
        let own = [
            (Kind::Id, Some(self.id.as_str())),
            (Kind::Parent, self.parent.as_deref()),
            (Kind::Name, self.name.as_deref()),
            (Kind::Instance, self.prefab.as_ref().map(|_| "")),
        ];
        let components = self.built_ins.names().chain(self.scripts.iter().map(|it| &*it.behaviour));
        (own.into_iter().filter_map(|(kind, text)| Some(Key::new(kind, text?))))
            .chain(self.built_ins.tags().map(|tag| Key::new(Kind::Tag, tag)))
            .chain(components.map(|name| Key::new(Kind::Component, name)))
    }

    /// The plain name of the built-in component that `name` means on this entity, if any.
    fn built_in<'a>(&self, schema: &Schema, name: &'a str) -> Option<&'a str> {
        schema.built_in_among(self.scripts.iter().map(|script| script.behaviour.as_str()), name)
    }

    fn script_position(&self, schema: &Schema, behaviour: &str) -> Option<usize> {
        schema.find_script(self.scripts.iter().map(|script| script.behaviour.as_str()), behaviour)
    }
}
