//! Copies of a running game's entities, for the user's Copy, Paste and Duplicate.

use crate::failure::Failure;
use crate::game::Game;
use crate::state::entities::Fate;
use crate::state::script::Script;
use rekindle_model::component::Pose;
use rekindle_model::scene::{self, Arrangement, Entity};
use rekindle_model::schema::Precision;
use std::collections::HashSet;

impl Game {
    /// These entities and all below them, as a scene would store them now: with their public fields.
    /// Those whose parents are left out `keep_parents`, or else their places in the world.
    pub fn capture(&self, ids: &[String], keep_parents: bool) -> Result<Vec<Entity>, Failure> {
        let (entities, mut captured) = (&self.state.entities, Vec::new());
        let named: Vec<usize> =
            ids.iter().map(|id| self.find_entity(id)).collect::<Result<_, _>>()?;
        let (all, mut done): (HashSet<&usize>, _) = (named.iter().collect(), HashSet::new());
        let is_top = |it: &&usize| entities.lineage(**it).skip(1).all(|it| !all.contains(&it));
        for &root in named.iter().filter(is_top).filter(|it| done.insert(**it)) {
            let family = entities.family(root).into_iter();
            for index in family.filter(|&it| entities.nodes[it].fate == Fate::Living) {
                let (node, is_loose) = (&entities.nodes[index], index == root && !keep_parents);
                let place = if is_loose {
                    self.state.world_transform(index)
                } else {
                    self.state.transforms[index]
                };
                let scripts = self.state.scripts[index].iter().map(|it| self.stored(index, it));
                captured.push(Entity {
                    parent: node
                        .parent
                        .filter(|_| !is_loose)
                        .map(|it| entities.nodes[it].id.to_string()),
                    active: node.active,
                    built_ins: node.built_ins.clone(),
                    scripts: scripts.collect::<Result<_, _>>()?,
                    ..Entity::bare(node.id.to_string(), node.label(), Pose::from(place))
                });
            }
        }
        Ok(captured)
    }

    /// A field that still has its default goes on following it.
    fn stored(&self, entity: usize, script: &Script) -> Result<scene::Script, Failure> {
        let (schema, mut fields) = (&self.code.schema, script.orphans.clone());
        if let Some(instance) = &script.instance {
            let behaviour = &schema.behaviours[instance.behaviour];
            for (index, field) in behaviour.fields.iter().enumerate().filter(|(_, it)| it.public) {
                let value = self.read_field(instance, entity, index, Precision::Readable)??;
                if script.given.get(&field.name).is_some()
                    || value != schema.default_of(behaviour, index, Precision::Readable)
                {
                    fields.insert(&field.name, value);
                }
            }
        }
        Ok(scene::Script {
            behaviour: script.behaviour.to_string(),
            enabled: script.enabled,
            fields,
        })
    }

    /// `addition` is what their ids begin with.
    pub(crate) fn add_copies(
        &mut self,
        addition: &str,
        mut entities: Vec<Entity>,
    ) -> Result<(), Failure> {
        Entity::rename_all(&mut entities, &self.code.schema, |id| {
            Arrangement::id_of_copy(addition, id)
        });
        if let Some(taken) =
            entities.iter().find(|it| self.state.entities.index_of(&it.id).is_some())
        {
            return Err(format!("`{}` exists already", taken.id).into());
        }
        self.populate(entities.iter(), entities.len()).map(drop)
    }
}
