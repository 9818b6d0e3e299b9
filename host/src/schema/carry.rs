//! Decides what a live field takes with it into the next build.

use super::{Misfit, Schema, Type, TypeRef};
use crate::value::{Step, Table, Value};

/// What is known of a live value, or of a part of one.
#[derive(Clone, Copy)]
pub(crate) struct Past<'a> {
    pub default: Option<&'a Value>,
    /// What someone set it to.
    pub given: Option<&'a Value>,
    /// What an earlier reload found no home for.
    pub orphan: Option<&'a Value>,
}

impl<'a> Past<'a> {
    fn of_member(self, name: &str) -> Self {
        let part = |value: Option<&'a Value>| value?.entry(name);
        Self { default: part(self.default), given: part(self.given), orphan: part(self.orphan) }
    }
}

impl Schema {
    /// `live` with its orphans put back, and without the parts that should follow their default:
    /// those that nobody set and that still hold the old one. `None` if that is all of it.
    pub(crate) fn carry(&self, ty: TypeRef, mut live: Value, past: Past<'_>) -> Option<Value> {
        if let (Type::Struct(record), Value::Table(table)) = (&self[ty], &mut live) {
            let mut carried = past.orphan.and_then(Value::as_table).cloned().unwrap_or_default();
            for member in &record.members {
                let part = table.remove(&member.name)?;
                if let Some(part) = self.carry(member.ty, part, past.of_member(&member.name)) {
                    carried.insert(&member.name, part);
                }
            }
            return if carried.is_empty() {
                past.orphan.cloned()
            } else {
                Some(Value::Table(carried))
            };
        }
        if past.default == Some(&live) {
            return past.orphan.cloned().or(past.given.map(|_| live));
        }
        past.orphan.into_iter().for_each(|orphan| self.readopt(ty, &mut live, orphan));
        Some(live)
    }

    /// Gives the structs inside `live` the members that only `orphan` still has.
    fn readopt(&self, ty: TypeRef, live: &mut Value, orphan: &Value) {
        match (&self[ty], live, orphan) {
            (Type::Option(element), live, _) => self.readopt(*element, live, orphan),
            (Type::Tuple(record), live, _) if record.members.len() == 1 => {
                self.readopt(record.members[0].ty, live, orphan);
            }
            (
                Type::Struct(record) | Type::Enum(record),
                Value::Table(live),
                Value::Table(orphan),
            ) => {
                for (key, part) in orphan.iter() {
                    let member = record.members.iter().find(|member| member.name == key);
                    match (member, live.get_mut(key)) {
                        (Some(member), Some(live)) => self.readopt(member.ty, live, part),
                        _ if matches!(self[ty], Type::Struct(_)) => live.insert(key, part.clone()),
                        _ => {}
                    }
                }
            }
            (Type::Map { value, .. }, Value::Table(live), Value::Table(orphan)) => {
                for (key, part) in orphan.iter() {
                    live.get_mut(key).into_iter().for_each(|live| self.readopt(*value, live, part));
                }
            }
            // If the length differs, nothing says which item was which.
            (whole, Value::List(live), Value::List(orphan)) if live.len() == orphan.len() => {
                let types = whole.parts().into_iter().cycle();
                if !matches!(whole, Type::Map { .. }) {
                    let parts = types.zip(live.iter_mut().zip(orphan));
                    parts.for_each(|(ty, (live, part))| self.readopt(ty, live, part));
                }
            }
            _ => {}
        }
    }
}

/// The parts of `value` that went unused, in their places; `None` if all of it fitted.
pub(crate) fn unused_parts(value: &Value, misfits: &[Misfit]) -> Option<Value> {
    fn keep(kept: Option<Value>, value: &Value, steps: &[Step]) -> Value {
        let [Step::Key(key), rest @ ..] = steps else { return value.clone() };
        let Some(part) = value.entry(key) else { return value.clone() };
        let mut table = if let Some(Value::Table(table)) = kept { table } else { Table::default() };
        let part = keep(table.remove(key), part, rest);
        table.insert(key, part);
        Value::Table(table)
    }
    misfits.iter().fold(None, |kept, misfit| Some(keep(kept, value, misfit.unused())))
}
