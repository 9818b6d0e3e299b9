use super::Value;
use serde_json::Value as Json;

impl From<Json> for Value {
    fn from(json: Json) -> Self {
        match json {
            Json::Null => Self::Null,
            Json::Bool(truth) => Self::Bool(truth),
            Json::Number(number) => match (number.as_i64(), number.as_f64()) {
                (Some(int), _) => Self::Int(int),
                (None, Some(float)) if number.is_f64() => Self::Float(float),
                _ => Self::Text(number.to_string()),
            },
            Json::String(text) => Self::Text(text),
            Json::Array(items) => items.into_iter().collect(),
            Json::Object(entries) => {
                Self::Table(entries.into_iter().map(|(key, json)| (key, json.into())).collect())
            }
        }
    }
}

impl Value {
    /// The value as the protocol gives it: `nan` and `inf` become strings.
    pub fn to_json(&self) -> Json {
        self.json_with(&|text| text.into())
    }

    /// The value as a `#[field(serde)]` type reads it: a large integer is a number again.
    pub fn to_serde_json(&self) -> Json {
        self.json_with(&|text| match text.parse::<u64>() {
            Ok(large) if i64::try_from(large).is_err() => large.into(),
            _ => text.into(),
        })
    }

    fn json_with(&self, text: &dyn Fn(&str) -> Json) -> Json {
        match self {
            Self::Null => Json::Null,
            Self::Bool(truth) => (*truth).into(),
            Self::Int(int) => (*int).into(),
            Self::Float(float) if float.is_finite() => (*float).into(),
            Self::Float(_) => self.to_string().into(),
            Self::Text(string) => text(string),
            Self::List(_) | Self::Packed(_) => {
                self.items().into_iter().flatten().map(|item| item.json_with(text)).collect()
            }
            Self::Table(table) => {
                table.iter().map(|(key, value)| (key, value.json_with(text))).collect()
            }
        }
    }
}
