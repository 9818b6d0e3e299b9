//! Key frames, the nodes that they move, and the values between them.

use glam::{Affine3A, Quat, Vec3, Vec4};
use rekindle::Transform;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Rotations whose dot product is above this are so close that a straight blend is as good.
const NEARLY_SAME: f32 = 0.995;
/// The share of a value by which an exporter's arithmetic may have missed it.
const ROUNDING: f32 = 1e-6;

/// A bone, a part, or a group of those.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub rest: Transform,
    /// Stands for `rest` in a node that is given as a matrix and never moves.
    pub matrix: Option<Box<Affine3A>>,
    /// Its place in the rig's.
    pub weights: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clip {
    pub name: String,
    pub seconds: f32,
    /// The ascending moments of the keys. Channels mostly share them.
    pub times: Vec<Vec<f32>>,
    pub channels: Vec<Channel>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// An index into the clip's.
    pub times: usize,
    /// For a spline, each key has its incoming tangent, its value and its outgoing tangent.
    pub values: Vec<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Property {
    Position,
    Rotation,
    Scale,
    /// Those of the morph targets.
    Weights,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Interpolation {
    Step,
    #[default]
    Linear,
    CubicSpline,
}

/// Where a moment is among some keys.
#[derive(Clone, Copy)]
struct Span {
    keys: [usize; 2],
    share: f32,
    seconds: f32,
}

impl Span {
    fn at(times: &[f32], time: f32) -> Self {
        let next = times.partition_point(|&key| key <= time);
        let keys = [next.saturating_sub(1), next.min(times.len() - 1)];
        let seconds = times[keys[1]] - times[keys[0]];
        let share = if seconds > 0.0 { (time - times[keys[0]]) / seconds } else { 0.0 };
        Self { keys, share, seconds }
    }
}

impl Clip {
    /// Overwrites what it animates of the nodes that `matter`, and leaves the rest.
    pub(super) fn apply(
        &self,
        time: f32,
        nodes: &[Node],
        matter: impl Fn(usize) -> bool,
        locals: &mut [Transform],
        weights: &mut [f32],
    ) {
        for alike in self.channels.chunk_by(|a, b| a.times == b.times) {
            let span = Span::at(&self.times[alike[0].times], time);
            for channel in alike.iter().filter(|it| matter(it.node)) {
                let local = &mut locals[channel.node];
                match channel.property {
                    Property::Position => local.position = channel.vector(span),
                    Property::Rotation => local.rotation = channel.rotation(span),
                    Property::Scale => local.scale = channel.vector(span),
                    Property::Weights => {
                        let own = &mut weights[nodes[channel.node].weights.clone()];
                        let width = own.len();
                        for (target, weight) in own.iter_mut().enumerate() {
                            let value = |at| Vec4::splat(channel.values[at * width + target]);
                            *weight = channel.between(span, value).x;
                        }
                    }
                }
            }
        }
    }

    /// Whether every channel has a node, and a value for each key.
    pub(crate) fn suits(&self, nodes: &[Node]) -> bool {
        let is_whole = |channel: &Channel| {
            let (node, keys) = (nodes.get(channel.node)?, self.times.get(channel.times)?.len());
            let width = match channel.property {
                Property::Position | Property::Scale => 3,
                Property::Rotation => 4,
                Property::Weights => node.weights.len(),
            };
            let per_key = if channel.interpolation == Interpolation::CubicSpline { 3 } else { 1 };
            Some(keys > 0 && channel.values.len() == keys * per_key * width)
        };
        self.seconds >= 0.0 && self.channels.iter().all(|it| is_whole(it) == Some(true))
    }
}

impl Channel {
    /// Whether it only holds `node` at rest. Most channels that Blender writes do.
    pub(crate) fn is_idle(&self, node: &Node) -> bool {
        let Transform { position, rotation, scale } = &node.rest;
        let rest: &[f32] = match self.property {
            _ if self.interpolation == Interpolation::CubicSpline => return false,
            Property::Position => position.as_ref(),
            Property::Rotation => rotation.as_ref(),
            Property::Scale => scale.as_ref(),
            Property::Weights => return false,
        };
        let slack = ROUNDING * rest.iter().map(|it| it.abs()).sum::<f32>();
        self.values.iter().zip(rest.iter().cycle()).all(|(key, rest)| (key - rest).abs() <= slack)
    }

    /// `value` gives the one at a position in `values`.
    #[inline(always)]
    fn between(&self, span: Span, value: impl Fn(usize) -> Vec4) -> Vec4 {
        let Span { keys: [from, to], share: t, seconds } = span;
        match self.interpolation {
            Interpolation::Step => value(from),
            Interpolation::Linear => value(from).lerp(value(to), t),
            Interpolation::CubicSpline => {
                let (leaving, arriving) = (value(3 * from + 2), value(3 * to));
                let bend = (leaving * (1.0 - t) - arriving * t) * (t * (1.0 - t) * seconds);
                value(3 * from + 1).lerp(value(3 * to + 1), t * t * (3.0 - 2.0 * t)) + bend
            }
        }
    }

    #[inline]
    fn vector(&self, span: Span) -> Vec3 {
        let values: &[[f32; 3]] = self.values.as_chunks().0;
        self.between(span, |at| Vec3::from(values[at]).extend(0.0)).truncate()
    }

    #[inline]
    fn rotation(&self, span: Span) -> Quat {
        let values: &[[f32; 4]] = self.values.as_chunks().0;
        if self.interpolation == Interpolation::Linear {
            let [from, to] = span.keys.map(|at| Quat::from_array(values[at]));
            return turn_between(from, to, span.share);
        }
        Quat::from_vec4(self.between(span, |at| values[at].into()).normalize_or(Vec4::W))
    }
}

/// Along the shorter arc, at an even pace.
#[inline(always)]
pub(super) fn turn_between(from: Quat, to: Quat, share: f32) -> Quat {
    if from.dot(to).abs() > NEARLY_SAME { from.lerp(to, share) } else { from.slerp(to, share) }
}
