//! From the ABI's bytes to a value.

use super::Behaviour;
use super::leaves::{Integer, color_to_value, rotation_to_degrees};
use super::{Record, Schema, Type, TypeRef};
use crate::value::{MAX_DEPTH, Packed, Table, Value};
use glam::Quat;
use rekindle_abi::RkEntity;
use std::time::Duration;

/// Translates between entity handles, which bytes hold, and ids, which values hold.
pub trait Handles {
    fn id_of(&self, entity: RkEntity) -> Option<&str>;
    fn handle_of(&self, id: &str) -> Option<RkEntity>;
}

/// For bytes that come from no world, such as defaults.
pub struct NoHandles;

impl Handles for NoHandles {
    fn id_of(&self, _: RkEntity) -> Option<&str> {
        None
    }

    fn handle_of(&self, _: &str) -> Option<RkEntity> {
        None
    }
}

/// Whom a decoded value is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Precision {
    /// People: a rotation is in degrees.
    Readable,
    /// Migration: it encodes back to the same bytes.
    Exact,
}

/// Empty tuples take no bytes, so the input's length does not bound a count of them.
const MAX_ITEMS: usize = 1 << 24;

impl Schema {
    pub fn decode(
        &self,
        ty: TypeRef,
        bytes: &[u8],
        handles: &dyn Handles,
        precision: Precision,
    ) -> Result<Value, String> {
        let mut decoder = Decoder { schema: self, rest: bytes, handles, precision };
        let value = decoder.value(ty, 0)?;
        if decoder.rest.is_empty() { Ok(value) } else { Err("it is longer than its type".into()) }
    }

    /// What a new element, variant or `Some` of this type starts as.
    pub fn initial(&self, ty: TypeRef) -> Value {
        let record = match &self[ty] {
            Type::Bool => return Value::Bool(false),
            Type::Int { .. } => return Value::Int(0),
            Type::F32 | Type::F64 | Type::Duration | Type::Timer { .. } => {
                return Value::Float(0.0);
            }
            Type::Text | Type::Topic => return "".into(),
            Type::Rotation => return glam::Vec3::ZERO.into(),
            Type::Color => return color_to_value(rekindle::Color::WHITE),
            Type::Entity { .. } | Type::Asset { .. } | Type::Option(_) | Type::Json => {
                return Value::Null;
            }
            Type::Vector { element, length } | Type::Array { element, length } => {
                return (0..*length).map(|_| self.initial(*element)).collect();
            }
            Type::Map { key, .. } if self.is_table_key(*key) => {
                return Value::Table(Table::default());
            }
            Type::List(_) | Type::Set(_) | Type::Map { .. } => return Value::List(Vec::new()),
            Type::Tuple(record) | Type::Struct(record) | Type::Enum(record) => record,
        };
        self.decode(ty, &record.initial, &NoHandles, Precision::Readable).unwrap_or_else(|_| {
            if let Type::Enum(_) = self[ty] {
                return self.variant_value(record, 0, self.initial(record.members[0].ty));
            }
            self.record_value(
                ty,
                record,
                record.members.iter().map(|m| self.initial(m.ty)).collect(),
            )
        })
    }

    /// An item to add to `items`, a collection of type `ty` whose entries, in a map, are pairs.
    /// In a set or a map it differs from the others where it can.
    pub fn new_item(&self, ty: TypeRef, items: &[Value]) -> Value {
        let unused = |ty: TypeRef, is_taken: &dyn Fn(&Value) -> bool| {
            let candidates = (0..=items.len()).filter_map(|index| match &self[ty] {
                Type::Int { .. } => Some(Value::Int(index as i64)),
                Type::Text => Some(Value::Text(format!("item{index}"))),
                Type::Enum(record) => Some(self.variant_value(
                    record,
                    index,
                    self.initial(record.members.get(index)?.ty),
                )),
                _ => None,
            });
            candidates.into_iter().find(|it| !is_taken(it)).unwrap_or_else(|| self.initial(ty))
        };
        match self[ty] {
            Type::Set(element) => unused(element, &|candidate| items.contains(candidate)),
            Type::Map { key, value } => {
                let keys = || items.iter().filter_map(|pair| pair.as_list()?.first());
                let key = unused(key, &|candidate| keys().any(|key| key == candidate));
                Value::List(vec![key, self.initial(value)])
            }
            Type::List(element) => self.initial(element),
            _ => Value::Null,
        }
    }

    /// `"Variant"`, or `{ Variant = data }`.
    pub fn variant_value(&self, record: &Record, index: usize, data: Value) -> Value {
        let variant = &record.members[index];
        if self.is_unit(variant.ty) {
            variant.name.as_str().into()
        } else {
            Value::tagged(&variant.name, data)
        }
    }

    /// `Some(inner)` of an `Option<element>`.
    pub fn some_value(&self, element: TypeRef, inner: Value) -> Value {
        let is_ambiguous = self.is_nullable(element) || matches!(inner, Value::Null);
        if is_ambiguous { Value::tagged("some", inner) } else { inner }
    }

    fn record_value(&self, ty: TypeRef, record: &Record, mut values: Vec<Value>) -> Value {
        match self[ty] {
            Type::Struct(_) => {
                Value::Table(record.members.iter().map(|m| m.name.clone()).zip(values).collect())
            }
            _ if values.len() == 1 => values.remove(0),
            _ => Value::List(values),
        }
    }

    /// Sorted, and a table if its keys are strings.
    pub(super) fn map_value(&self, key: TypeRef, mut pairs: Vec<(Value, Value)>) -> Value {
        pairs.sort_by(|a, b| a.0.order(&b.0));
        let pairs = pairs.into_iter();
        if self.is_table_key(key) {
            let entry = |(key, value): (Value, Value)| Some((key.as_str()?.to_owned(), value));
            return Value::Table(pairs.filter_map(entry).collect());
        }
        pairs.map(|(key, value)| Value::List(vec![key, value])).collect()
    }
}

struct Decoder<'a> {
    schema: &'a Schema,
    rest: &'a [u8],
    handles: &'a dyn Handles,
    precision: Precision,
}

impl<'a> Decoder<'a> {
    fn value(&mut self, ty: TypeRef, depth: usize) -> Result<Value, String> {
        if depth > MAX_DEPTH {
            return Err(format!("it nests more than {MAX_DEPTH} deep"));
        }
        let (schema, depth) = (self.schema, depth + 1);
        Ok(match &schema[ty] {
            Type::Bool => Value::Bool(self.array::<1>()? != [0]),
            Type::Int { bytes, signed } => {
                Integer::from_le_bytes(self.take(usize::from(*bytes))?, *signed).to_value()
            }
            Type::F32 => f32::from_le_bytes(self.array()?).into(),
            Type::F64 | Type::Timer { .. } => Value::Float(f64::from_le_bytes(self.array()?)),
            Type::Text | Type::Topic => self.text()?.into(),
            Type::Asset { .. } => {
                Some(self.text()?).filter(|path| !path.is_empty()).map_or(Value::Null, Value::from)
            }
            Type::Json => {
                let json: serde_json::Value =
                    serde_json::from_str(self.text()?).map_err(|error| error.to_string())?;
                json.into()
            }
            Type::Rotation => match (self.precision, self.four_floats()?) {
                (Precision::Exact, parts) => parts.into_iter().collect(),
                (Precision::Readable, parts) => rotation_to_degrees(Quat::from_array(parts)).into(),
            },
            Type::Color => color_to_value(self.four_floats()?.into()),
            Type::Duration => {
                let seconds = u64::from_le_bytes(self.array()?);
                Value::Float(Duration::new(seconds, self.u32()?.min(999_999_999)).as_secs_f64())
            }
            Type::Entity { .. } => {
                let entity = RkEntity { index: self.u32()?, generation: self.u32()? };
                self.handles.id_of(entity).map_or(Value::Null, Value::from)
            }
            Type::Option(element) => match self.array()? {
                [0] => Value::Null,
                _ => schema.some_value(*element, self.value(*element, depth)?),
            },
            Type::Vector { element, length } | Type::Array { element, length } => {
                self.list(*element, *length, depth)?
            }
            Type::List(element) => {
                let count = self.u32()? as usize;
                self.list(*element, count, depth)?
            }
            Type::Set(element) => {
                let count = self.count()?;
                let mut items = self.items(*element, count, depth)?;
                items.sort_by(Value::order);
                Value::List(items)
            }
            Type::Map { key, value } => {
                let count = self.count()?;
                let pair = |_| Ok((self.value(*key, depth + 1)?, self.value(*value, depth + 1)?));
                schema.map_value(*key, (0..count).map(pair).collect::<Result<_, String>>()?)
            }
            Type::Tuple(record) | Type::Struct(record) => {
                let values = record.members.iter().map(|member| self.value(member.ty, depth));
                schema.record_value(ty, record, values.collect::<Result<_, _>>()?)
            }
            Type::Enum(record) => {
                let index = self.u32()? as usize;
                let variant = record.members.get(index).ok_or("it has an unknown variant")?;
                schema.variant_value(record, index, self.value(variant.ty, depth)?)
            }
        })
    }

    fn items(&mut self, ty: TypeRef, count: usize, depth: usize) -> Result<Vec<Value>, String> {
        (0..count).map(|_| self.value(ty, depth)).collect()
    }

    fn list(&mut self, ty: TypeRef, count: usize, depth: usize) -> Result<Value, String> {
        let plain = (count >= Packed::MIN_ITEMS).then(|| self.schema.plain(ty)).flatten();
        let packed = plain.and_then(|plain| {
            let bytes = self.rest.get(..count.saturating_mul(plain.size()))?;
            Packed::checked(plain, bytes.to_vec())
        });
        match packed {
            Some(packed) => self.take(packed.bytes().len()).map(|_| Value::Packed(packed)),
            None => self.items(ty, checked(count)?, depth).map(Value::List),
        }
    }

    fn take(&mut self, length: usize) -> Result<&'a [u8], String> {
        self.rest.split_off(..length).ok_or_else(|| "it is shorter than its type".into())
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], String> {
        let bytes = self.take(N)?;
        Ok(std::array::from_fn(|index| bytes[index]))
    }

    fn u32(&mut self) -> Result<u32, String> {
        self.array().map(u32::from_le_bytes)
    }

    fn count(&mut self) -> Result<usize, String> {
        checked(self.u32()? as usize)
    }

    fn four_floats(&mut self) -> Result<[f32; 4], String> {
        Ok([self.u32()?, self.u32()?, self.u32()?, self.u32()?].map(f32::from_bits))
    }

    fn text(&mut self) -> Result<&'a str, String> {
        let length = self.u32()? as usize;
        str::from_utf8(self.take(length)?).map_err(|_| "its text is not UTF-8".into())
    }
}

fn checked(count: usize) -> Result<usize, String> {
    if count > MAX_ITEMS { Err(format!("it has over {MAX_ITEMS} items")) } else { Ok(count) }
}

impl Schema {
    /// The default of a behaviour's field.
    pub fn default_of(&self, behaviour: &Behaviour, field: usize, how: Precision) -> Value {
        let ty = behaviour.fields[field].ty;
        let decoded = self.decode(ty, &behaviour.defaults[field], &NoHandles, how);
        decoded.unwrap_or_else(|_| self.initial(ty))
    }
}
