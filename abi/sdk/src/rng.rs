use crate::Ctx;
use crate::sealed::Sealed;
use glam::Vec3;
use std::f32::consts::TAU;
use std::fmt::Debug;
use std::ops::{Range, RangeInclusive};

/// The world's random numbers, from [`Ctx::rng`]. The same seed gives the same game.
#[derive(Clone, Copy)]
pub struct Rng<'a>(pub(crate) &'a Ctx);

impl Rng<'_> {
    /// A number in `range`, such as `0.0..1.0` or `1..=6`.
    ///
    /// # Panics
    /// If the range is empty. A float range whose ends are equal gives that number.
    #[track_caller]
    pub fn range<T>(self, range: impl RandomRange<T>) -> T {
        range.sample(self.0.link().random())
    }

    /// True with the given probability, from 0 to 1.
    pub fn chance(self, probability: f32) -> bool {
        self.range(0.0..1.0) < probability
    }

    /// One of `items`, or `None` if there are none.
    pub fn pick<T>(self, items: &[T]) -> Option<&T> {
        (!items.is_empty()).then(|| &items[self.range(0..items.len())])
    }

    /// A vector of length 1, in any direction.
    pub fn direction(self) -> Vec3 {
        let y: f32 = self.range(-1.0..=1.0);
        let (sin, cos) = self.range(0.0..TAU).sin_cos();
        let radius = (1.0 - y * y).sqrt();
        Vec3::new(radius * cos, y, radius * sin)
    }
}

/// A range that [`Rng::range`] can draw from: `a..b` or `a..=b`, of floats or integers.
pub trait RandomRange<T>: Sealed {
    #[doc(hidden)]
    #[track_caller]
    fn sample(self, bits: u64) -> T;
}

impl<T> Sealed for Range<T> {}
impl<T> Sealed for RangeInclusive<T> {}

// One impl per range type, not per number, lets rustc infer the type of `0.0..1.0` from its use.
impl<T: Number> RandomRange<T> for RangeInclusive<T> {
    fn sample(self, bits: u64) -> T {
        let (low, high) = self.into_inner();
        assert!(low <= high, "cannot draw a random number from the empty range {low:?}..={high:?}");
        T::between(low, high, bits)
    }
}

impl<T: Number> RandomRange<T> for Range<T> {
    fn sample(self, bits: u64) -> T {
        let Some(last) = T::last_of(&self) else {
            panic!("cannot draw a random number from the empty range {self:?}");
        };
        T::between(self.start, last, bits)
    }
}

pub trait Number: Copy + PartialOrd + Debug {
    fn last_of(range: &Range<Self>) -> Option<Self>;
    fn between(low: Self, high: Self, bits: u64) -> Self;
}

macro_rules! floats {
    ($($float:ty)*) => {$(
        impl Number for $float {
            fn last_of(range: &Range<Self>) -> Option<Self> {
                (range.start <= range.end).then(|| range.end.next_down().max(range.start))
            }

            fn between(low: Self, high: Self, bits: u64) -> Self {
                let unit = (bits >> 11) as f64 / (1u64 << 53) as f64;
                let mixed = f64::from(low) * (1.0 - unit) + f64::from(high) * unit;
                (mixed as Self).clamp(low, high)
            }
        }
    )*};
}
floats!(f32 f64);

macro_rules! integers {
    ($($int:ty)*) => {$(
        impl Number for $int {
            fn last_of(range: &Range<Self>) -> Option<Self> {
                range.clone().next_back()
            }

            fn between(low: Self, high: Self, bits: u64) -> Self {
                let count = high.abs_diff(low) as u128 + 1;
                low.wrapping_add(((u128::from(bits) * count) >> 64) as Self)
            }
        }
    )*};
}
integers!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

#[cfg(test)]
mod tests {
    use super::RandomRange;

    #[test]
    fn the_extreme_draws_are_the_ends_of_the_range() {
        assert_eq!([0, u64::MAX].map(|bits| (-128i8..=127).sample(bits)), [-128, 127]);
        assert_eq!([0, u64::MAX].map(|bits| (0..=u64::MAX).sample(bits)), [0, u64::MAX]);
        assert_eq!([0, u64::MAX].map(|bits| (1..7).sample(bits)), [1, 6]);
        assert_eq!([0, u64::MAX].map(|bits| (0.0..1.0).sample(bits)), [0.0, 1f32.next_down()]);
        assert_eq!((2.0f32..2.0).sample(7), 2.0);
    }
}
