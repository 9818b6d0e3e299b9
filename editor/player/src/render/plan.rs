//! All that one picture needs of the processor: poses, instances, and the order of the draw calls.

use super::camera::Eye;
use super::figure::Surface;
use super::gpu::{Instance, Quad};
use super::lighting::Shining;
use super::pipelines::MeshPipeline;
use eframe::wgpu;
use glam::{Affine3A, Vec3, Vec4};
use rekindle_model::geometry::fit::corners_of;
use rekindle_model::presentation::Line;
use std::ops::Range;
use std::sync::Arc;

/// As the shader's outline.
const SELECTED: [u8; 4] = [255, 184, 102, 255];

/// It keeps its room from one picture to the next.
#[derive(Default)]
pub(super) struct Plan {
    /// Three rows for each joint, and an index and a weight for each morph target in use.
    pub poses: Vec<Vec4>,
    pub instances: Vec<Instance>,
    pub quads: Vec<Quad>,
    /// In the order of drawing, as are the next. These write depth.
    pub solid: Vec<Draw>,
    pub blended: Vec<Draw>,
    /// Those of models.
    pub lamps: Vec<Shining>,
    /// Boxes around the selected things that an outline would show through.
    pub lines: Vec<Line>,
    /// What is yet to be sorted: its order, its depth, and what it is.
    unsorted: Vec<(i32, f32, Blended)>,
}

/// One draw call, with a range of the instances or else of the quads.
pub(super) struct Draw {
    pub mesh: Option<(Arc<Surface>, MeshPipeline)>,
    pub base: wgpu::BindGroup,
    pub range: Range<usize>,
}

/// Something that what is behind it shows through.
pub(super) enum Blended {
    Mesh(Arc<Surface>, MeshPipeline, wgpu::BindGroup, Instance),
    Sprite(wgpu::BindGroup, Quad),
    /// They are among the quads already.
    Particles(wgpu::BindGroup, Range<usize>),
}

impl Draw {
    fn is_continued_by(&self, next: &Self) -> bool {
        let mesh = |it: &Self| {
            it.mesh.as_ref().map(|(surface, pipeline)| (Arc::as_ptr(surface), *pipeline))
        };
        self.range.end == next.range.start && self.base == next.base && mesh(self) == mesh(next)
    }
}

impl Plan {
    pub(super) fn clear(&mut self) {
        self.poses.clear();
        self.instances.clear();
        self.quads.clear();
        self.solid.clear();
        self.blended.clear();
        self.lamps.clear();
        self.lines.clear();
    }

    pub(super) fn add_blended(&mut self, order: i32, eye: &Eye, middle: Vec3, what: Blended) {
        self.unsorted.push((order, eye.depth_of(middle), what));
    }

    /// From back to front. Equals stay in the order of the scene.
    pub(super) fn sort_blended(&mut self) {
        self.unsorted.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        for (.., what) in self.unsorted.drain(..) {
            let draw = match what {
                Blended::Mesh(surface, pipeline, base, instance) => Draw {
                    mesh: Some((surface, pipeline)),
                    base,
                    range: append(&mut self.instances, [instance]),
                },
                Blended::Sprite(base, quad) => {
                    Draw { mesh: None, base, range: append(&mut self.quads, [quad]) }
                }
                Blended::Particles(base, range) => Draw { mesh: None, base, range },
            };
            match self.blended.last_mut().filter(|last| last.is_continued_by(&draw)) {
                Some(last) => last.range.end = draw.range.end,
                None => self.blended.push(draw),
            }
        }
    }

    pub(super) fn mark_selected(&mut self, place: Affine3A, bounds: [Vec3; 2]) {
        let corners = corners_of(bounds).map(|it| place.transform_point3(it));
        let edges = (0..8)
            .flat_map(|from| [1, 2, 4].map(|axis| [from, from | axis]))
            .filter(|[from, to]| from != to);
        self.lines.extend(
            edges.map(|ends| Line { ends: ends.map(|it: usize| corners[it]), color: SELECTED }),
        );
    }
}

/// Returns where they have gone.
pub(super) fn append<T>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Range<usize> {
    let start = list.len();
    list.extend(items);
    start..list.len()
}
