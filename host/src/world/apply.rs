//! What is done to the running world from outside, between two ticks.

use super::World;
use super::entities::GLOBAL_SLOT;
use super::mail::Letter;
use crate::catalog::Digest;
use crate::edit::Edit;
use crate::input::InputEvent;
use crate::library::Failure;
use crate::scene::{self, Arrangement};
use serde::{Deserialize, Serialize};

pub(super) const STOP_FIRST: &str = "this works while editing: stop first";
pub(super) const ONLY_FIELDS: &str = "the globals are no entity: only their fields can be changed";

/// All that a world depends on besides its ticks, and so all that the tick log holds besides them.
/// Recordings store it as JSON, so its names and those of all that it holds are a file format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Action {
    /// The first `start`s run, unless they have.
    Begin,
    Edit(Edit),
    /// A `Create` or a `Place`. The id is chosen outside, so that a replay gives the same one.
    Add {
        id: String,
        what: Arrangement,
    },
    Arrange(Arrangement),
    Send(Letter),
    Input(Vec<InputEvent>),
    /// A file or a setting has changed.
    Catalog(Digest),
}

impl std::fmt::Display for Action {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Edit(edit) => write!(f, "{}: {}", edit.entity, edit.change),
            Self::Add { what: arrangement, .. } | Self::Arrange(arrangement) => arrangement.fmt(f),
            Self::Send(letter) => write!(f, "send `{}`", letter.topic),
            Self::Begin => f.write_str("start"),
            Self::Input(_) => f.write_str("input"),
            Self::Catalog(_) => f.write_str("a file has changed"),
        }
    }
}

impl World {
    /// Acts, and runs the hooks that this calls for.
    pub(crate) fn apply(&mut self, action: &Action) -> Result<(), Failure> {
        match action {
            Action::Begin => self.begin()?,
            Action::Edit(edit) => self.edit(edit)?,
            Action::Add { id, what } => self.add(id, what)?,
            Action::Arrange(arrangement) => self.arrange(arrangement)?,
            Action::Send(letter) => self.post_letter(letter)?,
            Action::Input(events) => self.state.controls.queue.extend(events.iter().cloned()),
            Action::Catalog(catalog) => self.adopt_catalog(*catalog),
        }
        self.settle()
    }

    fn find_entity(&self, id: &str) -> Result<usize, String> {
        match self.state.entities.find(id)? {
            GLOBAL_SLOT => Err(ONLY_FIELDS.to_owned()),
            entity => Ok(entity),
        }
    }

    fn add(&mut self, id: &str, arrangement: &Arrangement) -> Result<(), Failure> {
        if self.state.entities.index_of(id).is_some() {
            return Err(format!("`{id}` exists already").into());
        }
        match arrangement {
            Arrangement::Create { name, pose, parts, parent } => {
                let parent = parent.as_deref().map(|id| self.find_entity(id)).transpose()?;
                let bare = scene::Entity::bare(id.to_owned(), name, *pose);
                let created =
                    self.populate(vec![scene::Entity { parts: (**parts).clone(), ..bare }])?;
                // At the limit of depth it stays without a parent.
                created.map(|entity| self.set_parent(entity, parent));
                Ok(())
            }
            Arrangement::Place { pose, prefab, .. } => {
                let entities = self.prefab(prefab)?.instantiate(id, &self.library.schema);
                self.spawn_entities(entities, pose.position).map(drop)
            }
            _ => self.arrange(arrangement),
        }
    }

    fn arrange(&mut self, arrangement: &Arrangement) -> Result<(), Failure> {
        let (entities, find) = (&self.state.entities, |id: &String| self.find_entity(id));
        match arrangement {
            Arrangement::Delete { entities: ids } => {
                let doomed: Vec<usize> = ids.iter().map(find).collect::<Result<_, _>>()?;
                doomed.into_iter().for_each(|entity| self.destroy(entity));
            }
            Arrangement::Reparent { entities: ids, parent } => {
                let (moved, parent) =
                    (ids.iter().map(find), parent.as_ref().map(find).transpose()?);
                let moved: Vec<usize> = moved.collect::<Result<_, _>>()?;
                moved.iter().try_for_each(|&it| {
                    parent.map_or(Ok(()), |parent| entities.check_parent(it, parent))
                })?;
                let around =
                    parent.map(|parent| self.state.world_transform(parent)).unwrap_or_default();
                for entity in moved {
                    self.state.transforms[entity] =
                        self.state.world_transform(entity).relative_to(&around);
                    self.set_parent(entity, parent)?;
                }
            }
            _ => return Err(STOP_FIRST.to_owned().into()),
        }
        Ok(())
    }
}
