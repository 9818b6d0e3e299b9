use super::Renderer;
use anyhow::{Context, Result};
use eframe::wgpu;
use glam::UVec2;
use image::RgbaImage;
use rekindle_host::view::Stage;
use std::path::Path;

/// The width makes rows a multiple of 256 bytes, as copies must be.
pub(super) const SIZE: UVec2 = UVec2::new(1280, 720);

/// Draws the stage with no window.
pub(crate) fn screenshot(stage: &Stage, project: &Path) -> Result<RgbaImage> {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))
        .context("there is no graphics adapter; on Debian, install libegl1 and libgl1-mesa-dri")?;
    let limits = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&limits))?;

    let mut renderer = Renderer::new(&device, &queue);
    renderer.read_from(&(project.to_owned(), 0));
    let shot = renderer.game_shot(stage);
    let picture = renderer.draw(stage, &shot);
    renderer.take_complaints().pop().map_or(Ok(()), |complaint| Err(anyhow::anyhow!(complaint)))?;
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(SIZE.element_product() * 4),
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(SIZE.x * 4), ..Default::default() };
    let mut encoder = device.create_command_encoder(&Default::default());
    let (texture, destination) =
        (picture.texture(), wgpu::TexelCopyBufferInfo { buffer: &buffer, layout });
    encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
    queue.submit([encoder.finish()]);

    // A failure to map shows in `get_mapped_range`.
    buffer.slice(..).map_async(wgpu::MapMode::Read, drop);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let pixels = buffer.slice(..).get_mapped_range()?.to_vec();
    RgbaImage::from_raw(SIZE.x, SIZE.y, pixels).context("the picture has the wrong size")
}
