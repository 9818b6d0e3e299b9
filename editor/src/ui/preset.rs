//! The entities that the Create menu offers.

use rekindle::Field;
use rekindle_model::built_ins::BuiltIns;
use rekindle_model::component::{Camera, Light, Mesh, Shape};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Preset {
    Empty,
    Shape(Shape),
    Sprite,
    Particles,
    Camera,
    Light,
}

impl Preset {
    /// The one that an entity with these parts looks most like.
    pub(super) fn nearest(built_ins: &BuiltIns) -> Self {
        match &built_ins.mesh {
            Some(mesh) => Self::Shape(mesh.shape),
            None if built_ins.sprite.is_some() => Self::Sprite,
            None if built_ins.camera.is_some() => Self::Camera,
            None if built_ins.light.is_some() => Self::Light,
            None if built_ins.emitter.is_some() => Self::Particles,
            None => Self::Empty,
        }
    }

    pub(super) fn name(self) -> String {
        match self {
            Self::Empty => "Entity".into(),
            Self::Shape(shape) => format!("{shape:?}"),
            _ => format!("{self:?}"),
        }
    }

    pub(super) fn built_ins(self) -> BuiltIns {
        let mut built_ins = BuiltIns::default();
        match self {
            Self::Empty => {}
            Self::Shape(shape) => built_ins.mesh = Some(Mesh::from(shape).into()),
            Self::Sprite => built_ins.sprite = Some(Field::initial()),
            Self::Particles => built_ins.emitter = Some(Field::initial()),
            Self::Camera => built_ins.camera = Some(Camera::initial().into()),
            Self::Light => built_ins.light = Some(Light::initial().into()),
        }
        built_ins
    }
}
