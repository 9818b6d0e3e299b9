//! What meshes need on the graphics card: the primitive shapes, and models and textures as they are asked for.

use super::gpu::buffer;
use super::model::{Model, Piece};
use super::textures::Textures;
use super::{read_image, read_model, shapes};
use crate::file_cache::FileCache;
use eframe::wgpu;
use glam::{Vec3, Vec4};
use rekindle_model::component::{Mesh, Shape};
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

pub(super) struct Meshes {
    textures: Textures,
    shapes: Vec<Arc<Geometry>>,
    models: FileCache<Arc<Geometry>>,
    images: FileCache<wgpu::BindGroup>,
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
        let plain = |shape| {
            let vertices = shapes::triangles(shape);
            let pieces = vec![Piece { vertices, color: Vec4::ONE, texture: None }];
            Model { pieces, textures: HashMap::new() }
        };
        let shapes = Shape::ALL.iter().map(|&shape| upload(&textures, plain(shape))).collect();
        let (models, images, complaints) = Default::default();
        Self { textures, shapes, models, images, complaints }
    }

    pub(super) fn read_from(&mut self, project: &Path) {
        self.models.refresh(project);
        self.images.refresh(project);
    }

    /// A model that cannot be read is drawn as its mesh's shape.
    pub(super) fn geometry(&mut self, mesh: &Mesh) -> Arc<Geometry> {
        let path = mesh.model.path();
        let read = |project: &Path| {
            let model = read_model(project, path).map_err(|it| self.complaints.push(it));
            Some(upload(&self.textures, model.ok()?))
        };
        let model = mesh.model.is_set().then(|| self.models.get(path, read));
        model.flatten().unwrap_or_else(|| Arc::clone(&self.shapes[mesh.shape as usize]))
    }

    /// The one that the mesh names, if it can be read.
    pub(super) fn texture(&mut self, mesh: &Mesh) -> Option<wgpu::BindGroup> {
        let path = mesh.texture.is_set().then_some(mesh.texture.path())?;
        self.images.get(path, |project| {
            let image = read_image(project, path).map_err(|it| self.complaints.push(it));
            Some(self.textures.of_mesh(image.ok()?))
        })
    }
}

fn upload(textures: &Textures, Model { pieces, textures: images }: Model) -> Arc<Geometry> {
    let white = textures.of_model(None);
    let uploaded: HashMap<_, _> =
        images.into_iter().map(|(key, image)| (Some(key), textures.of_model(image))).collect();
    let points = pieces.iter().flat_map(|piece| &piece.vertices).map(|vertex| vertex.position);
    let bounds = points.fold([Vec3::MAX, Vec3::MIN], |[low, high], it| [low.min(it), high.max(it)]);
    let surface = |piece: Piece| Surface {
        vertices: buffer(&textures.device, &piece.vertices, wgpu::BufferUsages::VERTEX),
        vertex_count: piece.vertices.len() as u32,
        color: piece.color.abs().powf(1.0 / 2.2),
        texture: uploaded.get(&piece.texture).unwrap_or(&white).clone(),
    };
    Arc::new(Geometry { surfaces: pieces.into_iter().map(surface).collect(), bounds })
}
