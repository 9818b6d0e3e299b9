//! How large things are, and the colliders that are as large.

use crate::component::{Collider, ColliderShape, Solid, Sprite};
use glam::{UVec2, Vec2, Vec3, Vec4Swizzles};

/// That of a collider around something flat, in metres.
const MIN_THICKNESS: f32 = 0.01;

/// The corners of the box around some points.
pub fn box_around(points: impl Iterator<Item = Vec3>) -> Option<[Vec3; 2]> {
    points.map(|it| [it; 2]).reduce(|[low, high], [it, _]| [low.min(it), high.max(it)])
}

/// All eight corners of a box.
pub fn corners_of([low, high]: [Vec3; 2]) -> [Vec3; 8] {
    std::array::from_fn(|bits| Vec3::select([1, 2, 4].map(|bit| bits & bit > 0).into(), high, low))
}

/// The bottom left and the top right of a sprite in its entity's space, for an image of this many
/// pixels. A flip swaps them along its axis. Without an image it is a square.
pub fn sprite_corners(sprite: &Sprite, image: Option<UVec2>) -> [Vec2; 2] {
    let metres = image.map_or(Vec2::ONE, |image| {
        let size = sprite.region.map_or(image, |it| it.zw()).max(UVec2::ONE);
        let pixels = size.as_vec2() / sprite.grid.max(UVec2::ONE).as_vec2();
        pixels / sprite.pixels_per_metre.filter(|it| *it > 0.0).unwrap_or(pixels.y)
    });
    let flip = Vec2::from([sprite.flip_x, sprite.flip_y].map(|it| if it { -1.0 } else { 1.0 }));
    [-sprite.pivot, 1.0 - sprite.pivot].map(|share| share * metres * flip)
}

/// The `size` and `center` with which a collider fills a box in its entity's space.
pub fn fitted(collider: &Collider, [low, high]: [Vec3; 2]) -> [Vec3; 2] {
    let size = (high - low).max(Vec3::splat(MIN_THICKNESS));
    let fit = match collider.shape {
        ColliderShape::Convex | ColliderShape::Mesh => [Vec3::ONE, Vec3::ZERO],
        ColliderShape::Capsule => [size.with_y(size.y / 2.0), low.midpoint(high)],
        _ => [size, low.midpoint(high)],
    };
    fit.map(|vector| vector.map(|it| ((f64::from(it) * 1e4).round() / 1e4 + 0.0) as f32))
}

impl Solid {
    /// How far it reaches from its middle along each axis.
    pub fn reach(self) -> Vec3 {
        match self {
            Self::Box { half_size } => half_size,
            Self::Sphere { radius } => Vec3::splat(radius),
            Self::Capsule { radius, half_height } => {
                Vec3::new(radius, half_height + radius, radius)
            }
            Self::Cylinder { radius, half_height } => Vec3::new(radius, half_height, radius),
        }
    }
}
