//! Colliders and bodies, on rapier.

mod announce;
mod contacts;
mod dead_pairs;
mod gap;
mod joints;
mod mistakes;
mod moulds;
mod mover;
mod numbers;
mod query;
mod shape_swap;
mod slide;
mod step;
mod sweep;
mod sync;
mod volume;

pub use moulds::collider_edges;
