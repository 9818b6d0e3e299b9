//! Write game behaviours in Rust that reload while the game plays.
//!
//! ```
//! use rekindle::prelude::*;
//!
//! rekindle::export!(); // once, in lib.rs
//!
//! /// Turns its entity about the vertical axis.
//! #[behaviour]
//! pub struct Spinner {
//!     /// Degrees per second.
//!     #[field(default = 90.0, range = 0.0..=720.0)]
//!     pub speed: f32,
//! }
//!
//! impl Behaviour for Spinner {
//!     fn update(&mut self, ctx: &mut Ctx, dt: f32) {
//!         ctx.transform_mut().rotate_y((self.speed * dt).to_radians());
//!     }
//! }
//! ```
//!
//! [`Behaviour`] lists the hooks, [`Ctx`] is the way to the world, and [`Field`](trait@Field) says
//! what a behaviour may hold.

mod behaviour;
mod color;
mod ctx;
mod entity;
mod export;
mod field;
mod log;
mod rng;
mod timer;
mod transform;

pub use behaviour::Behaviour;
pub use color::Color;
pub use ctx::Ctx;
pub use entity::{Component, Entity, Mesh, Ref};
pub use field::Field;
pub use glam;
pub use rekindle_derive::{Field, behaviour};
pub use rng::{RandomRange, Rng};
pub use timer::Timer;
pub use transform::Transform;

/// All that a behaviour usually needs: `use rekindle::prelude::*;`.
pub mod prelude {
    pub use crate::{Behaviour, Color, Ctx, Entity, Field, Mesh, Ref, Timer, Transform};
    pub use crate::{behaviour, debug, error, info, warn};
    pub use glam::{EulerRot, IVec2, IVec3, IVec4, Quat, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};
    pub use glam::{FloatExt as _, Vec2Swizzles as _, Vec3Swizzles as _, vec2, vec3, vec4};
    pub use std::collections::{BTreeMap, BTreeSet, VecDeque};
    pub use std::time::Duration;
}

/// What the macros expand to. Any release may change it.
#[doc(hidden)]
pub mod __private {
    pub use crate::behaviour::{Access, Reflect};
    pub use crate::export::{Class, LIBRARY};
    pub use crate::field::{DefaultOf, Member, NoDefault, Reader, Serde, Types, Variant};
    pub use crate::field::{foreign_default, ranged};
    pub use crate::log::log;
    pub use inventory::submit;
    pub use rekindle_abi as abi;
}
