//! What meshes need on the graphics card: the primitive shapes, and models and textures as they are asked for.

use super::gpu::buffer;
use super::model::{Model, Piece, TextureKey};
use super::textures::{Pixels, Textures};
use super::{read_image, read_model};
use crate::background::{Loaded, Loader};
use eframe::wgpu;
use glam::{Vec3, Vec4};
use rekindle_model::component::{Mesh, Shape};
use rekindle_model::geometry::shapes;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

/// What one draw call needs.
pub(super) struct Surface {
    pub vertices: wgpu::Buffer,
    pub vertex_count: u32,
    pub texture: wgpu::BindGroup,
    /// sRGB, to multiply the entity's colour by.
    pub color: Vec4,
}

/// A shape or a model.
pub(super) struct Geometry {
    pub surfaces: Vec<Surface>,
    /// The corners of the box around it.
    pub bounds: [Vec3; 2],
}

/// A model with all done to it that needs no graphics card.
struct Prepared {
    pieces: Vec<Piece>,
    textures: Vec<(TextureKey, Option<Pixels>)>,
    bounds: [Vec3; 2],
}

impl Prepared {
    fn new(Model { pieces, textures }: Model, max_side: u32) -> Self {
        let points = pieces.iter().flat_map(|piece| &piece.vertices).map(|vertex| vertex.position);
        let bounds =
            points.fold([Vec3::MAX, Vec3::MIN], |[low, high], it| [low.min(it), high.max(it)]);
        let textures = textures
            .into_iter()
            .map(|(key, image)| (key, image.map(|it| Pixels::new(it, max_side))));
        Self { pieces, textures: textures.collect(), bounds }
    }
}

pub(super) struct Meshes {
    textures: Textures,
    shapes: Vec<Arc<Geometry>>,
    models: Loader<Prepared, Arc<Geometry>>,
    images: Loader<Pixels, wgpu::BindGroup>,
    max_side: u32,
    /// The files that could not be read, for someone to tell the user.
    pub complaints: Vec<String>,
}

impl Meshes {
    pub(super) fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        layout: wgpu::BindGroupLayout,
    ) -> Self {
        let textures = Textures { device: device.clone(), queue: queue.clone(), layout };
        let max_side = device.limits().max_texture_dimension_2d;
        let plain = |shape| {
            let vertices = shapes::triangles(shape);
            let pieces = vec![Piece { vertices, color: Vec4::ONE, texture: None }];
            Prepared::new(Model { pieces, textures: HashMap::new() }, max_side)
        };
        let shapes = Shape::ALL.iter().map(|&shape| upload(&textures, plain(shape))).collect();
        let (models, images, complaints) = Default::default();
        Self { textures, shapes, models, images, max_side, complaints }
    }

    pub(super) fn read_from(&mut self, project: &Path) {
        self.models.refresh(project);
        self.images.refresh(project);
    }

    /// Takes in the files that have been read, or with `waits` all. Says whether there were any.
    pub(super) fn collect(&mut self, waits: bool) -> bool {
        let Self { textures, complaints, .. } = self;
        self.models.collect(waits, complaints, |_, model| upload(textures, model))
            | self.images.collect(waits, complaints, |_, pixels| textures.of_mesh(pixels))
    }

    pub(super) fn pending(&self) -> impl Iterator<Item = &str> {
        self.models.pending().chain(self.images.pending())
    }

    /// A model that cannot be read is drawn as its mesh's shape. `None` while it is being read.
    pub(super) fn geometry(&mut self, mesh: &Mesh) -> Option<Arc<Geometry>> {
        let max_side = self.max_side;
        let read = move |project: &Path, path: &str| {
            Ok(Prepared::new(read_model(project, path)?, max_side))
        };
        match mesh.model.is_set().then(|| self.models.get(mesh.model.path(), read)) {
            Some(Loaded::Ready(model)) => Some(model),
            Some(Loaded::Pending) => None,
            Some(Loaded::Failed) | None => Some(Arc::clone(&self.shapes[mesh.shape as usize])),
        }
    }

    /// The one that the mesh names, if it names one.
    pub(super) fn texture(&mut self, mesh: &Mesh) -> Option<Loaded<wgpu::BindGroup>> {
        let max_side = self.max_side;
        let read =
            move |project: &Path, path: &str| Ok(Pixels::new(read_image(project, path)?, max_side));
        mesh.texture.is_set().then(|| self.images.get(mesh.texture.path(), read))
    }
}

fn upload(
    textures: &Textures,
    Prepared { pieces, textures: images, bounds }: Prepared,
) -> Arc<Geometry> {
    let white = textures.of_model(None);
    let uploaded: HashMap<_, _> =
        images.into_iter().map(|(key, image)| (Some(key), textures.of_model(image))).collect();
    let surface = |piece: Piece| Surface {
        vertices: buffer(&textures.device, &piece.vertices, wgpu::BufferUsages::VERTEX),
        vertex_count: piece.vertices.len() as u32,
        color: piece.color.abs().powf(1.0 / 2.2),
        texture: uploaded.get(&piece.texture).unwrap_or(&white).clone(),
    };
    Arc::new(Geometry { surfaces: pieces.into_iter().map(surface).collect(), bounds })
}
