//! Menus: `input` begins a tick, `widgets` answers what scripts draw, and `layout` ends it.

mod input;
mod layout;
mod text;
pub(crate) mod widgets;
