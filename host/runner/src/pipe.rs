//! How this executable talks to copies of itself: postcard frames, each after its length.

use postcard::ser_flavors::Size;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::io::{self, BufWriter, Read, Write};
use std::time::{Duration, Instant};

const LENGTH_BYTES: usize = size_of::<u32>();
const BUFFER_BYTES: usize = 64 << 10;
/// A longer frame gets room only as it arrives, since a sick process may claim any length.
const MAX_RESERVED_BYTES: u32 = 16 << 20;

const MOMENT: Duration = Duration::from_micros(100);

/// Asks again and again for a moment, and says whether that has paid. In a quick exchange, as with
/// a loop in Lua, a thread that sleeps takes longer to wake than its answer takes to come.
pub fn comes_soon(mut has_come: impl FnMut() -> bool) -> bool {
    let began = Instant::now();
    while !has_come() {
        if began.elapsed() > MOMENT {
            return false;
        }
        std::thread::yield_now();
    }
    true
}

pub fn write_frame(to: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let length =
        postcard::serialize_with_flavor(message, Size::default()).map_err(io::Error::other)?;
    // A checkpoint passes the buffer by, and so is not copied.
    let mut to = BufWriter::with_capacity((LENGTH_BYTES + length + 1).min(BUFFER_BYTES), to);
    to.write_all(&u32::try_from(length).map_err(io::Error::other)?.to_le_bytes())?;
    postcard::to_io(message, &mut to).map_err(io::Error::other)?.flush()
}

pub fn read_frame<T: DeserializeOwned>(from: &mut impl Read) -> io::Result<T> {
    let mut length = [0; LENGTH_BYTES];
    from.read_exact(&mut length)?;
    let length = u32::from_le_bytes(length);
    let mut frame = Vec::with_capacity(length.min(MAX_RESERVED_BYTES) as usize);
    from.take(length.into()).read_to_end(&mut frame)?;
    postcard::from_bytes(&frame).map_err(io::Error::other)
}
