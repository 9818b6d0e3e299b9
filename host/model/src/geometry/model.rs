//! Reads the triangles of a glTF file, and nothing else of it.

use super::Geometry;
use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{Mat4, Vec3};
use gltf::buffer::Source;
use gltf::mesh::Mode;
use gltf::{Gltf, Primitive};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// For a model's file, and for each of its buffers.
pub const MAX_MODEL_BYTES: u64 = 256 << 20;
const MAX_TRIANGLES: usize = 1_000_000;
/// Nodes may be shared or, in a damaged file, form a cycle.
const MAX_NODES: usize = 100_000;
const DAMAGED: &str = "it is damaged";

/// Gives the bytes of a file, by its path in the project.
type Read<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>, String>;

impl Geometry {
    /// All that the model shows, in its own space. The error names the file.
    pub fn of_model(path: &str, read: Read<'_>) -> Result<Self, String> {
        // The crate's readers panic on some accessors that its validation lets through.
        let outcome = catch_unwind(AssertUnwindSafe(|| import(path, read)));
        let outcome = outcome.unwrap_or_else(|_| Err(DAMAGED.into()));
        outcome.map_err(|cause| format!("cannot make a collider of {path}: {cause}"))
    }

    fn add(&mut self, primitive: &Primitive<'_>, buffers: &[Vec<u8>], at: Mat4) -> Option<()> {
        let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice));
        let first = self.points.len() as u32;
        self.points.extend(reader.read_positions()?.map(|it| at.transform_point3(Vec3::from(it))));
        let count = self.points.len() as u32 - first;
        let corners: Vec<u32> = match reader.read_indices() {
            Some(indices) => {
                indices.into_u32().map(|it| (it < count).then_some(it)).collect::<Option<_>>()?
            }
            None => (0..count).collect(),
        };
        let triangles: Vec<[u32; 3]> = match primitive.mode() {
            Mode::TriangleStrip => {
                let strip = corners.array_windows().enumerate();
                strip
                    .map(|(n, &[a, b, c])| if n % 2 == 0 { [a, b, c] } else { [a, c, b] })
                    .collect()
            }
            Mode::TriangleFan => {
                corners.array_windows().map(|&[_, b, c]| [corners[0], b, c]).collect()
            }
            _ => corners.as_chunks().0.to_vec(),
        };
        let outward =
            |[a, b, c]: [u32; 3]| if at.determinant() < 0.0 { [a, c, b] } else { [a, b, c] };
        self.triangles
            .extend(triangles.into_iter().map(|it| outward(it).map(|corner| first + corner)));
        Some(())
    }

    fn drop_triangles_without_area(&mut self) {
        self.triangles.retain(|triangle| {
            let [a, b, c] = triangle.map(|corner| self.points[corner as usize]);
            (b - a).cross(c - a) != Vec3::ZERO
        });
    }
}

fn import(path: &str, read: Read<'_>) -> Result<Geometry, String> {
    let Gltf { document, mut blob } =
        Gltf::from_slice(&read(path)?).map_err(|it| it.to_string())?;
    let buffers = document.buffers().map(|buffer| match buffer.source() {
        Source::Bin => blob.take().ok_or(DAMAGED.into()),
        Source::Uri(uri) => read_uri(path, uri, read),
    });
    let buffers: Vec<Vec<u8>> = buffers.collect::<Result<_, _>>()?;
    let scene = document.default_scene().or(document.scenes().next());
    let mut pending: Vec<_> =
        scene.iter().flat_map(|it| it.nodes()).map(|node| (node, Mat4::IDENTITY)).collect();
    let (mut geometry, mut visited, mut corners) = (Geometry::default(), 0, 0usize);
    while let Some((node, around)) = pending.pop() {
        visited += 1;
        if visited > MAX_NODES {
            return Err(format!("it has more than {MAX_NODES} nodes"));
        }
        let at = around * Mat4::from_cols_array_2d(&node.transform().matrix());
        pending.extend(node.children().map(|child| (child, at)));
        let has_area = |it: &Primitive<'_>| {
            matches!(it.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)
        };
        for primitive in node.mesh().iter().flat_map(|it| it.primitives()).filter(has_area) {
            let accessors = primitive.attributes().map(|it| it.1).chain(primitive.indices());
            corners = corners.saturating_add(accessors.map(|it| it.count()).max().unwrap_or(0));
            if corners / 3 > MAX_TRIANGLES {
                return Err(format!(
                    "it has more than {MAX_TRIANGLES} triangles: use a simpler model"
                ));
            }
            geometry.add(&primitive, &buffers, at).ok_or(DAMAGED)?;
        }
    }
    geometry.drop_triangles_without_area();
    match geometry {
        _ if geometry.triangles.is_empty() => Err("it has no triangles".into()),
        _ if !geometry.is_sound() => Err(DAMAGED.into()),
        _ => Ok(geometry),
    }
}

fn read_uri(model: &str, uri: &str, read: Read<'_>) -> Result<Vec<u8>, String> {
    if let Some(data) = uri.strip_prefix("data:") {
        let encoded = data.rsplit(',').next().unwrap_or(data);
        return BASE64_STANDARD.decode(encoded).map_err(|_| DAMAGED.into());
    }
    let name = urlencoding::decode(uri).map_err(|_| DAMAGED)?;
    let path = format!("{}{name}", &model[..model.rfind('/').map_or(0, |slash| slash + 1)]);
    read(&path).map_err(|cause| format!("{path}: {cause}"))
}
