//! The ids of other entities that an entity's stored fields hold.

use super::Entity;
use crate::schema::{Schema, Type};
use crate::value::Value;
use std::collections::HashMap;

impl Entity {
    pub(super) fn visit_references(&mut self, schema: &Schema, visit: &mut dyn FnMut(&mut Value)) {
        for (behaviour, fields) in self.stored_fields_mut() {
            let Some(behaviour) = schema.behaviour(behaviour) else { continue };
            schema.visit_fields(&behaviour.fields, fields, &mut |ty, value| {
                if let Type::Entity { .. } = ty {
                    visit(value);
                }
            });
        }
        // A joint's is plain text, which is empty for none.
        let mut visit_text = |id: &mut String| {
            let mut value = Value::Text(std::mem::take(id));
            visit(&mut value);
            value.as_str().unwrap_or_default().clone_into(id);
        };
        // Only a change unshares the components.
        if self.built_ins.joint.is_some() {
            self.built_ins.joint.iter_mut().for_each(|joint| visit_text(&mut joint.to));
        }
        for keys in self.overrides.values_mut().filter_map(Value::as_table_mut) {
            let joint = keys.get_mut("joint").and_then(Value::as_table_mut);
            if let Some(Value::Text(id)) = joint.and_then(|it| it.get_mut("to")) {
                visit_text(id);
            }
        }
    }

    pub(super) fn redirect_references(&mut self, new_ids: &HashMap<&str, String>, schema: &Schema) {
        self.visit_references(schema, &mut |reference| {
            if let Some(id) = reference.as_str().and_then(|id| redirected(id, new_ids)) {
                *reference = Value::Text(id);
            }
        });
    }
}

/// A part of an instance goes where its instance does.
pub(super) fn redirected(id: &str, new_ids: &HashMap<&str, String>) -> Option<String> {
    let by_instance = || {
        let (instance, part) = id.split_once('/')?;
        Some(format!("{}/{part}", new_ids.get(instance)?))
    };
    new_ids.get(id).cloned().or_else(by_instance)
}

/// The entity of the document that `id` is, or is a part of.
pub(super) fn owner_of(id: &str) -> &str {
    id.split_once('/').map_or(id, |(instance, _)| instance)
}
