//! The runner's standard streams, which behaviours must not be able to garble.

use super::imp::files::{NULL_DEVICE, duplicate, redirect};
use std::fs::File;
use std::io;

const STDIN: i32 = 0;
const STDOUT: i32 = 1;
const STDERR: i32 = 2;

/// Takes stdin and stdout for the protocol. Behaviours then read nothing and print to stderr.
pub fn take_stdio() -> io::Result<(File, File)> {
    let (input, output) = (duplicate(io::stdin())?, duplicate(io::stdout())?);
    redirect(STDIN, &File::open(NULL_DEVICE)?)?;
    redirect(STDOUT, &duplicate(io::stderr())?)?;
    Ok((input, output))
}

/// Discards all that is printed while it lives.
pub struct Silence(File);

impl Silence {
    pub fn begin() -> io::Result<Self> {
        let silence = Self(duplicate(io::stderr())?);
        redirect_output(&File::options().write(true).open(NULL_DEVICE)?)?;
        Ok(silence)
    }
}

impl Drop for Silence {
    fn drop(&mut self) {
        // Both descriptors are open, so this cannot fail.
        let _ = redirect_output(&self.0);
    }
}

fn redirect_output(to: &File) -> io::Result<()> {
    redirect(STDOUT, to).and_then(|()| redirect(STDERR, to))
}
