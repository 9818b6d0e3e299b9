use crate::{RkBytes, RkStr, RkType};

/// A type that is described where it is used, rather than in the schema. It stays unchanged and
/// at one address until `close`, because the host remembers it by that address.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct RkValueType {
    /// Its name in the code. A type keeps its name when its members change.
    pub name: RkStr,
    /// The type and all that it is made of.
    pub types: *const RkType,
    /// The length of `types`.
    pub type_count: usize,
    /// An index into `types`.
    pub root: u32,
}

/// An encoded value, with its type.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct RkValue {
    /// The type.
    pub of: *const RkValueType,
    /// The encoding.
    pub bytes: RkBytes,
}

/// A point or a direction.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct RkVec3 {
    /// X, Y and Z.
    pub xyz: [f32; 3],
}
