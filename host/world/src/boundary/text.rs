//! A library's text, at a length that is fit to show.

use rekindle_abi::RkStr;

const MAX_TEXT_BYTES: usize = 16 << 10;

/// # Safety
/// As for [`RkBytes::get`].
pub(crate) unsafe fn text(text: RkStr) -> String {
    // SAFETY: passed on to the caller.
    let bytes = unsafe { text.get() };
    let ellipsis = if bytes.len() > MAX_TEXT_BYTES { "…" } else { "" };
    String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_TEXT_BYTES)]).into_owned() + ellipsis
}
