//! Colliders that are made from the triangles of an entity's mesh.
//!
//! Those are large and never change, so instances share them, and a checkpoint only names them.

use super::shape_swap::swap_shape;
use crate::game::Game;
use crate::game::files::Files;
use crate::state::State;
use crate::state::physics::{Mould, MouldSource, Piece};
use glam::Vec3;
use rapier3d::parry::shape::TriMeshFlags;
use rapier3d::prelude::SharedShape;
use rekindle_model::catalog::Digest;
use rekindle_model::component::{BodyKind, ColliderShape, Shape};
use rekindle_model::extract::Extract;
use rekindle_model::geometry::Geometry;
use rekindle_model::scene::physics_check::{hollow_mesh, no_mesh};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

/// How many shapes that nothing uses may be kept.
const MAX_IDLE: usize = 64;
/// The hull of something flat is given this much to each side.
const FLAT_METRES: f32 = 0.001;

/// A source's number, the bits of a scale, and whether it is convex.
type Key = (u64, [u32; 3], bool);

/// They outlast a game, so that a reload or a seek need not make them again.
static SHAPES: LazyLock<Mutex<HashMap<Key, SharedShape>>> = LazyLock::new(Mutex::default);

impl Mould {
    fn shape(&self, files: &Files) -> Result<SharedShape, String> {
        let source = match self.source {
            MouldSource::Shape(index) => index as u64,
            MouldSource::Model(_, digest) => digest.0,
        };
        let key = (source, self.scale.to_array().map(f32::to_bits), self.is_convex);
        let shapes = || SHAPES.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(shape) = shapes().get(&key) {
            return Ok(shape.clone());
        }
        let (geometry, name) = match &self.source {
            MouldSource::Shape(index) => (Geometry::of_shape(Shape::ALL[*index]), "its shape"),
            MouldSource::Model(path, digest) => (files.geometry(path, *digest)?, path.as_str()),
        };
        let shape = shape_of(geometry, self.scale, self.is_convex).ok_or_else(|| {
            format!("cannot make a collider of {name}: at this scale it has no area")
        })?;
        let (mut shapes, is_idle) =
            (shapes(), |shape: &SharedShape| Arc::strong_count(&shape.0) == 1);
        if shapes.len() % MAX_IDLE == 0
            && shapes.values().filter(|it| is_idle(it)).count() >= MAX_IDLE
        {
            shapes.retain(|_, shape| !is_idle(shape));
        }
        Ok(shapes.entry(key).or_insert(shape).clone())
    }
}

fn shape_of(
    Geometry { mut points, mut triangles }: Geometry,
    scale: Vec3,
    is_convex: bool,
) -> Option<SharedShape> {
    points.iter_mut().for_each(|point| *point *= scale);
    if !points.iter().all(|point| super::numbers::is_usable(*point)) {
        return None;
    }
    let normal_of = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|corner| points[corner as usize]);
        (b - a).cross(c - a).try_normalize()
    };
    triangles.retain(|triangle| normal_of(triangle).is_some());
    let (normal, on_it) = (normal_of(triangles.first()?)?, points[triangles[0][0] as usize]);
    if is_convex {
        let used = BTreeSet::from_iter(triangles.as_flattened());
        let mut corners: Vec<Vec3> = used.into_iter().map(|&it| points[it as usize]).collect();
        if corners.iter().all(|it| (*it - on_it).dot(normal).abs() < FLAT_METRES) {
            let sides = [FLAT_METRES, -FLAT_METRES].map(|side| normal * side);
            corners = corners.iter().flat_map(|corner| sides.map(|side| corner + side)).collect();
        }
        return SharedShape::convex_hull(&corners);
    }
    if scale.element_product() < 0.0 {
        triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    // Without this, a body would trip over the edges between the triangles of a flat floor.
    let flags =
        TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED | TriMeshFlags::DELETE_DEGENERATE_TRIANGLES;
    SharedShape::trimesh_with_flags(points, triangles, flags).ok()
}

/// The edges of the collider that would be made of `geometry`, for a wireframe.
pub fn collider_edges(geometry: Geometry, is_convex: bool) -> Vec<[Vec3; 2]> {
    let Some(shape) = shape_of(geometry, Vec3::ONE, is_convex) else { return Vec::new() };
    let (points, triangles) = match (shape.as_trimesh(), shape.as_convex_polyhedron()) {
        (Some(mesh), _) => (mesh.vertices().to_vec(), mesh.indices().to_vec()),
        (_, hull) => hull.map(|it| it.to_trimesh()).unwrap_or_default(),
    };
    let sides = triangles.into_iter().flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]);
    let edges: BTreeSet<[u32; 2]> = sides.map(|[a, b]| [a.min(b), a.max(b)]).collect();
    edges.into_iter().map(|ends| ends.map(|end| points[end as usize])).collect()
}

impl Game {
    /// The shape of an entity's collider at this scale in the world, if that is one of triangles.
    /// Where a model will not do, the mesh's own shape stands in, as it does in the picture.
    pub(super) fn mould(
        &mut self,
        entity: usize,
        owner: usize,
        scale: Vec3,
    ) -> Option<(Mould, SharedShape)> {
        let nodes = &self.state.entities.nodes;
        let (built_ins, name) = (&nodes[entity].built_ins, nodes[entity].label());
        let collider = built_ins.collider.as_ref().filter(|_| built_ins.has_modelled_collider())?;
        let is_dynamic =
            nodes[owner].built_ins.body.as_ref().is_some_and(|it| it.kind == BodyKind::Dynamic);
        let is_hollow = collider.shape == ColliderShape::Mesh;
        let is_convex = !is_hollow || is_dynamic || collider.trigger;
        let mut warnings = Vec::from_iter((is_hollow && is_convex).then(|| hollow_mesh(name)));
        warnings.extend(built_ins.mesh.is_none().then(|| no_mesh(name)));

        let model = |path: &str| {
            Ok(MouldSource::Model(path.into(), self.files.model_digest(path, Extract::Triangles)?))
        };
        let shape = built_ins.mesh.as_ref().map(|mesh| Ok(MouldSource::Shape(mesh.shape as usize)));
        let make = |source: Result<MouldSource, String>| {
            let mould = Mould { source: source?, scale: collider.size * scale, is_convex };
            mould.shape(&self.files).map(|shape| (mould, shape))
        };
        let mut outcomes = built_ins.solid_model().map(model).into_iter().chain(shape).map(make);
        let made = outcomes.find_map(|it| it.map_err(|why| warnings.push(why)).ok());
        warnings.into_iter().for_each(|warning| self.warn_once_about(Some(entity), warning));
        made
    }

    /// Gives a restored game the shapes that its checkpoint left out.
    pub(crate) fn refill_shapes(&mut self) {
        let Some(physics) = &mut self.state.physics else { return };
        for Piece { handle, mould, .. } in physics.proxies.values().flat_map(|it| &it.pieces) {
            // It was made once, and its model's text stays the same.
            if let Some(Ok(shape)) = mould.as_ref().map(|it| it.shape(&self.files)) {
                swap_shape(&mut physics.rapier.colliders[*handle], shape);
            }
        }
    }

    /// Has the colliders made anew whose models are not what they were `before` the last catalog.
    pub(crate) fn follow_models(&mut self, before: &BTreeMap<String, Digest>) {
        let (now, nodes) = (&self.files.catalog.models, &self.state.entities.nodes);
        let is_changed = |entity: &&usize| {
            nodes[**entity].built_ins.solid_model().is_some_and(|it| before.get(it) != now.get(it))
        };
        let entities = self.state.physics.iter().flat_map(|it| it.owners.keys());
        self.unsettled.physical.extend(entities.filter(is_changed));
    }
}

impl State {
    /// Shows `save` the state with none of those shapes. The game's own colliders are not touched.
    pub(crate) fn without_shapes<R>(&mut self, save: impl FnOnce(&Self) -> R) -> R {
        let whole = self.physics.as_mut().and_then(|physics| {
            let pieces = physics.proxies.values().flat_map(|it| &it.pieces);
            let mut moulded = pieces.filter(|piece| piece.mould.is_some()).peekable();
            let mut bare = moulded.peek().map(|_| physics.rapier.colliders.clone())?;
            let stand_in = SharedShape::ball(1.0);
            moulded.for_each(|piece| swap_shape(&mut bare[piece.handle], stand_in.clone()));
            Some(std::mem::replace(&mut physics.rapier.colliders, bare))
        });
        let saved = save(self);
        if let Some((physics, whole)) = self.physics.as_mut().zip(whole) {
            physics.rapier.colliders = whole;
        }
        saved
    }
}
