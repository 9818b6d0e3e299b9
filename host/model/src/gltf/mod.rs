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
pub mod links;
mod material;
mod model;
mod nodes;
mod primitive;
mod read;
#[cfg(any(test, feature = "testing"))]
pub mod sketch;
#[cfg(test)]
mod tests;

pub use container::{MAX_MODEL_BYTES, Read};
pub use model::{
    AlphaMode, Beam, Image, Influences, Lamp, Map, Material, Model, Piece, Primitive, Sampler,
    Skin, Topology, Vertex, Wrap,
};
