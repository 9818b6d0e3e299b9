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

// The built-in components derive `Field` as a user's structs do.
extern crate self as rekindle;

mod animation;
mod asset;
mod behaviour;
mod color;
mod components;
mod coroutine;
mod ctx;
mod ease;
mod entity;
mod export;
mod field;
mod handle;
mod hud;
mod input;
mod log;
mod menu;
mod message;
mod physics;
mod registry;
mod rng;
mod sealed;
mod shell;
mod sound;
mod tags;
mod timer;
mod transform;

pub use animation::Animation;
pub use asset::{Asset, AssetKind, Font, Image, Model, Prefab, Scene, Sound, Text};
pub use behaviour::{Behaviour, Global};
pub use color::Color;
pub use components::*;
pub use coroutine::{Co, Routine, Task, Winner};
pub use ctx::{Ctx, Spawnable};
pub use ease::Ease;
pub use entity::{Component, Entity, Ref};
pub use field::Field;
pub use glam;
pub use hud::{Anchor, Hud};
pub use input::{Control, Input, Key, Mouse, Pad};
pub use menu::Menu;
pub use message::{Address, Message, Subscriptions, Topic};
pub use physics::{Collision, Hit, Query, Ray, Slide};
pub use rekindle_derive::{Field, behaviour, global, routine};
pub use rng::{RandomRange, Rng};
pub use shell::Cursor;
pub use sound::Voice;
pub use timer::{Timer, UnscaledTimer};
pub use transform::Transform;

/// All that a behaviour usually needs: `use rekindle::prelude::*;`.
// It gains no names. One would clash with a user's own that comes through another `*`.
pub mod prelude {
    pub use crate::{Anchor, Collision, Key, Mouse, Pad, Ray};
    pub use crate::{Asset, Image, Model, Prefab, Scene, Sound, Text};
    pub use crate::{Behaviour, Color, Ctx, Entity, Field, Ref, Timer, Transform};
    pub use crate::{Body, BodyKind, Camera, Collider, ColliderShape, Light, Mesh, Shape};
    pub use crate::{Co, Message, Subscriptions, Task, Topic, Winner};
    pub use crate::{behaviour, debug, error, global, info, routine, warn};
    pub use glam::{EulerRot, IVec2, IVec3, IVec4, Quat, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};
    pub use glam::{FloatExt as _, Vec2Swizzles as _, Vec3Swizzles as _, vec2, vec3, vec4};
    pub use std::collections::{BTreeMap, BTreeSet, VecDeque};
    pub use std::time::Duration;
}

/// What the macros expand to, and what the host shares. Any release may change it.
#[doc(hidden)]
pub mod __private {
    pub use crate::behaviour::{Access, Reflect, Visit};
    pub use crate::coroutine::{Owned, RoutineClass, routine};
    pub use crate::export::{Class, Implementation, LINKED, index_of, register};
    pub use crate::export::{Patching, Place, left_out, register_guest, register_hooks};
    pub use crate::export::{entity_from_abi, entity_to_abi, with_ctx};
    pub use crate::field::{DefaultOf, Member, NoDefault, Reader, Serde, Types, Variant};
    pub use crate::field::{NoTarget, TargetOf, foreign_default, row};
    pub use crate::handle::intern;
    pub use crate::input::control_names;
    pub use crate::log::log;
    pub use crate::tags::Tags;
    pub use rekindle_abi as abi;
    pub use rekindle_derive::{guest, guest_global, hooks_only, link_dependencies};
}
