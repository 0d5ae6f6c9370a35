//! Draws solids into a texture that egui shows.

use super::camera::Lens;
use super::lighting::{SHADOW_PIXELS, Uniforms};
use super::meshes::{self, FORMS};
use super::pipelines::{COLOUR, DEPTH, Pipelines, SAMPLES};
use super::solids::{self, Finish, Solid};
use crate::gui::theme::Palette;
use crate::record::{BodyRole, Form, Mesh, Run};
use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};
use eframe::egui::TextureId;
use eframe::egui_wgpu::RenderState;
use eframe::wgpu::{self, util::DeviceExt};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub(super) struct Instance {
    centre_and_is_ground: [f32; 4],
    size_and_edges: [f32; 4],
    rotation: [f32; 4],
    colour: [f32; 4],
}

struct Target {
    size: [u32; 2],
    samples: wgpu::TextureView,
    depth: wgpu::TextureView,
    picture: wgpu::TextureView,
    id: TextureId,
}

pub(super) struct Renderer {
    state: RenderState,
    pipelines: Pipelines,
    vertices: wgpu::Buffer,
    /// The range of each form's vertices, in the order of [`FORMS`].
    forms: [Range<u32>; 4],
    uniforms: wgpu::Buffer,
    shadow_map: wgpu::TextureView,
    bindings: [wgpu::BindGroup; 2],
    target: Option<Target>,
    /// What the picture shows. It is drawn again only when that changes.
    drawn: Option<(Uniforms, Vec<Instance>)>,
    /// The levels in view, in order, each in buffers small enough for any device.
    levels: Vec<(Arc<Mesh>, Vec<wgpu::Buffer>)>,
}

fn texture(
    device: &wgpu::Device,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    sample_count: u32,
) -> wgpu::TextureView {
    let read =
        if sample_count == 1 { wgpu::TextureUsages::TEXTURE_BINDING } else { wgpu::TextureUsages::empty() };
    let descriptor = wgpu::TextureDescriptor {
        label: Some("viewport"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | read,
        view_formats: &[],
    };
    device.create_texture(&descriptor).create_view(&Default::default())
}

fn buffer(device: &wgpu::Device, contents: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: Some("viewport"), contents, usage })
}

fn instance(solid: &Solid) -> Instance {
    let [red, green, blue, _] = solid.colour.to_normalized_gamma_f32();
    let figure = &solid.figure;
    let (is_ground, edges) = match solid.finish {
        Finish::Ground => (1.0, 0.35),
        Finish::Seamless => (1.0, 0.0),
        Finish::Moving => (0.0, 0.35),
        Finish::Glass => (0.0, 0.55),
        Finish::Stain | Finish::Bounds => (0.0, 0.0),
    };
    Instance {
        centre_and_is_ground: figure.centre.extend(is_ground).into(),
        size_and_edges: figure.size.extend(edges).into(),
        rotation: figure.rotation().into(),
        colour: [red, green, blue, figure.alpha],
    }
}

impl Renderer {
    pub fn new(state: &RenderState) -> Self {
        let device = &state.device;
        let mut vertices = Vec::new();
        let forms = FORMS.map(|form| {
            let start = vertices.len() as u32;
            vertices.extend(meshes::of(form));
            start..vertices.len() as u32
        });
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let uniforms = buffer(device, bytes_of(&Uniforms::zeroed()), usage);
        let pipelines = Pipelines::new(device);
        let shadow_map = texture(device, [SHADOW_PIXELS; 2], DEPTH, 1);
        Self {
            bindings: pipelines.bind(device, &uniforms, &shadow_map),
            vertices: buffer(device, cast_slice(&vertices), wgpu::BufferUsages::VERTEX),
            state: state.clone(),
            target: None,
            drawn: None,
            levels: Vec::new(),
            pipelines,
            forms,
            uniforms,
            shadow_map,
        }
    }

    fn take_target(&mut self, size: [u32; 2]) -> Target {
        let device = &self.state.device;
        let mut egui = self.state.renderer.write();
        match self.target.take() {
            Some(target) if target.size == size => return target,
            Some(old) => egui.free_texture(&old.id),
            None => {}
        }
        self.drawn = None;
        let picture = texture(device, size, COLOUR, 1);
        Target {
            size,
            samples: texture(device, size, COLOUR, SAMPLES),
            depth: texture(device, size, DEPTH, SAMPLES),
            id: egui.register_native_texture(device, &picture, wgpu::FilterMode::Linear),
            picture,
        }
    }

    /// Uploads the levels among a run's bodies unless they are there already, and returns an instance for each.
    fn keep_levels(&mut self, (run, tick): (&Run, usize), palette: &Palette) -> Vec<Instance> {
        const TRIANGLES_A_BUFFER: usize = 500_000;
        let placed = || {
            run.conditions
                .bodies
                .iter()
                .zip(0..)
                .filter_map(|(body, index)| Some((body.mesh.as_ref()?, index)))
        };
        // A mesh never changes, so one that is shared need not be compared triangle by triangle.
        if !placed()
            .map(|(mesh, _)| Arc::as_ptr(mesh))
            .eq(self.levels.iter().map(|(mesh, _)| Arc::as_ptr(mesh)))
        {
            let mut uploaded: HashMap<_, _> =
                self.levels.iter().map(|(mesh, buffers)| (Arc::as_ptr(mesh), buffers.clone())).collect();
            let upload = |(mesh, _): (&Arc<Mesh>, _)| {
                let chunks = mesh
                    .triangles
                    .chunks(TRIANGLES_A_BUFFER)
                    .zip(mesh.inner_edges.chunks(TRIANGLES_A_BUFFER));
                let fill = |(triangles, inner_edges)| {
                    buffer(
                        &self.state.device,
                        cast_slice(&meshes::of_level(triangles, inner_edges)),
                        wgpu::BufferUsages::VERTEX,
                    )
                };
                (
                    mesh.clone(),
                    uploaded.entry(Arc::as_ptr(mesh)).or_insert_with(|| chunks.map(fill).collect()).clone(),
                )
            };
            self.levels = placed().map(upload).collect();
            self.drawn = None;
        }
        let instance = |(_, index): (_, usize)| {
            // One that is not there on this tick shrinks to nothing.
            let Some((position, rotation)) = run.body_pose(index, tick) else { return Instance::zeroed() };
            let body = &run.conditions.bodies[index];
            let usual = if body.role == BodyRole::Prop { palette.prop } else { palette.fixed };
            let colour = body.pieces.first().map_or(usual, |bounds| solids::colour_of(bounds, usual));
            Instance {
                centre_and_is_ground: position.extend(2.0).into(),
                size_and_edges: [1.0, 1.0, 1.0, 0.5],
                rotation: rotation.into(),
                colour: colour.to_normalized_gamma_f32(),
            }
        };
        placed().map(instance).collect()
    }

    pub fn draw(
        &mut self,
        lens: &Lens,
        pixels_per_point: f32,
        uniforms: Uniforms,
        mut solids: Vec<Solid>,
        run_and_tick: (&Run, usize),
        palette: &Palette,
    ) -> TextureId {
        let most = self.state.device.limits().max_texture_dimension_2d;
        let pixels = |points: f32| ((points * pixels_per_point).round() as u32).clamp(1, most);
        let target = self.take_target([pixels(lens.rect.width()), pixels(lens.rect.height())]);
        solids.retain(|solid| solid.finish != Finish::Bounds);
        let capsules: Vec<_> = solids.extract_if(.., |solid| solid.figure.form == Form::Capsule).collect();
        for capsule in capsules {
            solids.extend(capsule.figure.pieces().map(|figure| Solid { figure, ..capsule }));
        }
        solids.sort_by_key(Solid::batch);
        let levels = self.keep_levels(run_and_tick, palette);
        let picture = (uniforms, solids.iter().map(instance).chain(levels).collect::<Vec<_>>());
        if self.drawn.as_ref() != Some(&picture) {
            self.state.queue.write_buffer(&self.uniforms, 0, bytes_of(&picture.0));
            self.submit(&target, &solids, &picture.1, palette);
            self.drawn = Some(picture);
        }
        self.target.insert(target).id
    }

    fn submit(&self, target: &Target, solids: &[Solid], instances: &[Instance], palette: &Palette) {
        let spare = [Instance::zeroed()];
        let instances = if instances.is_empty() { &spare } else { instances };
        let instances = buffer(&self.state.device, cast_slice(instances), wgpu::BufferUsages::VERTEX);
        let draw = |pass: &mut wgpu::RenderPass, pipeline, is_wanted: fn(&Solid) -> bool| {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &self.bindings[0], &[]);
            pass.set_vertex_buffer(0, self.vertices.slice(..));
            pass.set_vertex_buffer(1, instances.slice(..));
            let mut start = 0;
            for batch in solids.chunk_by(|a, b| a.batch() == b.batch()) {
                let end = start + batch.len() as u32;
                if is_wanted(&batch[0]) {
                    pass.draw(self.forms[batch[0].figure.form as usize].clone(), start..end);
                }
                start = end;
            }
        };
        let depth = |view, far, store| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(far), store }),
            stencil_ops: None,
        };
        let mut encoder = self.state.device.create_command_encoder(&Default::default());
        let shadows = wgpu::RenderPassDescriptor {
            depth_stencil_attachment: Some(depth(&self.shadow_map, 1.0, wgpu::StoreOp::Store)),
            ..Default::default()
        };
        draw(&mut encoder.begin_render_pass(&shadows), &self.pipelines.shadow, |solid| {
            matches!(solid.finish, Finish::Ground | Finish::Moving) && !solid.is_clear()
        });

        let [r, g, b, a] = palette.sky.to_normalized_gamma_f32().map(f64::from);
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.samples,
                depth_slice: None,
                resolve_target: Some(&target.picture),
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
                    store: wgpu::StoreOp::Discard,
                },
            })],
            depth_stencil_attachment: Some(depth(&target.depth, 0.0, wgpu::StoreOp::Discard)),
            ..Default::default()
        });
        pass.set_bind_group(1, &self.bindings[1], &[]);
        draw(&mut pass, &self.pipelines.opaque, |solid| !solid.is_clear());
        pass.set_pipeline(&self.pipelines.level);
        for (instance, (_, buffers)) in (solids.len() as u32..).zip(&self.levels) {
            for vertices in buffers {
                pass.set_vertex_buffer(0, vertices.slice(..));
                pass.draw(
                    0..(vertices.size() / size_of::<meshes::Vertex>() as u64) as u32,
                    instance..instance + 1,
                );
            }
        }
        draw(&mut pass, &self.pipelines.clear, Solid::is_clear);
        drop(pass);
        self.state.queue.submit([encoder.finish()]);
    }
}
