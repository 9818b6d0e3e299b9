//! The disposable process that loads the user's library and runs the world, and the editor's
//! handle to it.

mod client;
mod fault;
mod generation;
mod output;
mod protocol;
mod server;
mod symbols;
mod uplink;

pub use crate::os::own_executable;
pub(crate) use client::{Runner, RunnerOptions};
pub(crate) use fault::{Cause, Wreck};
pub use fault::{Fault, FaultKind};
pub(crate) use protocol::{Answer, Message, Playback, Request};
pub use server::{SUBCOMMAND, main};
