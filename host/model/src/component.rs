//! The built-in components. They derive `Field` as a user's structs do, so scene files, the
//! protocol and the inspector treat them like any behaviour.

pub use rekindle::__private::Tags;
pub use rekindle::{Animator, Blend, Emitter, Parts, Socket, Sprite};
pub use rekindle::{Body, BodyKind, Camera, Collider, ColliderShape, Light, LightKind};
pub use rekindle::{Character, Joint, JointKind, Mesh, Projection, Shape};

use crate::schema::{Behaviour, Misfit, NoHandles, Precision, Schema, Type, TypeRef};
use crate::schema::{degrees_to_rotation, rotation_to_degrees};
use crate::value::{Table, Value};
use glam::Vec3;
use rekindle::__private::{Reader, Types};
use rekindle::{Component, Field, Transform};
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

/// The component that holds an entity's named values, and so has no fields of its own.
pub const PROPERTIES: &str = "Properties";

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

impl Pose {
    /// The pose that puts a child of `parent` at `world`, rounded to what a person would type.
    pub fn relative_to(parent: Transform, world: Transform) -> Self {
        let Transform { position, rotation, scale } = world.relative_to(&parent);
        let tidy =
            |vector: Vec3| vector.map(|it| ((f64::from(it) * 1e4).round() / 1e4 + 0.0) as f32);
        Self {
            position: tidy(position),
            rotation: rotation_to_degrees(rotation),
            scale: tidy(scale),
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

impl Component for Pose {
    const NAME: &str = Transform::NAME;
}

macro_rules! describe {
    ($($key:ident: $component:ident,)*) => {
        enum Index { Pose, $($component),* }

        impl BuiltIn for Pose {
            const INDEX: usize = Index::Pose as usize;
            const KEY: &str = "transform";
        }

        $(impl BuiltIn for declared::$component {
            const INDEX: usize = Index::$component as usize;
            const KEY: &str = stringify!($key);
        })*

        const DESCRIBERS: &[(&str, fn(&mut Types) -> u32)] = &[
            (Pose::NAME, Pose::describe),
            $((declared::$component::NAME, declared::$component::describe)),*
        ];
    };
}

rekindle::__built_ins!(describe);

/// Where the names in the SDK's table of components resolve.
pub(crate) mod declared {
    pub(crate) use rekindle::__private::Tags;
    pub(crate) use rekindle::*;
}

/// What makes a name mean the built-in component, although a behaviour has taken it.
const QUALIFIER: &str = "rekindle::";

/// The transform's name where a behaviour has taken the plain one.
pub const QUALIFIED_TRANSFORM: &str = "rekindle::Transform";

/// A component's name without the `rekindle::` that it may have.
pub fn unqualified(name: &str) -> &str {
    name.strip_prefix(QUALIFIER).unwrap_or(name)
}

pub(crate) fn qualified(built_in: &str) -> String {
    format!("{QUALIFIER}{built_in}")
}

fn is_built_in(name: &str) -> bool {
    name == PROPERTIES || DESCRIBERS.iter().any(|(known, _)| *known == name)
}

/// Later releases add built-in components, so a behaviour may have the name of one. The name then
/// means the behaviour, and `rekindle::Name` always means the component.
impl Schema {
    /// To call once the behaviours are complete.
    pub fn note_taken_names(&mut self) {
        let names = self.behaviours.iter().flat_map(|it| it.was.iter().chain([&it.name]));
        self.taken_names = names.filter(|name| is_built_in(name)).cloned().collect();
    }

    /// The plain name of the built-in component that `name` means, if it means one.
    pub fn built_in<'a>(&self, name: &'a str) -> Option<&'a str> {
        Some(unqualified(name)).filter(|plain| is_built_in(plain) && !self.has_taken(name))
    }

    /// The same on an entity, whose scripts keep their names even if this build lacks them.
    pub fn built_in_among<'a, 'b>(
        &self,
        mut scripts: impl Iterator<Item = &'b str>,
        name: &'a str,
    ) -> Option<&'a str> {
        self.built_in(name).filter(|_| scripts.all(|script| script != name))
    }

    /// The shortest name that means this built-in component.
    pub fn name_of_built_in(&self, plain: &str) -> String {
        if self.has_taken(plain) { qualified(plain) } else { plain.to_owned() }
    }

    pub fn has_taken(&self, built_in: &str) -> bool {
        self.taken_names.iter().any(|taken| taken == built_in)
    }
}

/// The room that a collider takes up, about its middle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Solid {
    Box {
        half_size: Vec3,
    },
    Sphere {
        radius: f32,
    },
    /// Upright; `half_height` is that of the straight part.
    Capsule {
        radius: f32,
        half_height: f32,
    },
    /// Upright.
    Cylinder {
        radius: f32,
        half_height: f32,
    },
}

impl Solid {
    /// That of `collider` on an entity with this scale in the world. One of triangles gives a box.
    pub fn of(collider: &Collider, scale: Vec3) -> Self {
        let half = (collider.size * scale / 2.0).map(|it| if it.is_nan() { 0.0 } else { it.abs() });
        let half = half.clamp(Vec3::splat(1e-4), Vec3::splat(1e6));
        match collider.shape {
            ColliderShape::Sphere => Self::Sphere { radius: half.max_element() },
            ColliderShape::Capsule => {
                let radius = half.x.max(half.z);
                Self::Capsule { radius, half_height: (2.0 * half.y - radius).max(0.0) }
            }
            ColliderShape::Cylinder => {
                Self::Cylinder { radius: half.x.max(half.z), half_height: half.y }
            }
            _ => Self::Box { half_size: half },
        }
    }
}

/// The built-in components, described as if they were behaviours.
pub fn built_in_schema() -> &'static Schema {
    &DESCRIPTIONS.schema
}

struct Descriptions {
    schema: Schema,
    /// The same types, spelt as the SDK has them.
    exact: Schema,
    records: Vec<TypeRef>,
    defaults: Vec<Value>,
}

static DESCRIPTIONS: LazyLock<Descriptions> = LazyLock::new(|| {
    let mut types = Types::default();
    let records: Vec<TypeRef> =
        DESCRIBERS.iter().map(|(_, describe)| TypeRef(describe(&mut types))).collect();
    let exact = Schema::of_own_types(&types);
    let mut schema = exact.clone();
    for ty in &mut schema.types {
        // Scene files spell shapes in lower case.
        if let Type::Enum(record) = ty {
            record.members.iter_mut().for_each(|variant| variant.name.make_ascii_lowercase());
        }
    }
    for ((name, _), &ty) in DESCRIBERS.iter().zip(&records) {
        let behaviour = as_behaviour(&schema, name, ty);
        schema.behaviours.push(behaviour);
    }
    let doc = "Named values that any behaviour can read and write.".into();
    schema.behaviours.push(Behaviour { name: PROPERTIES.into(), doc, ..Behaviour::default() });
    let defaults = records.iter().map(|&ty| schema.initial(ty)).collect();
    Descriptions { schema, exact, records, defaults }
});

/// The type of a component, as this version's SDK describes it.
pub fn type_of(component: &str) -> Option<(&'static Schema, TypeRef)> {
    let index = DESCRIBERS.iter().position(|(name, _)| *name == component)?;
    Some((&DESCRIPTIONS.exact, DESCRIPTIONS.records[index]))
}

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

pub trait BuiltIn: Component + Field + Sized {
    /// Its place in [`built_in_schema`].
    const INDEX: usize;
    /// Its key in a scene file.
    const KEY: &str;
    /// Whether a scene file has its one field in place of a table.
    fn is_bare() -> bool {
        Self::NAME == Tags::NAME
    }

    fn described() -> &'static Behaviour {
        &built_in_schema().behaviours[Self::INDEX]
    }

    fn default_table() -> &'static Table {
        DESCRIPTIONS.defaults[Self::INDEX].as_table().expect("a component is a struct")
    }

    fn to_table(&self) -> Table {
        let Descriptions { schema, records, .. } = &*DESCRIPTIONS;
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
        Ok(Reader::decode(&bytes).expect("a component loads its own encoding"))
    }
}
