//! Everything that depends on the operating system. It is written for Unix and tested on Linux.

mod process;
mod signals;
mod tether;

pub use process::own_executable;
pub(crate) use process::*;
pub(crate) use signals::*;
pub(crate) use tether::Tether;
