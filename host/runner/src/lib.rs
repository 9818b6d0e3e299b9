//! The disposable process that loads the user's library and runs the game, a session's handle to
//! it, and all that depends on the operating system.

mod black_box;
mod client;
mod environment;
mod fault;
mod library_thread;
mod mapping;
pub mod os;
mod output;
pub mod pipe;
mod protocol;
mod server;
mod symbols;
mod uplink;

pub use client::{Runner, RunnerOptions};
pub use fault::{Cause, Fault, FaultKind, RawFault, SourceFiles};
pub use mapping::PATCHING;
pub use os::own_executable;
pub use protocol::{Answer, Edited, LibraryFiles, Limits, Message, Playback, Request};
pub use server::{SUBCOMMAND, main};
pub use symbols::sets_no_logger;
