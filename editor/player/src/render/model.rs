//! Does all to a model that needs no graphics card.

use super::images::decode;
use super::pixels::{Pixels, Usage};
use crate::files::read_art;
use glam::{Vec2, Vec3};
use rekindle::Shape;
use rekindle_model::animation::{Node, Rig};
use rekindle_model::diagnostic::Level;
use rekindle_model::geometry::fit::box_around;
use rekindle_model::geometry::shapes;
use rekindle_model::gltf::{
    AlphaMode, Image, Map, Material, Model, Piece, Primitive, Read, Topology, Vertex,
};
use std::collections::HashMap;
use std::path::Path;

/// For the textures of one model: sixteen of the largest.
const MAX_PIXELS: u64 = 16 << 24;

/// What is wrong with a file, for someone to tell the user.
pub type Complaint = (Level, String);

pub(super) struct Prepared {
    pub model: Model,
    /// A copy that stays with the processor.
    pub triangles: Option<Model>,
    /// By the index of the image. `None` for one that cannot be read.
    pub textures: HashMap<(usize, Usage), Option<Pixels>>,
    /// The corners of the box around it at rest.
    pub bounds: [Vec3; 2],
    /// What is missing from it.
    pub complaints: Vec<Complaint>,
}

/// All that is wrong with a model, by its path in the project.
pub fn check_model(project: &Path, path: &str) -> Vec<Complaint> {
    let prepared = Prepared::read(path, &|path| read_art(project, path), u32::MAX);
    prepared.map_or_else(|error| vec![(Level::Error, error)], |it| it.complaints)
}

/// A material's maps, each with what its pixels mean.
pub(super) fn maps_of(material: &Material) -> [Option<(Map, Usage)>; 5] {
    let color = if material.alpha == AlphaMode::Opaque { Usage::Opaque } else { Usage::Blended };
    let usages = [color, Usage::Data, Usage::Data, Usage::Data, Usage::Opaque];
    std::array::from_fn(|index| Some((material.maps[index]?, usages[index])))
}

impl Prepared {
    /// The error names the file.
    pub(super) fn read(path: &str, read: Read<'_>, max_side: u32) -> Result<Self, String> {
        let refusal = |cause: &str| format!("cannot show {path}: {cause}");
        let mut prepared =
            Self::untextured(Model::read(path, read).map_err(|cause| refusal(&cause))?);
        if prepared.model.pieces.is_empty() && prepared.model.lamps.is_empty() {
            return Err(refusal("it has no triangles"));
        }
        let Self { model, textures, complaints, .. } = &mut prepared;
        let materials =
            model.primitives.iter().filter_map(|it| Some(&model.materials[it.material?]));
        let mut pixel_count = 0;
        for (map, usage) in materials.flat_map(maps_of).flatten() {
            textures.entry((map.image, usage)).or_insert_with(|| {
                let image = match &model.images[map.image] {
                    _ if pixel_count >= MAX_PIXELS => Err(format!(
                        "its textures have more than {MAX_PIXELS} pixels: make them smaller"
                    )),
                    Image::Bytes(bytes) => decode(bytes, false).map_err(|cause| {
                        format!("its image {} cannot be read: {cause}", map.image)
                    }),
                    Image::File(file) => read(file)
                        .and_then(|it| decode(&it, false))
                        .map_err(|cause| format!("its image {file} cannot be read: {cause}")),
                    Image::Unreadable(cause) => Err(cause.clone()),
                };
                let image = image
                    .map_err(|cause| {
                        complaints
                            .push((Level::Error, format!("cannot show all of {path}: {cause}")))
                    })
                    .ok()?;
                pixel_count += u64::from(image.width() * image.height());
                Some(Pixels::new(image, usage, max_side))
            });
        }
        // One is enough: a missing folder would give dozens.
        complaints.truncate(1);
        if !model.omissions.is_empty() {
            let omissions = model.omissions.join(", ");
            complaints.push((Level::Warning, format!("{path} is drawn without {omissions}: bake that into its textures or mesh, or export without it")));
        }
        model.images.clear();
        Ok(prepared)
    }

    pub(super) fn of_shape(shape: Shape) -> Self {
        let vertex = |it: shapes::Vertex| Vertex {
            normal: it.normal,
            uvs: [it.uv, Vec2::ZERO],
            ..Vertex::at(it.position)
        };
        let vertices: Vec<Vertex> = shapes::triangles(shape).into_iter().map(vertex).collect();
        let (indices, (influences, targets, material, uv_sets)) =
            ((0..vertices.len() as u32).collect(), Default::default());
        Self::untextured(Model {
            rig: Rig { nodes: vec![Node::default()], ..Rig::default() },
            pieces: vec![Piece { node: 0, primitive: 0, skin: None, offset: None }],
            primitives: vec![Primitive {
                topology: Topology::Triangles,
                vertices,
                indices,
                influences,
                targets,
                material,
                uv_sets,
            }],
            ..Model::default()
        })
    }

    fn untextured(model: Model) -> Self {
        let rest = model.rig.at_rest();
        let bounds = box_around(model.pieces.iter().flat_map(|piece| model.points(piece, &rest)));
        Self {
            bounds: bounds.unwrap_or_default(),
            model,
            triangles: None,
            textures: HashMap::new(),
            complaints: Vec::new(),
        }
    }

    /// Lets it be picked.
    pub(super) fn with_triangles(self) -> Self {
        let Model { rig, pieces, primitives, skins, .. } = &self.model;
        let (rig, pieces, primitives, skins) =
            (rig.clone(), pieces.clone(), primitives.clone(), skins.clone());
        Self {
            triangles: Some(Model { rig, pieces, primitives, skins, ..Model::default() }),
            ..self
        }
    }
}
