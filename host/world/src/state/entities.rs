//! Which entities there are, and how they hang together.

use crate::state::children::Children;
use rekindle_abi::RkEntity;
use rekindle_model::built_ins::BuiltIns;
use rekindle_model::diagnostic::not_among;
use rekindle_model::scene::MAX_HIERARCHY_DEPTH;
use rekindle_model::schema::Handles;
use rekindle_model::view::GLOBALS;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};

/// The slot whose scripts are the globals. No handle leads to it.
pub(crate) const GLOBAL_SLOT: usize = 0;

#[derive(Serialize, Deserialize)]
pub(crate) struct Entities {
    /// By slot.
    pub nodes: Vec<Node>,
    /// The slots in use, by the serials of their entities.
    #[serde(skip)]
    order: BTreeMap<u64, u32>,
    /// Those among them whose entities have been removed. It is empty between two ticks.
    #[serde(skip)]
    gone: Vec<usize>,
    free: Vec<usize>,
    /// How many entities have been made, and how many ids of the form `#1`.
    count: u64,
    spawn_count: u64,
    /// The paths of the prefabs that have been spawned.
    prefabs: Vec<String>,
    #[serde(skip)]
    by_id: OnceCell<HashMap<SmolStr, usize>>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Node {
    generation: u32,
    /// Its place in the order that entities were made.
    pub serial: u64,
    pub id: SmolStr,
    pub name: Option<SmolStr>,
    pub parent: Option<usize>,
    pub children: Children,
    /// Its own switch.
    pub active: bool,
    /// Whether it and all its parents are active.
    pub is_active: bool,
    pub fate: Fate,
    /// If it is the root of a spawned prefab, the place of that in `Entities::prefabs`.
    prefab: Option<u16>,
    pub built_ins: BuiltIns,
}

#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub(crate) enum Fate {
    #[default]
    Living,
    /// It goes at the end of the tick, with the children that it has then.
    Doomed,
    /// Its last hooks are running.
    Leaving,
    /// Only its id is left, until the slot is used again.
    Gone,
}

/// Lets state hold handles: `#[serde(with = "HandleDef")]`.
#[derive(Serialize, Deserialize)]
#[serde(remote = "RkEntity")]
pub(crate) struct HandleDef {
    index: u32,
    generation: u32,
}

impl Node {
    pub(crate) fn label(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.id)
    }
}

impl Default for Entities {
    fn default() -> Self {
        let (id, name) = (GLOBALS.into(), Some("Globals".into()));
        let nodes = vec![Node { id, name, active: true, is_active: true, ..Node::default() }];
        let (order, gone, free, count, spawn_count, prefabs, by_id) = Default::default();
        Self { nodes, order, gone, free, count, spawn_count, prefabs, by_id }
    }
}

impl Entities {
    /// Works out what is not in a checkpoint.
    pub(crate) fn index(&mut self) {
        let in_use = self.nodes.iter().zip(0..).skip(1).filter(|(node, _)| node.fate != Fate::Gone);
        self.order = in_use.map(|(node, slot)| (node.serial, slot)).collect();
    }

    /// The slots of the entities, oldest first.
    pub(crate) fn living(&self) -> impl Iterator<Item = usize> {
        self.born_after(0)
    }

    /// Those of them that are newer than the entity of this serial.
    pub(crate) fn born_after(&self, serial: u64) -> impl Iterator<Item = usize> {
        let slots = self.order.range(serial + 1..).map(|(_, &slot)| slot as usize);
        slots.filter(|&slot| self.gone.is_empty() || self.nodes[slot].fate != Fate::Gone)
    }

    /// Whether the entity of this serial still has this slot.
    pub(crate) fn is_alive(&self, slot: usize, serial: u64) -> bool {
        self.nodes[slot].serial == serial && self.nodes[slot].fate != Fate::Gone
    }

    pub(crate) fn len(&self) -> usize {
        self.order.len()
    }

    pub(crate) fn handle(&self, index: usize) -> RkEntity {
        RkEntity { index: index as u32, generation: self.nodes[index].generation }
    }

    /// The slot of a living entity.
    pub(crate) fn slot(&self, entity: RkEntity) -> Option<usize> {
        self.remembered(entity)
            .filter(|node| node.fate != Fate::Gone)
            .map(|_| entity.index as usize)
    }

    pub(crate) fn node(&self, entity: RkEntity) -> Option<&Node> {
        self.slot(entity).map(|index| &self.nodes[index])
    }

    /// An entity's node, also after its death as long as nobody has taken its slot.
    pub(crate) fn remembered(&self, entity: RkEntity) -> Option<&Node> {
        let node = self.nodes.get(entity.index as usize)?;
        (entity.generation != 0 && node.generation == entity.generation).then_some(node)
    }

    pub(crate) fn index_of(&self, id: &str) -> Option<usize> {
        let index = || self.living().map(|index| (self.nodes[index].id.clone(), index)).collect();
        self.by_id.get_or_init(index).get(id).copied()
    }

    /// As [`Self::index_of`], but it also finds the globals.
    pub(crate) fn find(&self, id: &str) -> Result<usize, String> {
        let ids = self.living().map(|index| self.nodes[index].id.as_str());
        let found = self.index_of(id).or((id == GLOBALS).then_some(GLOBAL_SLOT));
        found.ok_or_else(|| not_among("the world", id, ids))
    }

    pub(crate) fn note_prefab(&mut self, root: usize, path: &str) {
        let known = self.prefabs.iter().position(|known| known == path);
        self.nodes[root].prefab = u16::try_from(known.unwrap_or(self.prefabs.len())).ok();
        self.prefabs.extend(known.is_none().then(|| path.to_owned()));
    }

    /// The path of the prefab that this entity was spawned as the root of.
    pub(crate) fn prefab_of(&self, root: usize) -> Option<&str> {
        Some(&self.prefabs[usize::from(self.nodes[root].prefab?)])
    }

    pub(crate) fn next_id(&mut self) -> String {
        self.spawn_count += 1;
        format!("#{}", self.spawn_count)
    }

    /// Adds an entity with no parent, in a free slot or else in the next.
    pub(crate) fn add(
        &mut self,
        id: &str,
        name: Option<&str>,
        active: bool,
        built_ins: BuiltIns,
    ) -> usize {
        let (id, name) = (SmolStr::from(id), name.map(SmolStr::from));
        let index = self.free.pop().unwrap_or(self.nodes.len());
        self.nodes.resize_with(self.nodes.len().max(index + 1), Node::default);
        self.by_id.get_mut().map(|by_id| by_id.insert(id.clone(), index));
        self.count += 1;
        self.order.insert(self.count, index as u32);
        let (generation, serial) = (self.nodes[index].generation + 1, self.count);
        self.nodes[index] = Node {
            generation,
            serial,
            id,
            name,
            active,
            is_active: active,
            built_ins,
            ..Node::default()
        };
        index
    }

    /// Removes entities, among which are all their children. Their slots wait for [`Self::sweep`].
    pub(crate) fn remove(&mut self, family: &[usize]) {
        let mut orphaned = Vec::new();
        for &index in family {
            let Node { generation, serial, id, parent, .. } =
                std::mem::take(&mut self.nodes[index]);
            self.by_id.get_mut().map(|by_id| by_id.remove(&id));
            self.nodes[index] =
                Node { generation, serial, id, fate: Fate::Gone, ..Node::default() };
            orphaned.extend(parent.map(|parent| (parent, index)));
        }
        self.gone.extend(family);
        orphaned.sort_unstable();
        for siblings in orphaned.chunk_by(|a, b| a.0 == b.0) {
            let mut children = std::mem::take(&mut self.nodes[siblings[0].0].children);
            match siblings {
                [(_, only)] => children.remove(*only),
                _ => children.retain(|child| self.nodes[child].fate != Fate::Gone),
            }
            self.nodes[siblings[0].0].children = children;
        }
    }

    pub(crate) fn sweep(&mut self) {
        // Recordings hold handles, so the order in which slots are used again must never change.
        self.gone.sort_unstable_by_key(|&slot| self.nodes[slot].serial);
        for slot in self.gone.drain(..) {
            self.order.remove(&self.nodes[slot].serial);
            // A slot whose generations have run out stays empty, so that no handle comes back to life.
            self.free.extend((self.nodes[slot].generation < u32::MAX).then_some(slot));
        }
    }

    /// An entity, and then its parents.
    pub(crate) fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| self.nodes[index].parent)
    }

    /// An entity and all below it, each after its parent.
    pub(crate) fn family(&self, root: usize) -> Vec<usize> {
        let (mut family, mut next) = (vec![root], 0);
        while let Some(&index) = family.get(next) {
            family.extend(self.nodes[index].children.iter());
            next += 1;
        }
        family
    }

    /// Why `parent` cannot have `child`, if it cannot.
    pub(crate) fn check_parent(&self, child: usize, parent: usize) -> Result<(), String> {
        let deepest = self.family(child).pop().unwrap_or(child);
        let height = self.lineage(deepest).take_while(|&index| index != child).count();
        let cause = if self.lineage(parent).any(|index| index == child) {
            "that would close a cycle".into()
        } else if self.lineage(parent).count() + height >= MAX_HIERARCHY_DEPTH {
            format!("entities nest at most {MAX_HIERARCHY_DEPTH} deep")
        } else if self.nodes[parent].fate == Fate::Leaving {
            "that is being destroyed".into()
        } else {
            return Ok(());
        };
        Err(format!(
            "`{}` cannot be a child of `{}`: {cause}",
            self.nodes[child].id, self.nodes[parent].id
        ))
    }

    pub(crate) fn link(&mut self, child: usize, parent: Option<usize>) {
        if let Some(former) = std::mem::replace(&mut self.nodes[child].parent, parent) {
            self.nodes[former].children.remove(child);
        }
        parent.into_iter().for_each(|parent| self.nodes[parent].children.push(child));
    }

    /// Brings `is_active` up to date from `root` down, and returns that family.
    pub(crate) fn inherit_activity(&mut self, root: usize) -> Vec<usize> {
        let family = self.family(root);
        for &index in &family {
            let is_parent_active =
                self.nodes[index].parent.is_none_or(|it| self.nodes[it].is_active);
            self.nodes[index].is_active = self.nodes[index].active && is_parent_active;
        }
        family
    }
}

impl Handles for Entities {
    fn id_of(&self, entity: RkEntity) -> Option<&str> {
        self.node(entity).map(|node| node.id.as_str())
    }

    fn handle_of(&self, id: &str) -> Option<RkEntity> {
        self.index_of(id).map(|index| self.handle(index))
    }
}
