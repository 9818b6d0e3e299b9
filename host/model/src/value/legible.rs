//! In JSON, values and paths look as they do in the protocol. Between processes they stay compact.

use super::{FieldPath, Step, Value};
use serde::{Deserialize, Serialize};

/// Implements serde's traits for a type that derives them with `remote = "Self"`: through another
/// type where people will read it, and else as derived.
macro_rules! legible {
    ($type:ty as $form:ty: $to:expr, $from:expr) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                if to.is_human_readable() {
                    $to(self).serialize(to)
                } else {
                    Self::serialize(self, to)
                }
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                if !from.is_human_readable() {
                    return Self::deserialize(from);
                }
                let read: Result<Self, String> =
                    $from(<$form as serde::Deserialize>::deserialize(from)?);
                read.map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use legible;

legible!(Value as serde_json::Value: Value::to_json, |json: serde_json::Value| Ok(json.into()));
legible!(FieldPath as PathForm: PathForm::of, PathForm::read);

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum PathForm {
    Text(String),
    /// For a path through a key such as `a.b`, which text would split.
    Steps(String, Vec<Step>),
}

impl PathForm {
    fn of(path: &FieldPath) -> Self {
        let text = Some(path.to_string()).filter(|text| text.parse().as_ref() == Ok(path));
        text.map_or_else(|| Self::Steps(path.field.clone(), path.steps.clone()), Self::Text)
    }

    fn read(self) -> Result<FieldPath, String> {
        match self {
            Self::Text(text) => text.parse(),
            Self::Steps(field, steps) => Ok(FieldPath { field, steps }),
        }
    }
}
