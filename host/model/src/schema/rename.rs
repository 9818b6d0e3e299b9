//! Brings the names in stored values up to date, and changes nothing else.

use super::{Member, Schema, Type, TypeRef, variant_of};
use crate::value::{MAX_DEPTH, Table, Value};

impl Schema {
    /// Whether any behaviour, field or variant has a `was`.
    pub fn has_earlier_names(&self) -> bool {
        let has_any = |members: &[Member]| members.iter().any(|member| !member.was.is_empty());
        let is_renamed = |ty: &Type| matches!(ty, Type::Tuple(it) | Type::Struct(it) | Type::Enum(it) if has_any(&it.members));
        self.behaviours.iter().any(|it| !it.was.is_empty() || has_any(&it.fields))
            || self.types.iter().any(is_renamed)
    }

    /// Replaces each `was` name in `table`, at any depth, with the current one.
    pub fn rename_fields(&self, members: &[Member], table: &mut Table) {
        self.rename_members(members, table, 0);
    }

    fn rename_members(&self, members: &[Member], table: &mut Table, depth: usize) {
        self.move_fields(members, table);
        for member in members {
            member.was.iter().for_each(|was| table.rename(was, &member.name));
            if let Some(value) = table.get_mut(&member.name) {
                self.rename_in(member.ty, value, depth + 1);
            }
        }
    }

    fn rename_in(&self, ty: TypeRef, value: &mut Value, depth: usize) {
        if depth > MAX_DEPTH {
            return;
        }
        if let Type::Array { element, .. } | Type::List(element) | Type::Set(element) = &self[ty]
            && matches!(value, Value::Packed(it) if Some(it.of()) != self.plain(*element).as_ref())
        {
            *value = value.unpacked();
        }
        let within = |ty: TypeRef, value: &mut Value| self.rename_in(ty, value, depth + 1);
        match (&self[ty], value) {
            (Type::Struct(record), Value::Table(table)) => {
                self.rename_members(&record.members, table, depth);
            }
            (Type::Enum(record), value) => {
                let Some((name, _)) = variant_of(value) else { return };
                let Some((_, variant)) = record.variant(name) else { return };
                let is_alias = variant.was.iter().any(|was| was == name);
                match value {
                    Value::Text(name) if is_alias => variant.name.clone_into(name),
                    Value::Table(table) => {
                        self.rename_members(std::slice::from_ref(variant), table, depth);
                    }
                    _ => {}
                }
            }
            (Type::Tuple(record), value) if record.members.len() == 1 => {
                within(record.members[0].ty, value);
            }
            (Type::Tuple(record), Value::List(items)) => {
                record.members.iter().zip(items).for_each(|(member, item)| within(member.ty, item));
            }
            (
                Type::Array { element, .. } | Type::List(element) | Type::Set(element),
                Value::List(items),
            ) => {
                items.iter_mut().for_each(|item| within(*element, item));
            }
            (Type::Option(element) | Type::List(element) | Type::Set(element), value) => {
                within(*element, value);
            }
            (Type::Map { value: element, .. }, Value::Table(table)) => {
                table.values_mut().for_each(|value| within(*element, value));
            }
            (Type::Map { key, value: element }, Value::List(pairs)) => {
                for pair in pairs {
                    if let Value::List(pair) = pair {
                        [*key, *element].into_iter().zip(pair).for_each(|(ty, it)| within(ty, it));
                    }
                }
            }
            _ => {}
        }
    }
}
