//! The lines of the items of a block, for any number of findings at the cost of one parse.

use super::read::{offset_in, parse_toml};
use std::cell::OnceCell;
use toml_edit::Document;

pub(super) struct Lines<'a> {
    text: &'a str,
    document: OnceCell<Option<Document<&'a str>>>,
    line_ends: OnceCell<Vec<usize>>,
}

impl<'a> Lines<'a> {
    pub(super) fn of(text: &'a str) -> Self {
        Self { text, document: OnceCell::new(), line_ends: OnceCell::new() }
    }

    /// From 1, here and below. The keys are those of [`offset_in`].
    pub(super) fn of_item(&self, keys: &[&str]) -> u32 {
        let document = self.document.get_or_init(|| parse_toml(self.text).ok());
        self.of_offset(document.as_ref().map_or(0, |document| offset_in(document, keys)))
    }

    pub(super) fn of_offset(&self, offset: usize) -> u32 {
        let find = || self.text.match_indices('\n').map(|(end, _)| end).collect();
        1 + self.line_ends.get_or_init(find).partition_point(|&end| end < offset) as u32
    }
}
