//! Writes tables as TOML in the many ways that people do.

use crate::value::{Table, Value};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Choices that follow from a seed.
pub(super) struct Dice(pub(super) u64);

impl Dice {
    pub(super) fn below(&mut self, limit: usize) -> usize {
        self.0 = xxh3_64_with_seed(b"roll", self.0);
        (self.0 % limit as u64) as usize
    }

    pub(super) fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub(super) fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}

pub(super) struct Stylist<'a> {
    pub(super) dice: &'a mut Dice,
    pub(super) text: String,
    /// Starts each comment, to tell whose it is.
    pub(super) owner: String,
    pub(super) comments: Vec<String>,
}

impl Stylist<'_> {
    /// A table under its header, such as `[[entity]]`.
    pub(super) fn section(&mut self, path: &str, is_item: bool, table: &Table) {
        let (is_nested, mut later) = (|it: &Value| it.as_table().is_some(), Vec::new());
        let mut lines = Vec::new();
        for (key, value) in table.iter() {
            let is_list =
                value.as_list().is_some_and(|it| !it.is_empty() && it.iter().all(is_nested));
            if (is_nested(value) || is_list) && self.dice.one_in(3) {
                later.push((format!("{path}.{}", self.key(key)), value));
            } else {
                lines.extend(self.entries(key, value));
            }
        }
        if is_item || !lines.is_empty() || later.is_empty() || self.dice.one_in(2) {
            let pad = self.dice.pick(&["", " "]);
            let header = format!("[{pad}{path}{pad}]");
            self.line(&if is_item { format!("[{header}]") } else { header });
        }
        while !lines.is_empty() {
            let line = lines.remove(self.dice.below(lines.len()));
            self.line(&line);
        }
        for (path, value) in later {
            match value {
                Value::Table(table) => self.section(&path, false, table),
                _ => {
                    let items = value.as_list().unwrap().iter();
                    items.for_each(|it| self.section(&path, true, it.as_table().unwrap()));
                }
            }
        }
    }

    fn line(&mut self, line: &str) {
        let above = if self.dice.one_in(5) { self.comment() + "\n" } else { String::new() };
        let beside = if self.dice.one_in(5) { self.comment() } else { String::new() };
        let indent = self.dice.pick(&["", "", "\n", "  ", "\t"]);
        self.text += &format!("{above}{indent}{line}{beside}\n");
    }

    pub(super) fn comment(&mut self) -> String {
        self.comments.push(format!("# {} note {};", self.owner, self.comments.len()));
        format!(" {}", self.comments.last().unwrap())
    }

    fn key(&mut self, key: &str) -> String {
        let quote = self.dice.pick(&["", "", "", "'", "\""]);
        format!("{quote}{key}{quote}")
    }

    /// One `key = value`, or several with dotted keys.
    fn entries(&mut self, key: &str, value: &Value) -> Vec<String> {
        let key = self.key(key);
        match value.as_table().filter(|table| !table.is_empty() && self.dice.one_in(2)) {
            Some(table) => {
                let inner = table.iter().flat_map(|(key, value)| self.entries(key, value));
                inner.map(|entry| format!("{key}.{entry}")).collect()
            }
            None => vec![format!("{key}{}{}", self.dice.pick(&[" = ", "="]), self.value(value))],
        }
    }

    fn value(&mut self, value: &Value) -> String {
        let (items, [open, close]): (Vec<String>, _) = match value {
            Value::Text(text) if text.contains('\n') => {
                return format!("{0}\n{text}{0}", self.dice.pick(&["'''", "\"\"\""]));
            }
            Value::Text(text) if self.dice.one_in(2) => return format!("'{text}'"),
            Value::List(items) => (items.iter().map(|it| self.value(it)).collect(), ["[", "]"]),
            Value::Table(table) => {
                (table.iter().flat_map(|(key, it)| self.entries(key, it)).collect(), ["{", "}"])
            }
            plain => return plain.to_string(),
        };
        if !self.dice.one_in(4) {
            return format!("{open}{}{close}", items.join(", "));
        }
        let lines: String = items.iter().map(|it| format!("  {it},{}\n", self.comment())).collect();
        format!("{open}\n{lines}{close}")
    }
}
