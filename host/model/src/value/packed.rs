//! A long list of plain items, such as a tile grid, in the ABI's bytes. As a [`Value`] each item
//! would take 32 bytes, and an allocation if it has parts.

use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The type of an item whose bytes are always as many, and mean the same in any world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Plain {
    Bool,
    /// Of at most 8 bytes.
    Int {
        bytes: u8,
        signed: bool,
    },
    F32,
    F64,
    /// An enum whose variants have no data.
    OneOf(Vec<String>),
    /// A tuple, a vector or a short array.
    Tuple(Vec<Plain>),
    Struct(Vec<(String, Plain)>),
}

impl Plain {
    pub fn size(&self) -> usize {
        match self {
            Self::Bool => 1,
            Self::Int { bytes, .. } => usize::from(*bytes),
            Self::F32 | Self::OneOf(_) => 4,
            Self::F64 => 8,
            Self::Tuple(parts) => parts.iter().map(Self::size).sum(),
            Self::Struct(members) => members.iter().map(|(_, it)| it.size()).sum(),
        }
    }

    /// Whether any bytes are a value of this type.
    fn is_numbers(&self) -> bool {
        match self {
            Self::Tuple(parts) => parts.iter().all(Self::is_numbers),
            Self::Struct(members) => members.iter().all(|(_, it)| it.is_numbers()),
            _ => !matches!(self, Self::Bool | Self::OneOf(_)),
        }
    }

    /// Takes one item off `bytes`, and says whether that is a value of this type.
    fn admits(&self, bytes: &mut &[u8]) -> bool {
        match self {
            Self::Tuple(parts) => parts.iter().all(|it| it.admits(bytes)),
            Self::Struct(members) => members.iter().all(|(_, it)| it.admits(bytes)),
            Self::Bool => self.take(bytes) < 2,
            Self::OneOf(names) => self.take(bytes) < names.len() as u64,
            _ => bytes.split_off(..self.size()).is_some(),
        }
    }

    /// Takes one item that has no parts off `bytes`, and gives its bits.
    pub(super) fn take(&self, bytes: &mut &[u8]) -> u64 {
        let own = bytes.split_off(..self.size()).unwrap_or_default();
        own.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte))
    }
}

/// Clones share the bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Packed(Arc<Items>);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Items {
    of: Plain,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

impl Packed {
    /// A shorter list is not worth packing.
    pub const MIN_ITEMS: usize = 256;

    /// `bytes` are whole items, as a library saves them.
    pub fn new(of: Plain, bytes: Vec<u8>) -> Self {
        Self(Arc::new(Items { of, bytes }))
    }

    /// The same for bytes that may be anything.
    pub fn checked(of: Plain, bytes: Vec<u8>) -> Option<Self> {
        let size = Some(of.size()).filter(|&size| size > 0 && bytes.len().is_multiple_of(size))?;
        let is_valid = of.is_numbers() || bytes.chunks(size).all(|mut item| of.admits(&mut item));
        is_valid.then(|| Self::new(of, bytes))
    }

    pub fn of(&self) -> &Plain {
        &self.0.of
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    /// The bytes of each item.
    pub fn chunks(&self) -> std::slice::ChunksExact<'_, u8> {
        self.0.bytes.chunks_exact(self.0.of.size().max(1))
    }
}
