//! How a game's snapshot differs from the last that it has sent.

use crate::animation::Animation;
use crate::presentation::Overlay;
use crate::snapshot::{OutlineRow, Snapshot};
use rekindle::Transform;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Serialize, Deserialize)]
pub struct SnapshotUpdate {
    /// The rows that are gone, by their ascending indices.
    pub removed: Vec<usize>,
    /// Then the rows that have changed, and those that are new at the end, by their ascending indices.
    pub rows: Vec<(usize, OutlineRow)>,
    /// Against those that are left.
    pub transforms: Moves,
    /// Against the new transforms. Absent if it is not known where they came from.
    pub previous: Option<Moves>,
    pub overlay: Overlay,
    pub animation: Animation,
}

/// The stretches in which some transforms differ from others, each after its first index.
#[derive(Default, Serialize, Deserialize)]
pub struct Moves(Vec<(usize, Vec<Transform>)>);

impl Moves {
    /// `to` is no shorter than `from`.
    pub fn between(from: &[Transform], to: &[Transform]) -> Self {
        let (mut stretches, mut next) = (Vec::new(), 0);
        let is_same = |index: &usize| from.get(*index) == Some(&to[*index]);
        while let Some(start) = (next..to.len()).find(|index| !is_same(index)) {
            next = (start..to.len()).find(is_same).unwrap_or(to.len());
            stretches.push((start, to[start..next].to_vec()));
        }
        Self(stretches)
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|(_, stretch)| stretch.len()).sum()
    }

    fn apply(self, mut transforms: Vec<Transform>) -> Vec<Transform> {
        for (start, stretch) in self.0 {
            let replaced =
                start.min(transforms.len())..(start + stretch.len()).min(transforms.len());
            transforms.splice(replaced, stretch);
        }
        transforms
    }
}

/// `removed` are ascending indices.
pub fn remove_all<T>(items: &mut Vec<T>, mut removed: &[usize]) {
    let mut index = 0;
    items.retain(|_| {
        let is_removed = removed.first() == Some(&index);
        (removed, index) = (&removed[usize::from(is_removed)..], index + 1);
        !is_removed
    });
}

impl SnapshotUpdate {
    pub fn apply(self, Snapshot { mut outline, mut transforms, .. }: Snapshot) -> Snapshot {
        if !self.removed.is_empty() {
            let outline = Arc::make_mut(&mut outline);
            remove_all(outline, &self.removed);
            remove_all(&mut transforms, &self.removed);
            for row in outline {
                let parent =
                    row.parent.map(|old| old - self.removed.partition_point(|&it| it < old));
                if parent != row.parent {
                    Arc::make_mut(row).parent = parent;
                }
            }
        }
        for (index, row) in self.rows {
            let outline = Arc::make_mut(&mut outline);
            match outline.get_mut(index) {
                Some(old) => *old = Arc::new(row),
                None => outline.push(Arc::new(row)),
            }
        }
        let transforms = self.transforms.apply(transforms);
        let previous = self.previous.map(|it| it.apply(transforms.clone())).unwrap_or_default();
        let (overlay, animation) = (self.overlay.into(), Some(self.animation.into()));
        Snapshot { outline, transforms, previous, overlay, animation, lag: 0.0 }
    }
}
