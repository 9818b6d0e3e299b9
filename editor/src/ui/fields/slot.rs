//! A place in a field.

use rekindle_model::schema::{Member, TypeRef};
use rekindle_model::value::{FieldPath, Step, Value};

/// A value, and where it is.
#[derive(Clone)]
pub(super) struct Slot<'v> {
    pub path: FieldPath,
    pub ty: TypeRef,
    pub value: &'v Value,
    pub range: Option<(f64, f64)>,
}

impl<'v> Slot<'v> {
    pub(super) fn inner(&self, step: Option<Step>, ty: TypeRef, value: &'v Value) -> Self {
        let path = step.map_or_else(|| self.path.clone(), |step| self.path.join(step));
        Self { path, ty, value, range: self.range }
    }

    pub(super) fn member(&self, step: Option<Step>, member: &Member, value: &'v Value) -> Self {
        Self { range: member.range, ..self.inner(step, member.ty, value) }
    }
}
