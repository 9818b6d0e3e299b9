//! Carries out an [`Operation`].

use crate::failure::Failure;
use crate::game::Game;
use crate::operation::Operation;
use crate::state::entities::GLOBAL_SLOT;
use crate::writes::Writer;
use rekindle_model::scene::{self, Arrangement, Scene};

pub(crate) const STOP_FIRST: &str = "this works while editing: stop first";
pub(crate) const ONLY_FIELDS: &str = "the globals are no entity: only their fields can be changed";

impl Game {
    /// Acts, and runs the hooks that this calls for.
    pub fn apply(&mut self, operation: &Operation) -> Result<(), Failure> {
        // Input may come before every tick, and changes no field.
        let writer = if matches!(operation, Operation::Input(_)) {
            Writer::Engine
        } else {
            Writer::Operation(None)
        };
        let outcome = self.on_behalf_of(writer, |game| game.carry_out(operation));
        self.name_operation(operation);
        outcome
    }

    fn carry_out(&mut self, operation: &Operation) -> Result<(), Failure> {
        match operation {
            Operation::Begin => self.begin()?,
            Operation::Edit(edit) => self.edit(edit)?,
            Operation::Add { id, what } => self.add(id, what)?,
            Operation::Arrange(arrangement) => self.arrange(arrangement)?,
            Operation::Send(message) => self.post_outside_message(message)?,
            Operation::Input(events) => self.state.controls.queue.extend(events.iter().cloned()),
            Operation::Catalog(catalog) => self.adopt_catalog(*catalog),
        }
        self.settle()
    }

    pub(crate) fn find_entity(&self, id: &str) -> Result<usize, String> {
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
            Arrangement::Create { name, pose, built_ins, parent } => {
                let parent = parent.as_deref().map(|id| self.find_entity(id)).transpose()?;
                let bare = scene::Entity::bare(id.to_owned(), name, *pose);
                let entity = scene::Entity { built_ins: (**built_ins).clone(), ..bare };
                let created = self.populate(std::iter::once(&entity), 1)?;
                // At the limit of depth it stays without a parent.
                created.map(|entity| self.set_parent(entity, parent));
                Ok(())
            }
            Arrangement::Place { pose, prefab, .. } => {
                self.spawn_as(prefab, id, pose.position).map(drop)
            }
            Arrangement::Duplicate(ids) => self.add_copies(id, self.capture(ids, true)?),
            Arrangement::Paste(text) => {
                let pasted = Scene::parse(text, "the pasted text").map_err(|it| it.to_string())?;
                self.add_copies(id, pasted.entities().cloned().collect())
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
