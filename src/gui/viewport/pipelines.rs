//! The fixed state of the viewport's three passes.

use super::meshes::Vertex;
use super::renderer::Instance;
use eframe::wgpu::*;

pub(super) const COLOUR: TextureFormat = TextureFormat::Rgba8Unorm;
pub(super) const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub(super) const SAMPLES: u32 = 4;

pub(super) struct Pipelines {
    pub shadow: RenderPipeline,
    pub opaque: RenderPipeline,
    pub level: RenderPipeline,
    pub clear: RenderPipeline,
    layouts: [BindGroupLayout; 2],
}

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Shadow,
    Opaque,
    /// Opaque, and drawn from both sides.
    Level,
    Clear,
}

impl Pipelines {
    pub fn new(device: &Device) -> Self {
        let layout = |types: &[BindingType]| {
            let entry = |(binding, ty): (u32, &BindingType)| BindGroupLayoutEntry {
                binding,
                visibility: ShaderStages::VERTEX_FRAGMENT,
                ty: *ty,
                count: None,
            };
            let entries: Vec<_> = (0..).zip(types).map(entry).collect();
            device.create_bind_group_layout(&BindGroupLayoutDescriptor { label: None, entries: &entries })
        };
        let uniforms = BindingType::Buffer {
            ty: BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let shadow_map = BindingType::Texture {
            sample_type: TextureSampleType::Depth,
            view_dimension: TextureViewDimension::D2,
            multisampled: false,
        };
        let layouts = [
            layout(&[uniforms]),
            layout(&[shadow_map, BindingType::Sampler(SamplerBindingType::Comparison)]),
        ];
        let module = device.create_shader_module(include_wgsl!("shader.wgsl"));
        let [shadow, opaque, level, clear] = [Pass::Shadow, Pass::Opaque, Pass::Level, Pass::Clear]
            .map(|pass| pipeline(device, &module, &layouts, pass));
        Self { shadow, opaque, level, clear, layouts }
    }

    pub fn bind(&self, device: &Device, uniforms: &Buffer, shadow_map: &TextureView) -> [BindGroup; 2] {
        let sampler = device.create_sampler(&SamplerDescriptor {
            mag_filter: FilterMode::Linear,
            min_filter: FilterMode::Linear,
            compare: Some(CompareFunction::LessEqual),
            ..Default::default()
        });
        let group = |layout, resources: Vec<BindingResource>| {
            let entries: Vec<_> = (0..)
                .zip(resources)
                .map(|(binding, resource)| BindGroupEntry { binding, resource })
                .collect();
            device.create_bind_group(&BindGroupDescriptor { label: None, layout, entries: &entries })
        };
        [
            group(&self.layouts[0], vec![uniforms.as_entire_binding()]),
            group(
                &self.layouts[1],
                vec![BindingResource::TextureView(shadow_map), BindingResource::Sampler(&sampler)],
            ),
        ]
    }
}

fn pipeline(
    device: &Device,
    module: &ShaderModule,
    layouts: &[BindGroupLayout; 2],
    pass: Pass,
) -> RenderPipeline {
    let is_shadow = pass == Pass::Shadow;
    let groups = layouts.each_ref().map(Some);
    let layout = device.create_pipeline_layout(&PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts: if is_shadow { &groups[..1] } else { &groups },
        immediate_size: 0,
    });
    let buffer = |size: usize, step_mode, attributes| {
        Some(VertexBufferLayout { array_stride: size as u64, step_mode, attributes })
    };
    let corners = vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x3];
    let instances = vertex_attr_array![3 => Float32x4, 4 => Float32x4, 5 => Float32x4, 6 => Float32x4];
    let blend = (pass == Pass::Clear).then_some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let targets = [Some(ColorTargetState { format: COLOUR, blend, write_mask: ColorWrites::ALL })];
    let fragment = FragmentState {
        module,
        entry_point: Some("fragment"),
        compilation_options: Default::default(),
        targets: &targets,
    };
    device.create_render_pipeline(&RenderPipelineDescriptor {
        label: Some("viewport"),
        layout: Some(&layout),
        vertex: VertexState {
            module,
            entry_point: Some(if is_shadow { "shadow" } else { "vertex" }),
            compilation_options: Default::default(),
            buffers: &[
                buffer(size_of::<Vertex>(), VertexStepMode::Vertex, &corners),
                buffer(size_of::<Instance>(), VertexStepMode::Instance, &instances),
            ],
        },
        primitive: PrimitiveState {
            cull_mode: (pass == Pass::Opaque).then_some(Face::Back),
            ..Default::default()
        },
        depth_stencil: Some(DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(pass != Pass::Clear),
            // The eye's depth runs from 1 at the near plane to 0 far away, which keeps it precise.
            depth_compare: Some(if is_shadow { CompareFunction::Less } else { CompareFunction::Greater }),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: MultisampleState { count: if is_shadow { 1 } else { SAMPLES }, ..Default::default() },
        fragment: (!is_shadow).then_some(fragment),
        multiview_mask: None,
        cache: None,
    })
}
