//! The built-in components. Their doc comments are the inspector's tooltips.

mod animated;
mod emitter;
mod physical;
mod sprite;

pub use animated::*;
pub use emitter::*;
pub use physical::*;
pub use sprite::*;

use crate::sealed::Sealed;
use crate::tags::Tags;
use crate::{Asset, Color, Component, Field, Image, Model, Ray, Transform};
use glam::Vec2;

/// A component that is part of Rekindle, for [`Ctx::component`](crate::Ctx::component).
pub trait BuiltIn: Sealed + Component + Field + Default {}

/// The one table of built-in components, each with its key in scene files. It passes them to the
/// macro `$then`, by which the host gives them storage, a file format and a place in the inspector.
#[doc(hidden)]
#[macro_export]
macro_rules! __built_ins {
    ($then:ident) => {
        $then! {
            mesh: Mesh,
            sprite: Sprite,
            animator: Animator,
            parts: Parts,
            socket: Socket,
            emitter: Emitter,
            camera: Camera,
            light: Light,
            collider: Collider,
            body: Body,
            character: Character,
            joint: Joint,

            tags: Tags,
        }
    };
}

macro_rules! implement {
    ($($key:ident: $component:ident,)*) => {$(
        impl Component for $component {
            const NAME: &'static str = stringify!($component);

        }

        impl Sealed for $component {}
        impl BuiltIn for $component {}
    )*};
}

__built_ins!(implement);

/// What an entity looks like.
#[derive(Field, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// One metre across, about the entity's origin. A capsule is two metres tall. A plane lies
    /// flat, and a quad stands and faces +Z.
    pub shape: Shape,
    /// The colour of its surface. It tints a texture or a model.
    pub color: Color,
    /// A picture for its surface.
    pub texture: Asset<Image>,
    /// A model to show instead of the shape.
    pub model: Asset<Model>,
    /// Whether it ignores lights and casts no shadow, as in 2D.
    pub unlit: bool,
    /// How it covers what is behind it. Only `alpha` and `add` use the opacity of its colour.
    pub blend: Blend,
    /// How its texture is enlarged.
    pub filter: Filter,
}

/// The primitive shapes.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "a doc comment would be a tooltip that repeats the name")]
#[non_exhaustive]
pub enum Shape {
    Cube,
    Sphere,
    Capsule,
    Cylinder,
    Tube,
    Plane,
    Quad,
}

impl Shape {
    /// Every shape, for the editor.
    #[doc(hidden)]
    pub const ALL: &[Self] = &[
        Self::Cube,
        Self::Sphere,
        Self::Capsule,
        Self::Cylinder,
        Self::Tube,
        Self::Plane,
        Self::Quad,
    ];
}

impl Mesh {
    /// A shape in one colour.
    pub fn new(shape: Shape, color: Color) -> Self {
        let (texture, model, blend, filter) = Default::default();
        Self { shape, color, texture, model, unlit: false, blend, filter }
    }

    /// An unlit quad that shows `texture`.
    pub fn sprite(texture: impl Into<Asset<Image>>) -> Self {
        Self { texture: texture.into(), unlit: true, ..Self::new(Shape::Quad, Color::WHITE) }
    }
}

impl Default for Mesh {
    fn default() -> Self {
        Shape::Cube.into()
    }
}

impl From<Shape> for Mesh {
    fn from(shape: Shape) -> Self {
        Self::new(shape, Color::hex(0xc8ccd4))
    }
}

/// A point of view, along the entity's -Z. The game is seen through the oldest active one.
#[derive(Field, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// With perspective, far things look small. Orthographic is for 2D.
    pub projection: Projection,
    /// With perspective, the degrees from the bottom of the picture to its top.
    #[field(range = 5.0..=150.0)]
    pub field_of_view: f32,
    /// If orthographic, the metres from the bottom of the picture to its top.
    #[field(range = 0.1..)]
    pub height: f32,
    /// The colour behind everything.
    pub background: Color,
    /// The colour overhead, which fades to the background at the horizon.
    pub sky: Option<Color>,
    /// A panorama of 360 by 180 degrees, in place of those two.
    pub sky_image: Asset<Image>,
    /// The light from all around. Without it, that is a dim blue.
    pub ambient: Option<Color>,
    /// The metres at which fog hides things, or 0 for no fog.
    #[field(range = 0.0..)]
    pub fog: f32,
    /// Without it, fog has the background's colour.
    pub fog_color: Option<Color>,
}

/// How a [`Camera`] flattens the world.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`Camera::projection` describes them")]
#[non_exhaustive]
pub enum Projection {
    Perspective,
    Orthographic,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            projection: Projection::Perspective,
            field_of_view: 45.0,
            height: 10.0,
            background: Color::hex(0x1b1e25),
            sky: None,
            sky_image: Asset::default(),
            ambient: None,
            fog: 0.0,
            fog_color: None,
        }
    }
}

impl Camera {
    /// The ray through a point that is `offset` picture heights right of and above the middle.
    pub(crate) fn ray(&self, at: &Transform, offset: Vec2) -> Ray {
        let sideways = at.rotation * offset.extend(0.0);
        match self.projection {
            Projection::Orthographic => {
                Ray::new(at.position + sideways * self.height, at.forward())
            }
            Projection::Perspective => {
                let height = 2.0 * (self.field_of_view.clamp(1.0, 179.0).to_radians() / 2.0).tan();
                Ray::new(at.position, at.forward() + sideways * height)
            }
        }
    }
}

/// A source of light. A scene with no sun gets a default one.
#[derive(Field, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// A sun shines along the entity's -Z and casts shadows; a point shines all around.
    pub kind: LightKind,
    /// Its colour.
    pub color: Color,
    /// 1 is daylight.
    #[field(range = 0.0..=10.0)]
    pub intensity: f32,
    /// The metres at which a point's light has faded out.
    #[field(range = 0.0..)]
    pub reach: f32,
}

/// How a [`Light`] shines.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`Light::kind` describes them")]
#[non_exhaustive]
pub enum LightKind {
    Point,
    Sun,
}

impl Default for Light {
    fn default() -> Self {
        Self { kind: LightKind::Point, color: Color::WHITE, intensity: 1.0, reach: 8.0 }
    }
}
