//! The samples, each with a scene in `scenes/`. Press Play, change any of these files, and save.

// The orrery of `main.toml`.
mod bouncer;
mod follower;
mod spinner;
mod wave;

// A game each.
mod arena;
mod gap;
mod guard;
mod platformer;

// Parts for any game, which speak only in messages.
mod breadcrumbs;
mod health;

rekindle::export!();
