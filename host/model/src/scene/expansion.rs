//! A scene with its instances filled in, which follows the edits of that scene at their own cost.

use super::{Block, Expander, MAX_ENTITIES, Scene};
use std::sync::Arc;

/// It holds for as long as the prefabs and the build stay the same.
pub struct Expansion {
    source: Scene,
    /// For looking at and playing. Past a limit, it is the source.
    pub scene: Scene,
    /// Why some instances stay empty.
    pub problems: Vec<String>,
    /// The limit that it would pass, which is among the problems too.
    pub refusal: Option<String>,
}

impl Expansion {
    /// `earlier` is that of an earlier state of `source`.
    pub fn new(source: &Scene, earlier: Option<Self>, expander: &mut Expander<'_>) -> Self {
        if let Some(followed) = earlier.and_then(|earlier| earlier.follow(source, expander)) {
            return followed;
        }
        // A prefab's problems are found only when it is first read.
        expander.forget_prefabs();
        expander.problems.clear();
        let expanded = expander.try_expand(source);
        let (mut problems, refusal) =
            (std::mem::take(&mut expander.problems), expanded.as_ref().err().cloned());
        problems.extend(refusal.clone());
        Self {
            source: source.clone(),
            scene: expanded.unwrap_or_else(|_| source.clone()),
            problems,
            refusal,
        }
    }

    /// `None` if all must be expanded again.
    fn follow(mut self, source: &Scene, expander: &mut Expander<'_>) -> Option<Self> {
        let (before, flat_before) =
            (std::mem::replace(&mut self.source, source.clone()), self.scene.clone());
        if !source.has_instances() {
            return None;
        }
        for position in source.blocks.differences(&before.blocks) {
            self.refusal.is_none().then_some(())?;
            match (before.blocks.get(position), source.blocks.get(position)) {
                (Some(old), Some(new))
                    if (&old.entity.id, &old.entity.prefab)
                        == (&new.entity.id, &new.entity.prefab) =>
                {
                    for member in expander.blocks_of(new).unwrap_or_else(|_| vec![Arc::clone(new)])
                    {
                        let position = self.scene.position(&member.entity.id)?;
                        self.scene.set_block(position, Some(member));
                    }
                }
                (Some(old), None) => {
                    for member in sound_blocks_of(old, expander)? {
                        self.scene.set_block(self.scene.position(&member.entity.id)?, None);
                    }
                }
                (None, Some(new)) if position >= before.blocks.end() => {
                    let size =
                        new.entity.prefab.as_ref().map_or(1, |it| expander.size_of_prefab(it));
                    (size <= MAX_ENTITIES - self.scene.entity_count()).then_some(())?;
                    for member in sound_blocks_of(new, expander)? {
                        self.scene.position(&member.entity.id).is_none().then_some(())?;
                        self.scene.push_block(member);
                    }
                }
                _ => return None,
            }
        }
        self.scene.check_links_since(&flat_before).ok().map(|()| self)
    }
}

/// `None` if adding or removing them would change the problems.
fn sound_blocks_of(block: &Arc<Block>, expander: &mut Expander<'_>) -> Option<Vec<Arc<Block>>> {
    expander.blocks_of(block).ok().filter(|_| expander.problems.is_empty())
}
