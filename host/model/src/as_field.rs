//! Serialises a component through the ABI's encoding, so that the SDK needs no serde derive.

use rekindle::__private::Reader;
use rekindle::Field;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};
use std::cell::RefCell;

pub(crate) fn serialize<S: Serializer>(part: &impl Field, to: S) -> Result<S::Ok, S::Error> {
    thread_local!(static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) });
    BUFFER.with_borrow_mut(|bytes| {
        bytes.clear();
        part.save(bytes);
        to.serialize_bytes(bytes)
    })
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>, T: Field>(from: D) -> Result<T, D::Error> {
    decode(<&[u8]>::deserialize(from)?)
}

fn decode<T: Field, E: Error>(bytes: &[u8]) -> Result<T, E> {
    Reader::decode(bytes).ok_or_else(|| E::custom("a damaged component"))
}

/// The same for one that may be absent, and then has no bytes.
pub(crate) mod optional {
    use super::{Deserialize, Deserializer, Field, Serializer, decode};

    pub(crate) fn serialize<S: Serializer>(
        part: &Option<impl Field>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        match part {
            Some(part) => super::serialize(part, to),
            None => to.serialize_bytes(&[]),
        }
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>, T: Field>(
        from: D,
    ) -> Result<Option<T>, D::Error> {
        Some(<&[u8]>::deserialize(from)?).filter(|bytes| !bytes.is_empty()).map(decode).transpose()
    }
}
