//! What the front end has been sent, so that it is sent only what has changed.

use crate::game::touched::Touched;
use rekindle::Transform;

#[derive(Default)]
pub(crate) struct Shown {
    /// The slot and the serial of each row's entity.
    pub rows: Vec<(usize, u64)>,
    /// In the world, by row.
    pub transforms: Vec<Transform>,
    pub touched: Touched,
}
