//! Reads glTF files: triangles, base colour and its texture. Animation and other materials are ignored.

use anyhow::{Context, Result, ensure};
use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use gltf::image::Format;
use image::RgbaImage;
use rekindle_model::geometry::shapes::Vertex;
use std::collections::HashMap;
use std::path::Path;

const MAX_FILE_BYTES: u64 = 256 << 20;
/// Nodes may be shared or, in a damaged file, form a cycle.
const MAX_NODES: usize = 100_000;
/// They must fit one buffer of the graphics card's.
const MAX_TRIANGLES: usize = 2_000_000;

pub struct Model {
    pub(super) pieces: Vec<Piece>,
    /// `None` for one whose format is not supported.
    pub(super) textures: HashMap<TextureKey, Option<RgbaImage>>,
}

/// The index of an image, and whether its alpha is ignored.
pub(super) type TextureKey = (usize, bool);

/// Triangles of one material, in the model's own space.
pub(super) struct Piece {
    pub vertices: Vec<Vertex>,
    /// Linear.
    pub color: Vec4,
    pub texture: Option<TextureKey>,
}

/// The error names the file.
pub fn read_model(project: &Path, path: &str) -> Result<Model, String> {
    decode(&project.join(path)).map_err(|cause| format!("cannot show {path}: {cause:#}"))
}

fn decode(path: &Path) -> Result<Model> {
    ensure!(
        path.metadata()?.len() <= MAX_FILE_BYTES,
        "it is larger than {} MiB",
        MAX_FILE_BYTES >> 20
    );
    // The crate's readers panic on some accessors that its validation lets through.
    std::panic::catch_unwind(|| import(path)).ok().context("it is damaged")?
}

fn import(path: &Path) -> Result<Model> {
    let gltf::Gltf { document, blob } = gltf::Gltf::open(path)?;
    let bytes = document.buffers().map(|it| it.length() as u64).fold(0, u64::saturating_add);
    ensure!(bytes <= MAX_FILE_BYTES, "its buffers are larger than {} MiB", MAX_FILE_BYTES >> 20);
    let buffers = gltf::import_buffers(&document, path.parent(), blob).with_context(|| {
        let uris = document.buffers().filter_map(|buffer| match buffer.source() {
            gltf::buffer::Source::Uri(uri) => Some(uri),
            gltf::buffer::Source::Bin => None,
        });
        unreadable("buffers", uris)
    })?;
    let images = gltf::import_images(&document, path.parent(), &buffers).with_context(|| {
        let uris = document.images().filter_map(|image| match image.source() {
            gltf::image::Source::Uri { uri, .. } => Some(uri),
            gltf::image::Source::View { .. } => None,
        });
        unreadable("images", uris)
    })?;
    let scene = document.default_scene().or(document.scenes().next()).context("it has no scene")?;
    let mut pending: Vec<_> = scene.nodes().map(|node| (node, Mat4::IDENTITY)).collect();
    let (mut pieces, mut textures) = (Vec::new(), HashMap::new());
    let (mut visited, mut corners) = (0, 0usize);
    while let Some((node, around)) = pending.pop() {
        visited += 1;
        ensure!(visited <= MAX_NODES, "it has more than {MAX_NODES} nodes");
        let placement = around * Mat4::from_cols_array_2d(&node.transform().matrix());
        pending.extend(node.children().map(|child| (child, placement)));
        let primitives = node.mesh().into_iter().flat_map(|mesh| mesh.primitives());
        for primitive in primitives.filter(|it| it.mode() == gltf::mesh::Mode::Triangles) {
            let accessors = primitive.attributes().map(|it| it.1).chain(primitive.indices());
            corners = corners.saturating_add(accessors.map(|it| it.count()).max().unwrap_or(0));
            ensure!(corners / 3 <= MAX_TRIANGLES, "it has more than {MAX_TRIANGLES} triangles");
            let material = primitive.material().pbr_metallic_roughness();
            let is_opaque = primitive.material().alpha_mode() == gltf::material::AlphaMode::Opaque;
            let texture =
                material.base_color_texture().map(|it| (it.texture().source().index(), is_opaque));
            if let Some(key @ (index, _)) = texture {
                textures.entry(key).or_insert_with(|| to_rgba(images.get(index)?, is_opaque));
            }
            pieces.push(Piece {
                vertices: triangles(&primitive, &buffers, placement)
                    .context("a mesh is damaged")?,
                color: material.base_color_factor().into(),
                texture,
            });
        }
    }
    pieces.retain(|piece| !piece.vertices.is_empty());
    ensure!(!pieces.is_empty(), "it has no triangles");
    Ok(Model { pieces, textures })
}

/// The crate's errors do not name the file.
fn unreadable<'a>(parts: &str, uris: impl Iterator<Item = &'a str>) -> String {
    let files: Vec<&str> = uris.filter(|uri| !uri.starts_with("data:")).collect();
    let place = if files.is_empty() { String::new() } else { format!(" in {}", files.join(", ")) };
    format!("its {parts}{place} cannot all be read")
}

fn triangles(
    primitive: &gltf::Primitive<'_>,
    buffers: &[gltf::buffer::Data],
    placement: Mat4,
) -> Option<Vec<Vertex>> {
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(|data| &data[..]));
    let positions: Vec<Vec3> =
        reader.read_positions()?.map(|it| placement.transform_point3(it.into())).collect();
    let for_normals = Mat3::from_mat4(placement).inverse().transpose();
    let normals: Vec<Vec3> = reader
        .read_normals()
        .into_iter()
        .flatten()
        .map(|it| for_normals * Vec3::from(it))
        .collect();
    let uvs: Vec<Vec2> = reader
        .read_tex_coords(0)
        .into_iter()
        .flat_map(|it| it.into_f32())
        .map(Vec2::from)
        .collect();
    let indices: Vec<usize> = match reader.read_indices() {
        Some(indices) => indices.into_u32().map(|index| index as usize).collect(),
        None => (0..positions.len()).collect(),
    };
    let mut vertices = Vec::with_capacity(indices.len());
    for &[a, b, c] in indices.as_chunks().0 {
        let corners = if placement.determinant() < 0.0 { [a, c, b] } else { [a, b, c] };
        let [a, b, c] = corners.map(|index| positions.get(index).copied());
        let flat = (b? - a?).cross(c? - a?);
        vertices.extend(corners.map(|index| Vertex {
            position: positions[index],
            normal: normals.get(index).copied().unwrap_or(flat),
            uv: uvs.get(index).copied().unwrap_or_default(),
        }));
    }
    Some(vertices)
}

fn to_rgba(image: &gltf::image::Data, is_opaque: bool) -> Option<RgbaImage> {
    let pixels = match image.format {
        Format::R8 => image.pixels.iter().flat_map(|&grey| [grey, grey, grey, 255]).collect(),
        Format::R8G8B8 => {
            image.pixels.as_chunks().0.iter().flat_map(|&[r, g, b]| [r, g, b, 255]).collect()
        }
        Format::R8G8B8A8 if is_opaque => {
            image.pixels.as_chunks().0.iter().flat_map(|&[r, g, b, _]| [r, g, b, 255]).collect()
        }
        Format::R8G8B8A8 => image.pixels.clone(),
        _ => return None,
    };
    RgbaImage::from_raw(image.width, image.height, pixels)
}
