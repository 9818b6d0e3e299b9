//! Hosts Rekindle behaviours in your own loop, with hot reload, fault recovery and seek.
//!
//! ```no_run
//! use rekindle_embed::{Error, Host};
//!
//! fn main() -> Result<(), Error> {
//!     rekindle_embed::init();
//!     let mut host = Host::open("my-game")?;
//!     host.service("double", |number: f32| number * 2.0);
//!     loop {
//!         match host.tick() {
//!             Ok(()) => host.entities().for_each(|it| println!("{:?}", it.transform())),
//!             Err(reason) => println!("{reason}"),
//!         }
//!         std::thread::sleep(host.tick_length());
//!     }
//! }
//! ```
//!
//! The behaviours run in a child process, a copy of your executable, so a crash in them never takes
//! your program down. The project is built with cargo, and again whenever a source file is saved.
#![warn(missing_docs)]

mod entity;
mod event;
mod host;

pub use entity::Entity;
pub use event::{Error, Event};
pub use host::{Host, init};
/// The SDK, for [`Transform`](rekindle::Transform), [`Mesh`](rekindle::Mesh) and the controls.
pub use rekindle;
