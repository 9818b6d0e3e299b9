//! The built-in components. They derive `Field` as a user's structs do, so scene files, the
//! protocol and the inspector treat them like any behaviour.

use crate::schema::{Behaviour, Misfit, NoHandles, Precision, Schema, Type, TypeRef};
use crate::schema::{degrees_to_rotation, rotation_to_degrees};
use crate::value::{Table, Value};
use glam::Vec3;
use rekindle::__private::{Reader, Types};
use rekindle::{Color, Field, Transform};
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

/// Names that no behaviour may take: each component's, by its `INDEX`, then some to come.
pub(crate) const RESERVED_NAMES: [&str; 6] =
    [Pose::NAME, Mesh::NAME, Camera::NAME, Light::NAME, "Collider", "Body"];

/// A transform as people type it, with its rotation in degrees.
#[derive(Field, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// Metres from the parent. Y is up and -Z is forward.
    pub position: Vec3,
    /// Degrees about X, Y and Z, applied in the order Y, X, Z.
    pub rotation: Vec3,
    /// A factor per axis.
    #[field(default = Vec3::ONE)]
    pub scale: Vec3,
}

/// What an entity looks like.
#[derive(Field, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mesh {
    /// One metre across, about the entity's origin. A capsule is two metres tall.
    pub shape: Shape,
    /// The colour of its surface.
    #[field(default = Color::hex(0xc8ccd4))]
    pub color: Color,
    /// A glTF file in the project, to show instead of the shape. The colour then tints it.
    pub model: String,
}

/// A point of view, along the entity's -Z. The game is seen through the first active one.
#[derive(Field, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    /// Degrees from the bottom of the picture to its top.
    #[field(default = 45.0, range = 5.0..=150.0)]
    pub field_of_view: f32,
}

/// A source of light. A scene with no sun gets a default one.
#[derive(Field, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Light {
    /// A sun shines along the entity's -Z and casts shadows; a point shines all around.
    pub kind: LightKind,
    /// Its colour.
    pub color: Color,
    /// 1 is daylight.
    #[field(default = 1.0, range = 0.0..=10.0)]
    pub intensity: f32,
    /// The metres at which a point's light has faded out.
    #[field(default = 8.0, range = 0.0..)]
    pub reach: f32,
}

/// How a [`Light`] shines.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "`Light::kind` describes them")]
pub enum LightKind {
    Point,
    Sun,
}

/// The primitive shapes.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "a doc comment would be a tooltip that repeats the name")]
pub enum Shape {
    Cube,
    Sphere,
    Capsule,
    Cylinder,
    Tube,
    Plane,
}

impl Shape {
    /// Every shape, in the order of their discriminants.
    pub const ALL: [Self; 6] =
        [Self::Cube, Self::Sphere, Self::Capsule, Self::Cylinder, Self::Tube, Self::Plane];
}

impl Pose {
    /// The pose that puts a child of `parent` at `world`, rounded to what a person would type.
    pub fn relative_to(parent: Transform, world: Transform) -> Self {
        let unturn = parent.rotation.inverse();
        let unscale = parent.scale.map(|factor| if factor == 0.0 { 1.0 } else { factor.recip() });
        let tidy =
            |vector: Vec3| vector.map(|it| ((f64::from(it) * 1e4).round() / 1e4 + 0.0) as f32);
        Self {
            position: tidy(unturn * (world.position - parent.position) * unscale),
            rotation: rotation_to_degrees(unturn * world.rotation),
            scale: tidy(world.scale * unscale),
        }
    }
}

impl From<Pose> for Transform {
    fn from(Pose { position, rotation, scale }: Pose) -> Self {
        Self { position, rotation: degrees_to_rotation(rotation), scale }
    }
}

impl From<Transform> for Pose {
    fn from(Transform { position, rotation, scale }: Transform) -> Self {
        Self { position, rotation: rotation_to_degrees(rotation), scale }
    }
}

impl BuiltIn for Pose {
    const NAME: &str = "Transform";
    const INDEX: usize = 0;
}

impl BuiltIn for Mesh {
    const NAME: &str = "Mesh";
    const INDEX: usize = 1;
}

impl BuiltIn for Camera {
    const NAME: &str = "Camera";
    const INDEX: usize = 2;
}

impl BuiltIn for Light {
    const NAME: &str = "Light";
    const INDEX: usize = 3;
}

/// The built-in components, described as if they were behaviours.
pub fn built_in_schema() -> &'static Schema {
    &BUILT_INS.0
}

static BUILT_INS: LazyLock<(Schema, [TypeRef; 4])> = LazyLock::new(|| {
    let mut types = Types::default();
    let records = [Pose::describe, Mesh::describe, Camera::describe, Light::describe]
        .map(|describe| TypeRef(describe(&mut types)));
    let mut schema = Schema::of_own_types(&types);
    for ty in &mut schema.types {
        // Scene files spell shapes in lower case.
        if let Type::Enum(record) = ty {
            record.members.iter_mut().for_each(|variant| variant.name.make_ascii_lowercase());
        }
    }
    for (name, ty) in RESERVED_NAMES.into_iter().zip(records) {
        let behaviour = as_behaviour(&schema, name, ty);
        schema.behaviours.push(behaviour);
    }
    (schema, records)
});

fn as_behaviour(schema: &Schema, name: &str, ty: TypeRef) -> Behaviour {
    let Type::Struct(record) = &schema[ty] else { unreachable!("a component is a struct") };
    let initial = schema.initial(ty);
    let defaults = record.members.iter().map(|member| {
        schema.encode(member.ty, initial.entry(&member.name).unwrap_or(&Value::Null), &NoHandles)
    });
    Behaviour {
        name: name.to_owned(),
        fields: record.members.clone(),
        defaults: defaults.collect(),
        ..Behaviour::default()
    }
}

pub(crate) trait BuiltIn: Field + Sized {
    const NAME: &str;
    /// Its place in [`built_in_schema`].
    const INDEX: usize;

    fn described() -> &'static Behaviour {
        &built_in_schema().behaviours[Self::INDEX]
    }

    fn to_table(&self) -> Table {
        let (schema, records) = &*BUILT_INS;
        let mut bytes = Vec::new();
        self.save(&mut bytes);
        match schema.decode(records[Self::INDEX], &bytes, &NoHandles, Precision::Readable) {
            Ok(Value::Table(table)) => table,
            _ => unreachable!("a component decodes what it saved"),
        }
    }

    /// Reads the fields that `table` has, and ignores its other keys.
    fn from_table(table: &Table) -> Result<Self, Misfit> {
        let (schema, described) = (built_in_schema(), Self::described());
        let mut bytes = Vec::new();
        for (field, default) in described.fields.iter().zip(&described.defaults) {
            let Some(value) = table.get(&field.name) else {
                bytes.extend(default);
                continue;
            };
            let fit = schema.conform(field, value, &Value::Null);
            if let Some(misfit) = fit.misfits.into_iter().next() {
                return Err(misfit);
            }
            bytes.extend(schema.encode(field.ty, &fit.value, &NoHandles));
        }
        let mut component = Self::initial();
        Reader::load_all(&mut component, &bytes).expect("a component loads its own encoding");
        Ok(component)
    }
}
