//! Writes the differences between two versions of an entity into its text, in that text's style.
//!
//! `None` here means a value that TOML cannot hold.

use super::{Entity, Script};
use crate::value::{Table, Value};
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, TableLike};

/// `source`, which holds `old`, with only the differences to `new` written into it.
pub(super) fn patch(source: &str, old: &Entity, new: &Entity) -> Option<String> {
    let mut document: DocumentMut = source.parse().ok()?;
    let table = document["entity"][0].as_table_mut()?;
    let (before, mut after) = (old.keys(), new.keys());
    for slot in new.built_ins.slots() {
        // A key that goes back to its default keeps its line, and so its place and its comment.
        let (key, whole) = (slot.key(), slot.stored());
        let (Some(before), Some(Value::Table(after))) = (before.get(key), after.get_mut(key))
        else {
            continue;
        };
        for (name, value) in whole.iter().filter_map(Value::as_table).flat_map(Table::iter) {
            if *value != Value::Null && before.entry(name).is_some() {
                after.insert(name, value.clone());
            }
        }
    }
    patch_table(table, &before, &after)?;
    patch_scripts(table, &old.scripts, &new.scripts)?;
    Some(document.to_string())
}

/// The index in `old` of each of the `new` scripts, which may have been renamed.
pub(super) fn origins(old: &[Script], new: &[Script]) -> Vec<Option<usize>> {
    let is_kept = |script: &Script| new.iter().any(|it| it.behaviour == script.behaviour);
    let origin = |(position, script): (usize, &Script)| {
        let same = old.iter().position(|it| it.behaviour == script.behaviour);
        same.or_else(|| old.get(position).filter(|it| !is_kept(it)).map(|_| position))
    };
    new.iter().enumerate().map(origin).collect()
}

fn patch_scripts(entity: &mut toml_edit::Table, old: &[Script], new: &[Script]) -> Option<()> {
    let origins = origins(old, new);
    if !origins.iter().copied().eq((0..old.len()).map(Some)) {
        rearrange_scripts(entity, &origins);
    }
    let blank: Table = [("enabled".into(), true.into())].into_iter().collect();
    for (position, (script, origin)) in new.iter().zip(origins).enumerate() {
        let item = entity.get_mut("script")?.get_mut(position)?;
        let before = origin.map_or_else(|| blank.clone(), |index| old[index].keys());
        if before != script.keys() {
            patch_table(item.as_table_like_mut()?, &before, &script.keys())?;
            tidy(item);
        }
    }
    Some(())
}

/// Puts the scripts' tables in their new order, with an empty one for each new script.
fn rearrange_scripts(entity: &mut toml_edit::Table, origins: &[Option<usize>]) {
    match entity.get_mut("script") {
        _ if origins.is_empty() => drop(entity.remove("script")),
        Some(Item::Value(toml_edit::Value::Array(list))) => {
            let stored = list.clone();
            list.clear();
            for origin in origins {
                let script = origin.and_then(|index| stored.get(index)).cloned();
                list.push_formatted(script.unwrap_or_else(|| InlineTable::new().into()));
            }
            tidy_list(list);
        }
        stored => {
            let stored = stored.and_then(|list| list.as_array_of_tables());
            let table = |origin: &Option<usize>| {
                let mut table = origin.and_then(|it| stored?.get(it)).cloned().unwrap_or_default();
                forget_positions(&mut table);
                table
            };
            let tables: ArrayOfTables = origins.iter().map(table).collect();
            entity.remove("script");
            entity.insert("script", Item::ArrayOfTables(tables));
        }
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

fn patch_table(table: &mut dyn TableLike, old: &Table, new: &Table) -> Option<()> {
    let mut gone: Vec<(&str, &Value)> = old.iter().filter(|it| new.get(it.0).is_none()).collect();
    for (key, value) in new.iter().filter(|(key, value)| old.get(key) != Some(value)) {
        let mut before = old.get(key);
        // A key that left as this one came was renamed, and its comments go with it.
        if let (None, Some(index)) = (before, gone.iter().position(|it| it.1 == value))
            && !table.contains_key(key)
        {
            rename_key(table, gone.remove(index).0, key);
            before = Some(value);
        }
        if table.get_mut(key).and_then(|item| patch_item(item, before, value)).is_none() {
            table.remove(key);
            table.insert(key, Item::Value(value.try_to_toml()?));
        }
    }
    for (key, _) in gone {
        table.remove(key);
    }
    Some(())
}

/// Also `None` if the item is of a form that cannot hold `new`.
fn patch_item(item: &mut Item, old: Option<&Value>, new: &Value) -> Option<()> {
    match (old, new) {
        (Some(Value::Table(old)), Value::Table(new)) if item.is_table_like() => {
            patch_table(item.as_table_like_mut()?, old, new)?;
            tidy(item);
            is_still_a_table(item).then_some(())
        }
        (_, Value::List(new)) if item.is_array() || item.is_array_of_tables() => {
            patch_list(item, old.and_then(Value::as_list).unwrap_or_default(), new)
        }
        _ if Value::from_toml(item) == *new => Some(()),
        _ => {
            let slot = item.as_value_mut()?;
            let is_dotted = slot.as_inline_table().is_some_and(InlineTable::is_dotted);
            let decor = Some(slot.decor().clone()).filter(|_| !is_dotted)?;
            *slot = new.try_to_toml()?;
            *slot.decor_mut() = decor;
            Some(())
        }
    }
}

/// A table with no header or braces exists only through its entries, and one whose only entry is
/// `none = true` is no table.
fn is_still_a_table(item: &Item) -> bool {
    let Some(table) = item.as_table_like() else { return false };
    let is_implied = table.is_dotted() || item.as_table().is_some_and(|it| it.is_implicit());
    match table.len() {
        0 => !is_implied,
        1 => Value::from_toml(item) != Value::Null,
        _ => true,
    }
}

/// Goes by what is written, since a component may have read it in another order or form.
fn patch_list(item: &mut Item, old: &[Value], new: &[Value]) -> Option<()> {
    let Value::List(mut written) = Value::from_toml(item) else { return None };
    let is_in_step = written.len() == new.len() && old.len() == new.len();
    if written.len() != new.len() {
        let list = item.as_array_mut()?;
        let start = written.iter().zip(new).take_while(|(a, b)| a == b).count();
        while written.len() > new.len() {
            written.remove(start);
            list.remove(start);
        }
        for (index, added) in new.iter().enumerate().skip(start).take(new.len() - written.len()) {
            let mut value = added.try_to_toml()?;
            value.decor_mut().clear();
            written.insert(index, added.clone());
            list.insert_formatted(index, value);
        }
        tidy_list(list);
    }
    for (index, (written, new)) in written.iter().zip(new).enumerate() {
        // A component reads `1` as 1.0, and that is no reason to write it so.
        let is_untouched = is_in_step && old[index] == *new && written.as_f64().is_some();
        if written != new && !is_untouched {
            patch_item(item.get_mut(index)?, Some(written), new)?;
        }
    }
    Some(())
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

/// The same for a one-line list.
fn tidy_list(list: &mut Array) {
    let mut bare = list.clone();
    bare.decor_mut().clear();
    if !bare.to_string().contains('\n') {
        list.fmt();
    }
}
