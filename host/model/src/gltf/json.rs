//! The parts of a glTF document that Rekindle uses, as the specification names them.

use crate::animation::Interpolation;
use glam::{Mat4, Quat, Vec2, Vec3, Vec4};
use serde::Deserialize;
use std::collections::BTreeMap;

/// An index, a count or a code. JSON may write any of those as `1.0`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Whole(pub usize);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let whole = number as u32;
        let unfit = || format!("{number} is no index or count");
        (f64::from(whole) == number).then_some(Self(whole as usize)).ok_or_else(unfit)
    }
}

impl Whole {
    /// The item that it is the index of. `what` is the name of such an item.
    pub(super) fn of<'a, T>(self, items: &'a [T], what: &str) -> Result<&'a T, String> {
        items.get(self.0).ok_or_else(|| damaged(format!("there is no {what} {}", self.0)))
    }
}

pub(super) fn damaged(cause: impl std::fmt::Display) -> String {
    format!("it is damaged: {cause}")
}

/// Objects of which any key may be missing. What is required is asked for where it is used.
macro_rules! objects {
    ($($name:ident { $($(#[$option:meta])? $key:ident: $type:ty,)* })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub(super) struct $name { $($(#[$option])? pub $key: $type,)* }
    )*};
}

objects! {
    Document {
        asset: Asset,
        extensions_used: Vec<String>,
        extensions_required: Vec<String>,
        extensions: DocumentExtensions,
        scene: Whole,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        animations: Vec<Animation>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<View>,
        buffers: Vec<Buffer>,
    }
    Asset { version: String, }
    DocumentExtensions { #[serde(rename = "KHR_lights_punctual")] lights: Lights, }
    Lights { lights: Vec<Light>, }
    Light {
        #[serde(rename = "type")] kind: String,
        color: Option<Vec3>,
        intensity: Option<f32>,
        range: Option<f32>,
        spot: Spot,
    }
    Spot { inner_cone_angle: f32, outer_cone_angle: Option<f32>, }

    Scene { nodes: Vec<Whole>, }
    Node {
        name: String,
        children: Vec<Whole>,
        matrix: Option<Mat4>,
        translation: Vec3,
        rotation: Quat,
        scale: Option<Vec3>,
        mesh: Option<Whole>,
        skin: Option<Whole>,
        weights: Option<Vec<f32>>,
        extensions: NodeExtensions,
    }
    NodeExtensions {
        #[serde(rename = "KHR_lights_punctual")] light: Option<NodeLight>,
        #[serde(rename = "EXT_mesh_gpu_instancing")] instancing: Option<Instancing>,
    }
    NodeLight { light: Whole, }
    Instancing { attributes: BTreeMap<String, Whole>, }
    Mesh { name: String, primitives: Vec<Primitive>, weights: Vec<f32>, }
    Primitive {
        attributes: BTreeMap<String, Whole>,
        indices: Option<Whole>,
        material: Option<Whole>,
        mode: Option<Whole>,
        targets: Vec<BTreeMap<String, Whole>>,
    }
    Skin { joints: Vec<Whole>, inverse_bind_matrices: Option<Whole>, }

    Animation { name: String, channels: Vec<Channel>, samplers: Vec<Keys>, }
    Channel { sampler: Whole, target: Target, }
    Target { node: Option<Whole>, path: String, }
    Keys { input: Whole, output: Whole, interpolation: Interpolation, }

    Material {
        pbr_metallic_roughness: Metal,
        normal_texture: Option<TextureUse>,
        occlusion_texture: Option<TextureUse>,
        emissive_texture: Option<TextureUse>,
        emissive_factor: Vec3,
        alpha_mode: Option<String>,
        alpha_cutoff: Option<f32>,
        double_sided: bool,
        extensions: MaterialExtensions,
    }
    Metal {
        base_color_factor: Option<Vec4>,
        base_color_texture: Option<TextureUse>,
        metallic_factor: Option<f32>,
        roughness_factor: Option<f32>,
        metallic_roughness_texture: Option<TextureUse>,
    }
    MaterialExtensions {
        #[serde(rename = "KHR_materials_unlit")] unlit: Option<Nothing>,
        #[serde(rename = "KHR_materials_emissive_strength")] glow: Glow,
        #[serde(rename = "KHR_materials_ior")] refraction: Refraction,
        #[serde(rename = "KHR_materials_specular")] specular: Specular,
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")] gloss: Option<Gloss>,
    }
    Nothing {}
    Glow { emissive_strength: Option<f32>, }
    Refraction { ior: Option<f32>, }
    Specular {
        specular_factor: Option<f32>,
        specular_color_factor: Option<Vec3>,
        specular_texture: Option<Nothing>,
        specular_color_texture: Option<Nothing>,
    }
    Gloss {
        diffuse_factor: Option<Vec4>,
        diffuse_texture: Option<TextureUse>,
        specular_factor: Option<Vec3>,
        glossiness_factor: Option<f32>,
        specular_glossiness_texture: Option<Nothing>,
    }
    TextureUse {
        index: Whole,
        tex_coord: Whole,
        scale: Option<f32>,
        strength: Option<f32>,
        extensions: TextureUseExtensions,
    }
    TextureUseExtensions { #[serde(rename = "KHR_texture_transform")] transform: UvTransform, }
    UvTransform { offset: Vec2, rotation: f32, scale: Option<Vec2>, tex_coord: Option<Whole>, }
    Texture { source: Option<Whole>, sampler: Option<Whole>, }
    Sampler { mag_filter: Whole, min_filter: Whole, wrap_s: Whole, wrap_t: Whole, }
    Image { uri: Option<String>, buffer_view: Option<Whole>, }

    Accessor {
        buffer_view: Option<Whole>,
        byte_offset: Whole,
        component_type: Whole,
        normalized: bool,
        count: Whole,
        #[serde(rename = "type")] kind: String,
        sparse: Option<Sparse>,
    }
    Sparse { count: Whole, indices: SparsePart, values: SparsePart, }
    SparsePart { buffer_view: Whole, byte_offset: Whole, component_type: Whole, }
    View { buffer: Whole, byte_offset: Whole, byte_length: Whole, byte_stride: Whole, }
    Buffer { uri: Option<String>, byte_length: Whole, }
}
