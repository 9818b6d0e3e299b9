//! Finds the references and timers in a stored value, which mean something only in their own scene
//! or play. It follows the same forms as [`Schema::conform`].

use super::{Member, Schema, Type, TypeRef};
use crate::value::{FieldPath, MAX_DEPTH, Step, Table, Value};

/// Is shown each [`Type::Entity`] and [`Type::Timer`], and may replace it.
type Visit<'a> = &'a mut dyn FnMut(&Type, &mut Value);

impl Schema {
    /// Visits those in the entries of `table` that `fields` know, by any of their names.
    pub fn visit_fields(&self, fields: &[Member], table: &mut Table, visit: Visit<'_>) {
        self.visit_members(fields, table, visit, 0);
    }

    /// Visits those in one value.
    pub fn visit(&self, ty: TypeRef, value: &mut Value, visit: Visit<'_>) {
        self.visit_at(ty, value, visit, 0);
    }

    /// Visits those in `value`, which is for that part of a behaviour's field.
    pub fn visit_part(
        &self,
        behaviour: &str,
        path: &FieldPath,
        value: &mut Value,
        visit: Visit<'_>,
    ) {
        let (mut ty, mut steps) = (self.type_of_field(behaviour, &path.field), &path.steps[..]);
        for _ in 0..MAX_DEPTH {
            let Some(outer) = ty else { return };
            let [step, rest @ ..] = steps else { return self.visit(outer, value, visit) };
            (ty, steps) = match (&self[outer], step) {
                (Type::Option(inner), _) if self.is_nullable(*inner) => (Some(*inner), rest),
                (Type::Option(inner), _) => (Some(*inner), steps),
                (Type::Tuple(record), _) => match &record.members[..] {
                    [only] => (Some(only.ty), steps),
                    all => (step.index().and_then(|index| Some(all.get(index)?.ty)), rest),
                },
                (Type::Array { element, .. } | Type::List(element) | Type::Set(element), _) => {
                    (Some(*element), rest)
                }
                (Type::Map { key, value }, _) if self.is_table_key(*key) => (Some(*value), rest),
                (Type::Map { key, value: element }, _) => match rest {
                    [side, rest @ ..] => {
                        (Some(if side.index() == Some(0) { *key } else { *element }), rest)
                    }
                    [] => return self.visit_pair([*key, *element], value, visit, 0),
                },
                (_, Step::Key(key)) => (self.type_of_entry(outer, key), rest),
                (_, Step::Index(_)) => return,
            };
        }
    }

    fn visit_pair(&self, types: [TypeRef; 2], pair: &mut Value, visit: Visit<'_>, depth: usize) {
        if let Value::List(parts) = pair {
            types.into_iter().zip(parts).for_each(|(ty, it)| self.visit_at(ty, it, visit, depth));
        }
    }

    fn visit_members(&self, members: &[Member], table: &mut Table, visit: Visit<'_>, depth: usize) {
        self.move_fields(members, table);
        for (key, value) in table.iter_mut() {
            if let Some(member) = members.iter().find(|it| it.names().any(|name| name == key)) {
                self.visit_at(member.ty, value, visit, depth);
            }
        }
    }

    fn visit_at(&self, ty: TypeRef, value: &mut Value, visit: Visit<'_>, depth: usize) {
        if depth > MAX_DEPTH {
            return;
        }
        let depth = depth + 1;
        match (&self[ty], value) {
            (Type::Option(_) | Type::List(_) | Type::Set(_), Value::Null)
            | (_, Value::Packed(_)) => {}
            (Type::Option(element), value) => {
                let is_wrapped = !std::ptr::eq(self.inside_some(*element, value), value);
                let mut inner = match value.as_table_mut().filter(|_| is_wrapped) {
                    Some(wrapper) => wrapper.remove("some").unwrap_or(Value::Null),
                    None => std::mem::replace(value, Value::Null),
                };
                self.visit_at(*element, &mut inner, visit, depth);
                let is_plain = !is_wrapped && inner != Value::Null;
                *value = if is_plain { inner } else { self.some_value(*element, inner) };
            }
            (Type::Tuple(record), value) if record.members.len() == 1 => {
                self.visit_at(record.members[0].ty, value, visit, depth);
            }
            (Type::Tuple(record), Value::List(items)) if record.members.len() == items.len() => {
                for (member, item) in record.members.iter().zip(items) {
                    self.visit_at(member.ty, item, visit, depth);
                }
            }
            (Type::Array { element, length }, Value::List(items)) if *length == items.len() => {
                items.iter_mut().for_each(|item| self.visit_at(*element, item, visit, depth));
            }
            (Type::List(element) | Type::Set(element), value) => {
                let is_one_item = self.is_one_item(*element, value);
                match value {
                    Value::List(items) if !is_one_item => {
                        items.iter_mut().for_each(|it| self.visit_at(*element, it, visit, depth));
                    }
                    only => self.visit_at(*element, only, visit, depth),
                }
            }
            (Type::Map { key, value: element }, Value::List(pairs)) => {
                pairs.iter_mut().for_each(|it| self.visit_pair([*key, *element], it, visit, depth));
            }
            (Type::Map { key, value: element }, value @ Value::Table(_)) => {
                let entries = value.as_table_mut().map(std::mem::take).unwrap_or_default();
                let mut pairs: Vec<(Value, Value)> =
                    entries.into_iter().map(|(name, value)| (Value::Text(name), value)).collect();
                for (name, value) in &mut pairs {
                    self.visit_at(*key, name, visit, depth);
                    self.visit_at(*element, value, visit, depth);
                }
                *value = table_or_pairs(pairs);
            }
            (Type::Struct(record), Value::Table(table)) => {
                self.visit_members(&record.members, table, visit, depth);
            }
            (Type::Enum(record), Value::Table(table)) => {
                for (name, data) in table.iter_mut() {
                    let Some((_, variant)) = record.variant(name) else { continue };
                    self.visit_at(variant.ty, data, visit, depth);
                }
            }
            (_, Value::List(items)) if items.len() == 1 => {
                self.visit_at(ty, &mut items[0], visit, depth);
            }
            (ty @ (Type::Entity { .. } | Type::Timer { .. }), value) => visit(ty, value),
            _ => {}
        }
    }

    /// Whether a list is one tuple or array, written without the list around it.
    fn is_one_item(&self, element: TypeRef, value: &Value) -> bool {
        let Some(items) = value.as_list() else { return true };
        matches!(self[element], Type::Tuple(_) | Type::Array { .. })
            && items.iter().all(|item| item.as_list().is_none())
            && !items.iter().all(|item| self.fits(element, item))
            && self.fits(element, value)
    }
}

fn table_or_pairs(pairs: Vec<(Value, Value)>) -> Value {
    if pairs.iter().any(|(key, _)| key.as_str().is_none()) {
        return pairs.into_iter().map(|(key, value)| Value::List(vec![key, value])).collect();
    }
    let entry = |(key, value): (Value, Value)| Some((key.as_str()?.to_owned(), value));
    Value::Table(pairs.into_iter().filter_map(entry).collect())
}
