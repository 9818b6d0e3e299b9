//! Draws a stage with wgpu: instanced shapes, a sun with shadows, a grid and lines. It stays within
//! WebGL 2's limits, which are all that a software adapter may offer.

mod batches;
mod camera;
mod gpu;
mod images;
mod meshes;
mod model;
mod pipelines;
mod renderer;
mod screenshot;

mod shot;
mod textures;

pub use camera::{Extent, Eye, Orbit};
pub use gpu::NO_ADAPTER;
pub use images::{fitted, read_image};
pub use model::read_model;
pub use renderer::Renderer;
pub use screenshot::screenshot;
pub use shot::{SCREENSHOT_SIZE, Shot};
pub use textures::is_pixel_art;
