//! Decoded sound files, kept until they change.

use anyhow::{Context, Result, ensure};
use kira::sound::static_sound::StaticSoundData;
use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const MAX_FILE_BYTES: u64 = 64 << 20;
const SAMPLE_RATES: RangeInclusive<u32> = 1000..=384_000;

/// When a file was written, and its length.
type Stamp = Option<(SystemTime, u64)>;

pub(super) struct Clips {
    project: PathBuf,
    /// By path, with `None` for a file that cannot be read.
    known: HashMap<String, (Stamp, Option<StaticSoundData>)>,
}

impl Clips {
    pub(super) fn new(project: PathBuf) -> Self {
        Self { project, known: HashMap::new() }
    }

    /// `warn` hears of each version of a damaged file once.
    pub(super) fn get(&mut self, path: &str, warn: impl FnOnce(String)) -> Option<StaticSoundData> {
        let file = self.project.join(path);
        let stamp = file.metadata().and_then(|it| Ok((it.modified()?, it.len()))).ok();
        if self.known.get(path).is_none_or(|(known, _)| *known != stamp) {
            let clip =
                decode(&file).map_err(|cause| warn(format!("cannot play {path}: {cause:#}")));
            self.known.insert(path.to_owned(), (stamp, clip.ok()));
        }
        self.known[path].1.clone()
    }
}

fn decode(file: &Path) -> Result<StaticSoundData> {
    const DAMAGED: &str = "it is damaged, or neither WAV nor Ogg Vorbis";
    ensure!(
        file.metadata()?.len() <= MAX_FILE_BYTES,
        "it is larger than {} MiB",
        MAX_FILE_BYTES >> 20
    );
    // The decoders panic on some headers.
    let decoded = std::panic::catch_unwind(|| StaticSoundData::from_file(file));
    let clip = decoded.ok().context(DAMAGED)?.context(DAMAGED)?;
    ensure!(
        SAMPLE_RATES.contains(&clip.sample_rate),
        "it has {} samples a second",
        clip.sample_rate
    );
    ensure!(!clip.frames.is_empty(), "it has no samples");
    Ok(clip)
}
