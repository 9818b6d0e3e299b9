use super::shapes::half_size;
use glam::camera::rh::{proj::directx, view};
use glam::{EulerRot, Mat4, Quat, Vec2, Vec3};
use rekindle_host::view::Stage;

const FIELD_OF_VIEW: f32 = 0.7;
const RADIANS_PER_POINT: f32 = 0.008;

/// A camera that orbits a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    pub target: Vec3,
    pub distance: f32,
    yaw: f32,
    pitch: f32,
}

impl Camera {
    /// Sees all of the stage.
    pub(crate) fn framing(stage: &Stage) -> Self {
        let (mut low, mut high) = (Vec3::MAX, Vec3::MIN);
        for (_, mesh, transform) in stage.visible() {
            let reach = transform.to_affine().matrix3.abs() * half_size(mesh.shape);
            (low, high) =
                (low.min(transform.position - reach), high.max(transform.position + reach));
        }
        if low.x > high.x {
            (low, high) = (Vec3::NEG_ONE, Vec3::ONE);
        }
        let target = low.midpoint(high).with_y(low.y + (high.y - low.y) * 0.1);
        Self {
            target,
            distance: (low.distance(high) * 1.05).clamp(5.0, 1e5),
            yaw: 0.5,
            pitch: -0.5,
        }
    }

    pub(crate) fn orbit(&mut self, points: Vec2) {
        self.yaw -= points.x * RADIANS_PER_POINT;
        self.pitch = (self.pitch - points.y * RADIANS_PER_POINT).clamp(-1.55, 1.55);
    }

    /// `by` is in heights of the picture.
    pub(crate) fn pan(&mut self, by: Vec2) {
        let height = 2.0 * self.distance * (FIELD_OF_VIEW / 2.0).tan();
        self.target += self.rotation() * Vec3::new(-by.x, by.y, 0.0) * height;
    }

    pub(crate) fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance / factor).clamp(0.1, 1e5);
    }

    pub(super) fn eye(&self) -> Vec3 {
        self.target + self.rotation() * Vec3::Z * self.distance
    }

    pub(super) fn world_to_clip(&self, size: Vec2) -> Mat4 {
        let (near, far) = (self.distance / 50.0, self.distance * 50.0);
        directx::perspective(FIELD_OF_VIEW, size.x / size.y, near, far)
            * view::look_at_mat4(self.eye(), self.target, Vec3::Y)
    }

    /// The nearest entity whose box is under `pointer`, in a picture of `size`.
    pub(crate) fn pick(&self, stage: &Stage, pointer: Vec2, size: Vec2) -> Option<usize> {
        let offset = (pointer - size / 2.0) / size.y * 2.0 * (FIELD_OF_VIEW / 2.0).tan();
        let direction = self.rotation() * Vec3::new(offset.x, -offset.y, -1.0);
        let hits = stage.visible().filter_map(|(index, mesh, transform)| {
            let to_local = transform.to_affine().inverse();
            let (from, along) =
                (to_local.transform_point3(self.eye()), to_local.transform_vector3(direction));
            let (a, b) =
                ((half_size(mesh.shape) - from) / along, (-half_size(mesh.shape) - from) / along);
            let (enter, leave) = (a.min(b).max_element(), a.max(b).min_element());
            (0.0 < enter && enter <= leave).then_some((enter, index))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index)| index)
    }

    fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
    }
}
