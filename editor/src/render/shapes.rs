//! The triangles of the primitive shapes, anticlockwise from outside.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, vec2};
use rekindle_host::component::Shape;
use std::f32::consts::{FRAC_PI_2, TAU};

const SEGMENTS: usize = 40;
const RADIUS: f32 = 0.5;
const BORE: f32 = 0.35;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
}

/// A point of an outline to spin about Y: its radius and height, and its normal.
type Point = (Vec2, Vec2);

pub(super) fn triangles(shape: Shape) -> Vec<Vertex> {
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

fn face(normal: Vec3, distance: f32) -> [Vertex; 6] {
    let across = Vec3::new(normal.y, normal.z, normal.x) * 0.5;
    let up = normal.cross(across);
    let corners = [-across - up, across - up, across + up, up - across];
    quad(corners.map(|corner| Vertex {
        position: normal * distance + corner,
        normal,
        uv: Vec2::ZERO,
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

fn spin(outline: &[Point]) -> Vec<Vertex> {
    let vertex = |(point, normal): Point, segment: usize| {
        let (sin, cos) = (TAU * segment as f32 / SEGMENTS as f32).sin_cos();
        let turn = |flat: Vec2| Vec3::new(flat.x * sin, flat.y, flat.x * cos);
        Vertex { position: turn(point), normal: turn(normal), uv: Vec2::ZERO }
    };
    let band = |&[low, high]: &[Point; 2]| {
        (0..SEGMENTS).flat_map(move |at| {
            quad([vertex(low, at), vertex(low, at + 1), vertex(high, at + 1), vertex(high, at)])
        })
    };
    outline.array_windows().flat_map(band).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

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
