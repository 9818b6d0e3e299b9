//! The triangles of the primitive shapes, anticlockwise from outside.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, vec2};
use rekindle::Shape;
use std::f32::consts::{FRAC_PI_2, TAU};

const SEGMENTS: usize = 40;
const RADIUS: f32 = 0.5;
const BORE: f32 = 0.35;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
}

/// A point of an outline to spin about Y: its radius and height, and its normal.
type Point = (Vec2, Vec2);

pub fn triangles(shape: Shape) -> Vec<Vertex> {
    let (low, high) = (vec2(RADIUS, -0.5), vec2(RADIUS, 0.5));
    match shape {
        Shape::Plane => face(Vec3::Y, 0.0).to_vec(),
        Shape::Quad => face(Vec3::Z, 0.0).to_vec(),
        Shape::Sphere => spin(&rounded(0.0)),
        Shape::Capsule => spin(&rounded(0.5)),
        Shape::Cylinder => spin_sharp(&[low.with_x(0.0), low, high, high.with_x(0.0)]),
        Shape::Tube => {
            spin_sharp(&[low.with_x(BORE), low, high, high.with_x(BORE), low.with_x(BORE)])
        }
        _ => Vec3::AXES.into_iter().flat_map(|it| [it, -it]).flat_map(|it| face(it, 0.5)).collect(),
    }
}

/// A picture on it is upright, or on a level one has its top towards -Z.
fn face(normal: Vec3, distance: f32) -> [Vertex; 6] {
    let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z * normal.y };
    quad([Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO].map(|uv| Vertex {
        position: normal * distance + up.cross(normal) * (uv.x - 0.5) + up * (0.5 - uv.y),
        normal,
        uv,
    }))
}

fn quad([a, b, c, d]: [Vertex; 4]) -> [Vertex; 6] {
    [a, b, c, a, c, d]
}

/// Two quarter circles, each `gap` from the middle.
fn rounded(gap: f32) -> Vec<Point> {
    let steps = SEGMENTS / 4;
    let quarter = move |(start, height): (f32, f32)| {
        (0..=steps).map(move |step| {
            let normal = Vec2::from_angle(start + FRAC_PI_2 * step as f32 / steps as f32);
            (normal * RADIUS + Vec2::Y * height, normal)
        })
    };
    [(-FRAC_PI_2, -gap), (0.0, gap)].into_iter().flat_map(quarter).collect()
}

fn spin_sharp(corners: &[Vec2]) -> Vec<Vertex> {
    let side = |&[from, to]: &[Vec2; 2]| {
        let normal = -(to - from).perp().normalize();
        spin(&[(from, normal), (to, normal)])
    };
    corners.array_windows().flat_map(side).collect()
}

/// A picture wraps once around it, with its middle towards +Z, and lies flat on a level part.
fn spin(outline: &[Point]) -> Vec<Vertex> {
    let is_level = outline.iter().all(|(_, normal)| normal.x == 0.0);
    let length_to =
        |end: usize| outline[..=end].array_windows().map(|[a, b]| a.0.distance(b.0)).sum::<f32>();
    let (first, last) = (outline[0].0, outline.len() - 1);
    let vertex = |index: usize, segment: usize| {
        let ((point, normal), around) = (outline[index], segment as f32 / SEGMENTS as f32);
        let (sin, cos) = (TAU * (around - 0.5)).sin_cos();
        let turn = |flat: Vec2| Vec3::new(flat.x * sin, flat.y, flat.x * cos);
        let (position, along) = (turn(point), length_to(index) / length_to(last));
        let uv = if is_level {
            vec2(position.x, position.z * normal.y) + 0.5
        } else {
            vec2(around, if first.y < 0.0 { 1.0 - along } else { along })
        };
        Vertex { position, normal: turn(normal), uv }
    };
    let band = |low: usize| {
        let high = low + 1;
        (0..SEGMENTS).flat_map(move |at| {
            quad([vertex(low, at), vertex(low, at + 1), vertex(high, at + 1), vertex(high, at)])
        })
    };
    (0..last).flat_map(band).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_is_upright_and_not_mirrored_from_the_front_of_every_shape() {
        for &shape in Shape::ALL {
            let vertices = triangles(shape);
            let facing = if shape == Shape::Plane { Vec3::Y } else { Vec3::Z };
            let flat = |it: &Vertex| vec2(it.position.x, it.position.dot(Vec3::X.cross(facing)));
            let is_front = |it: &&[Vertex; 3]| {
                it.iter().all(|it| {
                    it.normal.dot(facing) > 0.5 && it.position.z > -0.1 || facing == Vec3::Y
                })
            };
            let front: Vec<_> = vertices.as_chunks().0.iter().filter(is_front).collect();
            assert!(!front.is_empty(), "{shape:?}");
            for [a, b, c] in front {
                let area = (flat(b) - flat(a)).perp_dot(flat(c) - flat(a));
                assert!(area * (b.uv - a.uv).perp_dot(c.uv - a.uv) >= 0.0, "{shape:?} is mirrored");
                let drop = (flat(c).y - flat(a).y) * (c.uv.y - a.uv.y);
                assert!(area.abs() < 1e-6 || drop > 0.0, "{shape:?} is not upright");
            }
        }
    }

    #[test]
    fn every_triangle_faces_its_normal_and_fills_the_box() {
        for &shape in Shape::ALL {
            let vertices = triangles(shape);
            for [a, b, c] in vertices.as_chunks().0 {
                let facing = (b.position - a.position).cross(c.position - a.position);
                assert!(facing.dot(a.normal) > -1e-6, "{shape:?}");
            }
            let reach = vertices.iter().fold(Vec3::ZERO, |reach, it| reach.max(it.position.abs()));
            let height = match shape {
                Shape::Plane => 0.0,
                Shape::Capsule => 1.0,
                _ => 0.5,
            };
            assert!(
                reach.abs_diff_eq(
                    Vec3::new(0.5, height, if shape == Shape::Quad { 0.0 } else { 0.5 }),
                    1e-5
                ),
                "{shape:?}"
            );
        }
    }
}
