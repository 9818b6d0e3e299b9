//! The triangles that a collider is made from, and the text in which a model's reach the world.

mod model;
pub mod shapes;

use crate::catalog::Digest;
use base64::prelude::{BASE64_STANDARD, Engine};
use bytemuck::pod_read_unaligned;
use glam::Vec3;
use rekindle::Shape;

pub use model::MAX_MODEL_BYTES;

#[derive(Clone, Debug, Default, PartialEq)]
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

    /// The text for a catalog's `digest` of a model: its triangles, or why there are none.
    pub fn to_text(outcome: &Result<Self, String>, digest: Digest) -> String {
        let body = match outcome {
            Ok(Self { points, triangles }) => [
                BASE64_STANDARD.encode(bytemuck::cast_slice::<_, u8>(points)),
                BASE64_STANDARD.encode(bytemuck::cast_slice::<_, u8>(triangles)),
            ]
            .join("\n"),
            Err(why) => format!("!{why}"),
        };
        digest.declared_in(&body)
    }

    pub fn from_text(text: &str) -> Result<Self, String> {
        let body = text.split_once('\n').unwrap_or_default().1;
        if let Some(why) = body.strip_prefix('!') {
            return Err(why.to_owned());
        }
        let read = || {
            let (points, triangles) = body.split_once('\n')?;
            let [points, triangles] = [points, triangles].map(|it| BASE64_STANDARD.decode(it).ok());
            Some(Self {
                points: points?.chunks_exact(12).map(pod_read_unaligned).collect(),
                triangles: triangles?.chunks_exact(12).map(pod_read_unaligned).collect(),
            })
        };
        read().filter(Self::is_sound).ok_or_else(|| "its recorded triangles are damaged".into())
    }

    fn is_sound(&self) -> bool {
        self.points.iter().all(|point| point.is_finite())
            && self.triangles.as_flattened().iter().all(|&it| (it as usize) < self.points.len())
    }
}
