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
    /// Where the selected entities differ in its component.
    pub mixed: &'v [FieldPath],
}

impl<'v> Slot<'v> {
    pub(super) fn inner(&self, step: Option<Step>, ty: TypeRef, value: &'v Value) -> Self {
        let path = step.map_or_else(|| self.path.clone(), |step| self.path.join(step));
        Self { path, ty, value, range: self.range, mixed: self.mixed }
    }

    /// Whether the selected entities differ in more than its parts.
    pub(super) fn is_mixed_whole(&self) -> bool {
        self.mixed.iter().any(|it| it.holds(&self.path))
    }

    pub(super) fn member(&self, step: Option<Step>, member: &Member, value: &'v Value) -> Self {
        Self { range: member.range, ..self.inner(step, member.ty, value) }
    }
}

/// What stands for a value in which the selected entities differ.
pub(in crate::ui) const MIXED: &str = "—";

/// Whether they differ in any part of the value at `path`.
pub(super) fn is_mixed(mixed: &[FieldPath], path: &FieldPath) -> bool {
    mixed.iter().any(|it| it.holds(path) || path.holds(it))
}
