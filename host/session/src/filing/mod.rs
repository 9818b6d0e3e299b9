//! Keeps a project's files in order: lists them, and moves, deletes and imports them.

mod import;
mod listing;
mod mend;
mod paths;
mod step;
mod strays;

pub(crate) use import::{import, new_folder};
pub(crate) use listing::Listing;
pub(crate) use mend::{mentions_in_code, rewrites_for, rewrites_for_strays};
pub(crate) use paths::{check_moves, deletions, keep_originals, originals_of, plain_path};
pub use step::Move;
pub(crate) use step::{FileStep, Rewrite};
