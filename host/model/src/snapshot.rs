//! All entities at a glance, as the hierarchy and the viewport show them.

use crate::animation::Animation;
use crate::built_ins::BuiltIns;
use crate::edit::Change;
use crate::presentation::Overlay;
use crate::schema::Schema;
use rekindle::Transform;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Every entity, as far as the hierarchy and the viewport need it.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    /// The entities in scene order.
    pub outline: Arc<Outline>,
    /// The world transform of each.
    pub transforms: Vec<Transform>,
    /// Where each came from in the last tick; empty if that is not known.
    pub previous: Vec<Transform>,
    /// The HUD, debug lines and looping sounds.
    pub overlay: Arc<Overlay>,
    /// Absent while editing.
    pub animation: Option<Arc<Animation>>,
    /// How far that is to be shown back towards the tick before, from 0 to 1.
    pub lag: f32,
}

/// One snapshot shares with the next the rows that have not changed.
pub type Outline = Vec<Arc<OutlineRow>>;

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
    pub built_ins: BuiltIns,
    /// The prefab that it is an instance of, while editing.
    pub prefab: Option<String>,
    /// Whether that instance differs from its prefab.
    pub has_overrides: bool,
    /// The behaviours attached to it.
    pub behaviours: Vec<String>,
}

impl OutlineRow {
    /// Whether the entity has this component or behaviour.
    pub fn has(&self, schema: &Schema, component: &str) -> bool {
        self.behaviours.iter().any(|name| schema.answers_to(name, component))
            || schema.built_in(component).is_some_and(|name| self.built_ins.has(name))
    }
}

impl Change {
    /// Whether a change that was meant for one entity makes sense for this one too.
    pub fn suits(&self, schema: &Schema, row: &OutlineRow) -> bool {
        match self {
            Self::Set { component, .. }
            | Self::Reset { component, .. }
            | Self::Detach { component } => row.has(schema, component),
            Self::Enable { behaviour, .. } | Self::Press { behaviour, .. } => {
                row.has(schema, behaviour)
            }
            Self::Attach { component } => !row.has(schema, component),
            Self::Activate { .. } => true,
            Self::Rename { .. }
            | Self::Reorder { .. }
            | Self::Reassign { .. }
            | Self::RestartTask { .. }
            | Self::CancelTask { .. } => false,
        }
    }
}

/// Applies `combine` down the hierarchy: each item becomes `combine(its parent's result, item)`.
pub fn inherit<T: Copy>(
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

impl Snapshot {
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
            animation: self.animation.clone(),
            lag: 1.0 - share,
        }
    }

    /// The active entities that have a `part`: the index, that part and the world transform of each.
    pub fn with<'a, T>(
        &'a self,
        part: fn(&'a BuiltIns) -> Option<T>,
    ) -> impl Iterator<Item = (usize, T, Transform)> {
        let rows = self.outline.iter().zip(&self.transforms).enumerate();
        let found = rows.filter(|(_, (row, _))| row.is_active);
        let found =
            found.filter_map(move |(index, (row, at))| Some((index, part(&row.built_ins)?, *at)));
        found.filter(|(.., transform)| transform.to_affine().is_finite())
    }
}
