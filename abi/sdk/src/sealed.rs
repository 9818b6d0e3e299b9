/// Keeps other crates from implementing a trait, which may then grow.
pub trait Sealed {}

impl Sealed for &str {}
