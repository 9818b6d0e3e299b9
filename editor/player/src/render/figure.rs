//! A shape or a model on the graphics card.

use super::gpu::{bind, buffer, table};
use super::model::{Prepared, maps_of};
use super::pipelines::Shading;
use super::pixels::Usage;
use super::textures::{Base, Textures};
use bytemuck::{Pod, Zeroable};
use eframe::wgpu::{self, BindingResource, BufferUsages};
use glam::{Affine2, Vec3, Vec4};
use rekindle_model::animation::{Posture, Rig};
use rekindle_model::geometry::fit::box_around;
use rekindle_model::gltf::{
    AlphaMode, Lamp, Material, Model, Piece, Primitive, Sampler, Skin, Topology,
};
use std::collections::HashMap;
use std::sync::Arc;

pub(super) struct Figure {
    pub rig: Arc<Rig>,
    pub rest: Posture,
    pub pieces: Vec<Piece>,
    pub skins: Vec<Skin>,
    pub lamps: Vec<Lamp>,
    /// One for each primitive.
    pub surfaces: Vec<Arc<Surface>>,
    /// The corners of the box around it at rest.
    pub bounds: [Vec3; 2],
    /// Only an editor keeps them, for picking.
    pub triangles: Option<Model>,
    /// Whether it is drawn without some of its textures or features.
    pub is_flawed: bool,
}

/// What one draw call needs.
pub(super) struct Surface {
    pub vertices: wgpu::Buffer,
    pub influences: Option<wgpu::Buffer>,
    pub indices: wgpu::Buffer,
    pub index_count: u32,
    pub topology: Topology,
    pub base: Base,
    pub material: wgpu::BindGroup,
    pub shading: Shading,
    pub alpha: AlphaMode,
    /// That of its material's colour.
    pub opacity: f32,
    pub is_double_sided: bool,
    /// In its node's space.
    pub middle: Vec3,
}

/// A [`Material`] as the shader has it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Factors {
    color: Vec4,
    emission: Vec3,
    normal_scale: f32,
    reflectance: Vec3,
    specular: f32,
    metallic: f32,
    roughness: f32,
    occlusion_strength: f32,
    /// The length of each morph target.
    vertex_count: u32,
    /// For each map, the rows of its transform. In w, which of a vertex's coordinates it takes.
    uv_rows: [[Vec4; 2]; 5],
}

/// Uploads what the primitives of one model share only once.
struct Uploader<'a> {
    textures: &'a mut Textures,
    views: HashMap<(usize, Usage), wgpu::TextureView>,
    bases: HashMap<(wgpu::TextureView, Sampler), Base>,
    no_targets: wgpu::TextureView,
    anisotropy: u16,
}

impl Figure {
    pub(super) fn new(textures: &mut Textures, prepared: Prepared) -> Self {
        let Model { rig, pieces, primitives, skins, materials, lamps, .. } = prepared.model;
        let views = prepared
            .textures
            .into_iter()
            .filter_map(|(key, it)| Some((key, textures.upload(&it?))))
            .collect();
        let no_targets = table(&textures.device, &textures.queue, Vec::new());
        let mut uploader = Uploader {
            anisotropy: textures.anisotropy_for_models(),
            textures,
            views,
            bases: HashMap::new(),
            no_targets,
        };
        let surface = |it: Primitive| {
            let material = it.material.map(|it| &materials[it]);
            Arc::new(uploader.surface(it, material))
        };
        let surfaces = primitives.into_iter().map(surface).collect();
        Self {
            rest: rig.at_rest(),
            rig: rig.into(),
            pieces,
            skins,
            lamps,
            surfaces,
            bounds: prepared.bounds,
            triangles: prepared.triangles,
            is_flawed: !prepared.complaints.is_empty(),
        }
    }
}

impl Uploader<'_> {
    fn surface(&mut self, mut primitive: Primitive, material: Option<&Material>) -> Surface {
        let alpha = material.map_or(AlphaMode::Opaque, |it| it.alpha);
        let mut factors = factors(&primitive, material);
        if alpha == AlphaMode::Opaque {
            factors.color.w = 1.0;
            primitive.vertices.iter_mut().for_each(|vertex| vertex.color[3] = u16::MAX);
        }
        let maps = material.map(maps_of).unwrap_or_default().map(|map| {
            map.and_then(|(map, usage)| {
                Some((self.views.get(&(map.image, usage))?.clone(), map.sampler))
            })
        });
        if maps[2].is_none() {
            factors.normal_scale = 0.0;
        }
        let [color, others @ ..] = maps
            .map(|map| map.unwrap_or_else(|| (self.textures.white.clone(), Sampler::default())));
        let base = self
            .bases
            .entry(color)
            .or_insert_with_key(|(view, sampler)| {
                self.textures.base(view, *sampler, self.anisotropy)
            })
            .clone();
        let others =
            others.map(|(view, sampler)| (view, self.textures.sampler(sampler, self.anisotropy)));

        let Textures { device, queue, layouts, .. } = &*self.textures;
        let targets = match &primitive.targets[..] {
            [] => self.no_targets.clone(),
            targets => table(
                device,
                queue,
                targets.iter().flatten().flatten().map(|it| it.extend(0.0)).collect(),
            ),
        };
        let uniform = buffer(device, &[factors], BufferUsages::UNIFORM);
        let others = others.iter().flat_map(|(view, sampler)| {
            [BindingResource::TextureView(view), BindingResource::Sampler(sampler)]
        });
        let resources = [uniform.as_entire_binding(), BindingResource::TextureView(&targets)]
            .into_iter()
            .chain(others);
        let Primitive { topology, vertices, indices, influences, .. } = &primitive;
        let [low, high] = box_around(vertices.iter().map(|it| it.position)).unwrap_or_default();
        Surface {
            vertices: buffer(device, vertices, BufferUsages::VERTEX),
            influences: (!influences.is_empty())
                .then(|| buffer(device, influences, BufferUsages::VERTEX)),
            indices: buffer(device, indices, BufferUsages::INDEX),
            index_count: indices.len() as u32,
            topology: *topology,
            base,
            material: bind(device, &layouts.material, resources),
            shading: match material {
                _ if *topology != Topology::Triangles && vertices[0].normal == Vec3::ZERO => {
                    Shading::Unlit
                }
                Some(material) if material.is_unlit => Shading::Unlit,
                Some(_) => Shading::Material,
                None => Shading::Plain,
            },
            alpha,
            opacity: factors.color.w,
            is_double_sided: material.is_none_or(|it| it.is_double_sided)
                || *topology != Topology::Triangles,
            middle: low.midpoint(high),
        }
    }
}

fn factors(primitive: &Primitive, material: Option<&Material>) -> Factors {
    let uv_rows = material.map(|it| it.maps).unwrap_or_default().map(|map| {
        let Affine2 { matrix2, translation } = map.map_or(Affine2::IDENTITY, |it| it.transform);
        let slot = f32::from(map.is_some_and(|it| it.uv_set != primitive.uv_sets[0]));
        [0, 1].map(|row| matrix2.row(row).extend(translation[row]).extend(slot))
    });
    let vertex_count = primitive.vertices.len() as u32;
    let Some(&Material {
        color,
        emission,
        normal_scale,
        reflectance,
        specular,
        metallic,
        roughness,
        occlusion_strength,
        ..
    }) = material
    else {
        return Factors { color: Vec4::ONE, vertex_count, uv_rows, ..Factors::zeroed() };
    };
    Factors {
        color,
        emission,
        normal_scale,
        reflectance,
        specular,
        metallic,
        roughness,
        occlusion_strength,
        vertex_count,
        uv_rows,
    }
}
