//! The running game: [`Game`] is made from a scene, ticks, and is saved as a checkpoint.
//!
//! It knows of no process, thread, file or clock, and builds for wasm. Its behaviours are [`Code`],
//! loaded or linked in. It reports to a [`Monitor`], and asks an [`Environment`] for the rest.

mod boundary;
mod code;
mod environment;
mod failure;
mod game;
mod monitor;
mod operation;
mod report;
mod setup;
mod state;
mod systems;
mod writes;

pub use boundary::host::set_stray_log;
pub use code::Code;
pub use code::library::{LibraryEntry, PatchEntry};
pub use environment::{Environment, ServiceCall};
pub use failure::{Failure, Panic};
pub use game::Game;
pub use monitor::{Activity, Monitor};
pub use operation::{Operation, OutsideMessage};
pub use report::{Alarm, Cost, Effect, Hashing, Pin, Probe};
pub use report::{TickHash, TickOptions, TickReport, columns};
pub use setup::{GameSetup, Restore};

pub use systems::physics::collider_edges;
pub use writes::{HookCall, Watched, Write, Writer};
