//! Decides what a live field takes with it into the next build.

use super::{Schema, Type, TypeRef};
use crate::value::{Table, Value};

impl Schema {
    /// `live` without the parts that should follow their default: those that nobody has `given`
    /// and that still hold the old `default`. `None` if that is all of it.
    pub fn without_defaults(
        &self,
        ty: TypeRef,
        live: &Value,
        default: &Value,
        given: Option<&Value>,
    ) -> Option<Value> {
        let Type::Struct(record) = &self[ty] else {
            return (given.is_some() || live != default).then(|| live.clone());
        };
        let kept = record.members.iter().filter_map(|member| {
            let name = &member.name;
            let given = given.and_then(|given| given.entry(name));
            let part =
                self.without_defaults(member.ty, live.entry(name)?, default.entry(name)?, given);
            Some((name.clone(), part?))
        });
        Some(kept.collect::<Table>()).filter(|kept| !kept.is_empty()).map(Value::Table)
    }
}

/// A three-way merge. `orphan` did not fit its field, which got `stand_in` instead and now holds
/// `live`. The result is the orphan, with whatever has changed since.
pub fn reunite(orphan: &Value, stand_in: &Value, live: &Value) -> Value {
    match (orphan, stand_in, live) {
        _ if live == stand_in => orphan.clone(),
        (Value::Table(orphan), Value::Table(stand_in), Value::Table(live)) => {
            let mut merged = orphan.clone();
            for (key, _) in stand_in.iter().filter(|(key, _)| live.get(key).is_none()) {
                merged.remove(key);
            }
            for (key, now) in live.iter().filter(|(key, now)| stand_in.get(key) != Some(now)) {
                let earlier = orphan.get(key).zip(stand_in.get(key));
                merged
                    .insert(key, earlier.map_or_else(|| now.clone(), |(a, b)| reunite(a, b, now)));
            }
            Value::Table(merged)
        }
        _ if let Some(((orphan, stand_in), live)) =
            orphan.items().zip(stand_in.items()).zip(live.items())
            && orphan.len() == live.len()
            && stand_in.len() == live.len() =>
        {
            orphan.zip(stand_in).zip(live).map(|((a, b), now)| reunite(&a, &b, &now)).collect()
        }
        _ => live.clone(),
    }
}
