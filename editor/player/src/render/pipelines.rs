//! The pipelines, each made when it is first needed, and the layouts of what they are given.

use super::gpu::{COLOR_FORMAT, DEPTH_FORMAT, Instance, Quad, SAMPLES, Segment};
use eframe::wgpu::{self, BindingType, VertexStepMode};
use rekindle_model::gltf::{Influences, Topology, Vertex};
use std::collections::HashMap;

const SHADERS: &str = concat!(
    include_str!("shaders/common.wgsl"),
    include_str!("shaders/meshes.wgsl"),
    include_str!("shaders/surfaces.wgsl"),
    include_str!("shaders/quads.wgsl"),
    include_str!("shaders/guides.wgsl"),
);

const MESH_BUFFERS: [Option<wgpu::VertexBufferLayout<'_>>; 3] = [
    each::<Vertex>(
        VertexStepMode::Vertex,
        &wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Float32x4, 4 => Unorm16x4
        ],
    ),
    each::<Instance>(
        VertexStepMode::Instance,
        &wgpu::vertex_attr_array![
            5 => Float32x4, 6 => Float32x4, 7 => Float32x4, 8 => Float32x4, 9 => Uint32x4, 10 => Float32x3
        ],
    ),
    each::<Influences>(
        VertexStepMode::Vertex,
        &wgpu::vertex_attr_array![11 => Uint16x4, 12 => Uint16x4, 13 => Float32x4, 14 => Float32x4],
    ),
];
const QUAD_BUFFERS: [Option<wgpu::VertexBufferLayout<'_>>; 1] = [each::<Quad>(
    VertexStepMode::Instance,
    &wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Float32x4, 4 => Unorm8x4, 5 => Uint32
    ],
)];
const LINE_BUFFERS: [Option<wgpu::VertexBufferLayout<'_>>; 1] = [each::<Segment>(
    VertexStepMode::Instance,
    &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4],
)];

const fn each<T>(
    step_mode: VertexStepMode,
    attributes: &[wgpu::VertexAttribute],
) -> Option<wgpu::VertexBufferLayout<'_>> {
    Some(wgpu::VertexBufferLayout { array_stride: size_of::<T>() as u64, step_mode, attributes })
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Pipeline {
    Mesh(MeshPipeline),
    Quads,
    Gradient,
    Panorama,
    Grid,
    Lines,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct MeshPipeline {
    pub shading: Shading,
    pub topology: Topology,
    pub is_skinned: bool,
    pub is_blended: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Shading {
    Shadow,
    Outline,
    Unlit,
    /// Lit, and without a material.
    Plain,
    Material,
}

#[derive(Clone)]
pub(super) struct Layouts {
    /// The globals and the poses. The shadow pass writes the shadow map, and so must not have it bound.
    pub shadows: wgpu::BindGroupLayout,
    /// Those, and the shadow map.
    pub scene: wgpu::BindGroupLayout,
    /// A texture and its sampler.
    pub base: wgpu::BindGroupLayout,
    /// A primitive's material, morph targets and other four textures.
    pub material: wgpu::BindGroupLayout,
}

pub(super) struct Pipelines {
    pub layouts: Layouts,
    device: wgpu::Device,
    module: wgpu::ShaderModule,
    made: HashMap<Pipeline, wgpu::RenderPipeline>,
}

impl Layouts {
    fn new(device: &wgpu::Device) -> Self {
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let texture = |sample_type| BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let data = [uniform, texture(wgpu::TextureSampleType::Float { filterable: false })];
        let map = [
            texture(wgpu::TextureSampleType::Float { filterable: true }),
            BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        ];
        let shadow_map = [
            texture(wgpu::TextureSampleType::Depth),
            BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
        ];
        let layout = |pairs: &[[BindingType; 2]]| {
            let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
            let entries = (0..).zip(pairs.as_flattened()).map(|(binding, &ty)| {
                wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
            });
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries: &Vec::from_iter(entries),
            })
        };
        Self {
            shadows: layout(&[data]),
            scene: layout(&[data, shadow_map]),
            base: layout(&[map]),
            material: layout(&[data, map, map, map, map]),
        }
    }
}

impl Pipeline {
    /// The names of its vertex and fragment shaders.
    fn entry_points(self) -> [&'static str; 2] {
        match self {
            Self::Mesh(mesh) => [
                if mesh.is_skinned { "skinned_vertex" } else { "rigid_vertex" },
                match mesh.shading {
                    Shading::Shadow => "shadow_fragment",
                    Shading::Outline => "outline_fragment",
                    Shading::Unlit => "unlit_fragment",
                    Shading::Plain => "plain_fragment",
                    Shading::Material => "material_fragment",
                },
            ],
            Self::Quads => ["quad_vertex", "quad_fragment"],
            Self::Gradient => ["sky_vertex", "gradient_fragment"],
            Self::Panorama => ["sky_vertex", "panorama_fragment"],
            Self::Grid => ["grid_vertex", "grid_fragment"],
            Self::Lines => ["line_vertex", "line_fragment"],
        }
    }

    fn blend(self) -> Option<wgpu::BlendState> {
        match self {
            Self::Mesh(MeshPipeline { is_blended: true, .. }) | Self::Quads => {
                Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING)
            }
            Self::Grid | Self::Lines => Some(wgpu::BlendState::ALPHA_BLENDING),
            _ => None,
        }
    }
}

impl Pipelines {
    pub(super) fn new(device: &wgpu::Device) -> Self {
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(SHADERS.into()),
        });
        Self { layouts: Layouts::new(device), device: device.clone(), module, made: HashMap::new() }
    }

    pub(super) fn get(&mut self, pipeline: Pipeline) -> &wgpu::RenderPipeline {
        if !self.made.contains_key(&pipeline) {
            self.made.insert(pipeline, self.make(pipeline));
        }
        &self.made[&pipeline]
    }

    fn make(&self, pipeline: Pipeline) -> wgpu::RenderPipeline {
        let mesh = if let Pipeline::Mesh(mesh) = pipeline { Some(mesh) } else { None };
        let is_shadow = mesh.is_some_and(|it| it.shading == Shading::Shadow);
        let Layouts { shadows, scene, base, material } = &self.layouts;
        let groups = [if is_shadow { shadows } else { scene }, base, material].map(Some);
        let (buffers, groups) = match pipeline {
            Pipeline::Mesh(mesh) => {
                (&MESH_BUFFERS[..2 + usize::from(mesh.is_skinned)], &groups[..])
            }
            Pipeline::Quads => (&QUAD_BUFFERS[..], &groups[..2]),
            Pipeline::Panorama => (&[][..], &groups[..2]),
            Pipeline::Lines => (&LINE_BUFFERS[..], &groups[..1]),
            Pipeline::Gradient | Pipeline::Grid => (&[][..], &groups[..1]),
        };
        let layout = wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: groups,
            immediate_size: 0,
        };
        let topology = match mesh.map(|it| it.topology) {
            Some(Topology::Points) => wgpu::PrimitiveTopology::PointList,
            Some(Topology::Lines) => wgpu::PrimitiveTopology::LineList,
            _ => wgpu::PrimitiveTopology::TriangleList,
        };
        let ([vertex, fragment], module) = (pipeline.entry_points(), &self.module);
        let targets =
            [Some(wgpu::ColorTargetState { blend: pipeline.blend(), ..COLOR_FORMAT.into() })];
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(fragment),
            layout: Some(&self.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                buffers,
                compilation_options: Default::default(),
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                targets: if is_shadow { &[] } else { &targets },
                compilation_options: Default::default(),
            }),
            primitive: wgpu::PrimitiveState { topology, ..Default::default() },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(
                    mesh.is_some_and(|it| !it.is_blended && it.shading != Shading::Outline),
                ),
                depth_compare: Some(wgpu::CompareFunction::LessEqual),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: if is_shadow { 1 } else { SAMPLES },
                ..Default::default()
            },
            multiview_mask: None,
            cache: None,
        })
    }
}
