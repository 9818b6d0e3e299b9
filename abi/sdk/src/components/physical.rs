//! The built-in components of physics.

use crate::Field;
use glam::{Vec2, Vec3};

/// The room that an entity takes up. It is part of the nearest [`Body`] on it or above it, and
/// with none it is fixed.
#[derive(Field, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collider {
    /// As large as the mesh of that shape. `mesh` is the triangles of the entity's own model or
    /// shape, for a level; `convex` is the tightest solid around those that has no dent.
    pub shape: ColliderShape,
    /// A factor per axis, on top of the entity's scale.
    pub size: Vec3,
    /// Where its middle is on the entity.
    pub center: Vec3,
    /// A trigger notices what enters it, and stops nothing.
    pub trigger: bool,
    /// A name for its sort, for others to ignore and queries to ask for.
    pub layer: String,
    /// The layers that it neither touches nor notices.
    pub ignores: Vec<String>,
    /// 0 is ice.
    #[field(range = 0.0..=1.0)]
    pub friction: f32,
    /// 1 loses no speed in a bounce.
    #[field(range = 0.0..=1.0)]
    pub bounce: f32,
}

/// The form of a [`Collider`].
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "a doc comment would be a tooltip that repeats the name")]
#[non_exhaustive]
pub enum ColliderShape {
    Box,
    Sphere,
    Capsule,
    Cylinder,
    Convex,
    Mesh,
}

impl Collider {
    /// A solid one that fits the mesh of that shape.
    pub fn new(shape: ColliderShape) -> Self {
        Self {
            shape,
            size: Vec3::ONE,
            center: Vec3::ZERO,
            trigger: false,
            layer: "default".into(),
            ignores: Vec::new(),
            friction: 0.5,
            bounce: 0.0,
        }
    }

    /// The same as a trigger.
    pub fn trigger(shape: ColliderShape) -> Self {
        Self { trigger: true, ..Self::new(shape) }
    }
}

impl Default for Collider {
    fn default() -> Self {
        Self::new(ColliderShape::Box)
    }
}

/// Lets an entity move among colliders.
#[derive(Field, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// Physics moves a dynamic body. A kinematic one goes where code or its velocity takes it,
    /// and pushes dynamic ones aside. A fixed one stays.
    pub kind: BodyKind,
    /// Kilograms.
    #[field(range = 0.001..)]
    pub mass: f32,
    /// A factor on gravity.
    pub gravity_scale: f32,
    /// How fast it slows down by itself.
    #[field(range = 0.0..)]
    pub damping: f32,
    /// The world's axes, X, Y and Z, that physics does not move it along.
    pub lock_position: [bool; 3],
    /// The axes that physics does not turn it about.
    pub lock_rotation: [bool; 3],
    /// Metres per second.
    pub velocity: Vec3,
    /// Radians per second about each axis.
    pub spin: Vec3,
    /// Whether a kinematic body that code moves far in one tick meets all on the way, up to the first
    /// solid. A body that its velocity moves always meets them.
    pub continuous: bool,
}

/// What moves a [`Body`].
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`Body::kind` describes them")]
#[non_exhaustive]
pub enum BodyKind {
    Dynamic,
    Kinematic,
    Fixed,
}

impl Body {
    /// One kilogram, at rest.
    pub fn new(kind: BodyKind) -> Self {
        Self {
            kind,
            mass: 1.0,
            gravity_scale: 1.0,
            damping: 0.0,
            lock_position: [false; 3],
            lock_rotation: [false; 3],
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
            continuous: false,
        }
    }
}

impl Default for Body {
    fn default() -> Self {
        Self::new(BodyKind::Dynamic)
    }
}

/// How [`Ctx::move_and_slide`](crate::Ctx::move_and_slide) takes an entity over uneven ground.
#[derive(Field, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Character {
    /// The metres of the highest step that it walks up.
    #[field(range = 0.0..=2.0)]
    pub step_height: f32,
    /// The degrees of the steepest slope that it stands on.
    #[field(range = 0.0..=89.0)]
    pub slope_limit: f32,
    /// The metres that it drops at once, to stay on the ground on the way down.
    #[field(range = 0.0..=2.0)]
    pub ground_snap: f32,
}

impl Default for Character {
    fn default() -> Self {
        Self { step_height: 0.3, slope_limit: 45.0, ground_snap: 0.4 }
    }
}

/// Holds an entity's [`Body`] to another's, or to the world, as the two stand when it is made.
#[derive(Field, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// A fixed joint lets nothing move, a hinge turns about an axis, and a spring keeps a distance.
    pub kind: JointKind,
    /// The id of the entity with the other body. Without one, it is held to the world.
    pub to: String,
    /// Where the hinge or the spring's end is on this entity.
    pub anchor: Vec3,
    /// What a hinge turns about, on this entity.
    #[field(group = "Hinge")]
    pub axis: Vec3,
    /// The least and the greatest degrees that it turns from where it began.
    #[field(group = "Hinge", range = -180.0..=180.0)]
    pub limits: Option<Vec2>,
    /// The degrees per second that its motor aims for.
    #[field(group = "Hinge")]
    pub motor_speed: f32,
    /// The most that the motor can give, in newton metres. At 0 there is none.
    #[field(group = "Hinge", range = 0.0..)]
    pub motor_torque: f32,
    /// Where the spring's other end is on the other entity, or in the world.
    #[field(group = "Spring")]
    pub far_anchor: Vec3,
    /// Its metres at rest. Without them, it is at rest as it begins.
    #[field(group = "Spring")]
    pub length: Option<f32>,
    /// Newtons for each metre that it is stretched or squeezed.
    #[field(group = "Spring", range = 0.0..)]
    pub stiffness: f32,
    /// Newtons for each metre per second of that.
    #[field(group = "Spring", range = 0.0..)]
    pub damping: f32,
}

/// What a [`Joint`] lets move.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`Joint::kind` describes them")]
#[non_exhaustive]
pub enum JointKind {
    Fixed,
    Hinge,
    Spring,
}

impl Joint {
    /// One that lets nothing move.
    pub fn fixed() -> Self {
        Self::default()
    }

    /// One that turns freely about `axis`, through `anchor`.
    pub fn hinge(anchor: Vec3, axis: Vec3) -> Self {
        Self { kind: JointKind::Hinge, anchor, axis, ..Self::default() }
    }

    /// One from this entity's origin to `far_anchor`, at rest as it begins.
    pub fn spring(far_anchor: Vec3, stiffness: f32, damping: f32) -> Self {
        Self { kind: JointKind::Spring, far_anchor, stiffness, damping, ..Self::default() }
    }
}

impl Default for Joint {
    fn default() -> Self {
        Self {
            kind: JointKind::Fixed,
            to: String::new(),
            anchor: Vec3::ZERO,
            axis: Vec3::Y,
            limits: None,
            motor_speed: 0.0,
            motor_torque: 0.0,
            far_anchor: Vec3::ZERO,
            length: None,
            stiffness: 50.0,
            damping: 2.0,
        }
    }
}
