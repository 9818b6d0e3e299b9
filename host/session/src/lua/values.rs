//! Between Lua's values and ours.

use mlua::Lua;
use rekindle_model::value::{MAX_DEPTH, Table, Value};

/// Tables may share their parts, so a small one can stand for a vast value.
const MAX_ITEMS: usize = 1 << 20;
/// So many bytes of a string count as one item.
const BYTES_PER_ITEM: usize = 16;

pub(super) fn to_lua(lua: &Lua, value: &Value) -> mlua::Result<mlua::Value> {
    Ok(match value {
        Value::Null => mlua::Value::Nil,
        Value::Bool(truth) => mlua::Value::Boolean(*truth),
        Value::Int(int) => mlua::Value::Integer(*int),
        Value::Float(float) => mlua::Value::Number(*float),
        Value::Text(text) => mlua::Value::String(lua.create_string(text)?),
        Value::List(_) | Value::Packed(_) => {
            let table = lua.create_table()?;
            for item in value.items().into_iter().flatten() {
                // A nil would end the list.
                table.raw_push(if *item == Value::Null {
                    mlua::Value::NULL
                } else {
                    to_lua(lua, &item)?
                })?;
            }
            mlua::Value::Table(table)
        }
        Value::Table(entries) => {
            let table = lua.create_table()?;
            entries.iter().try_for_each(|(key, value)| table.raw_set(key, to_lua(lua, value)?))?;
            mlua::Value::Table(table)
        }
    })
}

pub(super) fn from_lua(value: &mlua::Value) -> Result<Value, String> {
    convert(value, 0, &mut 0)
}

fn convert(value: &mlua::Value, depth: usize, count: &mut usize) -> Result<Value, String> {
    *count += 1 + value.as_string().map_or(0, |text| text.as_bytes().len() / BYTES_PER_ITEM);
    if depth > MAX_DEPTH || *count > MAX_ITEMS {
        return Err(format!(
            "a value nests at most {MAX_DEPTH} deep, and has at most {MAX_ITEMS} items or {} MiB of text",
            (MAX_ITEMS * BYTES_PER_ITEM) >> 20
        ));
    }
    Ok(match value {
        mlua::Value::Nil | mlua::Value::LightUserData(_) => Value::Null,
        mlua::Value::Boolean(truth) => Value::Bool(*truth),
        mlua::Value::Integer(int) => Value::Int(*int),
        mlua::Value::Number(float) => Value::Float(*float),
        mlua::Value::String(text) => Value::Text(text.to_string_lossy()),
        mlua::Value::Table(table) => {
            let mut entries = Vec::new();
            for (key, item) in table.pairs::<mlua::Value, mlua::Value>().flatten() {
                entries.push((convert(&key, depth + 1, count)?, convert(&item, depth + 1, count)?));
            }
            entries.sort_by(|a, b| a.0.order(&b.0));
            if entries.iter().zip(1..).all(|((key, _), index)| *key == Value::Int(index)) {
                entries.into_iter().map(|(_, item)| item).collect()
            } else if entries.iter().all(|(key, _)| key.as_str().is_some()) {
                let named = entries
                    .into_iter()
                    .filter_map(|(key, item)| Some((key.as_str()?.to_owned(), item)));
                Value::Table(named.collect::<Table>())
            } else {
                entries.into_iter().map(|(key, item)| Value::List(vec![key, item])).collect()
            }
        }
        other => return Err(format!("a {} cannot leave Lua", other.type_name())),
    })
}
