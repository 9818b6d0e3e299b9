//! The edges of colliders that are made of triangles, for an editor to draw.

use crate::background::{Loaded, Loader, Source};
use glam::Vec3;
use rekindle_model::component::Mesh;
use rekindle_model::extract::triangles_of;
use rekindle_model::geometry::Geometry;
use rekindle_world::collider_edges;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

/// Of more than this, only some are drawn.
const MAX_EDGES: usize = 20_000;

type Edges = Arc<[[Vec3; 2]]>;

#[derive(Default)]
pub struct Outlines {
    /// Of the triangles, and of their hulls.
    models: [Loader<Edges, Edges>; 2],
    shapes: HashMap<(usize, bool), Edges>,
    /// The project, and the revision of its assets.
    source: (PathBuf, u64),
}

impl Outlines {
    /// Says whether any model is still being read.
    pub fn follow_assets(&mut self, source: (PathBuf, u64)) -> bool {
        for models in &mut self.models {
            if self.source != source {
                models.refresh(&source.0);
            }
            // The picture tells of a model that cannot be read.
            models.collect(false, &mut Vec::new(), |_, edges| edges);
        }
        self.source = source;
        self.models.iter().any(|it| it.pending().next().is_some())
    }

    /// In the mesh's own space. There are none while its model is being read.
    pub fn of(&mut self, mesh: &Mesh, is_convex: bool) -> Edges {
        let read = move |source: &Source| {
            Ok(edges_of(triangles_of(&source.path, &|it| source.read(it))?, is_convex))
        };
        let models = &mut self.models[usize::from(is_convex)];
        match mesh.model.is_set().then(|| models.get(mesh.model.path(), read)) {
            Some(Loaded::Ready(edges)) => edges,
            Some(Loaded::Pending) => Edges::default(),
            Some(Loaded::Failed) | None => {
                let edges = || edges_of(Geometry::of_shape(mesh.shape), is_convex);
                self.shapes.entry((mesh.shape as usize, is_convex)).or_insert_with(edges).clone()
            }
        }
    }
}

fn edges_of(geometry: Geometry, is_convex: bool) -> Edges {
    let edges = collider_edges(geometry, is_convex);
    edges.iter().copied().step_by(edges.len().div_ceil(MAX_EDGES).max(1)).collect()
}
