//! The triangles that a collider is made from.

pub mod fit;
pub mod shapes;

use crate::gltf::{Model, Topology};
use glam::Vec3;
use rekindle::Shape;
use serde::{Deserialize, Serialize};

const MAX_TRIANGLES: usize = 1_000_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Geometry {
    pub points: Vec<Vec3>,
    /// Indices into `points`, anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
}

impl Geometry {
    pub fn of_shape(shape: Shape) -> Self {
        let points: Vec<Vec3> = shapes::triangles(shape).iter().map(|it| it.position).collect();
        let triangles =
            (0..points.len() as u32 / 3).map(|it| [0, 1, 2].map(|corner| 3 * it + corner));
        Self { triangles: triangles.collect(), points }
    }

    pub(crate) fn of_model(model: &Model) -> Result<Self, String> {
        let (mut geometry, rest) = (Self::default(), model.rig.at_rest());
        for piece in &model.pieces {
            let primitive = &model.primitives[piece.primitive];
            if primitive.topology != Topology::Triangles {
                continue;
            }
            if geometry.triangles.len() + primitive.indices.len() / 3 > MAX_TRIANGLES {
                return Err(format!(
                    "it has more than {MAX_TRIANGLES} triangles: use a simpler model"
                ));
            }
            let first = geometry.points.len() as u32;
            let is_mirrored = piece.place(&rest).matrix3.determinant() < 0.0;
            geometry.points.extend(model.points(piece, &rest));
            let outward = |&[a, b, c]: &[u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
            let triangles = primitive.indices.as_chunks().0.iter().map(outward);
            geometry.triangles.extend(triangles.map(|it| it.map(|corner| first + corner)));
        }
        geometry.triangles.retain(|triangle| {
            let [a, b, c] = triangle.map(|corner| geometry.points[corner as usize]);
            (b - a).cross(c - a) != Vec3::ZERO
        });
        match geometry {
            _ if geometry.triangles.is_empty() => Err("it has no triangles".into()),
            _ if !geometry.is_sound() => Err("it is damaged".into()),
            _ => Ok(geometry),
        }
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.points.iter().all(|point| point.is_finite())
            && self.triangles.as_flattened().iter().all(|&it| (it as usize) < self.points.len())
    }
}
