//! From a conformed value to the ABI's bytes.

use super::leaves::{Integer, color_from_value, float, rotation_from_value};
use super::{Handles, Schema, Type, TypeRef};
use crate::value::Value;
use std::borrow::Cow;
use std::time::Duration;

impl Schema {
    /// `value` must come from [`Schema::conform`] or [`Schema::decode`]. Whatever it is, the
    /// result is a valid encoding of `ty`, because a library in C will trust it.
    pub fn encode(&self, ty: TypeRef, value: &Value, handles: &dyn Handles) -> Vec<u8> {
        let mut encoder = Encoder { schema: self, handles, out: Vec::new() };
        encoder.value(ty, value);
        encoder.out
    }
}

struct Encoder<'a> {
    schema: &'a Schema,
    handles: &'a dyn Handles,
    out: Vec<u8>,
}

impl Encoder<'_> {
    fn value(&mut self, ty: TypeRef, value: &Value) {
        let schema = self.schema;
        let item = |index: usize| value.item(index).unwrap_or(Cow::Owned(Value::Null));
        let number = || float(value).unwrap_or_default();
        match &schema[ty] {
            Type::Bool => self.out.push(u8::from(*value == Value::Bool(true))),
            Type::Int { bytes, .. } => {
                let wide = Integer::from_value(value).map_or([0; 16], Integer::to_le_bytes);
                self.out.extend(&wide[..usize::from(*bytes)]);
            }
            Type::F32 => self.floats(&[number() as f32]),
            Type::F64 | Type::Timer { .. } => self.out.extend(number().to_le_bytes()),
            Type::Text | Type::Topic | Type::Asset { .. } => {
                self.text(value.as_str().unwrap_or_default())
            }
            Type::Json => self.text(&value.to_serde_json().to_string()),
            Type::Rotation => {
                self.floats(&rotation_from_value(value).unwrap_or_default().to_array());
            }
            Type::Color => self.floats(&color_from_value(value).unwrap_or_default().to_array()),
            Type::Duration => {
                let duration = Duration::try_from_secs_f64(number()).unwrap_or(Duration::MAX);
                self.out.extend(duration.as_secs().to_le_bytes());
                self.out.extend(duration.subsec_nanos().to_le_bytes());
            }
            Type::Entity { .. } => {
                let entity = value.as_str().and_then(|id| self.handles.handle_of(id));
                let entity = entity.unwrap_or_default();
                self.out.extend([entity.index, entity.generation].map(u32::to_le_bytes).concat());
            }
            Type::Option(_) if *value == Value::Null => self.out.push(0),
            Type::Option(element) => {
                self.out.push(1);
                self.value(*element, schema.inside_some(*element, value));
            }
            Type::Vector { element, length } | Type::Array { element, length } => {
                self.items(*element, value, *length);
            }
            Type::List(element) | Type::Set(element) => {
                let count = value.items().map_or(0, |items| items.len());
                self.count(count);
                self.items(*element, value, count);
            }
            Type::Map { key, value: element } => {
                let pairs = pairs_of(value).unwrap_or_default();
                self.count(pairs.len());
                for (name, value) in pairs {
                    self.value(*key, &name);
                    self.value(*element, value);
                }
            }
            Type::Tuple(record) => match &record.members[..] {
                [only] => self.value(only.ty, value),
                members => members.iter().zip(0..).for_each(|(m, i)| self.value(m.ty, &item(i))),
            },
            Type::Struct(record) => {
                for member in &record.members {
                    self.value(member.ty, value.entry(&member.name).unwrap_or(&Value::Null));
                }
            }
            Type::Enum(record) => {
                let (name, data) = variant_of(value).unwrap_or_default();
                let (index, variant) = record.variant(name).unwrap_or((0, &record.members[0]));
                self.count(index);
                self.value(variant.ty, data.unwrap_or(&Value::Null));
            }
        }
    }

    fn items(&mut self, element: TypeRef, list: &Value, count: usize) {
        if let Value::Packed(packed) = list
            && packed.chunks().len() == count
            && self.schema.plain(element).as_ref() == Some(packed.of())
        {
            return self.out.extend_from_slice(packed.bytes());
        }
        for index in 0..count {
            self.value(element, list.item(index).as_deref().unwrap_or(&Value::Null));
        }
    }

    fn count(&mut self, count: usize) {
        self.out.extend((count as u32).to_le_bytes());
    }

    fn floats(&mut self, floats: &[f32]) {
        self.out.extend(floats.iter().flat_map(|float| float.to_le_bytes()));
    }

    fn text(&mut self, text: &str) {
        self.count(text.len());
        self.out.extend(text.as_bytes());
    }
}

impl Schema {
    /// The reverse of [`Schema::some_value`].
    pub fn inside_some<'v>(&self, element: TypeRef, value: &'v Value) -> &'v Value {
        match variant_of(value) {
            Some(("some", Some(inner))) if self.is_nullable(element) || *inner == Value::Null => {
                inner
            }
            _ => value,
        }
    }
}

/// The name and data of a variant.
pub fn variant_of(value: &Value) -> Option<(&str, Option<&Value>)> {
    match value {
        Value::Text(name) => Some((name, None)),
        Value::Table(table) if table.iter().len() == 1 => {
            table.iter().next().map(|(name, data)| (name, Some(data)))
        }
        _ => None,
    }
}

/// The entries of a map in either of its forms.
pub fn pairs_of(value: &Value) -> Option<Vec<(Value, &Value)>> {
    fn pair(item: &Value) -> Option<(Value, &Value)> {
        if let [key, value] = item.as_list()? { Some((key.clone(), value)) } else { None }
    }
    match value {
        Value::Table(table) => Some(table.iter().map(|(key, value)| (key.into(), value)).collect()),
        Value::List(items) => items.iter().map(pair).collect(),
        _ => None,
    }
}
