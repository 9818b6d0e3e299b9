//! The distance between two colliders.
//!
//! rapier's general search gives normals that wobble beside a large box, which tips a floor into a
//! slope. So the usual pairs of shapes have direct answers, and for the rest a face is preferred.

use super::volume::{Form, Volume};
use glam::{Quat, Vec3};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::contact;
use rapier3d::prelude::{Capsule, Cuboid, Pose, Shape, Triangle};

/// What a slide leaves between its collider and the others.
pub(super) const SKIN_METRES: f32 = 0.01;

#[derive(Clone, Copy)]
pub(super) struct Gap {
    /// Negative if they overlap. Between the corners of two boxes it may be too low.
    pub distance: f32,
    /// Away from the other.
    pub normal: Vec3,
    /// On the other.
    pub point: Vec3,
}

/// How far off the general search may be.
const SEARCH_METRES: f32 = 0.001;

impl Gap {
    /// That from `own` to `other`, unless they are farther apart than `reach`. It may be `None` then.
    pub(super) fn between(
        own: (&dyn Shape, Pose),
        other: (&dyn Shape, Pose),
        reach: f32,
    ) -> Option<Self> {
        let is_mesh = |side: (&dyn Shape, Pose)| side.0.as_trimesh().is_some();
        if is_mesh(own) && !is_mesh(other) {
            return Self::between(other, own, reach).map(Self::turned);
        } else if is_mesh(own) {
            let found = contact(&other.1, other.0, &own.1, own.0, reach).ok()??;
            return Some(Self { distance: found.dist, normal: found.normal1, point: found.point1 });
        }
        let volume = Volume::new(own.0, own.1);
        if other.0.as_trimesh().is_none() {
            return Some(volume.gap_to(&Volume::new(other.0, other.1)));
        }
        let parts = Volume::parts(other.0, other.1, own.0.compute_aabb(&own.1).loosened(reach));
        parts
            .iter()
            .map(|part| volume.gap_to(part))
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// As the other sees it.
    fn turned(self) -> Self {
        let Self { distance, normal, point } = self;
        Self { distance, normal: -normal, point: point + normal * distance }
    }
}

impl Volume<'_> {
    pub(super) fn gap_to(&self, other: &Volume<'_>) -> Gap {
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
            (Form::Box { .. }, Form::Round { .. }) => other.gap_to(self).turned(),
            (Form::Box { half }, Form::Box { half: other_half }) => {
                self.gap_between_boxes(half, other, other_half)
            }
            (Form::Round { arm, radius }, Form::Triangle([b, c])) => {
                let gap = gap_to_triangle((self.center - other.center, arm), [Vec3::ZERO, b, c]);
                Gap { distance: gap.distance - radius, point: gap.point + other.center, ..gap }
            }
            _ => self.gap_by_search(other),
        }
    }

    fn gap_by_search(&self, other: &Volume<'_>) -> Gap {
        let search = |own: &dyn Shape, pose: Pose| {
            other.as_shape(self.center, |shape, at| {
                contact(&at, shape, &pose, own, 1e9).ok().flatten()
            })
        };
        let found = self.as_shape(self.center, search).map(|it| Gap {
            distance: it.dist,
            normal: it.normal1,
            point: self.center + it.point1,
        });
        let point = found.map_or(self.center, |it| it.point);
        let faces =
            other.faces(point).into_iter().chain(self.faces(point)).filter_map(Vec3::try_normalize);
        let across = faces.flat_map(|face| [face, -face]).map(|normal| {
            let apart = (self.center - other.center).dot(normal);
            Gap { distance: apart - other.extent(normal) - self.extent(-normal), normal, point }
        });
        let widest =
            across.reduce(|best, it| if it.distance > best.distance + 1e-5 { it } else { best });
        let face = widest
            .filter(|it| found.is_none_or(|found| it.distance >= found.distance - SEARCH_METRES));
        face.or(found).unwrap_or(Gap { distance: 0.0, normal: Vec3::Y, point })
    }

    /// The directions of its flat sides, and of a cylinder's round one at `point`. Some may be zero.
    fn faces(&self, point: Vec3) -> [Vec3; 3] {
        let up = self.axes.y_axis;
        match self.form {
            Form::Box { .. } => self.edges(),
            Form::Round { .. } => [Vec3::ZERO; 3],
            Form::Triangle([b, c]) => [b.cross(c), Vec3::ZERO, Vec3::ZERO],
            Form::Other(_) => [up, (point - self.center).reject_from_normalized(up), Vec3::ZERO],
        }
    }

    /// Shows it to `work` as one of rapier's, with its pose from `origin`.
    fn as_shape<R>(&self, origin: Vec3, work: impl FnOnce(&dyn Shape, Pose) -> R) -> R {
        let upright = Pose::from_translation(self.center - origin);
        let turned = Pose::from_parts(self.center - origin, Quat::from_mat3(&self.axes));
        match self.form {
            Form::Box { half } => work(&Cuboid::new(half), turned),
            Form::Round { arm, radius } => work(&Capsule::new(-arm, arm, radius), upright),
            Form::Triangle([b, c]) => work(&Triangle::new(Vec3::ZERO, b, c), upright),
            Form::Other(shape) => work(shape, turned),
        }
    }

    fn gap_between_boxes(&self, half: Vec3, other: &Volume<'_>, other_half: Vec3) -> Gap {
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
    fn widest<'a>(
        &self,
        other: &Volume<'_>,
        axes: impl Iterator<Item = &'a Vec3>,
    ) -> (f32, Vec3, usize) {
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

/// From a line to the side of a triangle that its middle is on.
fn gap_to_triangle((middle, arm): Line, [a, b, c]: [Vec3; 3]) -> Gap {
    let front = (b - a).cross(c - a).normalize_or(Vec3::Y);
    let normal = if front.dot(middle - a) < 0.0 { -front } else { front };
    let (above, lean) = ((middle - a).dot(normal), arm.dot(normal));
    // Where it is nearest to the plane, or goes through that.
    let nearest =
        if lean.abs() < 1e-6 { middle } else { middle - arm * (above / lean).clamp(-1.0, 1.0) };
    let point = nearest - normal * (nearest - a).dot(normal);
    let edges = [(a, b), (b, c), (c, a)];
    if edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(front) >= 0.0) {
        return Gap { distance: above - lean.abs(), normal, point };
    }
    let gaps = edges.map(|(from, to)| {
        let [own, point] = nearest_on_lines((middle, arm), (from.midpoint(to), (to - from) / 2.0));
        Gap { distance: own.distance(point), normal: (own - point).normalize_or(normal), point }
    });
    gaps.into_iter().fold(gaps[0], |best, it| if it.distance < best.distance { it } else { best })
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
