use super::gpu::{COLOR_FORMAT, DEPTH_FORMAT, Instance, SAMPLES, Segment};
use eframe::wgpu;
use rekindle_model::geometry::shapes::Vertex;

/// Not an sRGB format, because egui expects the shader to have encoded the colours.
const SHAPE_BUFFERS: [Option<wgpu::VertexBufferLayout<'_>>; 2] = [
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 7 => Float32x2],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            2 => Float32x4, 3 => Float32x4, 4 => Float32x4, 5 => Float32x4, 6 => Float32x4
        ],
    }),
];

const LINE_BUFFERS: [Option<wgpu::VertexBufferLayout<'_>>; 1] = [Some(wgpu::VertexBufferLayout {
    array_stride: size_of::<Segment>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4],
})];

pub(super) struct Pipelines {
    pub shadows: wgpu::RenderPipeline,
    pub shapes: wgpu::RenderPipeline,
    pub unlit: wgpu::RenderPipeline,
    pub outline: wgpu::RenderPipeline,
    pub grid: wgpu::RenderPipeline,
    pub lines: wgpu::RenderPipeline,
}

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Shadows,
    Shapes,
    Unlit,
    Outline,
    Grid,
    Lines,
}

impl Pass {
    fn draws_meshes(self) -> bool {
        !matches!(self, Self::Grid | Self::Lines)
    }
}

impl Pipelines {
    pub(super) fn new(device: &wgpu::Device) -> Self {
        let module = device.create_shader_module(wgpu::include_wgsl!("scene.wgsl"));
        let [shadows, shapes, unlit, outline, grid, lines] =
            [Pass::Shadows, Pass::Shapes, Pass::Unlit, Pass::Outline, Pass::Grid, Pass::Lines].map(
                |pass| {
                    let (vertex, fragment) = match pass {
                        Pass::Shadows => ("shadow_vertex", "shadow_fragment"),
                        Pass::Shapes => ("shape_vertex", "shape_fragment"),
                        Pass::Unlit => ("shape_vertex", "unlit_fragment"),
                        Pass::Outline => ("outline_vertex", "outline_fragment"),
                        Pass::Grid => ("grid_vertex", "grid_fragment"),
                        Pass::Lines => ("line_vertex", "line_fragment"),
                    };
                    let blend = (!pass.draws_meshes()).then_some(wgpu::BlendState::ALPHA_BLENDING);
                    let targets = [Some(wgpu::ColorTargetState { blend, ..COLOR_FORMAT.into() })];
                    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                        label: Some(vertex),
                        layout: Some(&layout(device, pass)),
                        vertex: wgpu::VertexState {
                            module: &module,
                            entry_point: Some(vertex),
                            buffers: match pass {
                                Pass::Grid => &[],
                                Pass::Lines => &LINE_BUFFERS,
                                _ => &SHAPE_BUFFERS,
                            },
                            compilation_options: Default::default(),
                        },
                        fragment: Some(wgpu::FragmentState {
                            module: &module,
                            entry_point: Some(fragment),
                            targets: if pass == Pass::Shadows { &[] } else { &targets },
                            compilation_options: Default::default(),
                        }),
                        primitive: Default::default(),
                        depth_stencil: Some(wgpu::DepthStencilState {
                            format: DEPTH_FORMAT,
                            depth_write_enabled: Some(matches!(
                                pass,
                                Pass::Shadows | Pass::Shapes | Pass::Unlit
                            )),
                            depth_compare: Some(wgpu::CompareFunction::LessEqual),
                            stencil: Default::default(),
                            bias: Default::default(),
                        }),
                        multisample: wgpu::MultisampleState {
                            count: if pass == Pass::Shadows { 1 } else { SAMPLES },
                            ..Default::default()
                        },
                        multiview_mask: None,
                        cache: None,
                    })
                },
            );
        Self { shadows, shapes, unlit, outline, grid, lines }
    }

    /// The bindings of the shadow pass, and those of the others.
    pub(super) fn bind(
        &self,
        device: &wgpu::Device,
        globals: &wgpu::Buffer,
        shadow_map: &wgpu::TextureView,
    ) -> (wgpu::BindGroup, wgpu::BindGroup) {
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        });
        let entries = [
            (0, globals.as_entire_binding()),
            (1, wgpu::BindingResource::TextureView(shadow_map)),
            (2, wgpu::BindingResource::Sampler(&sampler)),
        ];
        let entries = entries.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        let group = |pipeline: &wgpu::RenderPipeline, entries| {
            let layout = &pipeline.get_bind_group_layout(0);
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
        };
        (group(&self.shadows, &entries[..1]), group(&self.shapes, &entries))
    }
}

fn layout(device: &wgpu::Device, pass: Pass) -> wgpu::PipelineLayout {
    let globals = wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    let shadow_map = wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Depth,
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entries = [(0, globals), (1, shadow_map), (2, sampler)]
        .map(|(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None });
    // The shadow pass writes the map, and so must not have it bound.
    let entries = if pass == Pass::Shadows { &entries[..1] } else { &entries };
    let base_color = wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: true },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    let material =
        [(0, base_color), (1, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering))]
            .map(|(binding, ty)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility,
                ty,
                count: None,
            });
    let groups = [entries, &material].map(|entries| {
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
    });
    let groups = groups.each_ref().map(Some);
    device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts: if pass.draws_meshes() { &groups } else { &groups[..1] },
        immediate_size: 0,
    })
}
