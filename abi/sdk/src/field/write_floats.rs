//! Writes the floats that JSON lacks as `"nan"`, `"inf"` and `"-inf"`, where serde_json would write a
//! `null` that cannot be read back. All else is written as it would be without this.

use serde::ser::{self, Serialize, Serializer};

/// Wraps a value, a serializer or a part of one, and passes itself on to all that is inside.
pub(super) struct Naming<T>(pub(super) T);

impl<T: Serialize + ?Sized> Serialize for Naming<&T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(Naming(to))
    }
}

fn name_of(float: f64) -> &'static str {
    match float {
        f64::INFINITY => "inf",
        f64::NEG_INFINITY => "-inf",
        _ => "nan",
    }
}

type Name = &'static str;

macro_rules! plain {
    ($($method:ident($($argument:ident: $type:ty),*);)*) => {$(
        fn $method(self, $($argument: $type),*) -> Result<S::Ok, S::Error> {
            self.0.$method($($argument),*)
        }
    )*};
}

macro_rules! floats {
    ($($method:ident($type:ty);)*) => {$(
        fn $method(self, float: $type) -> Result<S::Ok, S::Error> {
            if float.is_finite() {
                self.0.$method(float)
            } else {
                self.0.serialize_str(name_of(float.into()))
            }
        }
    )*};
}

macro_rules! around_one {
    ($($method:ident($($argument:ident: $type:ty),*);)*) => {$(
        fn $method<T: Serialize + ?Sized>(
            self,
            $($argument: $type,)*
            inner: &T,
        ) -> Result<S::Ok, S::Error> {
            self.0.$method($($argument,)* &Naming(inner))
        }
    )*};
}

macro_rules! around_many {
    ($($method:ident($($argument:ident: $type:ty),*) -> $part:ident;)*) => {$(
        type $part = Naming<S::$part>;

        fn $method(self, $($argument: $type),*) -> Result<Self::$part, S::Error> {
            self.0.$method($($argument),*).map(Naming)
        }
    )*};
}

impl<S: Serializer> Serializer for Naming<S> {
    type Ok = S::Ok;
    type Error = S::Error;

    plain! {
        serialize_bool(value: bool);
        serialize_i8(value: i8);
        serialize_i16(value: i16);
        serialize_i32(value: i32);
        serialize_i64(value: i64);
        serialize_i128(value: i128);
        serialize_u8(value: u8);
        serialize_u16(value: u16);
        serialize_u32(value: u32);
        serialize_u64(value: u64);
        serialize_u128(value: u128);
        serialize_char(value: char);
        serialize_str(value: &str);
        serialize_bytes(value: &[u8]);
        serialize_none();
        serialize_unit();
        serialize_unit_struct(name: Name);
        serialize_unit_variant(name: Name, index: u32, variant: Name);
    }

    floats! {
        serialize_f32(f32);
        serialize_f64(f64);
    }

    around_one! {
        serialize_some();
        serialize_newtype_struct(name: Name);
        serialize_newtype_variant(name: Name, index: u32, variant: Name);
    }

    around_many! {
        serialize_seq(length: Option<usize>) -> SerializeSeq;
        serialize_tuple(length: usize) -> SerializeTuple;
        serialize_tuple_struct(name: Name, length: usize) -> SerializeTupleStruct;
        serialize_tuple_variant(name: Name, index: u32, variant: Name, length: usize) -> SerializeTupleVariant;
        serialize_map(length: Option<usize>) -> SerializeMap;
        serialize_struct(name: Name, length: usize) -> SerializeStruct;
        serialize_struct_variant(name: Name, index: u32, variant: Name, length: usize) -> SerializeStructVariant;
    }
}

macro_rules! parts {
    ($($part:ident: $($method:ident($($key:ident)?)),*;)*) => {$(
        impl<S: ser::$part> ser::$part for Naming<S> {
            type Ok = S::Ok;
            type Error = S::Error;

            $(fn $method<T: Serialize + ?Sized>(
                &mut self,
                $($key: Name,)?
                inner: &T,
            ) -> Result<(), S::Error> {
                self.0.$method($($key,)? &Naming(inner))
            })*

            fn end(self) -> Result<S::Ok, S::Error> {
                self.0.end()
            }
        }
    )*};
}

parts! {
    SerializeSeq: serialize_element();
    SerializeTuple: serialize_element();
    SerializeTupleStruct: serialize_field();
    SerializeTupleVariant: serialize_field();
    SerializeMap: serialize_key(), serialize_value();
    SerializeStruct: serialize_field(key);
    SerializeStructVariant: serialize_field(key);
}
