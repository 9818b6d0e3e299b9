//! Colliders as lines.

use crate::ui::theme;
use glam::{Vec2, Vec3};
use rekindle_model::component::{ColliderShape, Solid};
use rekindle_model::presentation::Line;
use rekindle_model::snapshot::Snapshot;
use rekindle_player::outlines::Outlines;
use std::f32::consts::PI;

/// Of half a circle.
const SEGMENTS: usize = 16;
const MAX_LINES: usize = 1_000_000;

/// The colliders of the entities at these indices.
pub(super) fn colliders(
    snapshot: &Snapshot,
    outlines: &mut Outlines,
    indices: impl Iterator<Item = usize>,
) -> Vec<Line> {
    let shown = indices.filter_map(|index| {
        let (row, at) = (&snapshot.outline[index], snapshot.transforms[index]);
        Some((
            &row.built_ins,
            row.built_ins
                .collider
                .as_deref()
                .filter(|_| row.is_active && at.to_affine().is_finite())?,
            at,
        ))
    });
    let lines = shown.flat_map(|(built_ins, collider, at)| {
        let color = if collider.trigger { theme::TRIGGER } else { theme::COLLIDER }.to_array();
        let middle = at.transform_point(collider.center);
        let edges = match built_ins.mesh.as_ref().filter(|_| built_ins.has_modelled_collider()) {
            Some(mesh) => {
                let edges = outlines.of(mesh, collider.shape == ColliderShape::Convex);
                edges.iter().map(|ends| ends.map(|end| end * collider.size * at.scale)).collect()
            }
            None => edges(Solid::of(collider, at.scale)),
        };
        edges
            .into_iter()
            .map(move |ends| Line { ends: ends.map(|end| middle + at.rotation * end), color })
    });
    lines.take(MAX_LINES).collect()
}

fn edges(solid: Solid) -> Vec<[Vec3; 2]> {
    match solid {
        Solid::Box { half_size } => cuboid(half_size),
        Solid::Sphere { radius } => capsule(radius, 0.0),
        Solid::Capsule { radius, half_height } => capsule(radius, half_height),
        Solid::Cylinder { radius, half_height } => cylinder(radius, half_height),
    }
}

fn cuboid(half_size: Vec3) -> Vec<[Vec3; 2]> {
    let [x, y, z] = Vec3::AXES.map(|axis| axis * half_size);
    let parallel =
        |[along, a, b]: [Vec3; 3]| [a + b, a - b, b - a, -a - b].map(|it| [it - along, it + along]);
    [[x, y, z], [y, z, x], [z, x, y]].into_iter().flat_map(parallel).collect()
}

/// Two domes with their rims, and the four lines between them.
fn capsule(radius: f32, half_height: f32) -> Vec<[Vec3; 2]> {
    let [x, y, z] = Vec3::AXES.map(|axis| axis * radius);
    let top = Vec3::Y * half_height;
    let dome = |(middle, up): (Vec3, Vec3)| {
        [(x, up), (z, up), (x, z), (x, -z)].map(|(from, over)| arc(middle, from, over))
    };
    let domes = [(top, y), (-top, -y)].into_iter().flat_map(dome).flatten();
    domes.chain([x, -x, z, -z].map(|side| [side - top, side + top])).collect()
}

fn cylinder(radius: f32, half_height: f32) -> Vec<[Vec3; 2]> {
    let (x, z, top) = (Vec3::X * radius, Vec3::Z * radius, Vec3::Y * half_height);
    let rims =
        [top, -top].into_iter().flat_map(|middle| arc(middle, x, z).chain(arc(middle, x, -z)));
    rims.chain([x, -x, z, -z].map(|side| [side - top, side + top])).collect()
}

/// Half a circle about `middle`.
fn arc(middle: Vec3, from: Vec3, over: Vec3) -> impl Iterator<Item = [Vec3; 2]> {
    let point = move |step: usize| {
        let turned = Vec2::from_angle(PI * step as f32 / SEGMENTS as f32);
        middle + from * turned.x + over * turned.y
    };
    (0..SEGMENTS).map(move |step| [point(step), point(step + 1)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wireframe_spans_its_solid() {
        for (solid, reach) in [
            (Solid::Box { half_size: Vec3::new(1.0, 2.0, 3.0) }, Vec3::new(1.0, 2.0, 3.0)),
            (Solid::Sphere { radius: 2.0 }, Vec3::splat(2.0)),
            (Solid::Capsule { radius: 0.5, half_height: 1.0 }, Vec3::new(0.5, 1.5, 0.5)),
            (Solid::Cylinder { radius: 0.5, half_height: 1.0 }, Vec3::new(0.5, 1.0, 0.5)),
        ] {
            let points = edges(solid).into_iter().flatten();
            let [low, high] =
                points.fold([Vec3::ZERO; 2], |[low, high], it| [low.min(it), high.max(it)]);
            assert!(high.abs_diff_eq(reach, 1e-5) && low.abs_diff_eq(-reach, 1e-5), "{solid:?}");
        }
    }
}
