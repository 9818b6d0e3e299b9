//! Which fields of a built-in component mean nothing, given its others.

use rekindle_model::built_ins::BuiltIns;
use rekindle_model::component::{BodyKind, JointKind, LightKind, Projection};

/// `component` is the plain name of one of `all`.
pub(super) fn applies(all: &BuiltIns, component: &str, field: &str) -> bool {
    let body = || all.body.as_ref().map(|it| it.kind);
    let joint = || all.joint.as_ref().map(|it| it.kind);
    let projection = || all.camera.as_ref().map(|it| it.projection);
    match (component, field) {
        ("Mesh", "shape") => all.model().is_none(),
        ("Mesh", "filter") => {
            all.mesh.as_ref().is_some_and(|it| it.texture.is_set() || it.model.is_set())
        }
        ("Sprite", "frame") => {
            all.sprite.as_ref().is_some_and(|it| it.grid.max_element() > 1 || it.frame > 0)
        }
        ("Camera", "field_of_view") => projection() == Some(Projection::Perspective),
        ("Camera", "height") => projection() == Some(Projection::Orthographic),
        ("Camera", "sky") => all.camera.as_ref().is_some_and(|it| !it.sky_image.is_set()),
        ("Camera", "fog_color") => all.camera.as_ref().is_some_and(|it| it.fog > 0.0),
        ("Light", "reach") => all.light.as_ref().is_some_and(|it| it.kind != LightKind::Sun),
        ("Collider", "friction" | "bounce") => all.collider.as_ref().is_some_and(|it| !it.trigger),
        ("Body", "mass" | "gravity_scale" | "damping") => body() == Some(BodyKind::Dynamic),
        ("Body", "lock_position" | "lock_rotation" | "velocity" | "spin") => {
            body() != Some(BodyKind::Fixed)
        }
        ("Body", "continuous") => body() == Some(BodyKind::Kinematic),
        ("Joint", "axis" | "limits" | "motor_speed" | "motor_torque") => {
            joint() == Some(JointKind::Hinge)
        }
        ("Joint", "far_anchor" | "length" | "stiffness" | "damping") => {
            joint() == Some(JointKind::Spring)
        }
        _ => true,
    }
}
