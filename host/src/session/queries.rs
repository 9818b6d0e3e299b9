//! Questions about the entities that are shown, for scripts.

use super::engine::Engine;
use super::link::Trouble;
use crate::runner::{Answer, Request};
use crate::stage::OutlineRow;
use crate::value::{Table, Value};
use crate::view::EntityView;
use crate::view::GLOBALS;
use glam::Vec3;
use rekindle::Transform;
use serde::Deserialize;

/// What to find entities by. They must have all that is given.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Filter {
    id: Option<String>,
    name: Option<String>,
    tag: Option<String>,
    /// A built-in component or a behaviour.
    component: Option<String>,
    /// The parent's id.
    parent: Option<String>,
}

/// Where the camera is if there is none.
const DEFAULT_VIEWPOINT: Transform = Transform::at(Vec3::new(0.0, 1.0, 5.0));

impl Engine {
    /// One entity or all, from the world during play and else from the document.
    pub(super) fn inspect(&mut self, id: Option<String>) -> Result<Vec<EntityView>, Trouble> {
        if self.play.is_some() {
            return match self.ask(&Request::Inspect(id))? {
                Answer::Entities(entities) => Ok(entities),
                _ => Err(Trouble::garbled()),
            };
        }
        let (scene, schema) = (self.expanded()?, self.builds.schema());
        let views: Result<Vec<EntityView>, String> = match id {
            Some(id) => scene.inspect(&id, &schema).map(|view| vec![view]),
            None => scene.entities().map(|entity| scene.inspect(&entity.id, &schema)).collect(),
        };
        Ok(views?)
    }

    /// Their ids, in the order of the hierarchy.
    pub(super) fn find(&mut self, filter: &Filter) -> Result<Value, Trouble> {
        let outline = self.view()?.stage.outline;
        let suits = |row: &&OutlineRow| {
            let passes = |wanted: &Option<String>, test: &dyn Fn(&str) -> bool| {
                wanted.as_deref().is_none_or(test)
            };
            row.id != GLOBALS
                && passes(&filter.id, &|id| row.id == id)
                && passes(&filter.name, &|name| row.name == name)
                && passes(&filter.tag, &|tag| row.parts.has_tag(tag))
                && passes(&filter.component, &|component| row.has(component))
                && passes(&filter.parent, &|id| {
                    row.parent.is_some_and(|parent| outline[parent].id == id)
                })
        };
        Ok(outline.iter().filter(suits).map(|row| row.id.as_str()).collect())
    }

    /// The game's camera during play, and else the editor's; failing that, the other.
    pub(super) fn viewpoint(&mut self) -> Result<Value, Trouble> {
        let game = self
            .view()?
            .stage
            .with(|parts| parts.camera.as_deref().copied())
            .next()
            .map(|(.., at)| at);
        let editor = self.viewer.viewpoint;
        let at = if self.play.is_some() { game.or(editor) } else { editor.or(game) }
            .unwrap_or(DEFAULT_VIEWPOINT);
        let entries = [("position", at.position), ("forward", at.forward())];
        Ok(Value::Table(
            entries.into_iter().map(|(key, it)| (key.to_owned(), it.into())).collect::<Table>(),
        ))
    }
}
