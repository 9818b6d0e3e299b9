//! Windows. `scripts/check-windows` runs it under Wine.

pub(super) mod debugger;
pub(super) mod files;
pub(super) mod process;
pub(super) mod signals;
pub(super) mod socket;
pub(super) mod tether;
