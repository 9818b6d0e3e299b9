//! The types of values that belong to no field: payloads, properties and the results of steps.
//!
//! They are in the checkpoint, so that bytes which an earlier build wrote can still be read.

use rekindle_model::component;
use rekindle_model::schema::{Handles, Precision, Schema, TypeRef};
use rekindle_model::value::Value;
use serde::{Deserialize, Serialize};
use std::cell::Cell;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct LayoutId(pub u32);

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Layouts {
    known: Vec<Layout>,
    /// Where the library in use keeps its description of each.
    #[serde(skip)]
    by_address: Vec<(usize, LayoutId)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Layout {
    /// The type's name in the code.
    pub name: String,
    schema: Schema,
    root: TypeRef,
    /// The built-in component that it has been found to encode exactly.
    #[serde(skip)]
    twin: Cell<Option<TypeRef>>,
}

/// Whether a member that has no place in the new type may be left out.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Loss {
    Allowed,
    Refused,
}

impl Layouts {
    /// `read` gives the name, types and root of the description at `address`, if that is new.
    pub(crate) fn intern(
        &mut self,
        address: usize,
        read: impl FnOnce() -> Result<(String, Schema, TypeRef), String>,
    ) -> Result<LayoutId, String> {
        if let Some(&(_, id)) = self.by_address.iter().find(|(known, _)| *known == address) {
            return Ok(id);
        }
        let (name, schema, root) = read()?;
        let is_same =
            |it: &Layout| it.name == name && it.schema.same_encoding(it.root, &schema, root);
        let index = self.known.iter().position(is_same).unwrap_or(self.known.len());
        // Its aliases and defaults may be newer.
        let layout = Layout { name, schema, root, twin: Cell::default() };
        match self.known.get_mut(index) {
            Some(known) => (known.schema, known.root) = (layout.schema, layout.root),
            None => self.known.push(layout),
        }
        Ok(self.by_address.push_mut((address, LayoutId(index as u32))).1)
    }

    /// Bytes of one layout as bytes of another, matching members by name.
    pub(crate) fn convert(
        &self,
        (from, bytes): (LayoutId, &[u8]),
        to: LayoutId,
        handles: &dyn Handles,
    ) -> Result<Vec<u8>, String> {
        let from = self.known.get(from.0 as usize).ok_or("there is no such layout")?;
        self[to].encode(&from.decode(bytes, handles, Precision::Exact)?, handles, Loss::Allowed)
    }
}

impl std::ops::Index<LayoutId> for Layouts {
    type Output = Layout;

    fn index(&self, id: LayoutId) -> &Layout {
        &self.known[id.0 as usize]
    }
}

impl Layout {
    pub(crate) fn decode(
        &self,
        bytes: &[u8],
        handles: &dyn Handles,
        precision: Precision,
    ) -> Result<Value, String> {
        self.schema.decode(self.root, bytes, handles, precision)
    }

    /// As [`Self::decode`], with `()` as `Null`, which is how [`Self::encode`] takes it.
    pub(crate) fn decode_alone(
        &self,
        bytes: &[u8],
        handles: &dyn Handles,
    ) -> Result<Value, String> {
        if self.schema.is_unit(self.root) {
            return Ok(Value::Null);
        }
        self.decode(bytes, handles, Precision::Exact)
    }

    pub(crate) fn encode(
        &self,
        value: &Value,
        handles: &dyn Handles,
        loss: Loss,
    ) -> Result<Vec<u8>, String> {
        if *value == Value::Null && self.schema.is_unit(self.root) {
            return Ok(Vec::new());
        }
        let (value, lost) = self.schema.conform_alone(self.root, value).map_err(|it| it.reason)?;
        match lost.first().filter(|_| loss == Loss::Refused) {
            Some(misfit) => Err(misfit.to_string()),
            None => Ok(self.schema.encode(self.root, &value, handles)),
        }
    }

    /// Whether its bytes are those of this version's `component`, which is so unless the SDK is older.
    pub(crate) fn is_that_of(&self, component: &str) -> bool {
        let Some((schema, ty)) = component::type_of(component) else { return false };
        let is_twin =
            self.twin.get() == Some(ty) || self.schema.same_encoding(self.root, schema, ty);
        self.twin.set(is_twin.then_some(ty));
        is_twin
    }
}
