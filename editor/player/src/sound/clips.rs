//! Decoded sound files, kept until they change.

use crate::file_cache::FileCache;
use anyhow::{Context, Result, ensure};
use kira::sound::static_sound::StaticSoundData;
use kira::sound::streaming::StreamingSoundData;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

const MAX_FILE_BYTES: u64 = 64 << 20;
/// Ten minutes at 48 kHz. A small Ogg file can hold hours.
const MAX_FRAMES: usize = 28_800_000;
const SAMPLE_RATES: RangeInclusive<u32> = 1000..=384_000;

pub(super) struct Clips {
    pub project: PathBuf,
    known: FileCache<StaticSoundData>,
}

impl Clips {
    pub(super) fn new(project: PathBuf) -> Self {
        Self { project, known: FileCache::default() }
    }

    /// `warn` hears of each version of a damaged file once.
    pub(super) fn get(&mut self, path: &str, warn: impl FnOnce(String)) -> Option<StaticSoundData> {
        self.known.refresh(&self.project);
        self.known.get(path, |project| read_sound(project, path).map_err(warn).ok())
    }
}

/// The error names the file.
pub fn read_sound(project: &Path, path: &str) -> Result<StaticSoundData, String> {
    decode(&project.join(path)).map_err(|cause| format!("cannot play {path}: {cause:#}"))
}

fn decode(file: &Path) -> Result<StaticSoundData> {
    const DAMAGED: &str = "it is damaged, or not WAV, Ogg Vorbis, MP3 or FLAC";
    ensure!(
        file.metadata()?.len() <= MAX_FILE_BYTES,
        "it is larger than {} MiB",
        MAX_FILE_BYTES >> 20
    );
    // The decoders panic on some headers.
    let head = std::panic::catch_unwind(|| StreamingSoundData::from_file(file));
    let frames = head.ok().and_then(Result::ok).map_or(0, |head| head.num_frames());
    ensure!(frames <= MAX_FRAMES, "it has {frames} samples, and the limit is {MAX_FRAMES}");
    let decoded = std::panic::catch_unwind(|| StaticSoundData::from_file(file));
    let clip = decoded.ok().and_then(Result::ok).context(DAMAGED)?;
    ensure!(
        SAMPLE_RATES.contains(&clip.sample_rate),
        "it has {} samples a second",
        clip.sample_rate
    );
    ensure!(!clip.frames.is_empty(), "it has no samples");
    Ok(clip)
}
