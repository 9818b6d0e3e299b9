//! A type's encoding in words, to tell whether bytes of two builds can be compared.

use super::{Schema, Type, TypeRef};

impl Schema {
    /// The same for two types exactly if they have the same encoding and the same names inside.
    /// Recordings hold it, so it must never change.
    pub fn outline_of(&self, ty: TypeRef) -> String {
        self.outline_within(ty, &mut Vec::new())
    }

    fn outline_within(&self, ty: TypeRef, seen: &mut Vec<TypeRef>) -> String {
        let kind = match &self[ty] {
            Type::Int { bytes, signed } => {
                format!("{}{}", if *signed { 'i' } else { 'u' }, 8 * u32::from(*bytes))
            }
            Type::Vector { length, .. } | Type::Array { length, .. } => format!("array{length}"),
            Type::Tuple(record) | Type::Struct(record) | Type::Enum(record) => {
                if let Some(index) = seen.iter().position(|known| *known == ty) {
                    return format!("@{index}");
                }
                seen.push(ty);
                let members = record
                    .members
                    .iter()
                    .map(|it| format!("{}:{}", it.name, self.outline_within(it.ty, seen)));
                let separator = if matches!(self[ty], Type::Enum(_)) { "|" } else { "," };
                return format!("{{{}}}", members.collect::<Vec<String>>().join(separator));
            }
            Type::Bool => "bool".into(),
            Type::F32 => "f32".into(),
            Type::F64 | Type::Timer { .. } => "f64".into(),
            Type::Text | Type::Json | Type::Asset { .. } | Type::Topic => "text".into(),
            Type::Rotation | Type::Color => "array4<f32>".into(),
            Type::Duration => "duration".into(),
            Type::Entity { .. } => "entity".into(),
            Type::Option(_) => "option".into(),
            Type::List(_) | Type::Set(_) | Type::Map { .. } => "list".into(),
        };
        let parts = self[ty]
            .parts()
            .into_iter()
            .map(|part| format!("<{}>", self.outline_within(part, seen)));
        std::iter::once(kind).chain(parts).collect()
    }
}
