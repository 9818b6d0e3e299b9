//! Makes a folder that plays a game without Rust: on this system, on Windows, or in a browser.
//!
//! Rekindle carries the sources of its players. The first export for a target compiles one, and
//! later ones find it in the user's cache.

mod cargo;
mod desktop;
mod licences;
mod players;
mod shipment;
mod sources;
mod target;
mod wasm;
mod web;

pub use shipment::{Checked, Exported};
pub use target::Target;

use anyhow::Result;
use rekindle_session::project::Project;
use shipment::Shipment;
use std::path::Path;

/// Cargo's progress goes to stderr.
pub fn export(
    project: &Project,
    checked: &Checked,
    target: &Target,
    out: &Path,
) -> Result<Exported> {
    let shipment = Shipment::new(project, checked, target)?;
    if target.is_web() { web::export(shipment, out) } else { desktop::export(shipment, out) }
}
