//! Turns sprites and particles into quads.

use super::gpu::{ADDS, KEEPS_ALPHA, Quad};
use super::library::Library;
use super::plan::{Blended, Plan, append};
use super::shot::Shot;
use super::textures::Base;
use crate::background::Loaded;
use glam::{UVec2, Vec2, Vec3, Vec3A, Vec4, Vec4Swizzles};
use rekindle::{Blend, Filter, Sprite};
use rekindle_model::animation::Particle;
use rekindle_model::diagnostic::Level;
use rekindle_model::geometry::fit::sprite_corners;
use rekindle_model::snapshot::Snapshot;
use std::sync::Arc;

/// A sprite's frame.
pub(super) struct Cell {
    base: Arc<Base>,
    /// As [`Quad::cell`].
    part: [f32; 4],
    /// Its bottom left and top right, in the entity's space. A flip swaps them along its axis.
    corners: [Vec2; 2],
}

impl Cell {
    /// `None` while its image is being read. Without an image it is a square.
    pub(super) fn of(library: &mut Library, sprite: &Sprite) -> Option<Self> {
        let (base, grid, region) = match library.image(sprite.image, false) {
            Loaded::Ready(base) => (base, sprite.grid.max(UVec2::ONE), sprite.region),
            Loaded::Pending => return None,
            Loaded::Failed => {
                let base = Arc::clone(if sprite.image.is_set() {
                    &library.missing
                } else {
                    &library.white
                });
                return Some(Self {
                    base,
                    part: [0.0, 0.0, 1.0, 1.0],
                    corners: sprite_corners(sprite, None),
                });
            }
        };
        let (start, size) = region.map_or((UVec2::ZERO, base.size), |it| (it.xy(), it.zw()));
        if start.saturating_add(size).cmpgt(base.size).any() || size.min_element() == 0 {
            let (path, UVec2 { x, y }) = (sprite.image.path(), base.size);
            library.complain(Level::Warning, format!("a sprite's `region` is empty or reaches outside {path}, which has {x}×{y} pixels"));
        } else if size % grid != UVec2::ZERO {
            let (path, UVec2 { x, y }) = (sprite.image.path(), size);
            library.complain(Level::Warning, format!("a sprite's `grid` does not divide {x}×{y} pixels of {path} evenly: correct it, or set a `region`"));
        }
        let (pixels, whole) =
            (size.max(UVec2::ONE).as_vec2() / grid.as_vec2(), base.size.as_vec2());
        let place = UVec2::new(sprite.frame % grid.x, sprite.frame / grid.x % grid.y);
        let top_left = start.as_vec2() + pixels * place.as_vec2();
        let part = Vec4::from((top_left / whole, (top_left + pixels) / whole)).into();
        Some(Self { part, corners: sprite_corners(sprite, Some(base.size)), base })
    }

    /// `point` is in the entity's space. `None` if it is outside the frame.
    pub(super) fn is_painted_at(&self, point: Vec2) -> Option<bool> {
        let ([from, to], [left, top, right, bottom]) = (self.corners, self.part);
        let share = Some((point - from) / (to - from))
            .filter(|it| it.cmpge(Vec2::ZERO).all() && it.cmple(Vec2::ONE).all())?;
        let at = Vec2::new(left, bottom) + share * Vec2::new(right - left, top - bottom);
        Some(self.base.coverage.as_ref().is_none_or(|it| it.is_painted(at)))
    }

    pub(super) fn bounds(&self) -> [Vec3; 2] {
        let [a, b] = self.corners;
        [a.min(b).extend(0.0), a.max(b).extend(0.0)]
    }
}

fn flags_of(blend: Blend) -> u32 {
    match blend {
        Blend::Alpha => KEEPS_ALPHA,
        Blend::Add => KEEPS_ALPHA | ADDS,
        _ => 0,
    }
}

#[inline]
fn to_bytes(color: Vec4) -> [u8; 4] {
    // Adding 2^23 rounds a number into its lowest bits, several times faster than a cast.
    let rounded = color.max(Vec4::ZERO).min(Vec4::ONE) * 255.0 + 8_388_608.0;
    rounded.to_array().map(|part| part.to_bits() as u8)
}

pub(super) fn plan_sprites(
    plan: &mut Plan,
    library: &mut Library,
    snapshot: &Snapshot,
    shot: &Shot,
) {
    for (index, sprite, transform) in snapshot.with(|it| it.sprite.as_deref()) {
        let Some(cell) = Cell::of(library, sprite) else { continue };
        let (place, [from, to]) = (transform.to_affine(), cell.corners);
        let quad = Quad {
            middle: place.transform_point3(from.midpoint(to).extend(0.0)),
            right: (place.x_axis * (to.x - from.x)).into(),
            up: (place.y_axis * (to.y - from.y)).into(),
            cell: cell.part,
            color: to_bytes(sprite.color.to_array().into()),
            flags: flags_of(sprite.blend),
        };
        plan.add_blended(
            sprite.order,
            &shot.eye,
            transform.position,
            Blended::Sprite(cell.base.with(sprite.filter).clone(), quad),
        );
        if shot.selected.binary_search(&index).is_ok() {
            plan.mark_selected(place, cell.bounds());
        }
    }
}

pub(super) fn plan_particles(
    plan: &mut Plan,
    library: &mut Library,
    snapshot: &Snapshot,
    shot: &Shot,
) {
    let Some(animation) = &snapshot.animation else { return };
    let time = animation.time - animation.dt * f64::from(snapshot.lag);
    let [right, up, back] = Vec3A::AXES.map(|axis| shot.eye.rotation * axis);
    let (mut particles, mut order) = (Vec::<Particle>::new(), Vec::<u64>::new());
    for plume in &animation.plumes {
        let base = match library.image(plume.emitter.image, false) {
            Loaded::Ready(base) => base,
            Loaded::Pending => continue,
            Loaded::Failed => Arc::clone(&library.dot),
        };
        particles.clear();
        plume.particles(time, |particle| particles.push(particle));
        let (flags, tallness) =
            (flags_of(plume.emitter.blend), base.size.y as f32 / base.size.x as f32);
        let quad = |&Particle { position, across, color }: &Particle| Quad {
            middle: position.into(),
            right: (right * across.x + up * across.y).into(),
            up: ((up * across.x - right * across.y) * tallness).into(),
            cell: [0.0, 0.0, 1.0, 1.0],
            color: to_bytes(color),
            flags,
        };
        // Light adds up the same in any order.
        let range = if plume.emitter.blend == Blend::Add {
            append(&mut plan.quads, particles.iter().map(quad))
        } else {
            order.clear();
            order.extend(
                particles.iter().zip(0..).map(|(it, index)| {
                    u64::from(ordered_bits(it.position.dot(back))) << 32 | index
                }),
            );
            order.sort_unstable();
            append(&mut plan.quads, order.iter().map(|&key| quad(&particles[key as u32 as usize])))
        };
        if !range.is_empty() {
            let middle =
                particles.iter().map(|it| it.position).sum::<Vec3A>() / particles.len() as f32;
            plan.add_blended(
                plume.emitter.order,
                &shot.eye,
                middle.into(),
                Blended::Particles(base.with(Filter::Auto).clone(), range),
            );
        }
    }
}

/// They compare as the numbers do.
#[inline]
fn ordered_bits(number: f32) -> u32 {
    let bits = number.to_bits();
    bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31)
}
