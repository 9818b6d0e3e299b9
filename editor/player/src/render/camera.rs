//! Points of view.

use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Quat, Vec2, Vec3, Vec3Swizzles, Vec4Swizzles};
use rekindle::Transform;
use rekindle_model::component::Projection;
use rekindle_model::geometry::fit::box_around;
use rekindle_model::snapshot::Snapshot;

/// The box around what an entity shows.
pub struct Extent {
    /// An index into the outline.
    pub index: usize,
    pub transform: Transform,
    /// In the entity's own space.
    pub corners: [Vec3; 2],
}

impl Extent {
    /// The corners of the box in the world that has all of them in it.
    pub fn enclose(extents: &[Self]) -> Option<[Vec3; 2]> {
        let boxes = extents.iter().map(|&Self { transform, corners: [low, high], .. }| {
            let reach = transform.to_affine().matrix3.abs() * (high - low) / 2.0;
            let middle = transform.transform_point(low.midpoint(high));
            [middle - reach, middle + reach]
        });
        box_around(boxes.filter(|[low, high]| (high - low).is_finite()).flatten())
    }
}

/// A point of view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eye {
    pub position: Vec3,
    pub rotation: Quat,
    /// How far away the things of interest are. Shadows and the depth range follow it.
    pub focus: f32,
    pub(super) lens: Lens,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Lens {
    Perspective {
        radians: f32,
    },
    /// It also sees what is up to `behind` metres behind it.
    Orthographic {
        metres: f32,
        behind: f32,
    },
}

impl Eye {
    pub fn transform(self) -> Transform {
        Transform { rotation: self.rotation, ..Transform::at(self.position) }
    }

    /// The point that is in focus.
    pub fn target(self) -> Vec3 {
        self.position + self.rotation * Vec3::NEG_Z * self.focus
    }

    /// That of the scene's first active camera.
    pub fn of_camera(snapshot: &Snapshot) -> Option<Self> {
        let (_, camera, at) =
            snapshot.with(|built_ins| built_ins.camera.as_deref().copied()).next()?;
        let to_ground = at.position.y / -at.forward().y;
        let focus = if to_ground > 0.0 { to_ground.clamp(8.0, 60.0) } else { 20.0 };
        let lens = match camera.projection {
            Projection::Orthographic =>
            // A sprite in the camera's own plane shows too.
            {
                Lens::Orthographic { metres: camera.height.max(1e-3), behind: focus / 100.0 }
            }
            _ => Lens::Perspective { radians: camera.field_of_view.clamp(1.0, 179.0).to_radians() },
        };
        Some(Self { position: at.position, rotation: at.rotation, focus, lens })
    }

    /// How far ahead a point is.
    pub(super) fn depth_of(&self, point: Vec3) -> f32 {
        // Adding zero turns -0 into 0.
        (point - self.position).dot(self.rotation * Vec3::NEG_Z) + 0.0
    }

    /// With perspective, half the picture's height one metre ahead.
    pub(super) fn opening(&self) -> Option<f32> {
        if let Lens::Perspective { radians } = self.lens {
            Some((radians / 2.0).tan())
        } else {
            None
        }
    }

    /// How far from the middle of the view shadows are drawn.
    pub(super) fn shadow_reach(&self) -> f32 {
        match self.lens {
            Lens::Perspective { .. } => self.focus * 0.9,
            Lens::Orthographic { metres, .. } => metres * 1.5,
        }
    }

    pub fn view(&self) -> Mat4 {
        view::look_to_mat4(self.position, self.rotation * Vec3::NEG_Z, self.rotation * Vec3::Y)
    }

    pub fn projection(&self, aspect_ratio: f32) -> Mat4 {
        let (near, far) = (self.focus / 100.0, self.focus * 100.0);
        match self.lens {
            Lens::Perspective { radians } => directx::perspective(radians, aspect_ratio, near, far),
            Lens::Orthographic { metres, behind } => {
                let half = Vec2::new(aspect_ratio, 1.0) * metres / 2.0;

                directx::orthographic(-half.x, half.x, -half.y, half.y, -behind, far.max(behind))
            }
        }
    }

    /// Where a point is in a picture of `size`, if it is in front.
    pub fn project(&self, point: Vec3, size: Vec2) -> Option<Vec2> {
        let clip = self.projection(size.x / size.y) * self.view() * point.extend(1.0);
        (clip.w > 0.0).then(|| (clip.xyz().xy() / clip.w * Vec2::new(0.5, -0.5) + 0.5) * size)
    }

    /// Its origin and direction.
    pub fn ray_through(&self, pointer: Vec2, size: Vec2) -> (Vec3, Vec3) {
        let offset = (pointer - size / 2.0) / size.y;
        let [aside, ahead] =
            [Vec3::new(offset.x, -offset.y, 0.0), Vec3::NEG_Z].map(|it| self.rotation * it);
        match self.lens {
            Lens::Perspective { radians } => {
                (self.position, ahead + aside * 2.0 * (radians / 2.0).tan())
            }
            Lens::Orthographic { metres, behind } => {
                (self.position + aside * metres - ahead * behind, ahead)
            }
        }
    }
}
