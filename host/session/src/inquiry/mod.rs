//! Questions to a play's history. Each is answered by playing it again, on a spare runner.

mod explain;
mod when;
mod why;

pub(crate) use explain::explain;
pub(crate) use when::WhenSearch;
pub(crate) use why::WhySearch;
