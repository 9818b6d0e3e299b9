//! Remembers how far `crate-2`, `crate-3` and so on are all taken, so that the ten thousandth crate
//! does not try them again.

use std::collections::HashMap;
use std::sync::Arc;

/// Fewer are quicker to try than to remember.
const MIN_RUN: u64 = 16;

/// By what stands before the number, such as `crate-` in an id or `Crate ` in a name.
#[derive(Clone, Debug, Default)]
pub(super) struct TakenNumbers(Arc<HashMap<String, u64>>);

impl TakenNumbers {
    /// The numbers from 2 up to this one are taken.
    pub(super) fn last(&self, prefix: &str) -> u64 {
        self.0.get(prefix).copied().unwrap_or(1)
    }

    pub(super) fn note(&mut self, prefix: String, last: u64) {
        if last >= MIN_RUN {
            Arc::make_mut(&mut self.0).insert(prefix, last);
        }
    }

    pub(super) fn release(&mut self, id: &str, name: &str) {
        for text in [id, name] {
            let (prefix, digits) =
                text.split_at(text.trim_end_matches(|it: char| it.is_ascii_digit()).len());
            if let Ok(number @ 2..) = digits.parse::<u64>()
                && number <= self.last(prefix)
            {
                Arc::make_mut(&mut self.0).insert(prefix.to_owned(), number - 1);
            }
        }
    }
}
