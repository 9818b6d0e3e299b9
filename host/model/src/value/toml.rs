use super::{NONE, Table, Value};
use std::borrow::Cow;
use toml_edit::{Item, Key, TableLike};

impl Value {
    pub fn from_toml(item: &Item) -> Self {
        if let Some(table) = item.as_table_like() {
            // With its key in quotes, it is a table that happens to look the same.
            let is_bare = |key: &Key| {
                key.display_repr() == NONE && key.span().is_none_or(|it| it.len() == NONE.len())
            };
            let entry = table.get_key_value(NONE).filter(|_| table.len() == 1);
            let is_none =
                entry.is_some_and(|(key, item)| is_bare(key) && item.as_bool() == Some(true));
            return if is_none { Self::Null } else { Self::Table(Table::from_toml(table)) };
        }
        match item.as_value() {
            Some(toml_edit::Value::Boolean(truth)) => Self::Bool(*truth.value()),
            Some(toml_edit::Value::Integer(int)) => Self::Int(*int.value()),
            Some(toml_edit::Value::Float(float)) => Self::Float(*float.value()),
            Some(toml_edit::Value::String(text)) => Self::Text(text.value().clone()),
            Some(toml_edit::Value::Datetime(date)) => Self::Text(date.value().to_string()),

            _ => (0..).map_while(|index: usize| item.get(index)).map(Self::from_toml).collect(),
        }
    }

    /// For a value that [can be stored](Self::can_be_stored).
    pub fn to_toml(&self) -> toml_edit::Value {
        self.try_to_toml().expect("a value displays as TOML")
    }

    /// `None` if it nests deeper than the TOML parser goes.
    pub fn try_to_toml(&self) -> Option<toml_edit::Value> {
        self.to_string().parse().ok()
    }
}

/// TOML to read values from. The parser leaves a file's line ends in its multi-line strings, so
/// those would change with the system that checked the file out.
pub fn with_plain_line_ends(text: &str) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").into() } else { text.into() }
}

impl Table {
    pub fn from_toml(table: &dyn TableLike) -> Self {
        table.iter().map(|(key, item)| (key.to_owned(), Value::from_toml(item))).collect()
    }
}
