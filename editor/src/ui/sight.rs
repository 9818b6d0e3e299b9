//! How the scene view looks at the world.

use egui::{Pos2, Rect, vec2};
use glam::Vec3;
use rekindle_player::picture::to_glam;
use rekindle_player::render::Eye;

/// A camera, and the picture that it fills.
#[derive(Clone, Copy)]
pub(super) struct Sight {
    pub eye: Eye,
    pub rect: Rect,
}

impl Sight {
    /// `None` if it is behind the camera.
    pub(super) fn project(&self, point: Vec3) -> Option<Pos2> {
        self.eye
            .project(point, to_glam(self.rect.size()))
            .map(|it| self.rect.min + vec2(it.x, it.y))
    }

    pub(super) fn ray_through(&self, pointer: Pos2) -> (Vec3, Vec3) {
        self.eye.ray_through(to_glam(pointer - self.rect.min), to_glam(self.rect.size()))
    }
}

/// Where a view along an axis is from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Side {
    Right,
    Top,
    Front,
    Left,
    Bottom,
    Back,
}

impl Side {
    pub(super) const ALL: [Self; 6] =
        [Self::Right, Self::Top, Self::Front, Self::Left, Self::Bottom, Self::Back];

    pub(super) fn direction(self) -> Vec3 {
        Vec3::AXES[self as usize % 3] * if (self as usize) < 3 { 1.0 } else { -1.0 }
    }
}
