use super::gpu::NO_ADAPTER;
use super::shot::SCREENSHOT_SIZE;
use super::{Complaint, Renderer};
use anyhow::{Context, Result};
use eframe::{egui_wgpu, wgpu};
use egui::{ClippedPrimitive, TexturesDelta};
use image::RgbaImage;
use rekindle_model::snapshot::Snapshot;
use std::path::Path;

/// A device with WebGL 2's limits, so that what is drawn without a window can be drawn anywhere.
pub fn headless_device() -> Result<(wgpu::Device, wgpu::Queue)> {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter =
        pollster::block_on(instance.request_adapter(&Default::default())).context(NO_ADAPTER)?;
    let required_limits =
        wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
    Ok(pollster::block_on(
        adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() }),
    )?)
}

/// Draws the stage with no window, and what egui has painted over it.
pub fn screenshot(
    snapshot: &Snapshot,
    project: &Path,
    painted: &[ClippedPrimitive],
    mut textures: TexturesDelta,
) -> Result<(RgbaImage, Vec<Complaint>)> {
    // egui asserts that a delta is emptied, also on the way out with an error.
    let uploads = std::mem::take(&mut textures.set);
    textures.clear();
    let (device, queue) = headless_device()?;
    let mut renderer = Renderer::new(&device, &queue);
    renderer.read_from(project);
    renderer.wait_for_files(snapshot);
    let shot = renderer.game_shot(snapshot);
    let picture = renderer.draw(snapshot, &shot);
    let mut egui = egui_wgpu::Renderer::new(
        &device,
        picture.texture().format(),
        egui_wgpu::RendererOptions::default(),
    );
    for (id, deltas) in uploads {
        deltas.iter().for_each(|delta| egui.update_texture(&device, &queue, id, delta));
    }
    paint_over(&picture, &mut egui, painted, &device, &queue);
    Ok((read_back(&picture, &device, &queue)?, renderer.take_complaints()))
}

fn paint_over(
    picture: &wgpu::TextureView,
    egui: &mut egui_wgpu::Renderer,
    painted: &[ClippedPrimitive],
    device: &wgpu::Device,
    queue: &wgpu::Queue,
) {
    let screen = egui_wgpu::ScreenDescriptor {
        size_in_pixels: SCREENSHOT_SIZE.into(),
        pixels_per_point: 1.0,
    };
    let mut encoder = device.create_command_encoder(&Default::default());
    let uploads = egui.update_buffers(device, queue, &mut encoder, painted, &screen);
    let color = wgpu::RenderPassColorAttachment {
        view: picture,
        resolve_target: None,
        ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
        depth_slice: None,
    };
    let pass =
        wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() };
    egui.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), painted, &screen);
    queue.submit(uploads.into_iter().chain([encoder.finish()]));
}

fn read_back(
    picture: &wgpu::TextureView,
    device: &wgpu::Device,
    queue: &wgpu::Queue,
) -> Result<RgbaImage> {
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(SCREENSHOT_SIZE.element_product() * 4),
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout {
        bytes_per_row: Some(SCREENSHOT_SIZE.x * 4),
        ..Default::default()
    };
    let mut encoder = device.create_command_encoder(&Default::default());
    let (texture, destination) =
        (picture.texture(), wgpu::TexelCopyBufferInfo { buffer: &buffer, layout });
    encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
    queue.submit([encoder.finish()]);

    // A failure to map shows in `get_mapped_range`.
    buffer.slice(..).map_async(wgpu::MapMode::Read, drop);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let pixels = buffer.slice(..).get_mapped_range()?.to_vec();
    RgbaImage::from_raw(SCREENSHOT_SIZE.x, SCREENSHOT_SIZE.y, pixels)
        .context("the picture has the wrong size")
}
