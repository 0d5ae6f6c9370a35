//! Drawing egui's output with no window, and reading the pixels back.

use crate::gui::graphics::with_any_backend;
use eframe::egui::{self, ColorImage};
use eframe::egui_wgpu::{RenderState, RendererOptions, ScreenDescriptor};
use eframe::wgpu;

/// A graphics device of its own, with an egui that draws on it.
pub(super) struct Canvas {
    pub ctx: egui::Context,
    pub graphics: RenderState,
    size: [u32; 2],
}

impl Canvas {
    pub fn new(size: [u32; 2]) -> Result<Self, String> {
        let graphics = with_any_backend(0, |setup| {
            let instance = pollster::block_on(setup.wgpu_setup.new_instance());
            // Dithering would change every pixel of a clip from one frame to the next.
            let options = RendererOptions { dithering: false, ..Default::default() };
            pollster::block_on(RenderState::create(&setup, &instance, None, options))
                .map_err(|error| error.to_string())
        })?;
        Ok(Self { ctx: egui::Context::default(), graphics, size })
    }

    /// Lays out one frame, and hands its textures to the device.
    pub fn lay_out(&self, show: impl FnMut(&mut egui::Ui)) -> Vec<egui::ClippedPrimitive> {
        let screen = egui::Rect::from_min_size(egui::Pos2::ZERO, self.size.map(|side| side as f32).into());
        let mut output =
            self.ctx.run_ui(egui::RawInput { screen_rect: Some(screen), ..Default::default() }, show);
        let RenderState { device, queue, .. } = &self.graphics;
        let mut renderer = self.graphics.renderer.write();
        for (id, deltas) in output.textures_delta.set.drain() {
            for delta in deltas {
                renderer.update_texture(device, queue, id, &delta);
            }
        }
        for id in output.textures_delta.free.drain() {
            renderer.free_texture(&id);
        }
        self.ctx.tessellate(std::mem::take(&mut output.shapes), 1.0)
    }

    pub fn draw(&self, show: impl FnMut(&mut egui::Ui)) -> Result<ColorImage, String> {
        let meshes = self.lay_out(show);
        let [width, height] = self.size;
        let RenderState { device, queue, target_format, .. } = &self.graphics;
        let mut renderer = self.graphics.renderer.write();
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: Some("picture"),
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: *target_format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        let screen = ScreenDescriptor { size_in_pixels: self.size, pixels_per_point: 1.0 };
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads = renderer.update_buffers(device, queue, &mut encoder, &meshes, &screen);
        let view = texture.create_view(&Default::default());
        let ops =
            wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
        let attachment =
            wgpu::RenderPassColorAttachment { view: &view, depth_slice: None, resolve_target: None, ops };
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(attachment)],
            ..Default::default()
        });
        renderer.render(&mut pass.forget_lifetime(), &meshes, &screen);

        let row_bytes = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("picture"),
            size: u64::from(row_bytes * height),
            usage,
            mapped_at_creation: false,
        });
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            size,
        );
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        let failed = |cause: String| format!("the graphics device failed: {cause}");
        device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| failed(error.to_string()))?;
        let rows = buffer.get_mapped_range(..).map_err(|error| failed(error.to_string()))?;
        let pixels: Vec<u8> =
            rows.chunks(row_bytes as usize).flat_map(|row| &row[..4 * width as usize]).copied().collect();
        Ok(ColorImage::from_rgba_premultiplied([width as usize, height as usize], &pixels))
    }
}
