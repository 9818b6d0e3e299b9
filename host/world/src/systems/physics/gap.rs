//! The distance between two colliders.
//!
//! rapier's general search gives normals that wobble beside a large box, which tips a floor into a
//! slope. There are only three shapes, and each pair of them has a direct answer.

use glam::{Mat3, Vec3};
use rapier3d::prelude::{Collider, Pose};

/// What a slide leaves between its collider and the others.
pub(super) const SKIN_METRES: f32 = 0.01;

/// A collider at some place.
#[derive(Clone, Copy)]
pub(super) struct Volume {
    pub center: Vec3,
    axes: Mat3,
    form: Form,
}

#[derive(Clone, Copy)]
enum Form {
    Box {
        half: Vec3,
    },
    /// All within `radius` of the line from `center - arm` to `center + arm`.
    Round {
        arm: Vec3,
        radius: f32,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Gap {
    /// Negative if they overlap. Between the corners of two boxes it may be too low.
    pub distance: f32,
    /// Away from the other.
    pub normal: Vec3,
    /// On the other.
    pub point: Vec3,
}

impl Volume {
    pub(super) fn new(collider: &Collider, pose: Pose) -> Self {
        let (shape, axes) = (collider.shape(), Mat3::from_quat(pose.rotation));
        let form = match (shape.as_ball(), shape.as_capsule()) {
            (Some(ball), _) => Form::Round { arm: Vec3::ZERO, radius: ball.radius },
            (_, Some(pill)) => Form::Round { arm: axes * pill.segment.b, radius: pill.radius },
            _ => Form::Box { half: shape.compute_local_aabb().maxs },
        };
        Self { center: pose.translation, axes, form }
    }

    pub(super) fn shifted(self, by: Vec3) -> Self {
        Self { center: self.center + by, ..self }
    }

    /// How far it reaches from its centre along a unit vector.
    pub(super) fn extent(&self, way: Vec3) -> f32 {
        match self.form {
            Form::Box { half } => {
                let Mat3 { x_axis, y_axis, z_axis } = self.axes;
                half.x * x_axis.dot(way).abs()
                    + half.y * y_axis.dot(way).abs()
                    + half.z * z_axis.dot(way).abs()
            }
            Form::Round { arm, radius } => arm.dot(way).abs() + radius,
        }
    }

    pub(super) fn gap_to(&self, other: &Self) -> Gap {
        match (self.form, other.form) {
            (Form::Round { arm, radius }, Form::Round { arm: other_arm, radius: other_radius }) => {
                let [own, theirs] = nearest_on_lines((self.center, arm), (other.center, other_arm));
                let normal =
                    (own - theirs).normalize_or(arm.cross(other_arm).normalize_or(Vec3::X));
                let distance = own.distance(theirs) - radius - other_radius;
                Gap { distance, normal, point: theirs + normal * other_radius }
            }
            (Form::Round { arm, radius }, Form::Box { half }) => {
                let into_box = other.axes.transpose();
                let from = into_box * (self.center - other.center);
                let own = nearest_to_box((from, into_box * arm), half);
                let theirs = own.clamp(-half, half);
                let point = other.center + other.axes * theirs;
                let length = own.distance(theirs);
                if length > 1e-5 {
                    let normal = other.axes * (own - theirs) / length;
                    return Gap { distance: length - radius, normal, point };
                }
                let across = other.edges().map(|edge| edge.cross(arm));
                let (distance, normal, _) = self.widest(other, other.edges().iter().chain(&across));
                Gap { distance, normal, point }
            }
            (Form::Box { .. }, Form::Round { .. }) => {
                let Gap { distance, normal, point } = other.gap_to(self);
                Gap { distance, normal: -normal, point: point + normal * distance }
            }
            (Form::Box { half }, Form::Box { half: other_half }) => {
                self.gap_between_boxes(half, other, other_half)
            }
        }
    }

    fn gap_between_boxes(&self, half: Vec3, other: &Self, other_half: Vec3) -> Gap {
        let (own, theirs) = (self.edges(), other.edges());
        let across: [Vec3; 9] = std::array::from_fn(|it| own[it / 3].cross(theirs[it % 3]));
        let (distance, normal, index) =
            self.widest(other, theirs.iter().chain(&own).chain(&across));
        let near = match index {
            0..3 => self.corner(half, -normal),
            3..6 => other.corner(other_half, normal),
            _ => {
                let (first, second) = ((index - 6) / 3, (index - 6) % 3);
                nearest_on_lines(
                    (self.corner(half, -normal), own[first] * half[first]),
                    (other.corner(other_half, normal), theirs[second] * other_half[second]),
                )[1]
            }
        };
        // The middle of a face may lie beyond the other box.
        let point = other.clamp(other_half, self.clamp(half, other.clamp(other_half, near)));
        Gap { distance, normal, point }
    }

    /// The separating axis test: the widest gap along any of `axes`, its direction and its index.
    fn widest<'a>(&self, other: &Self, axes: impl Iterator<Item = &'a Vec3>) -> (f32, Vec3, usize) {
        let mut widest = (f32::NEG_INFINITY, Vec3::Y, 0);
        for (index, axis) in axes.enumerate().filter(|(_, axis)| axis.length_squared() > 1e-8) {
            let axis = axis.normalize();
            let apart = (self.center - other.center).dot(axis);
            let distance = apart.abs() - self.extent(axis) - other.extent(axis);
            // Faces come first, and rounding must not let an edge win over its own face.
            if distance > widest.0 + 1e-5 {
                widest = (distance, axis * apart.signum(), index);
            }
        }
        widest
    }

    fn edges(&self) -> [Vec3; 3] {
        [self.axes.x_axis, self.axes.y_axis, self.axes.z_axis]
    }

    /// A box's farthest corner along `way`, or the middle of its farthest edge or face.
    fn corner(&self, half: Vec3, way: Vec3) -> Vec3 {
        let side = |lean: f32| if lean.abs() < 1e-4 { 0.0 } else { lean.signum() };
        self.center + self.axes * (half * (self.axes.transpose() * way).map(side))
    }

    fn clamp(&self, half: Vec3, point: Vec3) -> Vec3 {
        self.center + self.axes * (self.axes.transpose() * (point - self.center)).clamp(-half, half)
    }
}

/// A line's middle, and the way from there to one end.
type Line = (Vec3, Vec3);

fn nearest_on_lines((first, u): Line, (second, v): Line) -> [Vec3; 2] {
    let share = |top: f32, bottom: f32| match bottom > 1e-12 {
        true => (top / bottom).clamp(-1.0, 1.0),
        false => 0.0,
    };
    let (apart, across) = (second - first, u.cross(v));
    let on_first = first + u * share(apart.cross(v).dot(across), across.length_squared());
    let on_second = second + v * share((on_first - second).dot(v), v.length_squared());
    [first + u * share((on_second - first).dot(u), u.length_squared()), on_second]
}

/// The point of a line that is nearest to a box around the origin.
fn nearest_to_box((middle, arm): Line, half: Vec3) -> Vec3 {
    // The slope of the squared distance only rises, and bends only in the planes of the faces.
    let slope = |share: f32| {
        let point = middle + arm * share;
        (share, (point - point.clamp(-half, half)).dot(arm))
    };
    let center = slope(0.0);
    if center.1 == 0.0 {
        return middle;
    }
    let end = slope(-center.1.signum());
    if end.1 * center.1 > 0.0 {
        return middle + arm * end.0;
    }
    let (mut near, mut far) = (center, end);
    for bends in [(half - middle) / arm, (-half - middle) / arm] {
        for bend in bends.to_array() {
            if (bend - near.0) * (bend - far.0) < 0.0 {
                let found = slope(bend);
                *(if found.1 * center.1 > 0.0 { &mut near } else { &mut far }) = found;
            }
        }
    }
    middle + arm * (near.0 + (far.0 - near.0) * near.1 / (near.1 - far.1))
}
