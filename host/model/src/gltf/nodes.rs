//! The tree of nodes, and the meshes and skins that hang in it.

use super::container::Container;
use super::json::{self, Whole, damaged};
use super::model::{Lamp, Model, Piece, Skin};
use crate::animation::Node;
use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use rekindle::Transform;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;

/// For its nodes, and for its pieces.
const MAX_NODES: usize = 100_000;
const MAX_TRIANGLES: usize = 2_000_000;
const MAX_WEIGHTS: usize = 1_000_000;

/// For each node of the file that is in the rig, its index there.
pub(super) type Order = Vec<Option<usize>>;

impl Model {
    pub(super) fn read_nodes(&mut self, file: &Container<'_>) -> Result<Order, String> {
        let json = &file.json;
        let parents = parents(json)?;
        let all_roots = (0..parents.len()).filter(|&it| parents[it].is_none()).map(Whole);
        let shown_roots: Vec<Whole> = match &json.scenes[..] {
            [] => all_roots.clone().collect(),
            scenes => json.scene.of(scenes, "scene")?.nodes.clone(),
        };
        let mut order = vec![None; json.nodes.len()];
        let shown = self.add_trees(json, shown_roots, &mut order)?;
        // A skin's joints may lie outside the scene.
        self.add_trees(json, all_roots.collect(), &mut order)?;
        for skin in &json.skins {
            self.skins.push(read_skin(file, skin, &order)?);
        }
        let (mut meshes, mut corners) = (HashMap::new(), 0);
        for (node, source) in shown.into_iter().enumerate() {
            if let Some(light) = &source.extensions.light {
                self.lamps.push(Lamp::new(
                    node,
                    light.light.of(&json.extensions.lights.lights, "light")?,
                )?);
            }
            let Some(mesh) = source.mesh else { continue };
            let primitives = match meshes.entry(mesh) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(self.read_mesh(file, &json.meshes[mesh.0])?),
            };
            for offset in instances(file, source)? {
                for primitive in primitives.clone() {
                    corners += self.primitives[primitive].indices.len();
                    if corners / 3 > MAX_TRIANGLES {
                        return Err(format!(
                            "it has more than {MAX_TRIANGLES} triangles: use a simpler model"
                        ));
                    } else if self.pieces.len() == MAX_NODES {
                        return Err(format!(
                            "it has more than {MAX_NODES} meshes: use a simpler model"
                        ));
                    }
                    let skin = self.skin_for(primitive, source.skin)?;
                    self.pieces.push(Piece { node, primitive, skin, offset });
                }
            }
        }
        Ok(order)
    }

    /// Puts the nodes from `roots` down in the rig, as far as they are not yet, and returns those.
    fn add_trees<'a>(
        &mut self,
        json: &'a json::Document,
        roots: Vec<Whole>,
        order: &mut Order,
    ) -> Result<Vec<&'a json::Node>, String> {
        let mut pending: Vec<_> = roots.into_iter().rev().map(|root| (root, None)).collect();
        let mut added = Vec::new();
        while let Some((index, parent)) = pending.pop() {
            let source = index.of(&json.nodes, "node")?;
            if order[index.0].is_none() {
                order[index.0] = Some(self.rig.nodes.len());
                pending.extend(source.children.iter().rev().map(|&child| (child, order[index.0])));
                self.add_node(json, source, parent)?;
                added.push(source);
            }
        }
        Ok(added)
    }

    fn add_node(
        &mut self,
        json: &json::Document,
        source: &json::Node,
        parent: Option<usize>,
    ) -> Result<(), String> {
        let mesh = source.mesh.map(|it| it.of(&json.meshes, "mesh")).transpose()?;
        let targets = mesh.and_then(|it| it.primitives.first()).map_or(0, |it| it.targets.len());
        let weights = self.rig.weights.len()..self.rig.weights.len() + targets;
        if weights.end > MAX_WEIGHTS {
            return Err(format!("it has more than {MAX_WEIGHTS} morph targets"));
        }
        self.rig.weights.extend(
            source
                .weights
                .as_ref()
                .or(mesh.map(|it| &it.weights))
                .into_iter()
                .flatten()
                .take(targets),
        );
        self.rig.weights.resize(weights.end, 0.0);
        let matrix = source.matrix.map(Affine3A::from_mat4);
        let (scale, rotation, position) = matrix.map_or(
            (source.scale.unwrap_or(Vec3::ONE), source.rotation, source.translation),
            |matrix| matrix.to_scale_rotation_translation(),
        );
        let name = Some(&source.name).filter(|it| !it.is_empty()).or(mesh.map(|it| &it.name));
        self.rig.nodes.push(Node {
            name: name.cloned().unwrap_or_default(),
            parent,
            rest: Transform { position, rotation: unit(rotation.into()), scale },
            matrix: matrix.map(Box::new),
            weights,
        });
        Ok(())
    }

    /// Returns the indices of its primitives.
    fn read_mesh(
        &mut self,
        file: &Container<'_>,
        mesh: &json::Mesh,
    ) -> Result<Range<usize>, String> {
        let first = self.primitives.len();
        for source in &mesh.primitives {
            if source.targets.len() != mesh.primitives[0].targets.len() {
                return Err(damaged("the parts of a mesh differ in their morph targets"));
            }
            let primitive = self.read_primitive(file, source)?;
            self.primitives.extend(primitive);
        }
        Ok(first..self.primitives.len())
    }

    /// A primitive without joints stays with its node.
    fn skin_for(&self, primitive: usize, skin: Option<Whole>) -> Result<Option<usize>, String> {
        let influences = &self.primitives[primitive].influences;
        let Some(skin) = skin.filter(|_| !influences.is_empty()) else { return Ok(None) };
        let joints = skin.of(&self.skins, "skin")?.joints.len();
        if influences.iter().flat_map(|it| it.joints).any(|joint| usize::from(joint) >= joints) {
            return Err(damaged("a mesh refers to a joint that its skin lacks"));
        }
        Ok(Some(skin.0))
    }
}

pub(super) fn unit(rotation: [f32; 4]) -> Quat {
    Quat::from_vec4(Vec4::from(rotation).normalize_or(Vec4::W))
}

/// Refuses nodes that form no trees.
fn parents(json: &json::Document) -> Result<Vec<Option<usize>>, String> {
    if json.nodes.len() > MAX_NODES {
        return Err(format!("it has more than {MAX_NODES} nodes"));
    }
    let mut parents = vec![None; json.nodes.len()];
    for (index, node) in json.nodes.iter().enumerate() {
        for child in &node.children {
            child.of(&json.nodes, "node")?;
            if parents[child.0].replace(index).is_some() {
                return Err(damaged(format!("node {} has two parents", child.0)));
            }
        }
    }
    Ok(parents)
}

fn read_skin(file: &Container<'_>, source: &json::Skin, order: &Order) -> Result<Skin, String> {
    let matrices = source.inverse_bind_matrices.map(|it| file.floats::<16>(it)).transpose()?;
    let joint = |(index, node): (usize, &Whole)| {
        let node = node.of(order, "node")?.ok_or_else(|| damaged("its nodes form a cycle"))?;
        let Some(matrices) = &matrices else { return Ok((node, Affine3A::IDENTITY)) };
        let matrix = Whole(index).of(matrices, "inverse bind matrix")?;
        Ok((node, Affine3A::from_mat4(Mat4::from_cols_array(matrix))))
    };
    Ok(Skin { joints: source.joints.iter().enumerate().map(joint).collect::<Result<_, String>>()? })
}

/// The offsets at which a node shows its mesh.
fn instances(file: &Container<'_>, node: &json::Node) -> Result<Vec<Option<Affine3A>>, String> {
    let Some(json::Instancing { attributes }) = &node.extensions.instancing else {
        return Ok(vec![None]);
    };
    let vectors = |name| {
        attributes
            .get(name)
            .map(|&it| file.floats::<3>(it))
            .transpose()
            .map(Option::unwrap_or_default)
    };
    let (positions, scales) = (vectors("TRANSLATION")?, vectors("SCALE")?);
    let rotations =
        attributes.get("ROTATION").map(|&it| file.floats(it)).transpose()?.unwrap_or_default();
    let offset = |index: usize| {
        Some(Affine3A::from_scale_rotation_translation(
            scales.get(index).map_or(Vec3::ONE, |&it| it.into()),
            rotations.get(index).map_or(Quat::IDENTITY, |&it| unit(it)),
            positions.get(index).map_or(Vec3::ZERO, |&it| it.into()),
        ))
    };
    let count = positions.len().max(scales.len()).max(rotations.len());
    Ok((0..count.min(MAX_NODES + 1)).map(offset).collect())
}
