//! Moves entities up or down the file, and so among their siblings.

use super::split::split_off_foreign;
use super::{Block, Scene};
use std::collections::BTreeSet;
use std::sync::Arc;

impl Scene {
    /// Puts the blocks at these positions just before the entity at `beside`, or after its family.
    /// Only those in between are shifted.
    pub(super) fn shift(
        &mut self,
        moved: &BTreeSet<usize>,
        beside: usize,
        is_after: bool,
    ) -> Result<(), String> {
        let family = self.with_descendants(vec![beside]);
        // A child further down the file may lie beyond the next sibling.
        let near = self
            .blocks
            .positions(beside)
            .take_while(|it| family.contains(it) || moved.contains(it));
        let last = near.filter(|it| !moved.contains(it)).last().unwrap_or(beside);
        let gap = if is_after { last + 1 } else { beside };
        let Some((&first_moved, &last_moved)) = moved.first().zip(moved.last()) else {
            return Ok(());
        };
        let (start, end) = (first_moved.min(gap), (last_moved + 1).max(gap));
        let positions: Vec<usize> =
            self.blocks.positions(start).take_while(|&it| it < end).collect();
        let mut order = positions.clone();
        order.sort_by_key(|it| if moved.contains(it) { 1 } else { 2 * u8::from(*it >= gap) });
        if order == positions {
            return Ok(());
        }

        let before = self.blocks.clone();
        let mut left_behind = Vec::new();
        for (&to, from) in positions.iter().zip(order).filter(|(to, from)| *to != from) {
            let block = &before[from];
            let (mut own, foreign) = split_off_foreign(&block.source);
            // The first block of a file needs no blank line above it, and any other does.
            if from == positions[0] && !own.starts_with(['\r', '\n']) {
                own.insert_str(0, if own.contains("\r\n") { "\r\n" } else { "\n" });
            }
            let is_as_it_was = foreign.is_empty() && own.trim_end() == block.source.trim_end();
            let block = if is_as_it_was {
                Arc::clone(block)
            } else {
                Block::edited(block.entity.clone(), own.into())
            };
            self.set_block(to, Some(block));
            left_behind.push((from, foreign));
        }
        // The file's own tables keep their places, and so their order.
        left_behind.sort();
        left_behind
            .into_iter()
            .try_for_each(|(position, foreign)| self.append_foreign(position + 1, &foreign))
    }
}
