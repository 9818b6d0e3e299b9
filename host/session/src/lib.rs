//! One open project: its builds, its document, its play and history, Lua, and the protocol.
//!
//! A front end opens a [`Session`], sends it [`command`]s and reads its [`Event`]s. The session has
//! a thread of its own, so no front end ever waits for cargo or the runner. This crate is not a
//! stable API, and `docs/architecture.md` is its map.

pub mod check;
pub mod control;
pub mod project;

mod api;
mod author;
mod build;
mod collider_fit;
mod coordinator;
mod deferred;
mod document;
mod fault_record;
mod filing;
mod frontend;
mod history;
mod inquiry;
mod lua;
mod play;
mod recording;
mod runtime;
mod scripting;
mod session;
mod text_file;
mod timeline;
mod trial;
mod undo;
mod viewer;

pub use api::command::{self, AnyCommand};
pub use api::event::{DocumentStatus, Event, Reloaded, Span, State, Status, View};
pub use api::explanation::{Cause, Explanation};
pub use api::json::world_to_json;
pub use api::options::{Options, Role};
pub use api::reply::{Evaluation, Reply};
pub use api::table::Command;
pub use api::timeline::{Plot, Timeline, Trails};
pub use build::{BuildState, Progress, libraries_in};
pub use filing::Move;
pub use history::{Mark, MarkKind};
pub use recording::verdict::Verdict;
pub use recording::{Difference, Mismatch};
pub use rekindle_runner::{Fault, FaultKind};
pub use rekindle_world::{Cost, Pin};
pub use runtime::services::ServiceHandler;
pub use session::{Remote, Session, serve_if_child};

pub use text_file::read_art;
