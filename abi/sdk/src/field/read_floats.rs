//! Reads JSON in which a float may be `"nan"`, `"inf"` or `"-inf"`.

use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Visitor};
use std::fmt;

pub(super) fn from_str_with_named_floats<T: DeserializeOwned>(json: &str) -> Option<T> {
    let mut from = serde_json::Deserializer::from_str(json);
    T::deserialize(Lenient(&mut from)).ok().filter(|_| from.end().is_ok())
}

/// Wraps each party to a deserialization, and passes itself on to all that is inside.
struct Lenient<T>(T);

type Names = &'static [&'static str];

macro_rules! requests {
    ($($method:ident($($argument:ident: $type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(
            self,
            $($argument: $type,)*
            visitor: V,
        ) -> Result<V::Value, Self::Error> {
            self.0.$method($($argument,)* Lenient(visitor))
        }
    )*};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Lenient<D> {
    type Error = D::Error;

    requests! {
        deserialize_any() deserialize_ignored_any() deserialize_identifier() deserialize_bool()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_char() deserialize_str() deserialize_string()
        deserialize_bytes() deserialize_byte_buf()
        deserialize_option() deserialize_unit() deserialize_seq() deserialize_map()
        deserialize_unit_struct(name: &'static str)
        deserialize_newtype_struct(name: &'static str)
        deserialize_tuple(length: usize)
        deserialize_tuple_struct(name: &'static str, length: usize)
        deserialize_struct(name: &'static str, fields: Names)
        deserialize_enum(name: &'static str, variants: Names)
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        // By way of its digits, since rounding twice could give the neighbouring `f32`.
        let digits = self.0.deserialize_any(Float)?.to_string();
        visitor.visit_f32(digits.parse().map_err(de::Error::custom)?)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        visitor.visit_f64(self.0.deserialize_any(Float)?)
    }
}

struct Float;

impl Visitor<'_> for Float {
    type Value = f64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a float")
    }

    fn visit_f64<E>(self, float: f64) -> Result<f64, E> {
        Ok(float)
    }

    fn visit_i64<E>(self, int: i64) -> Result<f64, E> {
        Ok(int as f64)
    }

    fn visit_u64<E>(self, int: u64) -> Result<f64, E> {
        Ok(int as f64)
    }

    /// A map's key is a string even if it is a plain number.
    fn visit_str<E: de::Error>(self, text: &str) -> Result<f64, E> {
        text.parse().map_err(E::custom)
    }
}

macro_rules! leaves {
    ($($method:ident($($value:ident: $type:ty)?))*) => {$(
        fn $method<E: de::Error>(self, $($value: $type)?) -> Result<V::Value, E> {
            self.0.$method($($value)?)
        }
    )*};
}

macro_rules! branches {
    ($($method:ident($party:ident))*) => {$(
        fn $method<P: de::$party<'de>>(self, inner: P) -> Result<V::Value, P::Error> {
            self.0.$method(Lenient(inner))
        }
    )*};
}

/// It has the methods that serde_json calls.
impl<'de, V: Visitor<'de>> Visitor<'de> for Lenient<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    leaves! {
        visit_bool(value: bool) visit_f64(value: f64) visit_none() visit_unit()
        visit_i64(value: i64) visit_i128(value: i128) visit_u64(value: u64) visit_u128(value: u128)
        visit_str(value: &str) visit_borrowed_str(value: &'de str)
        visit_bytes(value: &[u8]) visit_borrowed_bytes(value: &'de [u8])
    }

    branches! {
        visit_some(Deserializer) visit_newtype_struct(Deserializer)
        visit_seq(SeqAccess) visit_map(MapAccess) visit_enum(EnumAccess)
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Lenient<S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<S::Value, D::Error> {
        self.0.deserialize(Lenient(from))
    }
}

macro_rules! next {
    ($method:ident -> $value:ty) => {
        fn $method<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<$value, A::Error> {
            self.0.$method(Lenient(seed))
        }
    };
}

impl<'de, A: de::SeqAccess<'de>> de::SeqAccess<'de> for Lenient<A> {
    type Error = A::Error;

    next!(next_element_seed -> Option<S::Value>);
}

impl<'de, A: de::MapAccess<'de>> de::MapAccess<'de> for Lenient<A> {
    type Error = A::Error;

    next!(next_key_seed -> Option<S::Value>);
    next!(next_value_seed -> S::Value);
}

impl<'de, A: de::EnumAccess<'de>> de::EnumAccess<'de> for Lenient<A> {
    type Error = A::Error;
    type Variant = Lenient<A::Variant>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self::Variant), A::Error> {
        self.0.variant_seed(seed).map(|(name, data)| (name, Lenient(data)))
    }
}

impl<'de, A: de::VariantAccess<'de>> de::VariantAccess<'de> for Lenient<A> {
    type Error = A::Error;

    fn unit_variant(self) -> Result<(), A::Error> {
        self.0.unit_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, A::Error> {
        self.0.newtype_variant_seed(Lenient(seed))
    }

    requests! {
        tuple_variant(length: usize)
        struct_variant(fields: Names)
    }
}
