//! What a picture is to show.

use super::camera::Eye;
use glam::UVec2;
use rekindle_model::presentation::Line;

/// The width makes rows a multiple of 256 bytes, as copies must be.
pub const SCREENSHOT_SIZE: UVec2 = UVec2::new(1280, 720);

/// How to draw a stage.
#[derive(Clone, PartialEq)]
pub struct Shot {
    pub eye: Eye,
    pub size: UVec2,
    /// Ascending indices into the outline.
    pub selected: Vec<usize>,
    /// It then has a grid, and no fog.
    pub is_for_editing: bool,
    /// Drawn in front of everything, as the stage's own debug lines are.
    pub lines: Vec<Line>,
}
