//! A small orrery. Press Play, change any of these files, and save.

mod bouncer;
mod follower;
mod spinner;
mod wave;

rekindle::export!();
