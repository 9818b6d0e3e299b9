//! Writes an entity in the plainest style, for when its text cannot be patched.

use super::Entity;
use super::keys::{ENTITY_KEYS, SCRIPT_KEYS};
use super::patch::origins;
use super::split::{after_header, split_off_foreign};
use crate::value::{Table, Value};
use toml_edit::{DocumentMut, Item, Key};

/// The text of `new`, with the unknown keys and foreign tables of `source`, which holds `old`.
pub(super) fn afresh(source: &str, old: &Entity, new: &Entity) -> String {
    let (own, foreign) = split_off_foreign(source);
    let document: DocumentMut = own.parse().unwrap_or_default();
    let written = document.get("entity").and_then(|list| list.get(0));
    let slots = new.built_ins.slots();

    let mut lines = vec![own[..after_header(&own)].trim_end().to_owned()];
    for (key, value) in new.keys().iter() {
        let members = slots.iter().find(|slot| slot.key() == key).and_then(|slot| slot.members());
        let (Some(members), Value::Table(table)) = (members, value) else {
            lines.push(format!("{key} = {value}"));
            continue;
        };
        let is_member = |key: &str| members.iter().any(|member| member.name == key);
        let mut entries = entries(table);
        entries.extend(unknown(written.and_then(|it| it.get(key)), is_member));
        lines.push(format!("{key} = {{ {} }}", entries.join(", ")));
    }
    let is_known = |key: &str| ENTITY_KEYS.contains(&key) || slots.iter().any(|it| it.key() == key);
    lines.extend(unknown(written, is_known));
    for (script, origin) in new.scripts.iter().zip(origins(&old.scripts, &new.scripts)) {
        lines.push("\n[[entity.script]]".into());
        lines.extend(entries(&script.keys()));
        let written = origin.and_then(|index| written?.get("script")?.get(index));
        lines.extend(unknown(written, |key| SCRIPT_KEYS.contains(&key)));
    }
    format!("{}\n{foreign}", lines.join("\n"))
}

fn entries(table: &Table) -> Vec<String> {
    table.iter().map(|(key, value)| format!("{key} = {value}")).collect()
}

/// They stay TOML throughout, since a [`Value`] would turn a date into a string.
fn unknown(table: Option<&Item>, is_known: impl Fn(&str) -> bool) -> Vec<String> {
    let items = table.and_then(Item::as_table_like).into_iter().flat_map(|table| table.iter());
    let entry = |(key, item): (&str, &Item)| {
        let mut value = item.clone().into_value().ok()?;
        value.decor_mut().clear();
        Some(format!("{} = {value}", Key::new(key)))
    };
    items.filter(|(key, _)| !is_known(key)).filter_map(entry).collect()
}
