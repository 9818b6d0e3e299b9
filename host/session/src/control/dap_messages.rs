//! The framing of the Debug Adapter Protocol: a `Content-Length`, an empty line, and JSON.

use serde_json::Value as Json;
use std::io::{self, BufRead, Read, Write};

const MAX_BODY_BYTES: u64 = 8 << 20;
const MAX_LINE_BYTES: u64 = 64 << 10;
const LENGTH: &str = "content-length:";

/// `None` at the end of the input. After an error, the next message is found by its header.
pub(super) fn read_message(input: &mut impl BufRead) -> Option<Result<Json, String>> {
    let (mut length, mut has_begun, mut line) = (None, false, Vec::new());
    while !(has_begun && line.trim_ascii().is_empty()) {
        // What is left of a body that was too long may run into the next header.
        let is_cut = !line.ends_with(b"\n");
        line.drain(..if is_cut { line.len().saturating_sub(2 * LENGTH.len()) } else { line.len() });
        input
            .by_ref()
            .take(MAX_LINE_BYTES)
            .read_until(b'\n', &mut line)
            .ok()
            .filter(|it| *it > 0)?;
        let text = String::from_utf8_lossy(&line).to_lowercase();
        has_begun |= !text.trim().is_empty();
        if let Some((_, number)) = text.rsplit_once(LENGTH) {
            length = number.trim().parse::<u64>().ok();
        }
    }
    Some(match length {
        None => Err("a message begins with `Content-Length: ` and a number".into()),
        Some(length) if length > MAX_BODY_BYTES => {
            Err(format!("a message may be at most {} MiB", MAX_BODY_BYTES >> 20))
        }
        Some(length) => {
            let mut body = vec![0; length as usize];
            input.read_exact(&mut body).ok()?;
            serde_json::from_slice(&body).map_err(|error| format!("a message is no JSON: {error}"))
        }
    })
}

pub(super) fn write_message(output: &mut impl Write, message: &Json) -> io::Result<()> {
    let body = message.to_string();
    output.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?;
    output.flush()
}
