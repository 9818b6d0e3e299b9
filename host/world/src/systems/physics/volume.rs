//! Colliders, and the parts of those that are made of triangles, as convex forms at some place.

use glam::{Mat3, Vec3};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::{Aabb, Pose, Shape, Triangle};

#[derive(Clone, Copy)]
pub(super) struct Volume<'a> {
    pub center: Vec3,
    pub axes: Mat3,
    pub form: Form<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Form<'a> {
    Box {
        half: Vec3,
    },
    /// All within `radius` of the line from `center - arm` to `center + arm`.
    Round {
        arm: Vec3,
        radius: f32,
    },
    /// Its corners are at `center`, and at these two ways from there.
    Triangle([Vec3; 2]),
    /// A cylinder or a hull.
    Other(&'a dyn Shape),
}

impl<'a> Volume<'a> {
    /// A mesh, which is not convex, gives the box around it.
    pub(super) fn new(shape: &'a dyn Shape, pose: Pose) -> Self {
        let (axes, mut center) = (Mat3::from_quat(pose.rotation), pose.translation);
        let form = match (shape.as_ball(), shape.as_capsule(), shape.as_cuboid()) {
            (Some(ball), ..) => Form::Round { arm: Vec3::ZERO, radius: ball.radius },
            (_, Some(pill), _) => Form::Round { arm: axes * pill.segment.b, radius: pill.radius },
            (.., Some(cuboid)) => Form::Box { half: cuboid.half_extents },
            _ if shape.as_support_map().is_some() => Form::Other(shape),
            _ => {
                let bounds = shape.compute_local_aabb();
                center += axes * bounds.center();
                Form::Box { half: bounds.half_extents() }
            }
        };
        Self { center, axes, form }
    }

    pub(super) fn point(center: Vec3) -> Self {
        Self { center, axes: Mat3::IDENTITY, form: Form::Round { arm: Vec3::ZERO, radius: 0.0 } }
    }

    /// What there is of a shape in or near `region`. The faces of a hull give truer answers than the
    /// hull does, but none about its inside.
    pub(super) fn parts(shape: &'a dyn Shape, pose: Pose, region: Aabb) -> Vec<Self> {
        let region = || region.transform_by(&pose.inverse());
        let volume = |Triangle { a, b, c }: Triangle| Self {
            center: pose.transform_point(a),
            axes: Mat3::IDENTITY,
            form: Form::Triangle([b - a, c - a].map(|side| pose.rotation * side)),
        };
        if let Some(mesh) = shape.as_trimesh() {
            let region = region();
            return mesh
                .bvh()
                .intersect_aabb(&region)
                .map(|it| volume(mesh.triangle(it)))
                .collect();
        }
        let hull = shape.as_convex_polyhedron().map(|hull| (hull, region()));
        let Some((hull, region)) = hull.filter(|it| !shape.contains_local_point(it.1.center()))
        else {
            return vec![Self::new(shape, pose)];
        };
        let triangles = hull.faces().iter().flat_map(|face| {
            let corners = &hull.vertices_adj_to_face()[face.first_vertex_or_edge as usize..]
                [..face.num_vertices_or_edges as usize];
            let point = |corner: u32| hull.points()[corner as usize];
            corners
                .array_windows()
                .map(move |&[_, b, c]| Triangle::new(point(corners[0]), point(b), point(c)))
        });
        triangles.filter(|it| it.local_aabb().intersects(&region)).map(volume).collect()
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
            Form::Triangle([b, c]) => b.dot(way).max(c.dot(way)).max(0.0),
            Form::Other(shape) => {
                let way = self.axes.transpose() * way;
                shape.as_support_map().map_or(0.0, |it| it.local_support_point(way).dot(way))
            }
        }
    }

    /// From end to end along a unit vector.
    pub(super) fn length(&self, way: Vec3) -> f32 {
        self.extent(way) + self.extent(-way)
    }

    /// The height of its lowest point.
    pub(super) fn sole(&self) -> f32 {
        self.center.y - self.extent(Vec3::NEG_Y)
    }
}
