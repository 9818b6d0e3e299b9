//! What comes out of a file.

use crate::animation::{Posture, Rig};
use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Affine3A, Vec2, Vec3, Vec3A, Vec4};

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

/// A primitive in one place.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub node: usize,
    pub primitive: usize,
    /// With one, its joints place it, and its node does not.
    pub skin: Option<usize>,
    /// From its node, for one of several instances.
    pub offset: Option<Affine3A>,
}

#[derive(Clone)]
pub struct Skin {
    /// Each joint's node, and its inverse bind matrix.
    pub joints: Vec<(usize, Affine3A)>,
}

impl Piece {
    /// In the model's space.
    pub fn place(&self, posture: &Posture) -> Affine3A {
        match (self.skin, self.offset) {
            (Some(_), _) => Affine3A::IDENTITY,
            (None, Some(offset)) => posture.places[self.node] * offset,
            (None, None) => posture.places[self.node],
        }
    }
}

impl Skin {
    /// What each joint does to a vertex.
    pub fn matrices(&self, posture: &Posture) -> impl Iterator<Item = Affine3A> {
        self.joints.iter().map(|&(node, unbind)| posture.places[node] * unbind)
    }
}

#[derive(Clone)]
pub struct Primitive {
    pub topology: Topology,
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    /// For each vertex, or else empty.
    pub influences: Vec<Influences>,
    /// For each morph target and each vertex, how its position and its normal change.
    pub targets: Vec<Vec<[Vec3; 2]>>,
    pub material: Option<usize>,
    /// The sets of texture coordinates that its vertices hold.
    pub uv_sets: [usize; 2],
}

/// Strips, loops and fans become lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topology {
    Points,
    Lines,
    Triangles,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Vertex {
    pub position: Vec3,
    /// Zero if there is none, and likewise the tangent.
    pub normal: Vec3,
    pub uvs: [Vec2; 2],
    pub tangent: [f32; 4],
    /// Linear.
    pub color: [u16; 4],
}

/// The joints of a skin that move a vertex. Their weights add up to 1.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Influences {
    pub joints: [u16; 8],
    pub weights: [f32; 8],
}

impl Vertex {
    pub fn at(position: Vec3) -> Self {
        Self { position, color: [u16::MAX; 4], ..Self::zeroed() }
    }
}

/// Its colours are linear.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub color: Vec4,
    pub emission: Vec3,
    pub metallic: f32,
    pub roughness: f32,
    /// What the part that is no metal reflects when it is seen head on.
    pub reflectance: Vec3,
    /// A factor on all that this part reflects.
    pub specular: f32,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub alpha: AlphaMode,
    pub is_double_sided: bool,
    pub is_unlit: bool,
    /// Colour, metal and roughness, normal, occlusion, and emission.
    pub maps: [Option<Map>; 5],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlphaMode {
    Opaque,
    /// What is below this is cut out.
    Mask(f32),
    Blend,
}

/// A texture, and how it is laid on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Map {
    pub image: usize,
    pub sampler: Sampler,
    /// The `n` of `TEXCOORD_n`.
    pub uv_set: usize,
    pub transform: Affine2,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampler {
    pub wrap: [Wrap; 2],
    pub enlarges_sharply: bool,
    pub shrinks_sharply: bool,
    pub steps_between_mipmaps: bool,
    pub lacks_mipmaps: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}

/// It is not decoded here, as only a picture needs it.
#[derive(Clone, Debug, PartialEq)]
pub enum Image {
    Bytes(Vec<u8>),
    /// By its path in the project.
    File(String),
    /// With the reason.
    Unreadable(String),
}

/// It shines along its node's -Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    pub node: usize,
    /// Linear, at a metre's distance.
    pub color: Vec3,
    /// The metres at which it has faded out.
    pub range: Option<f32>,
    pub beam: Beam,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Beam {
    Parallel,
    AllAround,
    /// The radians from its axis at which it begins to fade, and has faded.
    Cone([f32; 2]),
}
