//! How numbers, rotations and colours are written as values.

use crate::value::Value;
use glam::{EulerRot, Quat, Vec3};
use rekindle::Color;

/// A rotation from Euler degrees about X, Y and Z, applied in the order Y, X, Z.
pub fn degrees_to_rotation(degrees: Vec3) -> Quat {
    let radians = degrees.as_dvec3().map(f64::to_radians);
    glam::DQuat::from_euler(EulerRot::YXZ, radians.y, radians.x, radians.z).as_quat()
}

/// The reverse of [`degrees_to_rotation`], rounded so that 45 comes back as 45.
pub fn rotation_to_degrees(rotation: Quat) -> Vec3 {
    let (y, x, z) = rotation.as_dquat().normalize().to_euler(EulerRot::YXZ);
    // Adding zero turns -0 into 0.
    [x, y, z].map(|radians| ((radians.to_degrees() * 1e3).round() / 1e3 + 0.0) as f32).into()
}

/// Hex where that is exact, and four floats otherwise.
pub fn color_to_value(color: Color) -> Value {
    let parts = color.to_array();
    let bytes = parts.map(|part| (part * 255.0).round() as u8);
    if bytes.map(|byte| f32::from(byte) / 255.0) != parts {
        return parts.into_iter().collect();
    }
    let rgba = u32::from_be_bytes(bytes);
    Value::Text(if bytes[3] == 255 {
        format!("#{:06x}", rgba >> 8)
    } else {
        format!("#{rgba:08x}")
    })
}

/// Reads `#rgb`, `#rrggbb`, `#rrggbbaa`, or three or four numbers.
pub fn color_from_value(value: &Value) -> Option<Color> {
    let parts: Vec<f32> = match value {
        Value::Text(text) => {
            let digits = text.trim().strip_prefix('#')?.chars().map(|digit| digit.to_digit(16));
            let digits: Vec<u32> = digits.collect::<Option<_>>()?;
            let per_part = match digits.len() {
                3 | 4 => 1,
                6 | 8 => 2,
                _ => return None,
            };
            let byte = |part: &[u32]| (part[0] * 16 + part[per_part - 1]) as f32 / 255.0;
            digits.chunks(per_part).map(byte).collect()
        }
        _ => floats(value)?,
    };
    match parts[..] {
        [r, g, b] => Some(Color::rgb(r, g, b)),
        [r, g, b, a] => Some(Color::rgba(r, g, b, a)),
        _ => None,
    }
}

/// Reads three Euler angles, or the four parts of a quaternion.
pub(super) fn rotation_from_value(value: &Value) -> Option<Quat> {
    match floats(value)?[..] {
        [x, y, z] => Some(degrees_to_rotation(Vec3::new(x, y, z))),
        [x, y, z, w] => Some(Quat::from_xyzw(x, y, z, w)),
        _ => None,
    }
}

fn floats(value: &Value) -> Option<Vec<f32>> {
    value.as_list()?.iter().map(|item| float(item).map(|wide| wide as f32)).collect()
}

/// Reads a float, an integer that a float holds exactly, or JSON's strings for `nan` and `inf`.
pub(super) fn float(value: &Value) -> Option<f64> {
    match value {
        Value::Float(float) => Some(*float),
        Value::Int(int) => Some(*int as f64).filter(|&float| float as i128 == i128::from(*int)),
        Value::Text(text) if ["nan", "inf", "-inf"].contains(&text.as_str()) => text.parse().ok(),
        _ => None,
    }
}

/// An integer of any width, as its sign and magnitude.
#[derive(Clone, Copy)]
pub(super) struct Integer {
    negative: bool,
    magnitude: u128,
}

impl Integer {
    pub(super) fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::Int(int) => Some(i128::from(*int).into()),
            Value::Float(float) if float.fract() == 0.0 && float.abs() <= 2f64.powi(64) => {
                Some((*float as i128).into())
            }
            Value::Text(text) if text.parse::<i64>().is_err() => {
                let digits = text.strip_prefix('-');
                let magnitude = digits.unwrap_or(text).parse().ok()?;
                Some(Self { negative: digits.is_some(), magnitude })
            }
            _ => None,
        }
    }

    pub(super) fn from_le_bytes(bytes: &[u8], signed: bool) -> Self {
        let negative = signed && bytes.last().is_some_and(|top| top & 0x80 != 0);
        let mut wide = [if negative { 0xff } else { 0 }; 16];
        wide[..bytes.len()].copy_from_slice(bytes);
        let bits = u128::from_le_bytes(wide);
        Self { negative, magnitude: if negative { bits.wrapping_neg() } else { bits } }
    }

    pub(super) fn to_le_bytes(self) -> [u8; 16] {
        if self.negative { self.magnitude.wrapping_neg() } else { self.magnitude }.to_le_bytes()
    }

    pub(super) fn fits(self, bytes: u8, signed: bool) -> bool {
        let back = Self::from_le_bytes(&self.to_le_bytes()[..usize::from(bytes)], signed);
        (back.negative, back.magnitude) == (self.negative, self.magnitude)
    }

    pub(super) fn to_value(self) -> Value {
        if self.fits(8, true) {
            return Value::Int(i128::from_le_bytes(self.to_le_bytes()) as i64);
        }
        Value::Text(format!("{}{}", if self.negative { "-" } else { "" }, self.magnitude))
    }
}

impl From<i128> for Integer {
    fn from(int: i128) -> Self {
        Self { negative: int < 0, magnitude: int.unsigned_abs() }
    }
}
