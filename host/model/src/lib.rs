//! The data that the document and the running game have in common: values, schemas, scenes, edits,
//! input, components and views. It does no I/O. `docs/architecture.md` is its map.

pub mod animation;
mod as_field;
pub mod built_ins;
pub mod catalog;
pub mod component;
pub mod diagnostic;
pub mod edit;
pub mod extract;
pub mod filter;
pub mod geometry;
pub mod gltf;
pub mod input;
pub mod mixed;
pub mod presentation;
mod preview;
pub mod relocation;
pub mod scene;
pub mod schema;
pub mod service;
pub mod settings;
pub mod snapshot;
pub mod snapshot_update;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
pub mod value;
pub mod view;
