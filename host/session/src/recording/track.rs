use serde::{Deserialize, Serialize};
use std::fmt::Write;

/// A field's hash in each tick, from the first. As text, each is four hex digits, and `*N;` after
/// one says that it lasts for N ticks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(super) struct Track(Vec<(u16, u64)>);

impl Track {
    pub(super) fn push(&mut self, hash: u16) {
        match self.0.last_mut() {
            Some((last, ticks)) if *last == hash => *ticks += 1,
            _ => self.0.push((hash, 1)),
        }
    }

    /// The first tick that both have, and in which they differ.
    pub(super) fn first_difference(&self, other: &Self) -> Option<u64> {
        self.hashes().zip(other.hashes()).position(|(a, b)| a != b).map(|index| index as u64 + 1)
    }

    /// The first tick in which any entity had the field.
    pub(super) fn first_use(&self) -> Option<u64> {
        self.hashes().position(|hash| hash != 0).map(|index| index as u64 + 1)
    }

    pub(super) fn ticks(&self) -> u64 {
        self.0.iter().map(|(_, ticks)| *ticks).fold(0, u64::saturating_add)
    }

    fn hashes(&self) -> impl Iterator<Item = u16> {
        self.0.iter().flat_map(|&(hash, ticks)| (0..ticks).map(move |_| hash))
    }
}

impl From<Track> for String {
    fn from(track: Track) -> Self {
        let mut text = Self::new();
        for (hash, ticks) in track.0 {
            // Writing to a string cannot fail.
            let _ = if ticks == 1 {
                write!(text, "{hash:04x}")
            } else {
                write!(text, "{hash:04x}*{ticks};")
            };
        }
        text
    }
}

impl TryFrom<String> for Track {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        fn next_run(text: &str) -> Option<((u16, u64), &str)> {
            let (hash, rest) = text.split_at_checked(4)?;
            let (ticks, rest) =
                rest.strip_prefix('*').map_or(Some(("1", rest)), |it| it.split_once(';'))?;
            Some(((u16::from_str_radix(hash, 16).ok()?, ticks.parse().ok()?), rest))
        }

        let (mut runs, mut rest) = (Vec::new(), text.as_str());
        while !rest.is_empty() {
            let run;
            (run, rest) = next_run(rest).ok_or("a field's hashes are damaged")?;
            runs.push(run);
        }
        Ok(Self(runs))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use rekindle_model::testing::seeded;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn a_track_survives_being_text(hashes in prop::collection::vec(0..3u16, 0..50), junk in ".{0,12}") {
            let mut track = Track::default();
            hashes.iter().for_each(|&hash| track.push(hash));
            let read = Track::try_from(String::from(track)).unwrap();
            prop_assert_eq!(read.hashes().collect::<Vec<_>>(), hashes);
            prop_assert!(Track::try_from(junk + "?").is_err());
        }
    }
}
