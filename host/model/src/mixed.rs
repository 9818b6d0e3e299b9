//! Where the entities of a multiple selection differ.

use crate::value::{FieldPath, Step, Value};
use crate::view::EntityView;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// In what the others differ from the entity that is shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mixed {
    pub is_active_mixed: bool,
    /// The components that some lack.
    pub partial: BTreeSet<String>,
    /// The scripts that are on for some, and off for others.
    pub switched: BTreeSet<String>,
    /// The smallest parts that differ, by component.
    paths: BTreeMap<String, Vec<FieldPath>>,
}

/// Past this many differences in one component, a field counts as mixed as a whole.
const MAX_PATHS: usize = 200;

impl Mixed {
    /// The last of `ids` is the one that is shown. `inspect` gives `None` for one that is gone.
    pub fn among<E>(
        ids: &[String],
        mut inspect: impl FnMut(&str) -> Result<Option<EntityView>, E>,
    ) -> Result<Self, E> {
        let (mut mixed, mut views) = (Self::default(), ids.iter().rev().map(|id| inspect(id)));
        if let Some(shown) = views.next().transpose()?.flatten() {
            for other in views {
                other?.iter().for_each(|other| mixed.compare(&shown, other));
            }
        }
        Ok(mixed)
    }

    fn compare(&mut self, shown: &EntityView, other: &EntityView) {
        self.is_active_mixed |= shown.active != other.active;
        for own in &shown.components {
            let Some(theirs) = other.component(&own.name) else {
                self.partial.insert(own.name.clone());
                continue;
            };
            if own.enabled != theirs.enabled {
                self.switched.insert(own.name.clone());
            }
            for field in &own.fields {
                let value =
                    theirs.fields.iter().find(|it| it.name == field.name).map(|it| &it.value);
                if value != Some(&field.value) {
                    let paths = self.paths.entry(own.name.clone()).or_default();
                    note(paths, FieldPath::new(&field.name), &field.value, value);
                }
            }
        }
    }

    pub fn paths_in(&self, component: &str) -> &[FieldPath] {
        self.paths.get(component).map_or(&[], Vec::as_slice)
    }
}

fn note(paths: &mut Vec<FieldPath>, mut path: FieldPath, own: &Value, theirs: Option<&Value>) {
    match (own, theirs) {
        _ if Some(own) == theirs || paths.iter().any(|it| it.holds(&path)) => {}
        _ if paths.len() >= MAX_PATHS => {
            path.steps.clear();
            paths.push(path);
        }
        (Value::List(own), Some(Value::List(theirs))) if own.len() == theirs.len() => {
            for (index, (own, theirs)) in own.iter().zip(theirs).enumerate() {
                note(paths, path.join(Step::Index(index)), own, Some(theirs));
            }
        }
        (Value::Table(own), Some(Value::Table(theirs)))
            if own.iter().map(|it| it.0).eq(theirs.iter().map(|it| it.0)) =>
        {
            for (key, own) in own.iter() {
                note(paths, path.join(Step::Key(key.to_owned())), own, theirs.get(key));
            }
        }
        _ => paths.push(path),
    }
}
