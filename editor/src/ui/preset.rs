//! The entities that the Create menu offers.

use rekindle::Field;
use rekindle_host::component::{Camera, Light, Mesh, Shape};
use rekindle_host::parts::Parts;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Preset {
    Empty,
    Shape(Shape),
    Camera,
    Light,
}

impl Preset {
    /// The one that an entity with these parts looks most like.
    pub(super) fn nearest(parts: &Parts) -> Self {
        match &parts.mesh {
            Some(mesh) => Self::Shape(mesh.shape),
            None if parts.camera.is_some() => Self::Camera,
            None if parts.light.is_some() => Self::Light,
            None => Self::Empty,
        }
    }

    pub(super) fn name(self) -> String {
        match self {
            Self::Empty => "Entity".into(),
            Self::Shape(shape) => format!("{shape:?}"),
            Self::Camera => "Camera".into(),
            Self::Light => "Light".into(),
        }
    }

    pub(super) fn parts(self) -> Parts {
        let mut parts = Parts::default();
        match self {
            Self::Empty => {}
            Self::Shape(shape) => parts.mesh = Some(Mesh::from(shape).into()),
            Self::Camera => parts.camera = Some(Camera::initial().into()),
            Self::Light => parts.light = Some(Light::initial().into()),
        }
        parts
    }
}
