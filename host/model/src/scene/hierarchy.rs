//! The rules that hold between the entities of a scene.

use super::{MAX_HIERARCHY_DEPTH, Scene};
use crate::diagnostic::not_among;
use std::collections::{BTreeSet, HashMap};

/// The position of the offending entity, its key, and the cause.
type Breach = (usize, &'static str, String);

impl Scene {
    /// Checks the ids and the parents of all entities.
    pub(super) fn check_links(&self) -> Result<(), Breach> {
        for position in self.blocks.positions(0) {
            let id = &self.blocks[position].entity.id;
            if let Some(first) = self.position(id).filter(|&first| first != position) {
                let line = self.line_of(first, &["id"]);
                return Err((
                    position,
                    "id",
                    format!("the id `{id}` is already used on line {line}"),
                ));
            }
        }
        self.check_parents(self.blocks.positions(0))
    }

    /// Checks the entities that are new since `before` or have another parent, and those below them.
    pub(super) fn check_links_since(&self, before: &Self) -> Result<(), Breach> {
        let has_moved = |position: &usize| {
            let [now, then] =
                [self, before].map(|it| Some(&it.blocks.get(*position)?.entity.parent));
            now.is_some() && now != then
        };
        let moved = self.blocks.differences(&before.blocks).filter(has_moved);
        self.check_parents(self.with_descendants(moved.collect()).into_iter())
    }

    pub(super) fn with_descendants(&self, mut pending: Vec<usize>) -> BTreeSet<usize> {
        let mut all = BTreeSet::new();
        while let Some(position) = pending.pop() {
            if all.insert(position) {
                pending.extend(self.child_positions(&self.blocks[position].entity.id));
            }
        }
        all
    }

    fn check_parents(&self, positions: impl Iterator<Item = usize>) -> Result<(), Breach> {
        let (mut depths, mut children) =
            (HashMap::new(), positions.filter(|&it| self.blocks[it].entity.parent.is_some()));
        children.try_for_each(|position| self.measure(position, &mut depths))
    }

    /// Fills in `depths` for an entity and its ancestors.
    fn measure(&self, start: usize, depths: &mut HashMap<usize, usize>) -> Result<(), Breach> {
        const VISITING: usize = usize::MAX;
        let mut chain = Vec::new();
        let mut next = Some(start);
        while let Some(position) = next.filter(|position| !depths.contains_key(position)) {
            depths.insert(position, VISITING);
            chain.push(position);
            next = self.parent_position(position);
            if let (Some(parent), None) = (&self.blocks[position].entity.parent, next) {
                let ids = self.entities().map(|entity| entity.id.as_str());
                let cause = format!("no such parent: {}", not_among("the scene", parent, ids));
                return Err((position, "parent", cause));
            }
        }
        let mut depth = next.map_or(0, |known| depths[&known]);
        if let (VISITING, Some(position)) = (depth, next) {
            let id = &self.blocks[position].entity.id;
            return Err((
                position,
                "parent",
                format!("a parent cycle: `{id}` is its own ancestor"),
            ));
        }
        for position in chain.into_iter().rev() {
            depth += 1;
            depths.insert(position, depth);
            if depth > MAX_HIERARCHY_DEPTH {
                let cause = format!("entities nest at most {MAX_HIERARCHY_DEPTH} deep");
                return Err((position, "parent", cause));
            }
        }
        Ok(())
    }
}
