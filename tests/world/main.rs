//! The rules of the game, tested in process: the real world with the behaviours linked in.
//!
//! All modules make one library, so each behaviour here needs a name of its own.
#![allow(clippy::unwrap_used, unreachable_pub, reason = "tests")]

mod animation;
mod boundary;
mod entities;
mod following;
mod input;
mod large;
mod menus;
mod messages;
mod moved_fields;
mod particles;
mod physics;
mod saves_serde;
mod shell;
mod sounds;
mod support;
mod test_world;
mod traits;
mod unscaled;
