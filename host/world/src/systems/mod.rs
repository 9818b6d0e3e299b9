//! What a [`Game`](crate::Game) does. Each file adds the methods for one job.

mod access;
mod apply;
mod bind;
mod checkpoint;
mod deliver;
mod edits;
mod find;
mod input;
mod inspect;
mod lifecycle;
mod observe;
mod physics;
mod saves;
mod scenes;
mod select;
mod services;
mod settle;
mod show;
mod snapshot;
mod spawn;
mod stamps;
mod subscribe;
mod tasks;
mod tick;
mod warn;
