//! What there is to draw, as far as the front end does not have it yet.

use crate::game::Game;
use crate::state::State;
use crate::state::entities::GLOBAL_SLOT;
use rekindle::Transform;
use rekindle_model::animation::Animation;
use rekindle_model::snapshot::{OutlineRow, inherit};
use rekindle_model::snapshot_update::{Moves, SnapshotUpdate, remove_all};

impl Game {
    /// What has changed since this was last asked, or else all that there is.
    pub fn view(&mut self, is_afresh: bool) -> SnapshotUpdate {
        let mut shown = self.shown.take().filter(|_| !is_afresh).unwrap_or_default();
        let entities = &self.state.entities;
        let newest = shown.rows.iter().rev().take(2).map(|row| row.1).max().unwrap_or(0);
        let born: Vec<usize> = entities.born_after(newest).collect();
        let has_globals = !self.state.scripts[GLOBAL_SLOT].is_empty();
        // The globals are the last row, so they make way for new entities.
        let is_kept = |(slot, serial): (usize, u64)| match slot {
            GLOBAL_SLOT => has_globals && born.is_empty(),
            _ => entities.is_alive(slot, serial),
        };
        let removed: Vec<usize> =
            (0..shown.rows.len()).filter(|&row| !is_kept(shown.rows[row])).collect();
        remove_all(&mut shown.rows, &removed);
        remove_all(&mut shown.transforms, &removed);
        let kept = shown.rows.len();
        let lacks_globals = has_globals && shown.rows.last().is_none_or(|row| row.0 != GLOBAL_SLOT);
        let added = born.into_iter().chain(lacks_globals.then_some(GLOBAL_SLOT));
        shown.rows.extend(added.map(|slot| (slot, entities.nodes[slot].serial)));

        // One less puts the globals' serial of 0 last.
        let row_of = |slot: usize| {
            let serial = entities.nodes[slot].serial.wrapping_sub(1);
            shown.rows.binary_search_by_key(&serial, |row| row.1.wrapping_sub(1)).ok()
        };
        let mut changed: Vec<usize> =
            shown.touched.take().into_iter().filter_map(row_of).filter(|&row| row < kept).collect();
        changed.sort_unstable();
        let row = |index: usize| (index, self.outline_row(shown.rows[index].0, row_of));
        let rows = changed.into_iter().chain(kept..shown.rows.len()).map(row).collect();

        let by_row = |all: &[Transform]| -> Vec<Transform> {
            shown.rows.iter().map(|row| all[row.0]).collect()
        };
        let by_slot = self.in_world(self.state.transforms.clone());
        let now = by_row(&by_slot);
        let previous =
            self.transforms_before(&by_slot).map(|it| Moves::between(&now, &by_row(&it)));
        let animation = self.animation(row_of);
        let transforms = Moves::between(&shown.transforms, &now);
        shown.transforms = now;
        self.shown = Some(shown);
        SnapshotUpdate {
            removed,
            rows,
            transforms,
            previous,
            overlay: self.state.overlay.clone(),
            animation,
        }
    }

    fn animation(&self, row_of: impl Fn(usize) -> Option<usize>) -> Animation {
        let State { art, clock, entities, .. } = &self.state;
        // A sprite's frame is in its row.
        let posed = art
            .animators
            .iter()
            .filter(|(slot, _)| entities.nodes[**slot].built_ins.model().is_some());
        let mut layers: Vec<_> =
            posed.filter_map(|(&slot, it)| Some((row_of(slot)?, it.clone()))).collect();
        layers.sort_by_key(|it| it.0);
        Animation {
            time: clock.time,
            dt: clock.dt,
            layers,
            plumes: art.plumes.values().cloned().collect(),
        }
    }

    fn outline_row(&self, slot: usize, row_of: impl Fn(usize) -> Option<usize>) -> OutlineRow {
        let node = &self.state.entities.nodes[slot];
        OutlineRow {
            id: node.id.to_string(),
            name: node.label().to_owned(),
            parent: node.parent.and_then(row_of),
            active: node.active,
            is_active: node.is_active,
            built_ins: node.built_ins.clone(),
            prefab: None,
            has_overrides: false,
            behaviours: self.state.scripts[slot]
                .iter()
                .map(|it| it.behaviour.to_string())
                .collect(),
        }
    }

    /// Where each entity was in the world before the last tick, if that is known.
    fn transforms_before(&self, now: &[Transform]) -> Option<Vec<Transform>> {
        let mut before = Some(self.motion.before.clone()).filter(|it| !it.is_empty())?;
        before.resize(now.len(), Transform::IDENTITY);
        before = self.in_world(before);
        let jumped = self.motion.jumped.iter().flat_map(|&it| self.state.entities.family(it));
        jumped.for_each(|entity| before[entity] = now[entity]);
        Some(before)
    }

    fn in_world(&self, mut transforms: Vec<Transform>) -> Vec<Transform> {
        let nodes = &self.state.entities.nodes;
        inherit(&mut transforms, |index| nodes[index].parent, |parent, child| parent * child);
        transforms
    }
}
