//! The order in which a file's parts are read.

use super::container::{Container, Read};
use super::extensions;
use super::model::Model;

impl Model {
    /// The error is a cause, which does not name the file.
    pub fn read(path: &str, read: Read<'_>) -> Result<Self, String> {
        let file = Container::open(path, read)?;
        let mut model = Self { omissions: extensions::omissions(&file.json), ..Self::default() };
        model.read_materials(&file)?;
        let order = model.read_nodes(&file)?;
        model.read_clips(&file, &order)?;
        model.omissions.sort();
        model.omissions.dedup();
        Ok(model)
    }
}
