//! Which types can be the items of a packed list.

use super::{Record, Schema, Type, TypeRef};
use crate::value::Plain;

/// A larger item is no use to pack, though a list inside it may be.
const MAX_PARTS: usize = 64;

impl Schema {
    pub(super) fn plain(&self, ty: TypeRef) -> Option<Plain> {
        let mut parts_left = MAX_PARTS;
        self.plain_within(ty, &mut parts_left).filter(|plain| plain.size() > 0)
    }

    fn plain_within(&self, ty: TypeRef, parts_left: &mut usize) -> Option<Plain> {
        *parts_left = parts_left.checked_sub(1)?;
        let mut part = |ty: TypeRef| self.plain_within(ty, parts_left);
        Some(match &self[ty] {
            Type::Bool => Plain::Bool,
            &Type::Int { bytes: bytes @ ..=8, signed } => Plain::Int { bytes, signed },
            Type::F32 => Plain::F32,
            Type::F64 => Plain::F64,
            Type::Vector { element, length } | Type::Array { element, length } => {
                Plain::Tuple((0..*length).map(|_| part(*element)).collect::<Option<_>>()?)
            }
            Type::Tuple(Record { members, .. }) if members.len() == 1 => part(members[0].ty)?,
            Type::Tuple(Record { members, .. }) => {
                Plain::Tuple(members.iter().map(|it| part(it.ty)).collect::<Option<_>>()?)
            }
            Type::Struct(Record { members, .. }) => {
                let members = members.iter().map(|it| Some((it.name.clone(), part(it.ty)?)));
                Plain::Struct(members.collect::<Option<_>>()?)
            }
            Type::Enum(Record { members, .. }) if members.iter().all(|it| self.is_unit(it.ty)) => {
                Plain::OneOf(members.iter().map(|it| it.name.clone()).collect())
            }
            _ => return None,
        })
    }
}
