//! Warnings about components, each at the line of its key.

use super::lines::Lines;
use super::references::owner_of;
use super::{Block, Entity, Scene};
use crate::animation::{Rig, misuses};
use crate::diagnostic::{Diagnostic, Level};
use std::collections::HashMap;
use std::sync::Arc;

impl Scene {
    /// Warns of clips, bones, parts and frames that do not exist. The first arguments are those of
    /// [`Self::check`].
    pub fn check_art(
        &self,
        name: &str,
        expanded: &Self,
        mut rig_of: impl FnMut(&str) -> Option<Arc<Rig>>,
    ) -> Vec<Diagnostic> {
        // A prefab is checked by itself.
        let is_own = |it: &&Entity| {
            self.entity(owner_of(&it.id))
                .is_none_or(|it| it.prefab.is_none() || !it.overrides.is_empty())
        };
        let mut findings = Vec::new();
        for entity in expanded.entities().filter(|it| it.built_ins.has_art()).filter(is_own) {
            let parent = entity.parent.as_deref().and_then(|id| expanded.entity(id));
            let found = misuses(&entity.built_ins, parent.map(|it| &it.built_ins), &mut rig_of);
            // The root of a prefab gets its parent when it is spawned.
            let waits =
                |key: &str| key == "socket" && parent.is_none() && name.starts_with("prefabs/");
            let found = found.into_iter().filter(|(key, _)| !waits(key));
            findings.extend(
                found.map(|(key, cause)| (entity, key, format!("`{}`: {cause}", entity.id))),
            );
        }
        self.warnings_at_keys(name, findings.into_iter())
    }

    /// Each finding has an entity of the expanded scene, the key at fault, and a message.
    pub(super) fn warnings_at_keys<'a>(
        &self,
        name: &str,
        findings: impl Iterator<Item = (&'a Entity, &'a str, String)>,
    ) -> Vec<Diagnostic> {
        let blocks: HashMap<&str, (u32, &Block)> =
            self.blocks_with_lines().map(|it| (it.1.entity.id.as_str(), it)).collect();
        let warn = |(entity, key, message): (&Entity, &str, String)| {
            let line = blocks.get(owner_of(&entity.id)).map(|(lines_before, block)| {
                let key = if block.entity.prefab.is_some() { "prefab" } else { key };
                lines_before + Lines::of(block.text()).of_item(&[key])
            });
            Diagnostic::new(Level::Warning, message, Some(name), line)
        };
        findings.map(warn).collect()
    }
}
