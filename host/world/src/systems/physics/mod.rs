//! Colliders and bodies, on rapier.

mod announce;
mod contacts;
mod dead_pairs;
mod gap;
mod mistakes;
mod mover;
mod numbers;
mod query;
mod slide;
mod step;
mod sync;
