//! Vertices, and the lists of points, lines or triangles between them.

use super::container::Container;
use super::json::{self, Whole, damaged};
use super::model::{Influences, Model, Primitive, Topology, Vertex};

use glam::Vec3;

/// So that they fit one buffer of the graphics card's.
const MAX_VERTICES: usize = 4_000_000;
/// Vertices times morph targets, so that they fit one texture of WebGL 2's.
const MAX_MORPHED_VERTICES: usize = 2_000_000;

/// A primitive's attributes, which must all have an element for each vertex.
struct Attributes<'a> {
    file: &'a Container<'a>,
    named: &'a std::collections::BTreeMap<String, Whole>,
    count: usize,
}

impl Attributes<'_> {
    /// Empty if there is none of this name.
    fn get<const N: usize>(&self, name: &str) -> Result<Vec<[f32; N]>, String> {
        let Some(&index) = self.named.get(name) else { return Ok(Vec::new()) };
        if self.file.accessor(index)?.count.0 != self.count {
            return Err(damaged(format!(
                "a mesh has more or fewer of {name} than it has vertices"
            )));
        }
        self.file.floats(index)
    }
}

impl Model {
    /// `None` for one with nothing to draw.
    pub(super) fn read_primitive(
        &mut self,
        file: &Container<'_>,
        source: &json::Primitive,
    ) -> Result<Option<Primitive>, String> {
        let Some(&positions) = source.attributes.get("POSITION") else { return Ok(None) };
        let count = file.accessor(positions)?.count.0;
        if count > MAX_VERTICES {
            return Err(format!(
                "a mesh has more than {MAX_VERTICES} vertices: use a simpler model"
            ));
        } else if count.saturating_mul(source.targets.len()) > MAX_MORPHED_VERTICES {
            return Err(format!(
                "a mesh's vertices times its morph targets are more than {MAX_MORPHED_VERTICES}: split it, or export fewer shape keys"
            ));
        }
        file.spend(count * size_of::<Vertex>() / size_of::<f32>() / 2)?;
        let attributes = Attributes { file, named: &source.attributes, count };
        let uv_sets = self.uv_sets(source)?;
        let vertices = vertices(&attributes, uv_sets)?;
        let corners = match source.indices {
            Some(indices) => file.integers::<1>(indices)?.into_flattened(),
            None => (0..count as u32).collect(),
        };
        if corners.iter().any(|&corner| corner as usize >= count) {
            return Err(damaged("a mesh refers to a vertex that it lacks"));
        }
        let (topology, indices) = as_list(source.mode, corners)?;
        let mut targets = Vec::new();
        for named in &source.targets {
            if named.keys().any(|name| name.starts_with("TEXCOORD_") || name.starts_with("COLOR_"))
            {
                self.omissions.push("morphed colours and texture coordinates".into());
            }
            file.spend(count * 3)?;
            let target = Attributes { named, ..attributes };
            let changes = [target.get("POSITION")?, target.get("NORMAL")?];
            let change = |index| {
                changes
                    .each_ref()
                    .map(|it| it.get(index).map_or(Vec3::ZERO, |&it: &[f32; 3]| it.into()))
            };
            targets.push((0..count).map(change).collect());
        }
        if source.attributes.contains_key("JOINTS_2") {
            self.omissions.push("more than 8 bones on a vertex".into());
        }
        let (influences, material) = (influences(&attributes)?, source.material.map(|it| it.0));
        let primitive =
            Primitive { topology, vertices, indices, influences, targets, material, uv_sets };
        Ok(Some(primitive).filter(|it| !it.indices.is_empty()))
    }

    /// The first two that its material uses. A texture of the entity's own needs one too.
    fn uv_sets(&mut self, source: &json::Primitive) -> Result<[usize; 2], String> {
        let material = source.material.map(|it| it.of(&self.materials, "material")).transpose()?;
        let maps = material.map(|it| it.maps).unwrap_or_default();
        let mut sets = vec![maps[0].map_or(0, |it| it.uv_set)];
        for map in maps.iter().flatten() {
            sets.extend(Some(map.uv_set).filter(|set| !sets.contains(set)));
        }
        if sets.len() > 2 {
            self.omissions.push("a third set of texture coordinates in one material".into());
        }
        Ok([sets[0], *sets.get(1).unwrap_or(&sets[0])])
    }
}

fn vertices(attributes: &Attributes<'_>, uv_sets: [usize; 2]) -> Result<Vec<Vertex>, String> {
    fn fill<T>(vertices: &mut [Vertex], values: Vec<T>, set: impl Fn(&mut Vertex, T)) {
        vertices.iter_mut().zip(values).for_each(|(vertex, value)| set(vertex, value));
    }
    let positions = attributes.get("POSITION")?.into_iter();
    let mut all: Vec<Vertex> = positions.map(|it: [f32; 3]| Vertex::at(it.into())).collect();
    fill(&mut all, attributes.get::<3>("NORMAL")?, |it, normal| it.normal = normal.into());
    if attributes.named.contains_key("NORMAL") {
        fill(&mut all, attributes.get("TANGENT")?, |it, tangent| it.tangent = tangent);
    }
    for (slot, set) in uv_sets.into_iter().enumerate() {
        fill(&mut all, attributes.get::<2>(&format!("TEXCOORD_{set}"))?, |it, uv| {
            it.uvs[slot] = uv.into()
        });
    }
    let paint = |vertex: &mut Vertex, color: &[f32]| {
        let parts = vertex.color.iter_mut().zip(color);
        parts.for_each(|(part, share)| *part = (share * f32::from(u16::MAX)).round() as u16);
    };
    match attributes.named.get("COLOR_0").map(|&it| attributes.file.accessor(it)).transpose()? {
        Some(it) if it.kind == "VEC3" => {
            fill(&mut all, attributes.get::<3>("COLOR_0")?, |it, rgb| paint(it, &rgb))
        }
        _ => fill(&mut all, attributes.get::<4>("COLOR_0")?, |it, rgba| paint(it, &rgba)),
    }
    Ok(all)
}

fn influences(attributes: &Attributes<'_>) -> Result<Vec<Influences>, String> {
    let mut all = Vec::new();
    for set in 0..2 {
        let joints = attributes.get::<4>(&format!("JOINTS_{set}"))?;
        let weights = attributes.get::<4>(&format!("WEIGHTS_{set}"))?;
        all.resize(all.len().max(joints.len()), Influences::default());
        for (influences, (joints, weights)) in all.iter_mut().zip(joints.into_iter().zip(weights)) {
            // Exporters leave any number in a joint that has no weight.
            for place in (0..4).filter(|&place| weights[place] > 0.0) {
                influences.joints[4 * set + place] = joints[place] as u16;
                influences.weights[4 * set + place] = weights[place];
            }
        }
    }
    for Influences { weights, .. } in &mut all {
        match weights.iter().sum::<f32>() {
            0.0 => weights[0] = 1.0,
            sum => *weights = weights.map(|weight| weight / sum),
        }
    }
    Ok(all)
}

fn as_list(mode: Option<Whole>, mut corners: Vec<u32>) -> Result<(Topology, Vec<u32>), String> {
    let whole = |mut corners: Vec<u32>, each: usize| {
        corners.truncate(corners.len() / each * each);
        corners
    };
    Ok(match mode.map_or(4, |it| it.0) {
        0 => (Topology::Points, corners),
        1 => (Topology::Lines, whole(corners, 2)),
        mode @ (2 | 3) => {
            corners.extend(corners.first().copied().filter(|_| mode == 2));
            (Topology::Lines, corners.array_windows::<2>().flatten().copied().collect())
        }
        4 => (Topology::Triangles, whole(corners, 3)),
        5 => {
            let triangle = |(n, &[a, b, c]): (usize, &[u32; 3])| {
                if n % 2 == 0 { [a, b, c] } else { [a, c, b] }
            };
            (Topology::Triangles, corners.array_windows().enumerate().flat_map(triangle).collect())
        }
        6 => (
            Topology::Triangles,
            corners.array_windows().flat_map(|&[_, b, c]| [b, c, corners[0]]).collect(),
        ),
        mode => return Err(damaged(format!("there is no primitive mode {mode}"))),
    })
}
