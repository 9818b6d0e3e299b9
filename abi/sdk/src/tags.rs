use crate::Field;

/// Words to find an entity by.
#[derive(Field, Clone, Debug, Default, PartialEq)]
pub struct Tags {
    /// Words that code can find this entity by.
    pub tags: Vec<String>,
}
