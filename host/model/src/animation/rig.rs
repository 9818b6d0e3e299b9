//! A model's tree of nodes, and how clips pose it.

use super::clip::{Clip, Node, turn_between};
use super::layer::Layer;
use crate::diagnostic::not_among;
use crate::schema::degrees_to_rotation;
use glam::{Affine3A, Quat, Vec3};
use rekindle::{Socket, Transform};
use serde::{Deserialize, Serialize};
use std::iter::successors;

/// All that the world knows of a model's looks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rig {
    /// Each after its parent.
    pub nodes: Vec<Node>,
    /// Those of the morph targets of all nodes, at rest.
    pub weights: Vec<f32>,
    pub clips: Vec<Clip>,
}

/// A rig in one pose. It keeps its room from one use to the next.
#[derive(Clone, Default)]
pub struct Posture {
    /// Of each node, in the model's space.
    pub places: Vec<Affine3A>,
    pub weights: Vec<f32>,
    locals: Vec<Transform>,
    /// The locals and weights of the layer that is being blended in.
    incoming: (Vec<Transform>, Vec<f32>),
}

impl Rig {
    pub fn clip(&self, name: &str) -> Option<&Clip> {
        self.clips.iter().find(|clip| clip.name == name)
    }

    /// The names of its nodes, as far as they have any.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.nodes.iter().map(|node| node.name.as_str()).filter(|name| !name.is_empty())
    }

    /// The index of a bone or part.
    pub fn node(&self, name: &str) -> Option<usize> {
        self.nodes.iter().position(|node| node.name == name && !name.is_empty())
    }

    /// The same with an error, which calls this `model`.
    pub fn find(&self, model: &str, name: &str) -> Result<usize, String> {
        self.node(name).ok_or_else(|| {
            not_among(&format!("{model}, among its bones and parts,"), name, self.names())
        })
    }

    /// Each layer is laid over those before it, by its weight. `lag` is how far to go back towards the
    /// tick before, from 0 to 1.
    pub fn pose(&self, layers: &[Layer], lag: f32, posture: &mut Posture) {
        self.pose_where(|_| true, layers, lag, posture);
    }

    /// Poses only `bones` and the nodes above them. The other places mean nothing.
    pub fn pose_bones(
        &self,
        bones: impl IntoIterator<Item = usize>,
        layers: &[Layer],
        posture: &mut Posture,
    ) {
        let mut matters = vec![false; self.nodes.len()];
        for bone in bones {
            successors(Some(bone), |&it| self.nodes[it].parent).for_each(|it| matters[it] = true);
        }
        self.pose_where(|node| matters[node], layers, 0.0, posture);
    }

    fn pose_where(
        &self,
        matter: impl Fn(usize) -> bool + Copy,
        layers: &[Layer],
        lag: f32,
        posture: &mut Posture,
    ) {
        let Posture { places, weights, locals, incoming } = posture;
        let sample = |layer: Option<&Layer>,
                      locals: &mut Vec<Transform>,
                      weights: &mut Vec<f32>| {
            locals.clear();
            locals.extend(self.nodes.iter().map(|node| node.rest));
            weights.clone_from(&self.weights);
            if let Some((layer, clip)) = layer.and_then(|it| Some((it, self.clip(&it.clip)?))) {
                clip.apply(layer.time_at(lag, clip.seconds), &self.nodes, matter, locals, weights);
            }
        };
        let base = layers.iter().rposition(|layer| layer.weight_at(lag) >= 1.0);
        sample(base.map(|it| &layers[it]), locals, weights);
        for layer in &layers[base.map_or(0, |it| it + 1)..] {
            let share = layer.weight_at(lag);
            sample(Some(layer), &mut incoming.0, &mut incoming.1);
            for node in (0..locals.len()).filter(|&it| matter(it)) {
                let (local, new) = (&mut locals[node], &incoming.0[node]);
                local.position = local.position.lerp(new.position, share);
                local.rotation = turn_between(local.rotation, new.rotation, share);
                local.scale = local.scale.lerp(new.scale, share);
            }
            weights.iter_mut().zip(&incoming.1).for_each(|(it, new)| *it += (new - *it) * share);
        }
        places.resize(self.nodes.len(), Affine3A::IDENTITY);
        for (index, node) in self.nodes.iter().enumerate().filter(|it| matter(it.0)) {
            let local =
                node.matrix.as_deref().copied().unwrap_or_else(|| locals[index].to_affine());
            places[index] = node.parent.map_or(local, |parent| places[parent] * local);
        }
    }

    pub fn at_rest(&self) -> Posture {
        let mut posture = Posture::default();
        self.pose(&[], 0.0, &mut posture);
        posture
    }

    /// For each node, whether it or one above it has one of these names.
    pub fn mark_hidden(&self, names: &[String], is_hidden: &mut Vec<bool>) {
        is_hidden.clear();
        for node in &self.nodes {
            is_hidden
                .push(names.contains(&node.name) || node.parent.is_some_and(|it| is_hidden[it]));
        }
    }

    /// Whether it can be posed without an index out of bounds.
    pub(crate) fn is_sound(&self) -> bool {
        let fits = |(index, node): (usize, &Node)| {
            node.parent < Some(index) && self.weights.get(node.weights.clone()).is_some()
        };
        self.nodes.iter().enumerate().all(fits) && self.clips.iter().all(|it| it.suits(&self.nodes))
    }
}

impl Posture {
    /// A node's position and rotation. Its scale is left out: a rig is often made in centimetres, and
    /// what its hand holds is not.
    pub fn bone(&self, node: usize) -> Transform {
        let (_, rotation, position) = self.places[node].to_scale_rotation_translation();
        let rotation =
            Some(rotation.normalize()).filter(|it| it.is_finite()).unwrap_or(Quat::IDENTITY);
        Transform { position, rotation, scale: Vec3::ONE }
    }

    /// The local transform of an entity of this `scale` that sits in `socket`, on `node`.
    pub fn seat(&self, node: usize, socket: &Socket, scale: Vec3) -> Transform {
        let rotation = degrees_to_rotation(socket.turn);
        self.bone(node) * Transform { position: socket.offset, rotation, scale }
    }
}
