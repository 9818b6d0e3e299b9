//! A session's runners, and waiting for them.

pub(crate) mod connection;
pub(crate) mod divergence;
mod models;
pub(crate) mod own;
pub(crate) mod services;
pub(crate) mod spare;
