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

/// Names that no behaviour may take, including those of components to come.
pub(crate) const RESERVED_NAMES: [&str; 6] =
    [Pose::NAME, Mesh::NAME, "Camera", "Light", "Collider", "Body"];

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
#[derive(Field, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mesh {
    /// One metre across, about the entity's origin. A capsule is two metres tall.
    pub shape: Shape,
    /// The colour of its surface.
    #[field(default = Color::hex(0xc8ccd4))]
    pub color: Color,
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

/// The built-in components, described as if they were behaviours.
pub fn built_in_schema() -> &'static Schema {
    &BUILT_INS.0
}

static BUILT_INS: LazyLock<(Schema, [TypeRef; 2])> = LazyLock::new(|| {
    let mut types = Types::default();
    let records = [Pose::describe(&mut types), Mesh::describe(&mut types)].map(TypeRef);
    let mut schema = Schema::of_own_types(&types);
    for ty in &mut schema.types {
        // Scene files spell shapes in lower case.
        if let Type::Enum(record) = ty {
            record.members.iter_mut().for_each(|variant| variant.name.make_ascii_lowercase());
        }
    }
    for (name, ty) in [Pose::NAME, Mesh::NAME].into_iter().zip(records) {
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
