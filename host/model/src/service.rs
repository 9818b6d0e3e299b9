//! The functions that an embedding program, or a test, adds for behaviours to call.

use crate::diagnostic::not_among;
use crate::value::Value;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;

type Handler = Box<dyn FnMut(&Value) -> Result<Value, String>>;

#[derive(Default)]
pub struct Services(BTreeMap<String, Handler>);

impl Services {
    /// Replaces any service of that name.
    pub fn add<Q: DeserializeOwned, A: Serialize>(
        &mut self,
        name: &str,
        mut answer: impl FnMut(Q) -> A + 'static,
    ) {
        let handler = move |request: &Value| {
            let read = serde_json::from_value(request.to_json());
            let read = read.map_err(|error| format!("cannot take {}: {error}", request.brief()))?;
            let answer = serde_json::to_value(answer(read));
            Ok(answer.map_err(|error| format!("cannot answer: {error}"))?.into())
        };
        self.0.insert(name.to_owned(), Box::new(handler));
    }

    pub fn call(&mut self, name: &str, request: &Value) -> Result<Value, String> {
        let Some(handler) = self.0.get_mut(name) else {
            return Err(not_among("the list of services", name, self.0.keys().map(String::as_str)));
        };
        handler(request).map_err(|cause| format!("the service `{name}` {cause}"))
    }
}
