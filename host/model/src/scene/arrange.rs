//! Adding, removing, copying and moving whole entities.

use super::ids::{Namer, NewIds};
use super::read::{check_head, read_block};
use super::references::{owner_of, redirected};
use super::split::{append_lines, split_off_foreign};
use super::{Block, Entity, MAX_ENTITIES, Scene};
use crate::built_ins::BuiltIns;
use crate::component::Pose;
use crate::schema::Schema;
use crate::value::Value;
use rekindle::Transform;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

/// A change to which entities a scene has. Each takes children along with their parents.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Arrangement {
    /// Adds an entity, whose id follows from its name.
    Create {
        name: String,
        pose: Pose,
        #[serde(rename = "parts")]
        built_ins: Box<BuiltIns>,
        parent: Option<String>,
    },
    /// Adds an instance of a prefab.
    Place { name: String, pose: Pose, prefab: String },
    /// Adds copies beside the originals. References between the copied entities follow the copies.
    Duplicate(Vec<String>),
    /// Adds the entities of a scene's text, such as Copy gives.
    Paste(String),
    /// Removes entities.
    Delete { entities: Vec<String> },
    /// Gives entities another parent, and keeps them where they are in the world.
    Reparent { entities: Vec<String>, parent: Option<String> },
    /// The same, to stand just before or after a sibling.
    Insert { entities: Vec<String>, beside: String, is_after: bool },
}

impl Arrangement {
    /// The id in a running game of the copy of `original`, for an addition that has the id `addition`.
    pub fn id_of_copy(addition: &str, original: &str) -> String {
        format!("{addition}-{}", original.replace('/', "#"))
    }
}

impl std::fmt::Display for Arrangement {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Create { name, .. } => write!(f, "create {name}"),
            Self::Place { prefab, .. } => write!(f, "place {prefab}"),
            Self::Duplicate(ids) => write!(f, "duplicate {}", ids.join(", ")),
            Self::Paste(_) => f.write_str("paste"),
            Self::Delete { entities: ids } => write!(f, "delete {}", ids.join(", ")),
            Self::Reparent { entities, .. } | Self::Insert { entities, .. } => {
                write!(f, "move {}", entities.join(", "))
            }
        }
    }
}

impl Scene {
    /// Returns the ids of the entities that it added, but for their children. After an error the
    /// scene is as it was.
    pub fn arrange(
        &mut self,
        arrangement: &Arrangement,
        schema: &Schema,
        ids: NewIds,
    ) -> Result<Vec<String>, String> {
        let (mut scene, mut namer) = (self.clone(), Namer::new(self, ids));
        let added = match arrangement {
            Arrangement::Create { name, pose, built_ins, parent } => {
                let entity = namer.blank(name, *pose);
                scene.add(Entity {
                    built_ins: (**built_ins).clone(),
                    parent: parent.clone(),
                    ..entity
                })
            }
            Arrangement::Place { name, pose, prefab } => {
                let entity = namer.blank(name, *pose);
                scene.add(Entity { prefab: Some(prefab.clone()), ..entity })
            }
            Arrangement::Duplicate(ids) => {
                scene.adopt(self.families(ids)?.map(Arc::as_ref), schema, &mut namer)
            }
            Arrangement::Paste(text) => {
                let pasted = Self::parse(text, "the pasted text").map_err(|it| it.to_string())?;
                scene.adopt(pasted.blocks.iter().map(Arc::as_ref), schema, &mut namer)
            }
            Arrangement::Delete { entities: ids } => {
                scene.delete(self.families(ids)?.map(|block| block.entity.id.as_str()))?;
                Vec::new()
            }
            Arrangement::Reparent { entities, parent } => {
                scene.reparent(entities, parent.as_deref())?;
                Vec::new()
            }
            Arrangement::Insert { entities, beside, is_after } => {
                scene.insert(entities, beside, *is_after)?;
                Vec::new()
            }
        };
        if scene.blocks.len() > MAX_ENTITIES {
            return Err(format!("a scene holds at most {MAX_ENTITIES} entities"));
        }
        scene.check_links_since(self).map_err(|(.., cause)| cause)?;
        namer.finish(&mut scene);
        *self = scene;
        Ok(added)
    }

    /// The text of a scene that holds only these entities and their children, where they are.
    pub fn copy(&self, ids: &[String]) -> Result<String, String> {
        let blocks: Vec<&Arc<Block>> = self.families(ids)?.collect();
        let copied: HashSet<&str> = blocks.iter().map(|block| block.entity.id.as_str()).collect();
        let mut copy = Self::default();
        for block in blocks {
            let mut entity = block.entity.clone();
            if let Some(parent) = entity.parent.take_if(|parent| !copied.contains(parent.as_str()))
            {
                entity.pose = (self.world_transform(Some(&parent)) * entity.pose.into()).into();
            }
            copy.push(entity, &split_off_foreign(block.text()).0);
        }
        copy.to_file_text()
    }

    /// An entity, with its place in the world as its pose, and all below it.
    pub fn family(&self, id: &str) -> Result<Vec<Entity>, String> {
        let positions = self.with_descendants(vec![self.position_of(id)?]);
        let placed = |entity: &Entity| {
            let pose =
                if entity.id == id { self.world_transform(Some(id)).into() } else { entity.pose };
            Entity { pose, ..entity.clone() }
        };
        Ok(positions.into_iter().map(|it| placed(&self.blocks[it].entity)).collect())
    }

    /// The blocks of these entities and of all below them, in the order of the file.
    fn families(&self, ids: &[String]) -> Result<impl Iterator<Item = &Arc<Block>>, String> {
        let roots = without_parts(ids).map(|id| self.position_of(id)).collect::<Result<_, _>>()?;
        Ok(self.with_descendants(roots).into_iter().map(|position| &self.blocks[position]))
    }

    pub(super) fn add(&mut self, entity: Entity) -> Vec<String> {
        let id = entity.id.clone();
        self.push(entity, "[[entity]]\nid = \"new\"\n");
        vec![id]
    }

    fn adopt<'a>(
        &mut self,
        blocks: impl Iterator<Item = &'a Block>,
        schema: &Schema,
        namer: &mut Namer<'_>,
    ) -> Vec<String> {
        let blocks: Vec<&Block> = blocks.collect();
        let new_id =
            |block: &&'a Block| (block.entity.id.as_str(), namer.id_like(&block.entity.id));
        let new_ids: HashMap<&str, String> = blocks.iter().map(new_id).collect();
        let mut roots = Vec::new();
        for block in blocks {
            let mut entity = block.entity.clone();
            entity.id.clone_from(&new_ids[block.entity.id.as_str()]);
            let parent = entity.parent.as_deref().and_then(|parent| new_ids.get(parent));
            entity.name = namer.name_of_copy(&block.entity, &entity.id, parent.is_none());
            match parent {
                Some(parent) => entity.parent = Some(parent.clone()),
                None => roots.push(entity.id.clone()),
            }
            entity.visit_references(schema, &mut |reference| {
                let Some(id) = reference.as_str() else { return };
                match redirected(id, &new_ids) {
                    Some(copy) => *reference = Value::Text(copy),
                    // It meant an entity that is not here, and not the copy that now has its id.
                    None if namer.has_given(owner_of(id)) => *reference = Value::Null,
                    None => {}
                }
            });
            self.push(entity, &split_off_foreign(block.text()).0);
        }
        roots
    }

    /// Appends an entity, whose text is `model` with the differences written in.
    fn push(&mut self, entity: Entity, model: &str) {
        let first = self.blocks.iter().next().map_or("", |block| &block.source);
        let line_end =
            if self.head.contains("\r\n") || first.contains("\r\n") { "\r\n" } else { "\n" };
        let source = format!("\n{}\n", model.trim()).replace("\r\n", "\n").replace('\n', line_end);
        self.push_block(Block::edited(entity, source.into()));
    }

    /// What belongs to the file in a deleted block stays where it is, as the end of what comes before.
    pub(super) fn delete<'a>(&mut self, ids: impl Iterator<Item = &'a str>) -> Result<(), String> {
        let doomed: BTreeSet<usize> = ids.filter_map(|id| self.position(id)).collect();
        for position in doomed {
            let foreign = split_off_foreign(&self.blocks[position].source).1;
            self.set_block(position, None);
            self.append_foreign(position, &foreign)?;
        }
        Ok(())
    }

    pub(super) fn append_foreign(&mut self, before: usize, foreign: &str) -> Result<(), String> {
        if foreign.is_empty() {
            return Ok(());
        }
        let last = (0..before).rfind(|&position| self.blocks.get(position).is_some());
        let mut text = last.map_or(&*self.head, |last| &self.blocks[last].source).to_owned();
        append_lines(&mut text, foreign);
        let read = match last {
            Some(last) => read_block(&text).map(|_| {
                let entity = self.blocks[last].entity.clone();
                self.set_block(last, Some(Block::edited(entity, text.into())));
            }),
            None => check_head(&text).map(|()| self.head = text.into()),
        };
        read.map_err(|(_, cause)| {
            format!("the file's own tables before and after that entity would clash ({cause}): move them to the top of the file")
        })
    }

    fn reparent(&mut self, ids: &[String], parent: Option<&str>) -> Result<(), String> {
        parent.map(|parent| self.position_of(parent)).transpose()?;
        let (before, around) = (self.clone(), self.world_transform(parent));
        let moved: HashSet<&String> = ids.iter().collect();
        for id in without_parts(ids) {
            let position = self.position_of(id)?;
            let mut ancestors =
                std::iter::successors(Some(position), |&it| before.parent_position(it)).skip(1);
            let mut entity = self.blocks[position].entity.clone();
            if entity.parent.as_deref() == parent
                || ancestors.any(|it| moved.contains(&before.blocks[it].entity.id))
            {
                continue;
            }
            if before.world_transform(entity.parent.as_deref()) != around {
                entity.pose = Pose::relative_to(around, before.world_transform(Some(id)));
            }
            entity.parent = parent.map(str::to_owned);
            self.replace(position, entity);
        }
        Ok(())
    }

    fn insert(&mut self, ids: &[String], beside: &str, is_after: bool) -> Result<(), String> {
        let position = self.position_of(beside)?;
        let roots = without_parts(ids).map(|id| self.position_of(id)).collect::<Result<_, _>>()?;
        let moved = self.with_descendants(roots);
        if moved.contains(&position) {
            return Err(format!("`{beside}` is among the entities that are moved"));
        }
        let parent = self.blocks[position].entity.parent.clone();
        self.reparent(ids, parent.as_deref())?;
        self.shift(&moved, position, is_after)
    }

    fn world_transform(&self, id: Option<&str>) -> Transform {
        let Some(entity) = id.and_then(|id| self.entity(id)) else { return Transform::IDENTITY };
        self.world_transform(entity.parent.as_deref()) * entity.pose.into()
    }
}

/// Leaves out the parts of an instance that is among `ids` itself.
fn without_parts(ids: &[String]) -> impl Iterator<Item = &String> {
    let all: HashSet<&str> = ids.iter().map(String::as_str).collect();
    ids.iter()
        .filter(move |id| id.split_once('/').is_none_or(|(instance, _)| !all.contains(instance)))
}
