//! Finds what a scene holds that the code does not use.

use super::lines::Lines;
use super::read::{parse_toml, unknown_keys_in};
use super::write::line_ends;
use super::{Block, Entity, Scene, Script};

use crate::component::built_in_schema;
use crate::diagnostic::not_among;
use crate::diagnostic::{Diagnostic, Level};
use crate::schema::AssetUse;
use crate::schema::Schema;
use crate::value::Value;
use crate::view::{ComponentKind, ComponentView, Focus};
use std::collections::HashMap;

/// More findings than this are for `rekindle check` to list.
pub const MAX_FINDINGS: usize = 20;

impl Scene {
    /// Missing behaviours, orphans and broken references. `name` is what messages call the file, and
    /// `expanded` is this scene with its instances filled in.
    pub fn check(
        &self,
        name: &str,
        schema: &Schema,
        expanded: &Self,
    ) -> impl Iterator<Item = Diagnostic> {
        self.blocks_with_lines().flat_map(move |(lines_before, block)| {
            let views = block.entity.script_views(schema, &Focus::All);
            let scripts = block.entity.scripts.iter().zip(views).enumerate();
            let findings = scripts.flat_map(move |(index, (script, view))| {
                expanded.check_script(schema, script, view).into_iter().map(move |it| (index, it))
            });
            let lines = Lines::of(block.text());
            findings.map(move |(index, (field, cause))| {
                let index = index.to_string();
                let keys = match &field {
                    Some(field) => vec!["script", &index, "fields", field],
                    None => vec!["script", &index, "behaviour"],
                };
                let message = format!("entity `{}`: {cause}", block.entity.id);
                Diagnostic::error_in(name, Some(lines_before + lines.of_item(&keys)), message)
            })
        })
    }

    /// Each finding, with the key of the field that it is about.
    fn check_script(
        &self,
        schema: &Schema,
        script: &Script,
        view: ComponentView,
    ) -> Vec<(Option<String>, String)> {
        let Some(behaviour) = schema.behaviour(&view.name) else {
            let names = schema.behaviours.iter().map(|behaviour| behaviour.name.as_str());
            return vec![(None, not_among("the library", &view.name, names))];
        };
        if let Err(cause) = crate::edit::find_attachable(schema, &view.name) {
            return vec![(None, cause)];
        }
        if view.kind == ComponentKind::Missing {
            let cause =
                format!("`{}` is now `{}`, which it has too", script.behaviour, behaviour.name);
            return vec![(None, cause)];
        }
        let orphans = view.orphans.into_iter().map(|orphan| {
            let cause = format!("{}.{} is not used: {}", view.name, orphan.path, orphan.reason);
            (Some(orphan.path.field), cause)
        });
        let exists = |id: &str, component: Option<&str>| self.has(schema, id, component);
        let mut findings: Vec<_> = orphans.collect();
        for shown in view.fields.iter().filter(|field| field.is_set) {
            let Some((_, field)) = behaviour.field(&shown.name) else { continue };
            let references = schema.conform(field, &shown.value, &Value::Null).references;
            let problems = references.iter().filter_map(|reference| reference.problem(&exists));
            findings.extend(
                problems.map(|it| (Some(field.name.clone()), format!("{}.{it}", view.name))),
            );
        }
        findings
    }

    /// Asset fields, defaults included, whose files have a fault. The arguments are those of
    /// [`Self::check`].
    pub fn check_assets(
        &self,
        name: &str,
        schema: &Schema,
        expanded: &Self,
        fault_of: impl Fn(&AssetUse) -> Option<String>,
    ) -> Vec<Diagnostic> {
        let blocks: HashMap<&str, (u32, &Block)> =
            self.blocks_with_lines().map(|it| (it.1.entity.id.as_str(), it)).collect();
        let mut findings = Vec::new();
        for entity in expanded.entities() {
            let (lines_before, block) = blocks[entity.id.split('/').next().unwrap_or_default()];
            let (lines, mut searched_to) = (Lines::of(block.text()), 0);
            for (field, asset) in entity.assets(schema) {
                let Some(cause) = fault_of(&asset) else { continue };
                // The items of a list follow each other.
                let find = |start: usize| Some(start + block.text()[start..].find(&asset.path)?);
                let line = match find(searched_to).or_else(|| find(0)) {
                    Some(offset) => {
                        searched_to = offset;
                        lines.of_offset(offset)
                    }
                    // It comes from the prefab, which is checked by itself.
                    None if block.entity.prefab.is_some() => continue,
                    None => lines.of_item(&["id"]),
                };
                let message = format!("entity `{}`: {field}: {cause}", entity.id);
                findings.push(Diagnostic::error_in(name, Some(lines_before + line), message));
            }
        }
        findings
    }

    /// Warnings about keys that are kept but mean nothing, which are often typing mistakes.
    pub fn unknown_keys(&self, name: &str) -> impl Iterator<Item = Diagnostic> {
        let blocks = self.blocks_with_lines().filter(|(_, block)| block.may_have_unknown_keys);
        let texts = blocks.map(|(lines, block)| (lines, block.text()));
        std::iter::once((0, &*self.head)).chain(texts).flat_map(move |(lines_before, text)| {
            let (found, lines) = (parse_toml(text).map(|it| unknown_keys_in(&it)), Lines::of(text));
            found.into_iter().flatten().map(move |(offset, cause)| {
                let line = lines_before + lines.of_offset(offset);
                let message = format!("{cause} (the key is kept, and ignored)");
                Diagnostic::new(Level::Warning, message, Some(name), Some(line))
            })
        })
    }

    pub(super) fn blocks_with_lines(&self) -> impl Iterator<Item = (u32, &Block)> {
        self.blocks.iter().scan(line_ends(&self.head), |lines, block| {
            Some((std::mem::replace(lines, *lines + line_ends(block.text())), &**block))
        })
    }
}

impl Entity {
    /// Each path that its components and scripts name, after the field that holds it.
    fn assets(&self, schema: &Schema) -> Vec<(String, AssetUse)> {
        let built_in = self.built_ins.views(&Focus::All).map(|view| (built_in_schema(), view));
        let scripts = self.script_views(schema, &Focus::All).map(|view| (schema, view));
        let solid = |path: &str| AssetUse { path: path.into(), kind: AssetUse::SOLID.into() };
        let model = self.built_ins.solid_model().map(solid);
        let mut assets = Vec::from_iter(model.map(|it| ("Collider.shape".into(), it)));
        for (schema, view) in built_in.chain(scripts) {
            for shown in &view.fields {
                let member = schema.behaviour(&view.name).and_then(|it| it.field(&shown.name));
                let fit = member.map(|(_, it)| schema.conform(it, &shown.value, &Value::Null));
                let paths = fit.into_iter().flat_map(|fit| fit.assets);
                assets.extend(paths.map(|path| (format!("{}.{}", view.name, shown.name), path)));
            }
        }
        assets
    }
}
