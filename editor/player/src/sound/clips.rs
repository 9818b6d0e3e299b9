//! Decoded sound files, kept until they change.

use crate::file_cache::FileCache;
use crate::files::read_up_to;
use anyhow::{Context, Result, ensure};
use kira::sound::static_sound::StaticSoundData;
use std::io::Cursor;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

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
    read_up_to(project, path, MAX_FILE_BYTES)
        .and_then(|bytes| decode(bytes.into()))
        .map_err(|cause| format!("cannot play {path}: {cause:#}"))
}

fn decode(bytes: Arc<[u8]>) -> Result<StaticSoundData> {
    const DAMAGED: &str = "it is damaged, or not WAV, Ogg Vorbis, MP3 or FLAC";
    let file = || Cursor::new(Arc::clone(&bytes));
    // The decoders panic on some headers.
    let frames = cfg_select! {
        // kira cannot stream there, and the export has checked the sounds that scenes use.
        target_family = "wasm" => 0,
        _ => std::panic::catch_unwind(|| kira::sound::streaming::StreamingSoundData::from_cursor(file()))
            .map_or(0, |head| head.map_or(0, |head| head.num_frames())),
    };
    ensure!(
        (..=MAX_FRAMES).contains(&frames),
        "it has {frames} samples, and the limit is {MAX_FRAMES}"
    );
    let decoded = std::panic::catch_unwind(|| StaticSoundData::from_cursor(file()));
    let clip = decoded.ok().and_then(Result::ok).context(DAMAGED)?;
    ensure!(
        SAMPLE_RATES.contains(&clip.sample_rate),
        "it has {} samples a second",
        clip.sample_rate
    );
    ensure!(!clip.frames.is_empty(), "it has no samples");
    Ok(clip)
}
