/// Borrowed bytes. `ptr` may be null if `len` is 0.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct RkBytes {
    /// The first byte.
    pub ptr: *const u8,
    /// The number of bytes.
    pub len: usize,
}

/// Borrowed UTF-8 text, with no terminator.
pub type RkStr = RkBytes;

impl RkBytes {
    /// Points at `bytes`, which must outlive every use of the result.
    pub const fn new(bytes: &[u8]) -> Self {
        Self { ptr: bytes.as_ptr(), len: bytes.len() }
    }

    /// Points at `text`, which must outlive every use of the result.
    pub const fn text(text: &str) -> Self {
        Self::new(text.as_bytes())
    }

    /// The bytes pointed at.
    ///
    /// # Safety
    /// As for [`array()`].
    pub unsafe fn get<'a>(self) -> &'a [u8] {
        // SAFETY: passed on to the caller.
        unsafe { array(self.ptr, self.len) }
    }
}

/// A C array as a slice. Unlike a slice, an empty array may be null.
///
/// # Safety
/// Unless it is null, `first` points at `count` items that stay unchanged for `'a`.
pub unsafe fn array<'a, T>(first: *const T, count: usize) -> &'a [T] {
    if first.is_null() {
        return &[];
    }
    // SAFETY: not null, and the caller vouches for the rest.
    unsafe { core::slice::from_raw_parts(first, count) }
}
