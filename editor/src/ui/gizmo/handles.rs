//! Where the gizmo's handles are in the picture, and which one the pointer is on.

use glam::{Quat, Vec2, Vec3};
use rekindle_player::render::Eye;
use std::f32::consts::TAU;

/// The length of an axis and the radius of a ring, in points.
const REACH: f32 = 75.0;
const CENTRE_RADIUS: f32 = 9.0;
/// How near to a line the pointer takes hold of it.
const GRIP: f32 = 8.0;
const RING_SEGMENTS: usize = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::ui) enum Tool {
    #[default]
    Move,
    Rotate,
    Scale,
    /// Drags the sides of a collider.
    Collider,
}

/// The numbers are those of the X, Y and Z axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Handle {
    Axis(usize),
    /// Moves along both other axes.
    Plane(usize),
    Ring(usize),
    /// Moves across the picture, or scales evenly.
    Centre,
}

/// The gizmo's place, as one camera sees it.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    eye: Eye,
    /// That of the picture.
    size: Vec2,
    pub origin: Vec3,
    pub axes: [Vec3; 3],
    /// The origin in the picture.
    pub middle: Vec2,
    /// [`REACH`] in metres.
    reach: f32,
}

impl Placement {
    /// `None` if it is behind the camera.
    pub(super) fn new(eye: Eye, size: Vec2, origin: Vec3, rotation: Quat) -> Option<Self> {
        let middle = eye.project(origin, size)?;
        let reach = REACH / eye.project(origin + eye.rotation * Vec3::X, size)?.distance(middle);
        let axes = Vec3::AXES.map(|axis| rotation * axis);
        reach.is_finite().then_some(Self { eye, size, origin, axes, middle, reach })
    }

    /// The way from the camera to the origin.
    pub(super) fn line_of_sight(&self) -> Vec3 {
        self.eye.ray_through(self.middle, self.size).1.normalize()
    }

    /// Where the pointer meets the plane through the origin that has this normal.
    pub(super) fn on_plane(&self, pointer: Vec2, normal: Vec3) -> Option<Vec3> {
        let (from, along) = self.eye.ray_through(pointer, self.size);
        let distance = (self.origin - from).dot(normal) / along.dot(normal);
        (distance.is_finite() && distance > 0.0).then(|| from + along * distance)
    }

    /// The line through a handle's points. It is empty if the handle is seen too nearly edge on to
    /// be of use.
    pub(super) fn outline(&self, handle: Handle) -> Vec<Vec2> {
        let facing = |axis: usize| self.axes[axis].dot(self.line_of_sight()).abs();
        let across = |axis: usize, [a, b]: [f32; 2]| {
            self.axes[(axis + 1) % 3] * a + self.axes[(axis + 2) % 3] * b
        };
        let circle = (0..=RING_SEGMENTS)
            .map(|step| Vec2::from_angle(step as f32 * TAU / RING_SEGMENTS as f32));
        let offsets: Vec<Vec3> = match handle {
            Handle::Centre => return circle.map(|way| self.middle + way * CENTRE_RADIUS).collect(),
            Handle::Axis(axis) if facing(axis) < 0.98 => {
                vec![self.axes[axis] * 0.2, self.axes[axis]]
            }
            Handle::Plane(axis) if facing(axis) > 0.15 => {
                let corners =
                    [[0.35, 0.35], [0.58, 0.35], [0.58, 0.58], [0.35, 0.58], [0.35, 0.35]];
                corners.map(|corner| across(axis, corner)).into()
            }
            Handle::Ring(axis) if facing(axis) > 1e-4 => {
                circle.map(|way| across(axis, way.into())).collect()
            }
            _ => Vec::new(),
        };
        let points = offsets
            .into_iter()
            .map(|it| self.eye.project(self.origin + it * self.reach, self.size));
        points.collect::<Option<_>>().unwrap_or_default()
    }

    pub(super) fn pick(&self, tool: Tool, pointer: Vec2) -> Option<Handle> {
        let distance = |handle: Handle| {
            let outline = self.outline(handle);
            let edges = || outline.windows(2).map(|edge| (edge[0], edge[1] - edge[0]));
            let is_all = |sign: f32| {
                edges().all(|(from, along)| along.perp_dot(pointer - from) * sign > 0.0)
            };
            let is_area =
                matches!(handle, Handle::Plane(_) | Handle::Centre) && !outline.is_empty();
            if is_area && (is_all(1.0) || is_all(-1.0)) {
                return 0.0;
            }
            let to_edge = |(from, along): (Vec2, Vec2)| {
                let share = ((pointer - from).dot(along) / along.length_squared()).clamp(0.0, 1.0);
                pointer.distance(from + along * share)
            };
            edges().map(to_edge).fold(f32::INFINITY, f32::min)
        };
        let near =
            tool.handles().map(|it| (distance(it), it)).filter(|(distance, _)| *distance <= GRIP);
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, handle)| handle)
    }
}

impl Tool {
    pub(super) fn handles(self) -> impl Iterator<Item = Handle> {
        let kinds: &[fn(usize) -> Handle] = match self {
            Self::Move => &[Handle::Plane, Handle::Axis],
            Self::Rotate => &[Handle::Ring],
            Self::Scale => &[Handle::Axis],
            Self::Collider => &[],
        };
        let centre = matches!(self, Self::Move | Self::Scale).then_some(Handle::Centre);
        kinds.iter().flat_map(|kind| (0..3).map(kind)).chain(centre)
    }
}
