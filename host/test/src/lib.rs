//! Unit tests for Rekindle behaviours. A [`TestWorld`] is the real game, with scenes, prefabs,
//! physics, input, messages and coroutines, inside the test's own thread.
//!
//! ```
//! use rekindle::prelude::*;
//! use rekindle_test::TestWorld;
//!
//! #[behaviour]
//! pub struct Jumper {
//!     jumps: u32,
//! }
//!
//! impl Behaviour for Jumper {
//!     fn update(&mut self, ctx: &mut Ctx, _: f32) {
//!         self.jumps += u32::from(ctx.input().pressed("jump"));
//!     }
//! }
//!
//! let mut world = TestWorld::new();
//! let hero = world.spawn_with::<Jumper>(Vec3::ZERO);
//! world.press(Key::Space);
//! world.step(60);
//! assert_eq!(world.get::<Jumper>(hero).jumps, 1);
//! ```

mod host;
mod project;
mod setup;
mod world;

pub use setup::TestSetup;
pub use world::TestWorld;
