//! From a scene to text.

use super::read::{offset_of, read_block};
use super::{Block, Entity, Scene, Script};
use crate::catalog::MAX_FILE_BYTES;
use crate::component::BuiltIn;
use crate::diagnostic::line_at;
use crate::value::{Table, Value};
use toml_edit::{ArrayOfTables, DocumentMut, Item, TableLike};

impl Scene {
    /// The text of the scene file.
    pub fn to_text(&self) -> String {
        std::iter::once(&*self.head).chain(self.blocks.iter().map(|block| block.text())).collect()
    }

    /// The same, unless it is too large to be opened again.
    pub fn to_file_text(&self) -> Result<String, String> {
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
    text
}

impl Entity {
    /// The keys of its table, but for the scripts.
    pub(super) fn keys(&self) -> Table {
        let mut keys = Table::default();
        for (key, text) in [
            ("id", Some(&self.id)),
            ("name", self.name.as_ref()),
            ("parent", self.parent.as_ref()),
            ("prefab", self.prefab.as_ref()),
        ] {
            text.iter().for_each(|text| keys.insert(key, text.as_str().into()));
        }
        keys.insert("active", self.active.into());
        self.pose.to_table().into_iter().for_each(|(key, value)| keys.insert(&key, value));
        for slot in self.built_ins.slots() {
            let Some(mut stored) = slot.stored() else { continue };
            if let (Value::Table(table), Some(_)) = (&mut stored, slot.members()) {
                // What is unset or off is so by default, and not worth writing.
                let is_telling =
                    |(_, value): &(String, Value)| ![Value::Null, false.into()].contains(value);
                *table = std::mem::take(table).into_iter().filter(is_telling).collect();
            }
            keys.insert(&slot.key(), stored);
        }
        if !self.overrides.is_empty() {
            keys.insert("overrides", Value::Table(self.overrides.clone()));
        }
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
        if !table.get_mut(key).is_some_and(|item| patch_item(item, before, value)) {
            table.remove(key);
            table.insert(key, Item::Value(value.to_toml()));
        }
    }
    for (key, _) in gone {
        table.remove(key);
    }
}

/// False if the item is of a form that cannot hold `new`.
fn patch_item(item: &mut Item, old: Option<&Value>, new: &Value) -> bool {
    match (old, new) {
        (Some(Value::Table(old)), Value::Table(new)) if item.is_table_like() => {
            item.as_table_like_mut().into_iter().for_each(|table| patch_table(table, old, new));
            tidy(item);
            true
        }
        (Some(Value::List(old)), Value::List(new))
            if old.len() == new.len() && item.get(0).is_some() =>
        {
            let is_written_so =
                Value::from_toml(item).as_list().is_some_and(|items| items.len() == old.len());
            let mut changed = old.iter().zip(new).enumerate().filter(|(_, (old, new))| old != new);
            is_written_so
                && changed.all(|(index, (old, new))| patch_item(&mut item[index], Some(old), new))
        }
        _ if Value::from_toml(item) == *new => true,
        _ => item.as_value_mut().is_some_and(|slot| {
            let decor = slot.decor().clone();
            *slot = new.to_toml();
            *slot.decor_mut() = decor;
            true
        }),
    }
}

/// A table only appends, so the keys after it are taken out and put back too.
fn rename_key(table: &mut dyn TableLike, from: &str, to: &str) {
    let names = table.iter().map(|(name, _)| name).skip_while(|name| *name != from);
    let keys: Vec<toml_edit::Key> = names.filter_map(|name| table.key(name).cloned()).collect();
    for mut key in keys {
        let item = table.remove(key.get()).unwrap_or_default();
        if key.get() == from {
            key = toml_edit::Key::new(to).with_leaf_decor(key.leaf_decor().clone());
        }
        table.entry_format(&key).or_insert(item);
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
