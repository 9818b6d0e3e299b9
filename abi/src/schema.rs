use crate::{RkBytes, RkStr};

/// What a type is, and so how its values are encoded. Numbers are little-endian, a count is a
/// `uint32_t`, and there is no padding.
pub type RkKind = u32;
/// One byte, 0 or 1.
pub const RK_KIND_BOOL: RkKind = 1;
/// A signed integer of `length` bytes: 1, 2, 4, 8 or 16.
pub const RK_KIND_INT: RkKind = 2;
/// An unsigned integer of `length` bytes: 1, 2, 4, 8 or 16.
pub const RK_KIND_UINT: RkKind = 3;
/// A `float`.
pub const RK_KIND_F32: RkKind = 4;
/// A `double`.
pub const RK_KIND_F64: RkKind = 5;
/// A count of bytes, then UTF-8 text.
pub const RK_KIND_STRING: RkKind = 6;
/// `length` numbers of type `element`, shown on one row.
pub const RK_KIND_VECTOR: RkKind = 7;
/// A quaternion: four floats, x, y, z and w.
pub const RK_KIND_ROTATION: RkKind = 8;
/// Four floats: red, green and blue in sRGB, and alpha.
pub const RK_KIND_COLOR: RkKind = 9;
/// Seconds as a `uint64_t`, then nanoseconds as a `uint32_t`.
pub const RK_KIND_DURATION: RkKind = 10;
/// A deadline in game time: seconds as a `double`. If `name` is `unscaled`, that is in unscaled time.
pub const RK_KIND_TIMER: RkKind = 11;
/// An `RkEntity`. If `name` is not empty, the entity should have that component or behaviour.
pub const RK_KIND_ENTITY: RkKind = 12;
/// The byte 0, or the byte 1 and then an `element`.
pub const RK_KIND_OPTION: RkKind = 13;
/// `length` times `element`.
pub const RK_KIND_ARRAY: RkKind = 14;
/// A count, then each `element`.
pub const RK_KIND_LIST: RkKind = 15;
/// A list in which no element repeats.
pub const RK_KIND_SET: RkKind = 16;
/// A count, then each `key` with its `element`.
pub const RK_KIND_MAP: RkKind = 17;
/// Each of `members`, whose names do not matter. A tuple of one is shown as that member.
pub const RK_KIND_TUPLE: RkKind = 18;
/// Each of `members`.
pub const RK_KIND_STRUCT: RkKind = 19;
/// An index into `members` as a `uint32_t`, then a value of that member's type. A variant without
/// data has an empty tuple.
pub const RK_KIND_ENUM: RkKind = 20;
/// A string that holds JSON, which only the library can check.
pub const RK_KIND_JSON: RkKind = 21;
/// A string: the path of a file in the project, or nothing. `name` is `Prefab`, `Scene`, `Text`,
/// `Image`, `Model`, `Sound` or `Font`.
pub const RK_KIND_ASSET: RkKind = 22;
/// A string: the name of a message's topic, or nothing.
pub const RK_KIND_TOPIC: RkKind = 23;

/// It is shared state rather than a behaviour: the world has one instance, and runs no hook on it.
pub const RK_BEHAVIOUR_GLOBAL: u32 = 1;
/// A global that is the player's settings: it is loaded as the game starts, and no saved game has it.
pub const RK_BEHAVIOUR_SETTINGS: u32 = 2;

/// The field is the designer's: it is edited in the inspector and saved in scenes.
pub const RK_MEMBER_PUBLIC: u32 = 1;
/// `min` and `max` are set.
pub const RK_MEMBER_RANGED: u32 = 2;

/// A field of a struct, or a variant of an enum.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct RkMember {
    /// Unique among its siblings.
    pub name: RkStr,
    /// Earlier names, separated by spaces. One with dots is a path into a struct.
    pub was: RkStr,
    /// The tooltip.
    pub doc: RkStr,
    /// The heading that the inspector shows it under, if any.
    pub group: RkStr,
    /// An index into `RkSchema.types`.
    pub type_index: u32,
    /// `RK_MEMBER_` bits.
    pub flags: u32,
    /// The least value that the inspector offers.
    pub min: f64,
    /// The greatest value that the inspector offers.
    pub max: f64,
}

/// A type. Members that its kind does not mention are ignored.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct RkType {
    /// What it is.
    pub kind: RkKind,
    /// A size or a number of elements.
    pub length: u32,
    /// An index into `RkSchema.types`.
    pub element: u32,
    /// An index into `RkSchema.types`.
    pub key: u32,
    /// For messages and tooltips.
    pub name: RkStr,
    /// The fields or variants.
    pub members: *const RkMember,
    /// The length of `members`.
    pub member_count: usize,
    /// For a tuple, struct or enum, the encoded value that a new one starts from. May be empty.
    pub initial: RkBytes,
}

/// A behaviour. The defaults of its fields are those of an instance fresh from `create`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct RkBehaviour {
    /// Unique in the library.
    pub name: RkStr,
    /// Earlier names, separated by spaces.
    pub was: RkStr,
    /// The tooltip.
    pub doc: RkStr,
    /// The source file that defines it. May be empty.
    pub file: RkStr,
    /// The line in `file`.
    pub line: u32,
    /// Lower runs earlier; ties go by name.
    pub order: i32,
    /// Everything that a reload keeps.
    pub fields: *const RkMember,
    /// The length of `fields`.
    pub field_count: usize,
    /// The labels of its buttons in the inspector, separated by spaces.
    pub buttons: RkStr,
    /// `RK_BEHAVIOUR_` bits.
    pub flags: u32,
}

/// All that a library defines. Types refer to each other by index, so they may be recursive.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct RkSchema {
    /// The types of all fields.
    pub types: *const RkType,
    /// The length of `types`.
    pub type_count: usize,
    /// The behaviours, in any order.
    pub behaviours: *const RkBehaviour,
    /// The length of `behaviours`.
    pub behaviour_count: usize,
}
