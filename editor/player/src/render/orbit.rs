//! The editor's camera, which circles a point.

use super::camera::{Extent, Eye, Lens};
use glam::{EulerRot, Quat, Vec2, Vec3};

const FIELD_OF_VIEW: f32 = 0.7;
const RADIANS_PER_POINT: f32 = 0.008;
/// Looking around is slower than circling, as the whole picture moves by it.
const LOOKING_SHARE: f32 = 0.45;
const DISTANCES: [f32; 2] = [0.1, 1e5];
/// Without perspective, zooming in must not cut off what is near.
const MIN_SEEN_BEHIND: f32 = 500.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    target: Vec3,
    distance: f32,
    yaw: f32,
    pitch: f32,
    /// Whether it looks along an axis, with no perspective, until it is turned.
    is_aligned: bool,
    /// Whether it looks at the XY plane, with no perspective, and cannot be turned.
    pub is_flat: bool,
}

impl Orbit {
    /// Sees all of the stage.
    pub fn around(extents: &[Extent]) -> Self {
        let (target, distance, is_aligned, is_flat) = (Vec3::ZERO, 8.0, false, false);
        let mut orbit = Self { target, distance, yaw: 0.5, pitch: -0.5, is_aligned, is_flat };
        // A whole scene is mostly ground, and wider than it is tall.
        if let Some([low, high]) = Extent::enclose(extents) {
            orbit.target = low.midpoint(high).with_y(low.y + (high.y - low.y) * 0.1);
            orbit.distance = (low.distance(high) * 1.05).clamp(6.0, DISTANCES[1]);
        }
        orbit
    }

    /// Sees a little more than a camera of a 2D game does. `None` for any other.
    pub fn behind_flat(camera: &Eye) -> Option<Self> {
        let Lens::Orthographic { metres, .. } = camera.lens else { return None };
        let mut orbit =
            Self { target: camera.position.with_z(0.0), is_flat: true, ..Self::around(&[]) };
        orbit.zoom(orbit.height() / (1.2 * metres));
        ((camera.rotation * Vec3::Z).z > 0.999).then_some(orbit)
    }

    pub fn frame(&mut self, extents: &[Extent]) {
        if let Some([low, high]) = Extent::enclose(extents) {
            (self.target, self.distance) =
                (low.midpoint(high), (low.distance(high) * 1.6).clamp(2.0, DISTANCES[1]));
        }
    }

    /// As [`Self::frame`], but they fill a square picture however small they are.
    pub fn close_in(&mut self, extents: &[Extent]) {
        if let Some([low, high]) = Extent::enclose(extents) {
            let across =
                if self.is_flat { (high - low).max_element() * 1.06 } else { low.distance(high) };
            (self.target, self.distance) =
                (low.midpoint(high), (self.distance * across / self.height()).max(1e-4));
        }
    }

    pub fn turn(&mut self, points: Vec2) {
        if !self.is_flat && points != Vec2::ZERO {
            self.yaw -= points.x * RADIANS_PER_POINT;
            self.pitch = (self.pitch - points.y * RADIANS_PER_POINT).clamp(-1.55, 1.55);
            self.is_aligned = false;
        }
    }

    /// Turns about the eye, and not about the point.
    pub fn look(&mut self, points: Vec2) {
        let position = self.eye().position;
        self.turn(points * LOOKING_SHARE);
        self.target += position - self.eye().position;
    }

    /// `by` is in metres.
    pub fn fly(&mut self, by: Vec3) {
        self.target += by;
        self.is_aligned &= by == Vec3::ZERO;
    }

    /// `side` is an axis, or its opposite.
    pub fn view_from(&mut self, side: Vec3) {
        (self.yaw, self.pitch) = ((side.x + 0.0).atan2(side.z + 0.0), -side.y.asin());
        (self.is_aligned, self.is_flat) = (true, false);
    }

    /// `by` is in heights of the picture.
    pub fn pan(&mut self, by: Vec2) {
        self.target += self.eye().rotation * Vec3::new(-by.x, by.y, 0.0) * self.height();
    }

    pub fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance / factor).clamp(DISTANCES[0], DISTANCES[1]);
    }

    pub fn has_perspective(&self) -> bool {
        !self.is_aligned && !self.is_flat
    }

    pub fn eye(&self) -> Eye {
        let rotation = match self.is_flat {
            true => Quat::IDENTITY,
            false => Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0),
        };
        let lens = match self.has_perspective() {
            true => Lens::Perspective { radians: FIELD_OF_VIEW },
            false => Lens::Orthographic {
                metres: self.height(),
                behind: self.distance.max(MIN_SEEN_BEHIND),
            },
        };
        Eye {
            position: self.target + rotation * Vec3::Z * self.distance,
            rotation,
            focus: self.distance,
            lens,
        }
    }

    /// Of the picture, in metres at the point.
    pub fn height(&self) -> f32 {
        2.0 * self.distance * (FIELD_OF_VIEW / 2.0).tan()
    }
}
