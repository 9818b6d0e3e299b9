//! Draws a stage with wgpu: shapes and models, sprites and particles, a sun with shadows, a grid and
//! lines. It stays within WebGL 2's limits.

mod camera;
mod figure;
mod gpu;
mod images;
mod library;
mod lighting;
mod meshes;
mod model;
mod orbit;
mod pick;
mod pipelines;
mod pixels;
mod plan;
mod quads;
mod renderer;
mod screenshot;
mod shot;
mod textures;

pub use camera::{Extent, Eye};
pub use gpu::NO_ADAPTER;
pub use images::{fitted, read_image};
pub use model::{Complaint, check_model};
pub use orbit::Orbit;
pub use pick::Hit;
pub use pixels::is_pixel_art;
pub use renderer::Renderer;
pub use screenshot::{headless_device, screenshot};
pub use shot::{SCREENSHOT_SIZE, Shot};
