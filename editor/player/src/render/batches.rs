//! Sorts a stage's meshes into draw calls.

use super::gpu::{Instance, buffer};
use super::meshes::Meshes;
use super::pipelines::Pipelines;
use super::shot::Shot;
use crate::background::Loaded;
use eframe::wgpu;
use glam::{UVec2, Vec2, Vec4};
use rekindle_model::component::Mesh;
use rekindle_model::snapshot::Snapshot;
use std::collections::HashMap;

const OUTLINE_PIXELS: f32 = 1.5;

/// In the order of drawing. An outline is shifted copies that write no depth, with the shape over them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Layer {
    Plain,
    Outline,
    Selected,
}

/// One draw call.
pub(super) struct Batch {
    layer: Layer,
    is_lit: bool,
    texture: wgpu::BindGroup,
    vertices: (wgpu::Buffer, u32),
    instances: (wgpu::Buffer, u32),
}

impl Batch {
    pub(super) fn casts_shadows(&self) -> bool {
        self.is_lit && self.layer != Layer::Outline
    }

    pub(super) fn pipeline<'a>(&self, pipelines: &'a Pipelines) -> &'a wgpu::RenderPipeline {
        match self.layer {
            Layer::Outline => &pipelines.outline,
            _ if self.is_lit => &pipelines.shapes,
            _ => &pipelines.unlit,
        }
    }

    pub(super) fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_bind_group(1, &self.texture, &[]);
        pass.set_vertex_buffer(0, self.vertices.0.slice(..));
        pass.set_vertex_buffer(1, self.instances.0.slice(..));
        pass.draw(0..self.vertices.1, 0..self.instances.1);
    }
}

/// In the order of drawing.
pub(super) fn batches(
    device: &wgpu::Device,
    meshes: &mut Meshes,
    snapshot: &Snapshot,
    shot: &Shot,
    size: UVec2,
) -> Vec<Batch> {
    let mut batches = Vec::new();
    for (layer, mesh, instances) in groups(snapshot, shot, size) {
        let (geometry, texture) = match (meshes.geometry(&mesh), meshes.texture(&mesh)) {
            (None, _) | (_, Some(Loaded::Pending)) => continue,
            (Some(geometry), Some(Loaded::Ready(texture))) => (geometry, Some(texture)),
            (Some(geometry), _) => (geometry, None),
        };
        for surface in &geometry.surfaces {
            let tint = if layer == Layer::Outline { Vec4::ONE } else { surface.color };
            let tinted: Vec<_> =
                instances.iter().map(|it| Instance { color: it.color * tint, ..*it }).collect();
            batches.push(Batch {
                layer,
                is_lit: !mesh.unlit,
                texture: texture.as_ref().unwrap_or(&surface.texture).clone(),
                vertices: (surface.vertices.clone(), surface.vertex_count),
                instances: (
                    buffer(device, &tinted, wgpu::BufferUsages::VERTEX),
                    tinted.len() as u32,
                ),
            });
        }
    }
    batches.sort_by_key(|batch| batch.layer);
    batches
}

/// The instances whose meshes differ only in colour.
fn groups(snapshot: &Snapshot, shot: &Shot, size: UVec2) -> Vec<(Layer, Mesh, Vec<Instance>)> {
    let (mut groups, mut places, mut last) =
        (Vec::<(Layer, Mesh, Vec<Instance>)>::new(), HashMap::new(), 0);
    for (index, mut mesh, transform) in
        snapshot.with(|built_ins| built_ins.mesh.as_deref().copied())
    {
        let color = std::mem::take(&mut mesh.color).to_array().into();
        let mut add = |layer: Layer, instance: Instance| {
            // Neighbours are mostly alike.
            if groups.get(last).is_none_or(|it| (it.0, it.1) != (layer, mesh)) {
                let key = (
                    layer as u8,
                    mesh.shape as u8,
                    mesh.unlit,
                    mesh.model.path(),
                    mesh.texture.path(),
                );
                last = *places.entry(key).or_insert(groups.len());
                groups.extend((last == groups.len()).then(|| (layer, mesh, Vec::new())));
            }
            groups[last].2.push(instance);
        };
        let instance = Instance { model: transform.to_affine().into(), color };
        if shot.selected.binary_search(&index).is_err() {
            add(Layer::Plain, instance);
            continue;
        }
        add(Layer::Selected, instance);
        for corner in [Vec2::ONE, Vec2::NEG_ONE, Vec2::ONE.perp(), Vec2::NEG_ONE.perp()] {
            let shift = corner * OUTLINE_PIXELS * 2.0 / size.as_vec2();
            add(Layer::Outline, Instance { color: (shift, Vec2::ZERO).into(), ..instance });
        }
    }
    groups
}
