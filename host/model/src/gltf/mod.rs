//! Reads glTF 2.0. Every index and length in a file is checked here, so what comes out can be used
//! without a check.
//!
//! The `gltf` crate refuses quantised meshes and custom attributes, and panics on some damage.

mod accessor;
mod clips;
mod container;
mod extensions;
mod json;
mod lights;
mod material;
mod nodes;
mod primitive;
#[cfg(any(test, feature = "testing"))]
pub mod sketch;
#[cfg(test)]
mod tests;

pub use lights::{Beam, Lamp};
pub use material::{AlphaMode, Image, Map, Material, Sampler, Wrap};
pub use nodes::{Piece, Skin};
pub use primitive::{Influences, Primitive, Topology, Vertex};

use crate::animation::{Posture, Rig};
use container::Container;
use glam::{Vec3, Vec3A};

/// For a model's file, and for its buffers together.
pub const MAX_MODEL_BYTES: u64 = 256 << 20;

/// Gives the bytes of a file, by its path in the project.
pub type Read<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>, String>;

/// The scene that a file shows.
#[derive(Default)]
pub struct Model {
    pub rig: Rig,
    pub pieces: Vec<Piece>,
    pub primitives: Vec<Primitive>,
    pub skins: Vec<Skin>,
    pub materials: Vec<Material>,
    pub images: Vec<Image>,
    pub lamps: Vec<Lamp>,
    /// What it has and Rekindle leaves out.
    pub omissions: Vec<String>,
}

impl Model {
    /// The error is a cause, which does not name the file.
    pub fn read(path: &str, read: Read<'_>) -> Result<Self, String> {
        let file = Container::open(path, read)?;
        let mut model = Self { omissions: extensions::omissions(&file.json), ..Self::default() };
        model.read_materials(&file)?;
        let order = model.read_nodes(&file)?;
        model.read_clips(&file, &order)?;
        model.omissions.sort();
        model.omissions.dedup();
        Ok(model)
    }

    /// Where the vertices of a piece are in the model's space. The graphics card works out the same.
    pub fn points(&self, piece: &Piece, posture: &Posture) -> impl Iterator<Item = Vec3> {
        let (primitive, place) = (&self.primitives[piece.primitive], piece.place(posture));
        let weights = &posture.weights[self.rig.nodes[piece.node].weights.clone()];
        let joints: Vec<_> =
            piece.skin.iter().flat_map(|&it| self.skins[it].matrices(posture)).collect();
        primitive.vertices.iter().enumerate().map(move |(index, vertex)| {
            let shifts = primitive
                .targets
                .iter()
                .zip(weights)
                .map(|(target, weight)| target[index][0] * *weight);
            let point = Vec3A::from(vertex.position + shifts.sum::<Vec3>());
            let Some(influences) = primitive.influences.get(index).filter(|_| piece.skin.is_some())
            else {
                return place.transform_point3a(point).into();
            };
            let pulls = influences.joints.iter().zip(influences.weights);
            let pulled = pulls.map(|(&joint, weight)| {
                joints[usize::from(joint)].transform_point3a(point) * weight
            });
            pulled.sum::<Vec3A>().into()
        })
    }
}
