//! Watches a project and builds it, on a thread of its own.

mod artifact;
mod builder;
mod builds;
mod cargo;
mod dep_info;
mod diagnostics;
mod events;
mod inputs;
mod layout;
mod ledger;
mod loaded;
mod native;
mod scripts;
mod sources;
mod stale;
mod watch;
mod worker;

pub(crate) use artifact::Artifact;
pub(crate) use builder::Builder;
pub use builds::BuildState;
pub(crate) use builds::{BuildNews, Builds};
pub(crate) use events::BuildEvent;
pub use events::Progress;
pub(crate) use layout::Profile;
pub(crate) use loaded::Build;
