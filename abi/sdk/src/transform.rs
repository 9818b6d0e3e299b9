use glam::{Affine3A, Mat3, Quat, Vec3};
use rekindle_abi::RkTransform;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::mem::offset_of;
use std::ops::Mul;

/// Where an entity is, relative to its parent. Y is up, -Z is forward, and angles are radians.
#[repr(C, align(16))]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// Which way it faces.
    pub rotation: Quat,
    /// In metres.
    pub position: Vec3,
    /// A factor per axis.
    pub scale: Vec3,
}

// Behaviours write straight into the host's array, and glam's features can change its layouts.
const _: () = {
    assert!(size_of::<Transform>() == size_of::<RkTransform>());
    assert!(offset_of!(Transform, rotation) == offset_of!(RkTransform, rotation));
    assert!(offset_of!(Transform, position) == offset_of!(RkTransform, position));
    assert!(offset_of!(Transform, scale) == offset_of!(RkTransform, scale));
};

impl Transform {
    /// At the origin, unturned and unscaled.
    pub const IDENTITY: Self = Self::at(Vec3::ZERO);

    /// At `position`, unturned and unscaled.
    pub const fn at(position: Vec3) -> Self {
        Self { rotation: Quat::IDENTITY, position, scale: Vec3::ONE }
    }

    /// The direction that it faces.
    #[inline]
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// The direction to its right.
    #[inline]
    pub fn right(&self) -> Vec3 {
        self.rotation * Vec3::X
    }

    /// The direction above it.
    #[inline]
    pub fn up(&self) -> Vec3 {
        self.rotation * Vec3::Y
    }

    /// Turns it further, about the parent's axes.
    #[inline]
    pub fn rotate(&mut self, by: Quat) {
        // Rounding errors would add up over a long game and start to scale the mesh.
        self.rotation = (by * self.rotation).normalize();
    }

    /// Turns it about the parent's X axis.
    #[inline]
    pub fn rotate_x(&mut self, radians: f32) {
        self.rotate(Quat::from_rotation_x(radians));
    }

    /// Turns it about the parent's Y axis.
    #[inline]
    pub fn rotate_y(&mut self, radians: f32) {
        self.rotate(Quat::from_rotation_y(radians));
    }

    /// Turns it about the parent's Z axis.
    #[inline]
    pub fn rotate_z(&mut self, radians: f32) {
        self.rotate(Quat::from_rotation_z(radians));
    }

    /// Faces `target`, a point in the parent's space, with Y up. Does nothing if it is there.
    pub fn look_at(&mut self, target: Vec3) {
        let Some(back) = (self.position - target).try_normalize() else { return };
        let right = Vec3::Y.cross(back).try_normalize().unwrap_or(Vec3::X);
        self.rotation = Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back));
    }

    /// Takes a point from its own space to the parent's.
    #[inline]
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        self.position + self.rotation * (self.scale * point)
    }

    /// The local transform that puts a child of `parent` here: the reverse of `parent * child`.
    pub fn relative_to(&self, parent: &Self) -> Self {
        let unturn = parent.rotation.inverse();
        let unscale = parent.scale.map(|factor| if factor == 0.0 { 1.0 } else { factor.recip() });
        Self {
            rotation: mirrored(unturn * self.rotation, parent.scale),
            position: unturn * (self.position - parent.position) * unscale,
            scale: self.scale * unscale,
        }
    }

    /// The same as a matrix.
    #[inline]
    pub fn to_affine(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }
}

/// A rotation as it looks in the mirrors that the negative factors of `scale` make.
#[inline]
fn mirrored(rotation: Quat, scale: Vec3) -> Quat {
    let [x, y, z] = scale.to_array().map(|factor| if factor < 0.0 { -1.0 } else { 1.0 });
    // A mirror keeps a turn about its own axis, and reverses those about the other two.
    Quat::from_xyzw(rotation.x * y * z, rotation.y * x * z, rotation.z * x * y, rotation.w)
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// `parent * child` is the child's transform in the space around the parent. Scales multiply axis
/// by axis, so nothing is ever sheared. A negative scale mirrors the child's rotation too.
impl Mul for Transform {
    type Output = Self;

    #[inline]
    fn mul(self, child: Self) -> Self {
        Self {
            rotation: self.rotation * mirrored(child.rotation, self.scale),
            position: self.transform_point(child.position),
            scale: self.scale * child.scale,
        }
    }
}

impl Serialize for Transform {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.position, self.rotation, self.scale).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Transform {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (position, rotation, scale) = Deserialize::deserialize(deserializer)?;
        Ok(Self { rotation, position, scale })
    }
}
