//! Numbers from buffers, however they are packed.

use super::container::Container;
use super::json::{Accessor, Whole, damaged};

/// An accessor needs no bytes and may be used many times, so a small file could ask for any amount.
const MAX_NUMBERS: usize = 100_000_000;

/// A `componentType`.
#[derive(Clone, Copy)]
enum Number {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Number {
    fn of(code: Whole) -> Option<Self> {
        Some(match code.0 {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return None,
        })
    }

    fn bytes(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// What stands for 1 where it is normalised.
    fn most(self) -> f64 {
        match self {
            Self::I8 => i8::MAX.into(),
            Self::U8 => u8::MAX.into(),
            Self::I16 => i16::MAX.into(),
            Self::U16 => u16::MAX.into(),
            Self::U32 => u32::MAX.into(),
            Self::F32 => 1.0,
        }
    }

    fn read(self, bytes: &[u8]) -> f64 {
        match self {
            Self::I8 => bytes[0].cast_signed().into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            Self::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        }
    }
}

fn width_of(accessor: &Accessor) -> Option<usize> {
    let widths = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
    widths.into_iter().find(|(kind, _)| *kind == accessor.kind).map(|(_, width)| width)
}

impl Container<'_> {
    pub(super) fn accessor(&self, index: Whole) -> Result<&Accessor, String> {
        index.of(&self.json.accessors, "accessor")
    }

    /// An accessor's elements, which must have `N` numbers each.
    pub(super) fn floats<const N: usize>(&self, index: Whole) -> Result<Vec<[f32; N]>, String> {
        self.elements(index, |number| number as f32)
    }

    pub(super) fn integers<const N: usize>(&self, index: Whole) -> Result<Vec<[u32; N]>, String> {
        self.elements(index, |number| number as u32)
    }

    /// Counts against the limit, before anything is allocated.
    pub(super) fn spend(&self, numbers: usize) -> Result<(), String> {
        self.numbers_read.update(|read| read.saturating_add(numbers));
        if self.numbers_read.get() > MAX_NUMBERS {
            return Err(format!("it holds more than {MAX_NUMBERS} numbers: use a simpler model"));
        }
        Ok(())
    }

    fn elements<T: Copy + Default, const N: usize>(
        &self,
        index: Whole,
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<[T; N]>, String> {
        let accessor = self.accessor(index)?;
        let unfit = |cause: &str| damaged(format!("accessor {} {cause}", index.0));
        let number = Number::of(accessor.component_type).filter(|_| width_of(accessor) == Some(N));
        let number = number.ok_or_else(|| unfit("has the wrong type for its use"))?;
        let count = accessor.count.0;
        self.spend(count.saturating_mul(N))?;
        // The bytes of each of `count` items of `size`.
        let items = |view: Whole, offset: Whole, count: usize, size: usize| {
            let (bytes, stride) = self.view(view)?;
            let (bytes, stride) = (bytes.get(offset.0..).unwrap_or_default(), stride.max(size));
            let needed = count
                .checked_sub(1)
                .map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
            let bytes =
                bytes.get(..needed).ok_or_else(|| unfit("reaches past the end of its data"))?;
            Ok::<_, String>(bytes.chunks(stride))
        };
        let mut are_finite = true;
        let mut element = |bytes: &[u8]| {
            std::array::from_fn(|part| {
                let raw = number.read(&bytes[part * number.bytes()..]);
                are_finite &= raw.is_finite();
                convert(if accessor.normalized { (raw / number.most()).max(-1.0) } else { raw })
            })
        };
        let size = N * number.bytes();
        let mut elements: Vec<[T; N]> = match accessor.buffer_view {
            Some(view) => {
                items(view, accessor.byte_offset, count, size)?.map(&mut element).collect()
            }
            None => vec![[T::default(); N]; count],
        };
        if let Some(sparse) = &accessor.sparse {
            let (places, values, count) =
                (&sparse.indices, &sparse.values, sparse.count.0.min(count));
            let kind =
                Number::of(places.component_type).ok_or_else(|| unfit("has unreadable indices"))?;
            let places = items(places.buffer_view, places.byte_offset, count, kind.bytes())?;
            for (place, bytes) in
                places.zip(items(values.buffer_view, values.byte_offset, count, size)?)
            {
                let slot = elements.get_mut(kind.read(place) as usize);
                *slot.ok_or_else(|| unfit("replaces an element that it lacks"))? = element(bytes);
            }
        }
        if are_finite { Ok(elements) } else { Err(unfit("holds NaN or infinity")) }
    }
}
