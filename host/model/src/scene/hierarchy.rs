//! The rules that hold between the entities of a scene.

use super::{MAX_HIERARCHY_DEPTH, Scene};
use crate::diagnostic::not_among;
use std::collections::HashMap;
use std::sync::Arc;

/// The position of the offending entity, its key, and the cause.
type Breach = (usize, &'static str, String);

impl Scene {
    /// Indexes the entities by id, and checks their parents.
    pub(super) fn link(&mut self) -> Result<(), Breach> {
        let mut positions = HashMap::with_capacity(self.blocks.len());
        for (position, entity) in self.entities().enumerate() {
            if let Some(first) = positions.insert(entity.id.clone(), position) {
                let line = self.line_of(first, &["id"]);
                let cause = format!("the id `{}` is already used on line {line}", entity.id);
                return Err((position, "id", cause));
            }
        }
        self.positions = Arc::new(positions);
        let mut depths = vec![0; self.blocks.len()];
        (0..self.blocks.len()).try_for_each(|position| self.measure(position, &mut depths))
    }

    /// Fills in `depths`, where 0 is unknown, for an entity and its ancestors.
    fn measure(&self, start: usize, depths: &mut [usize]) -> Result<(), Breach> {
        const VISITING: usize = usize::MAX;
        let mut chain = Vec::new();
        let mut next = Some(start);
        while let Some(position) = next.filter(|&position| depths[position] == 0) {
            depths[position] = VISITING;
            chain.push(position);
            next = self.parent_position(position);
            if let (Some(parent), None) = (&self.blocks[position].entity.parent, next) {
                let ids = self.entities().map(|entity| entity.id.as_str());
                let cause = format!("no such parent: {}", not_among("the scene", parent, ids));
                return Err((position, "parent", cause));
            }
        }
        let mut depth = next.map_or(0, |known| depths[known]);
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
            depths[position] = depth;
            if depth > MAX_HIERARCHY_DEPTH {
                let cause = format!("entities nest at most {MAX_HIERARCHY_DEPTH} deep");
                return Err((position, "parent", cause));
            }
        }
        Ok(())
    }
}
