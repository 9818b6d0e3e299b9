//! The geometry on the graphics card: the primitive shapes, and models as they are asked for.

use super::model::{self, Piece};
use super::pipelines::COLOR_FORMAT;
use super::{buffer, shapes};
use eframe::wgpu::{self, util::DeviceExt};
use glam::{UVec2, Vec3, Vec4};
use rekindle_host::component::Shape;
use rekindle_host::parts::Parts;
use std::collections::HashMap;
use std::path::PathBuf;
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
    device: wgpu::Device,
    queue: wgpu::Queue,
    layout: wgpu::BindGroupLayout,
    shapes: Vec<Arc<Geometry>>,
    models: HashMap<String, Arc<Geometry>>,
    /// The project's folder, and the revision of its files that `models` is from.
    source: (PathBuf, u64),
    /// The models that could not be read, for someone to tell the user.
    pub complaints: Vec<String>,
}

impl Meshes {
    pub(super) fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        layout: wgpu::BindGroupLayout,
    ) -> Self {
        let (device, queue, models, source) =
            (device.clone(), queue.clone(), HashMap::new(), Default::default());
        let mut meshes = Self {
            device,
            queue,
            layout,
            shapes: Vec::new(),
            models,
            source,
            complaints: Vec::new(),
        };
        let plain =
            |shape| Piece { vertices: shapes::triangles(shape), color: Vec4::ONE, texture: None };
        meshes.shapes = Shape::ALL.iter().map(|&shape| meshes.upload(vec![plain(shape)])).collect();
        meshes
    }

    pub(super) fn read_from(&mut self, source: &(PathBuf, u64)) {
        if self.source != *source {
            self.source = source.clone();
            self.models.clear();
        }
    }

    /// A model that cannot be read is drawn as its mesh's shape.
    pub(super) fn of(&mut self, parts: &Parts) -> Option<Arc<Geometry>> {
        let mesh = parts.mesh.as_ref()?;
        let shape = Arc::clone(&self.shapes[mesh.shape as usize]);
        if !mesh.model.is_set() {
            return Some(shape);
        }
        if !self.models.contains_key(mesh.model.path()) {
            let read = model::read(&self.source.0.join(mesh.model.path()))
                .map(|pieces| self.upload(pieces));
            let read = read.inspect_err(|cause| {
                self.complaints.push(format!("cannot show {}: {cause:#}", mesh.model.path()))
            });
            self.models.insert(mesh.model.path().into(), read.unwrap_or(shape));
        }
        self.models.get(mesh.model.path()).cloned()
    }

    fn upload(&self, pieces: Vec<Piece>) -> Arc<Geometry> {
        let points = pieces.iter().flat_map(|piece| &piece.vertices).map(|vertex| vertex.position);
        let bounds =
            points.fold([Vec3::MAX, Vec3::MIN], |[low, high], it| [low.min(it), high.max(it)]);
        let surface = |piece: Piece| Surface {
            vertices: buffer(&self.device, &piece.vertices, wgpu::BufferUsages::VERTEX),
            vertex_count: piece.vertices.len() as u32,
            color: piece.color.abs().powf(1.0 / 2.2),
            texture: self.bind(piece.texture),
        };
        Arc::new(Geometry { surfaces: pieces.into_iter().map(surface).collect(), bounds })
    }

    fn bind(&self, texture: Option<(UVec2, Vec<u8>)>) -> wgpu::BindGroup {
        let fits = |(size, _): &(UVec2, Vec<u8>)| {
            size.max_element() <= self.device.limits().max_texture_dimension_2d
        };
        let (size, pixels) = texture.filter(fits).unwrap_or((UVec2::ONE, vec![255; 4]));
        let usage = wgpu::TextureUsages::TEXTURE_BINDING;
        let descriptor = super::describe_texture(size, COLOR_FORMAT.add_srgb_suffix(), 1, usage);
        let texture = self.device.create_texture_with_data(
            &self.queue,
            &descriptor,
            Default::default(),
            &pixels,
        );
        let sampler = self.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        let view = texture.create_view(&Default::default());
        let entries = [
            (0, wgpu::BindingResource::TextureView(&view)),
            (1, wgpu::BindingResource::Sampler(&sampler)),
        ];
        let entries =
            &entries.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.layout,
            entries,
        })
    }
}
