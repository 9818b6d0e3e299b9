//! What the property tests of every crate share.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        ..Default::default()
    }
}

/// A few places to cut bytes out of something, with what to put there instead.
#[derive(Clone, Debug)]
pub struct Damage(Vec<(Index, usize, Vec<u8>)>);

pub fn damage() -> impl Strategy<Value = Damage> {
    let byte = prop_oneof![any::<u8>(), prop::sample::select(b"[]{}\"'=.,#\n\r 0-".to_vec())];
    let cut = prop_oneof![9 => 0..12usize, 1 => Just(usize::MAX)];
    prop::collection::vec((any::<Index>(), cut, prop::collection::vec(byte, 0..4)), 1..4)
        .prop_map(Damage)
}

impl Damage {
    pub fn apply(&self, intact: &[u8]) -> Vec<u8> {
        let mut bytes = intact.to_vec();
        for (place, cut, replacement) in &self.0 {
            let start = place.index(bytes.len() + 1);
            bytes.splice(
                start..start.saturating_add(*cut).min(bytes.len()),
                replacement.iter().copied(),
            );
        }
        bytes
    }
}
