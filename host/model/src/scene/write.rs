//! From a scene to text.
//!
//! A file is read block by block, so it reads back right if each block does and starts a line. An
//! untouched block has been read already. An edited one is read back before its text is used.

use super::afresh::afresh;
use super::lines::Lines;
use super::patch::{origins, patch};
use super::read::read_block;
use super::split::{after_header, append_lines, block_starts, comments};
use super::{Block, Entity, Scene, Written};
use crate::catalog::MAX_FILE_BYTES;
use crate::diagnostic::line_at;
use crate::value::with_plain_line_ends;
use std::collections::HashMap;

impl Scene {
    /// The text of the scene file.
    pub fn to_text(&self) -> String {
        let length: usize = self.blocks.iter().map(|block| block.text().len()).sum();
        let mut text = String::with_capacity(self.head.len() + length);
        text.push_str(&self.head);
        self.blocks.iter().for_each(|block| append_lines(&mut text, block.text()));
        text
    }

    /// The same, unless it would not open again as this scene.
    pub fn to_file_text(&self) -> Result<String, String> {
        for block in self.blocks.iter() {
            if let Some(cause) = block.written().and_then(|written| written.flaw.as_ref()) {
                return Err(format!(
                    "entity `{}` cannot be written so that it opens again ({cause}): undo the last change to it",
                    block.entity.id
                ));
            }
        }
        let fitting = Some(self.to_text()).filter(|text| text.len() as u64 <= MAX_FILE_BYTES);
        fitting.ok_or_else(|| {
            format!(
                "the scene is over the limit of {} MiB: remove some entities",
                MAX_FILE_BYTES >> 20
            )
        })
    }

    /// The line in [`Scene::to_text`] of an entity's item.
    pub(super) fn line_of(&self, position: usize, keys: &[&str]) -> u32 {
        let before = self
            .blocks
            .positions(0)
            .take_while(|&it| it < position)
            .map(|it| self.blocks[it].text());
        let lines: u32 = before.chain([&*self.head]).map(line_ends).sum();
        lines + Lines::of(self.blocks[position].text()).of_item(keys)
    }
}

pub(super) fn line_ends(text: &str) -> u32 {
    line_at(text.as_bytes(), text.len()) - 1
}

impl Block {
    pub(super) fn text(&self) -> &str {
        self.written().map_or(&self.source, |written| &written.text)
    }

    fn written(&self) -> Option<&Written> {
        Some(self.patched.as_ref()?.get_or_init(|| write(&self.source, &self.entity, patch)))
    }
}

/// The text of `new`: `source` as `patch` changes it if that reads back right, and else written afresh.
pub(super) fn write(
    source: &str,
    new: &Entity,
    patch: impl Fn(&str, &Entity, &Entity) -> Option<String>,
) -> Written {
    let plain = with_plain_line_ends(source);
    let old = match read_block(&plain) {
        Ok(old) if !old.is_same(new) => old,
        read => return Written { text: source.to_owned(), flaw: read.err().map(|it| it.1) },
    };
    let finish = |mut text: String| {
        let lost = lost_comments(&plain, &old, new, &text);
        text.insert_str(after_header(&text), &lost);
        if source.contains("\r\n") {
            text = text.replace('\n', "\r\n");
        }
        Written { flaw: read_back(&text, new).err(), text }
    };
    let patched = patch(&plain, &old, new).map(finish).filter(|written| written.flaw.is_none());
    patched.unwrap_or_else(|| finish(afresh(&plain, &old, new)))
}

fn read_back(text: &str, entity: &Entity) -> Result<(), String> {
    if !block_starts(text).eq([0]) {
        return Err("it would not be one entity".into());
    }
    let read = read_block(text).map_err(|(_, cause)| cause)?;
    if read.is_same(entity) { Ok(()) } else { Err("it would have other values".into()) }
}

/// The comments of `source` that `text` lacks, as lines. Those of a removed component go with it.
fn lost_comments(source: &str, old: &Entity, new: &Entity, text: &str) -> String {
    let mut lost = without(comments(source).collect(), text);
    if !lost.is_empty() {
        let (mut rest, origins) = (old.clone(), origins(&old.scripts, &new.scripts));
        let kept = (0..old.scripts.len()).filter(|index| origins.contains(&Some(*index)));
        rest.scripts = kept.map(|index| old.scripts[index].clone()).collect();
        for slot in new.built_ins.slots().into_iter().filter(|slot| !slot.is_filled()) {
            rest.built_ins.set_present(slot.name(), false);
        }
        if let Some(rest) = patch(source, old, &rest) {
            let removed = without(comments(source).collect(), &rest);
            lost.retain(|comment| !removed.contains(comment));
        }
    }
    lost.into_iter().flat_map(|comment| [comment, "\n"]).collect()
}

/// What is left of `wanted` once each comment of `text` has taken its like away.
fn without<'a>(mut wanted: Vec<&'a str>, text: &str) -> Vec<&'a str> {
    if !wanted.is_empty() {
        let mut counts = HashMap::<&str, usize>::new();
        comments(text).for_each(|comment| *counts.entry(comment).or_default() += 1);
        wanted.retain(|comment| {
            counts.get_mut(comment).filter(|count| **count > 0).map(|count| *count -= 1).is_none()
        });
    }
    wanted
}
