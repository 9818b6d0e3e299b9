//! Values that give only some members of a struct, and take the others from a value beneath.
//!
//! That goes for a struct at any depth, also in a `Some` or in a variant that both values have.
//! All else, such as a list or a map, is given whole.

use super::{Schema, Type, TypeRef, variant_of};
use crate::value::{MAX_DEPTH, Table, Value};

impl Schema {
    /// `part` laid over `base`.
    pub(crate) fn with_members(&self, ty: TypeRef, base: Option<&Value>, part: &Value) -> Value {
        let Some((ty, base, part)) = self.layers(ty, base, part) else { return part.clone() };
        let mut whole = base.cloned().unwrap_or_default();
        for (key, part) in part.iter() {
            let key = self.key_in(ty, base, key);
            let laid = |ty| self.with_members(ty, whole.get(key), part);
            let value = self.type_of_entry(ty, key).map_or_else(|| part.clone(), laid);
            whole.insert(key, value);
        }
        Value::Table(whole)
    }

    /// The members of `new` that differ from `base`; `None` if it can only be given whole.
    pub(crate) fn changed_members(
        &self,
        ty: TypeRef,
        base: Option<&Value>,
        new: &Value,
    ) -> Option<Table> {
        let (ty, base, new) = self.layers(ty, base, new)?;
        let mut changed = Table::default();
        for (key, value) in new.iter() {
            let before = base.and_then(|base| base.get(self.key_in(ty, Some(base), key)));
            let inner = self.type_of_entry(ty, key);
            match inner.and_then(|inner| self.changed_members(inner, before, value)) {
                _ if before == Some(value) => {}
                Some(none) if none.is_empty() && self.is_nothing_new(inner?, before) => {}
                Some(members) => changed.insert(key, Value::Table(members)),
                None => changed.insert(key, value.clone()),
            }
        }
        Some(changed)
    }

    /// Whether a table with no members leaves `base` as it is. Over nothing, it may make a `Some`.
    pub(crate) fn is_nothing_new(&self, ty: TypeRef, base: Option<&Value>) -> bool {
        base.is_some() || matches!(self[ty], Type::Struct(_))
    }

    /// The struct or enum that the two are tables of, if `upper` can be laid over `base`.
    fn layers<'v>(
        &self,
        ty: TypeRef,
        base: Option<&'v Value>,
        upper: &'v Value,
    ) -> Option<(TypeRef, Option<&'v Table>, &'v Table)> {
        let inside = |ty: &TypeRef| match &self[*ty] {
            Type::Option(element) if !self.is_nullable(*element) => Some(*element),
            Type::Tuple(record) if record.members.len() == 1 => Some(record.members[0].ty),
            _ => None,
        };
        let ty = std::iter::successors(Some(ty), inside).take(MAX_DEPTH).last()?;
        let is_alike = match &self[ty] {
            Type::Struct(_) => true,
            Type::Enum(record) => {
                let variant = |value| Some(record.variant(variant_of(value)?.0)?.0);
                variant(upper).is_some() && base.is_none_or(|base| variant(base) == variant(upper))
            }
            _ => false,
        };
        let base = base.map_or(Some(None), |base| base.as_table().map(Some))?;
        is_alike.then_some((ty, base, upper.as_table()?))
    }

    /// How `base` spells `key`, since a variant may be written in any letter case.
    fn key_in<'v>(&self, ty: TypeRef, base: Option<&'v Table>, key: &'v str) -> &'v str {
        let variant = base.filter(|_| matches!(self[ty], Type::Enum(_)));
        variant.and_then(|base| base.iter().next()).map_or(key, |(name, _)| name)
    }

    pub(crate) fn type_of_entry(&self, ty: TypeRef, key: &str) -> Option<TypeRef> {
        let member = match &self[ty] {
            Type::Struct(record) => record.members.iter().find(|it| it.names().any(|it| it == key)),
            Type::Enum(record) => record.variant(key).map(|(_, variant)| variant),
            _ => None,
        };
        member.map(|member| member.ty)
    }

    /// The type of a behaviour's field, if this build has both.
    pub(crate) fn type_of_field(&self, behaviour: &str, field: &str) -> Option<TypeRef> {
        Some(self.behaviour(behaviour)?.field(field)?.1.ty)
    }
}
