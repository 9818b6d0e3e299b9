//! Colliders and bodies, on rapier.

mod contacts;
mod numbers;
mod query;
mod step;
mod sync;
