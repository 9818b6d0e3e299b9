//! The lights of `KHR_lights_punctual`.

use super::json::{self, damaged};
use super::model::{Beam, Lamp};
use glam::Vec3;
use std::f32::consts::{FRAC_PI_4, PI};

/// The lux of a light of intensity 1. With this, a model that is lit well in Blender is so here.
const DAYLIGHT_LUX: f32 = 683.0 * PI;

impl Lamp {
    pub(super) fn new(node: usize, source: &json::Light) -> Result<Self, String> {
        let json::Spot { inner_cone_angle, outer_cone_angle } = source.spot;
        let beam = match source.kind.as_str() {
            "directional" => Beam::Parallel,
            "point" => Beam::AllAround,
            "spot" => Beam::Cone([inner_cone_angle, outer_cone_angle.unwrap_or(FRAC_PI_4)]),
            _ => return Err(damaged("a light is of an unknown type")),
        };
        let color =
            source.color.unwrap_or(Vec3::ONE) * source.intensity.unwrap_or(1.0) / DAYLIGHT_LUX;
        Ok(Self { node, color, range: source.range, beam })
    }
}
