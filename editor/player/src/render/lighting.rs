//! What every shader knows of a picture: the point of view, the lights, the sky and the fog.

use super::shot::Shot;
use bytemuck::{Pod, Zeroable};
use glam::camera::rh::{proj::directx, view};
use glam::{Affine3A, Mat4, Vec2, Vec3, Vec4};
use rekindle::{Camera, Color, LightKind};
use rekindle_model::gltf::{Beam, Lamp};
use rekindle_model::snapshot::Snapshot;

pub(super) const SHADOW_MAP_SIZE: u32 = 2048;
const MAX_LAMPS: usize = 16;
const SUN: Vec3 = Vec3::new(-0.42, 0.8, 0.43);
const SUNLIGHT: Vec3 = Vec3::new(0.95, 0.88, 0.78);
const SKYLIGHT: Vec3 = Vec3::new(0.27, 0.31, 0.40);
const GROUNDLIGHT: Vec3 = Vec3::new(0.11, 0.10, 0.11);
/// The share of a camera's ambient light that comes from below.
const FROM_BELOW: f32 = 0.6;

/// The kinds of light: a component's, which fades evenly, and those of glTF.
const FADING: u32 = 0;
const PHYSICAL: u32 = 1;
const PARALLEL: u32 = 2;

/// A light in the world.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Shining {
    position: Vec3,
    reach: f32,
    /// Linear.
    color: Vec3,
    kind: u32,
    direction: Vec4,
    /// A factor and a term that turn the cosine from its direction into a brightness.
    cone: Vec4,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Globals {
    world_to_clip: Mat4,
    world_to_shadow: Mat4,
    /// With the camera's distance in w.
    eye: Vec4,
    /// From the middle of the picture to its edges, one metre ahead.
    right: Vec4,
    up: Vec4,
    /// With 1 in w if it is orthographic.
    forward: Vec4,
    /// With the size of a shadow texel in w.
    sun: Vec4,
    sunlight: Vec4,
    skylight: Vec4,
    groundlight: Vec4,
    /// sRGB, as are the next two.
    background: Vec4,
    sky: Vec4,
    /// With its share for each metre in w.
    fog: Vec4,
    /// In pixels.
    picture: Vec2,
    lamp_count: u32,
    padding: u32,
    lamps: [Shining; MAX_LAMPS],
}

impl Shining {
    pub(super) fn of_model(lamp: &Lamp, place: Affine3A) -> Self {
        let cone = match lamp.beam {
            Beam::Cone([inner, outer]) => {
                let factor = (inner.cos() - outer.cos()).max(1e-3).recip();
                Vec4::new(factor, -outer.cos() * factor, 0.0, 0.0)
            }
            _ => Vec4::Y,
        };
        Self {
            position: place.translation.into(),
            reach: lamp.range.filter(|it| *it > 0.0).unwrap_or(1e6),
            color: lamp.color,
            kind: if lamp.beam == Beam::Parallel { PARALLEL } else { PHYSICAL },
            direction: -place.z_axis.normalize_or(glam::Vec3A::Z).extend(0.0),
            cone,
        }
    }
}

/// The one whose sky, ambient light and fog count.
pub(super) fn camera_of(snapshot: &Snapshot) -> Camera {
    snapshot.with(|it| it.camera.as_deref()).next().map(|it| *it.1).unwrap_or_default()
}

fn linear(color: Color) -> Vec3 {
    Vec3::new(color.r, color.g, color.b).abs().powf(2.2)
}

/// The first sun, and the other lights that matter most to what is in `focus`.
fn choose_lights(
    snapshot: &Snapshot,
    of_models: &[Shining],
    focus: Vec3,
) -> (Option<Shining>, Vec<Shining>) {
    let (mut sun, mut lamps) = (None, of_models.to_vec());
    for (_, light, at) in snapshot.with(|it| it.light.as_deref()) {
        let shining = Shining {
            position: at.position,
            reach: light.reach,
            color: linear(light.color) * light.intensity,
            kind: FADING,
            direction: at.forward().extend(0.0),
            cone: Vec4::Y,
        };
        match light.kind {
            LightKind::Sun => sun = sun.or(Some(shining)),
            _ => lamps.extend((light.reach > 0.0).then_some(shining)),
        }
    }
    let sun = sun.or_else(|| Some(lamps.remove(lamps.iter().position(|it| it.kind == PARALLEL)?)));
    let distance =
        |it: &Shining| if it.kind == PARALLEL { 0.0 } else { it.position.distance_squared(focus) };
    lamps.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    lamps.truncate(MAX_LAMPS);
    (sun, lamps)
}

impl Globals {
    pub(super) fn new(
        snapshot: &Snapshot,
        shot: &Shot,
        camera: &Camera,
        of_models: &[Shining],
    ) -> Self {
        let (eye, aspect_ratio) = (&shot.eye, shot.size.x as f32 / shot.size.y as f32);
        // Shadows cover what is near the middle of the view.
        let (middle, reach) = (eye.target(), eye.shadow_reach());
        let (sun, chosen) = choose_lights(snapshot, of_models, middle);
        let (sun, sunlight) =
            sun.map_or((SUN.normalize(), SUNLIGHT), |it| (-it.direction.truncate(), it.color));
        let sun_view =
            view::look_at_mat4(middle + sun * reach * 2.0, middle, sun.any_orthonormal_vector());
        let (skylight, groundlight) =
            camera.ambient.map(linear).map_or((SKYLIGHT, GROUNDLIGHT), |it| (it, it * FROM_BELOW));
        let [background, sky, fog] = [None, camera.sky, camera.fog_color]
            .map(|it| Vec4::from(it.unwrap_or(camera.background).to_array()));
        let (half_height, is_orthographic) = eye.opening().map_or((0.5, true), |it| (it, false));
        Self {
            world_to_clip: eye.projection(aspect_ratio) * eye.view(),
            world_to_shadow: directx::orthographic(-reach, reach, -reach, reach, 0.0, reach * 4.0)
                * sun_view,
            eye: eye.position.extend(eye.focus),
            right: (eye.rotation * Vec3::X * half_height * aspect_ratio).extend(0.0),
            up: (eye.rotation * Vec3::Y * half_height).extend(0.0),
            forward: (eye.rotation * Vec3::NEG_Z).extend(is_orthographic.into()),
            sun: sun.extend(2.0 * reach / SHADOW_MAP_SIZE as f32),
            sunlight: sunlight.extend(0.0),
            skylight: skylight.extend(0.0),
            groundlight: groundlight.extend(0.0),
            background,
            sky,
            fog: fog.with_w(if camera.fog > 0.0 && !shot.is_for_editing {
                camera.fog.recip()
            } else {
                0.0
            }),
            picture: shot.size.as_vec2(),
            lamp_count: chosen.len() as u32,
            padding: 0,
            lamps: std::array::from_fn(|index| {
                chosen.get(index).copied().unwrap_or(Shining::zeroed())
            }),
        }
    }

    /// The same for the shadow pass.
    pub(super) fn seen_from_the_sun(&self) -> Self {
        Self { world_to_clip: self.world_to_shadow, ..*self }
    }
}
