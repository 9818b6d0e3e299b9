//! Where on a surface something new comes to rest.

use glam::Vec3;

/// Along a level surface, things land on steps of this many to a metre: without snapping, and with.
const STEPS: [f32; 2] = [10.0, 4.0];

/// A point of a surface.
#[derive(Clone, Copy)]
pub(super) struct Landing {
    pub point: Vec3,
    /// The axis that points out of it most nearly. Zero if things are centred there.
    pub outward: Vec3,
}

impl Landing {
    /// The position at which something with these bounds about its origin touches it.
    pub(super) fn position_for(&self, bounds: Option<[Vec3; 2]>) -> Vec3 {
        let sunk =
            bounds.map_or(0.0, |[low, high]| low.dot(self.outward).min(high.dot(self.outward)));
        // Adding zero turns -0 into 0.
        (self.point - self.outward * sunk)
            .map(|it| ((f64::from(it) * 1e4).round() / 1e4 + 0.0) as f32)
    }

    pub(super) fn on(point: Vec3, normal: Vec3, snaps: bool) -> Self {
        let axis = Vec3::AXES[normal.abs().max_position()];
        let steps = STEPS[usize::from(snaps)];
        // On a slope, a step aside would leave the surface.
        let is_level = normal.dot(axis).abs() > 0.9999;
        let rounded = Vec3::select(axis.cmpeq(Vec3::ONE), point, (point * steps).round() / steps);
        Self {
            point: if is_level { rounded } else { point },
            outward: axis * normal.dot(axis).signum(),
        }
    }
}
