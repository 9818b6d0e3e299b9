use glam::camera::rh::{proj::directx, view};
use glam::{EulerRot, Mat4, Quat, Vec2, Vec3, Vec3Swizzles, Vec4Swizzles};
use rekindle::Transform;
use rekindle_model::component::Projection;
use rekindle_model::snapshot::Snapshot;

const ORBIT_FIELD_OF_VIEW: f32 = 0.7;
const RADIANS_PER_POINT: f32 = 0.008;

/// The box around what an entity shows.
pub struct Extent {
    /// An index into the outline.
    pub index: usize,
    pub transform: Transform,
    /// In the entity's own space.
    pub corners: [Vec3; 2],
}

/// A point of view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eye {
    pub position: Vec3,
    pub rotation: Quat,
    /// How far away the things of interest are. Shadows and the depth range follow it.
    pub focus: f32,
    lens: Lens,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Lens {
    Perspective { radians: f32 },
    Orthographic { metres: f32 },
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
            Projection::Orthographic => Lens::Orthographic { metres: camera.height.max(1e-3) },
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
            Lens::Orthographic { metres } => metres * 1.5,
        }
    }

    pub fn view(&self) -> Mat4 {
        view::look_to_mat4(self.position, self.rotation * Vec3::NEG_Z, self.rotation * Vec3::Y)
    }

    pub fn projection(&self, aspect_ratio: f32) -> Mat4 {
        let (near, far) = (self.focus / 100.0, self.focus * 100.0);
        match self.lens {
            Lens::Perspective { radians } => directx::perspective(radians, aspect_ratio, near, far),
            Lens::Orthographic { metres } => {
                let half = Vec2::new(aspect_ratio, 1.0) * metres / 2.0;
                // It starts just behind the camera, so that a sprite in the camera's own plane shows.
                directx::orthographic(-half.x, half.x, -half.y, half.y, -near, far)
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
            Lens::Orthographic { metres } => (self.position + aside * metres, ahead),
        }
    }

    /// The point of the ground under `pointer`, to a tenth of a metre, unless that is the sky.
    pub fn ground_under(&self, pointer: Vec2, size: Vec2) -> Option<Vec3> {
        let (origin, direction) = self.ray_through(pointer, size);
        let distance =
            Some(origin.y / -direction.y).filter(|it| (0.0..self.focus * 10.0).contains(it))?;
        Some(((origin + direction * distance) * 10.0).round().with_y(0.0) / 10.0 + 0.0)
    }

    /// The nearest entity whose box is under `pointer`, in a picture of `size`.
    pub fn pick(&self, extents: &[Extent], pointer: Vec2, size: Vec2) -> Option<usize> {
        let (origin, direction) = self.ray_through(pointer, size);
        let hits =
            extents.iter().filter_map(|&Extent { index, transform, corners: [low, high] }| {
                let to_local = transform.to_affine().inverse();
                let (from, along) =
                    (to_local.transform_point3(origin), to_local.transform_vector3(direction));
                let (a, b) = ((high - from) / along, (low - from) / along);
                let (enter, leave) = (a.min(b).max_element(), a.max(b).min_element());
                (0.0 < enter && enter <= leave).then_some((enter, index))
            });
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index)| index)
    }
}

/// The editor's camera, which circles a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    target: Vec3,
    distance: f32,
    yaw: f32,
    pitch: f32,
}

impl Orbit {
    /// Sees all of the stage.
    pub fn around(extents: &[Extent]) -> Self {
        let mut orbit = Self { target: Vec3::ZERO, distance: 8.0, yaw: 0.5, pitch: -0.5 };
        // A whole scene is mostly ground, and wider than it is tall.
        if let Some((low, high)) = enclose(extents) {
            orbit.target = low.midpoint(high).with_y(low.y + (high.y - low.y) * 0.1);
            orbit.distance = (low.distance(high) * 1.05).clamp(6.0, 1e5);
        }
        orbit
    }

    pub fn frame(&mut self, extents: &[Extent]) {
        if let Some((low, high)) = enclose(extents) {
            (self.target, self.distance) =
                (low.midpoint(high), (low.distance(high) * 1.6).clamp(2.0, 1e5));
        }
    }

    pub fn turn(&mut self, points: Vec2) {
        self.yaw -= points.x * RADIANS_PER_POINT;
        self.pitch = (self.pitch - points.y * RADIANS_PER_POINT).clamp(-1.55, 1.55);
    }

    /// `by` is in heights of the picture.
    pub fn pan(&mut self, by: Vec2) {
        let height = 2.0 * self.distance * (ORBIT_FIELD_OF_VIEW / 2.0).tan();
        self.target += self.eye().rotation * Vec3::new(-by.x, by.y, 0.0) * height;
    }

    pub fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance / factor).clamp(0.1, 1e5);
    }

    pub fn eye(&self) -> Eye {
        let rotation = Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0);
        let position = self.target + rotation * Vec3::Z * self.distance;
        Eye {
            position,
            rotation,
            focus: self.distance,
            lens: Lens::Perspective { radians: ORBIT_FIELD_OF_VIEW },
        }
    }
}

fn enclose(extents: &[Extent]) -> Option<(Vec3, Vec3)> {
    let boxes = extents.iter().map(|&Extent { transform, corners: [low, high], .. }| {
        let reach = transform.to_affine().matrix3.abs() * (high - low) / 2.0;
        let middle = transform.transform_point(low.midpoint(high));
        (middle - reach, middle + reach)
    });
    boxes.filter(|(low, high)| (high - low).is_finite()).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}
