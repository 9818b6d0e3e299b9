//! Everything that depends on the operating system. It is written for Unix and tested on Linux.

mod debugger;
mod process;
mod signals;
mod socket;
mod tether;

pub(crate) use debugger::{is_at_breakpoint, is_debugged, welcome_debuggers};
pub use process::own_executable;
pub(crate) use process::*;
pub(crate) use signals::*;
pub use socket::LocalStream;
pub(crate) use socket::{LocalListener, connect, listen};
pub(crate) use tether::Tether;
