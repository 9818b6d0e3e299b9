//! Rows for a field of any type, nested to any depth. Showing a value never changes it.

mod form;
mod leaves;
mod menu;
mod numbers;
mod pickers;
mod slot;

pub(super) use form::Form;
pub(super) use leaves::{by_shape, checkbox};
pub(super) use menu::FieldMenu;
