use crate::parts::Parts;
use crate::scene;
use crate::schema::Handles;
use crate::view::{inherit, not_among};
use rekindle_abi::RkEntity;
use serde::{Deserialize, Serialize};
use std::cell::{Cell, OnceCell};
use std::collections::HashMap;

/// The part of the world that behaviours reach through the host's functions.
#[derive(Serialize, Deserialize)]
pub(super) struct Entities {
    pub nodes: Vec<Node>,
    pub random_state: Cell<u64>,
    #[serde(skip)]
    by_id: OnceCell<HashMap<String, usize>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Node {
    generation: u32,
    pub id: String,
    pub name: Option<String>,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub active: bool,
    pub parts: Parts,
}

impl Node {
    pub(super) fn label(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.id)
    }
}

impl Entities {
    pub(super) fn new(scene: &[scene::Entity], seed: u64) -> Self {
        let node = |entity: &scene::Entity| Node {
            generation: 1,
            id: entity.id.clone(),
            name: entity.name.clone(),
            parent: None,
            children: Vec::new(),
            active: entity.active,
            parts: entity.parts.clone(),
        };
        let nodes = scene.iter().map(node).collect();
        let mut entities = Self { nodes, random_state: Cell::new(seed), by_id: OnceCell::new() };
        for (child, entity) in scene.iter().enumerate() {
            if let Some(parent) = entity.parent.as_deref().and_then(|id| entities.index_of(id)) {
                entities.nodes[child].parent = Some(parent);
                entities.nodes[parent].children.push(child);
            }
        }
        entities
    }

    pub(super) fn handle(&self, index: usize) -> RkEntity {
        RkEntity { index: index as u32, generation: self.nodes[index].generation }
    }

    pub(super) fn node(&self, entity: RkEntity) -> Option<&Node> {
        self.nodes.get(entity.index as usize).filter(|node| node.generation == entity.generation)
    }

    pub(super) fn index_of(&self, id: &str) -> Option<usize> {
        let index = || self.nodes.iter().map(|node| node.id.clone()).zip(0..).collect();
        self.by_id.get_or_init(index).get(id).copied()
    }

    pub(super) fn find(&self, id: &str) -> Result<usize, String> {
        let ids = self.nodes.iter().map(|node| node.id.as_str());
        self.index_of(id).ok_or_else(|| not_among("the world", id, ids))
    }

    /// For each entity, whether it and all its parents are active.
    pub(super) fn activity(&self) -> Vec<bool> {
        let mut active: Vec<bool> = self.nodes.iter().map(|node| node.active).collect();
        inherit(&mut active, |index| self.nodes[index].parent, |parent, child| parent && child);
        active
    }

    /// SplitMix64. It is written out because a seed must give the same game in every release.
    pub(super) fn random(&self) -> u64 {
        self.random_state.update(|state| state.wrapping_add(0x9e37_79b9_7f4a_7c15));
        let mut bits = self.random_state.get();
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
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
