//! From a scene to text.

use super::read::{offset_of, read_block, value_of};
use super::{Block, Entity, Scene, Script};
use crate::component::BuiltIn;
use crate::diagnostic::line_at;
use crate::value::{Table, Value};
use toml_edit::{ArrayOfTables, DocumentMut, Item, TableLike};

const BOM: char = '\u{feff}';

impl Scene {
    /// The text of the scene file.
    pub fn to_text(&self) -> String {
        std::iter::once(&*self.head).chain(self.blocks.iter().map(|block| block.text())).collect()
    }

    /// The line in [`Scene::to_text`] of an entity's item.
    pub(super) fn line_of(&self, position: usize, keys: &[&str]) -> u32 {
        let before = self.blocks[..position].iter().map(|block| block.text());
        let lines: u32 = before.chain([&*self.head]).map(line_ends).sum();
        lines + self.blocks[position].line_of(keys)
    }
}

pub(super) fn line_ends(text: &str) -> u32 {
    line_at(text.as_bytes(), text.len()) - 1
}

impl Block {
    pub(super) fn text(&self) -> &str {
        match &self.patched {
            None => &self.source,
            Some(patched) => patched.get_or_init(|| patch(&self.source, &self.entity)),
        }
    }

    pub(super) fn line_of(&self, keys: &[&str]) -> u32 {
        line_at(self.text().as_bytes(), offset_of(self.text(), keys))
    }
}

/// `source` with only the differences to `new` written into it.
fn patch(source: &str, new: &Entity) -> String {
    let (Ok(old), Ok(mut document)) = (read_block(source), source.parse::<DocumentMut>()) else {
        unreachable!("a block's source was read before");
    };
    if old == *new {
        return source.to_owned();
    }
    if let Some(table) = document["entity"][0].as_table_mut() {
        patch_table(table, &old.keys(), &new.keys());
        patch_scripts(table, &old.scripts, &new.scripts);
    }
    let mut text = document.to_string();
    if source.contains("\r\n") {
        text = text.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    if source.starts_with(BOM) && !text.starts_with(BOM) {
        text.insert(0, BOM);
    }
    text
}

impl Entity {
    /// The keys of its table, but for the scripts.
    fn keys(&self) -> Table {
        let mut keys = self.pose.to_table();
        keys.insert("active", self.active.into());
        for (key, text) in [("name", &self.name), ("parent", &self.parent)] {
            text.iter().for_each(|text| keys.insert(key, text.as_str().into()));
        }
        self.mesh.iter().for_each(|mesh| keys.insert("mesh", Value::Table(mesh.to_table())));
        keys
    }
}

impl Script {
    fn keys(&self) -> Table {
        let mut keys = Table::default();
        keys.insert("behaviour", self.behaviour.as_str().into());
        keys.insert("enabled", self.enabled.into());
        if !self.fields.is_empty() {
            keys.insert("fields", Value::Table(self.fields.clone()));
        }
        keys
    }
}

fn patch_scripts(entity: &mut toml_edit::Table, old: &[Script], new: &[Script]) {
    if old == new {
        return;
    }
    let stored = entity.remove("script").and_then(|list| list.into_array_of_tables().ok());
    let stored: Vec<toml_edit::Table> = stored.into_iter().flatten().collect();
    let is_kept = |script: &Script| new.iter().any(|it| it.behaviour == script.behaviour);
    let mut tables = ArrayOfTables::new();
    for (position, script) in new.iter().enumerate() {
        let same = old.iter().position(|it| it.behaviour == script.behaviour);
        let renamed = || old.get(position).filter(|it| !is_kept(it)).map(|_| position);
        let (mut table, before) = match same.or_else(renamed) {
            Some(index) => (stored[index].clone(), old[index].keys()),
            None => {
                (toml_edit::Table::new(), [("enabled".into(), true.into())].into_iter().collect())
            }
        };
        patch_table(&mut table, &before, &script.keys());
        forget_positions(&mut table);
        tables.push(table);
    }
    if !tables.is_empty() {
        entity.insert("script", Item::ArrayOfTables(tables));
    }
}

/// Tables are written in the order they were read in, unless they have no position.
fn forget_positions(table: &mut toml_edit::Table) {
    table.set_position(None);
    for (_, item) in table.iter_mut() {
        match item {
            Item::Table(inner) => forget_positions(inner),
            Item::ArrayOfTables(list) => list.iter_mut().for_each(forget_positions),
            _ => {}
        }
    }
}

fn patch_table(table: &mut dyn TableLike, old: &Table, new: &Table) {
    let mut gone: Vec<(&str, &Value)> = old.iter().filter(|it| new.get(it.0).is_none()).collect();
    for (key, value) in new.iter().filter(|(key, value)| old.get(key) != Some(value)) {
        let mut before = old.get(key);
        // A key that left as this one came was renamed, and its comments go with it.
        if let (None, Some(index)) = (before, gone.iter().position(|it| it.1 == value)) {
            rename_key(table, gone.remove(index).0, key);
            before = Some(value);
        }
        match (table.get_mut(key), before, value) {
            (Some(item), Some(Value::Table(old)), Value::Table(new)) if item.is_table_like() => {
                item.as_table_like_mut().into_iter().for_each(|it| patch_table(it, old, new));
                tidy(item);
            }
            (Some(item), ..) if value_of(item) == *value => {}
            (Some(Item::Value(slot)), ..) => {
                let decor = slot.decor().clone();
                *slot = to_toml(value);
                *slot.decor_mut() = decor;
            }
            _ => {
                table.remove(key);
                table.insert(key, Item::Value(to_toml(value)));
            }
        }
    }
    for (key, _) in gone {
        table.remove(key);
    }
}

fn rename_key(table: &mut dyn TableLike, from: &str, to: &str) {
    let decor = table.key(from).map(|key| key.leaf_decor().clone()).unwrap_or_default();
    if let Some(item) = table.remove(from) {
        table.entry_format(&toml_edit::Key::new(to).with_leaf_decor(decor)).or_insert(item);
    }
}

/// Evens out the spaces that an added or removed key leaves in a one-line table.
fn tidy(item: &mut Item) {
    if let Some(table) = item.as_inline_table_mut() {
        let mut bare = table.clone();
        bare.decor_mut().clear();
        if !bare.to_string().contains('\n') {
            table.fmt();
        }
    }
}

fn to_toml(value: &Value) -> toml_edit::Value {
    value.to_string().parse().expect("a value displays as TOML")
}
