//! Turns what behaviours print into a bounded flow of log lines.

use rekindle_model::diagnostic::Level;
use rekindle_model::diagnostic::LogLine;
use std::io::{BufRead, BufReader, Read};
use std::time::{Duration, Instant};

const MAX_LINE_BYTES: u64 = 4096;
const MAX_LINES_PER_SECOND: u32 = 1000;

/// Reads to the end, and never slows the printer down by more than the allowed lines take.
pub(crate) fn drain(printed: impl Read, log: impl Fn(LogLine)) {
    let say = |level, message| log(LogLine::new(level, message));
    let mut printed = BufReader::with_capacity(64 << 10, printed);
    let mut line = Vec::new();
    let (mut second, mut count) = (Instant::now(), 0u32);
    while printed.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).is_ok_and(|n| n > 0) {
        if second.elapsed() >= Duration::from_secs(1) {
            (second, count) = (Instant::now(), 0);
        }
        if count < MAX_LINES_PER_SECOND {
            say(Level::Info, String::from_utf8_lossy(line.trim_ascii_end()).into_owned());
        } else if count == MAX_LINES_PER_SECOND {
            let message = format!("over {count} printed lines in one second: the rest are dropped");
            say(Level::Warning, message);
        }
        count = count.saturating_add(1);
        line.clear();
    }
}
