//! Adding, removing, copying and moving whole entities.

use super::{Block, Entity, MAX_ENTITIES, Scene};
use crate::built_ins::BuiltIns;
use crate::component::Pose;
use crate::schema::Schema;
use crate::value::Value;
use heck::ToKebabCase;
use rekindle::Transform;
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};
use toml_edit::DocumentMut;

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
}

impl std::fmt::Display for Arrangement {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Create { name, .. } => write!(f, "create {name}"),
            Self::Place { prefab, .. } => write!(f, "place {prefab}"),
            Self::Duplicate(ids) => write!(f, "duplicate {}", ids.join(", ")),
            Self::Paste(_) => f.write_str("paste"),
            Self::Delete { entities: ids } => write!(f, "delete {}", ids.join(", ")),
            Self::Reparent { entities, .. } => write!(f, "move {}", entities.join(", ")),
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
    ) -> Result<Vec<String>, String> {
        let mut scene = self.clone();
        let added = match arrangement {
            Arrangement::Create { name, pose, built_ins, parent } => {
                let entity = scene.blank(name, *pose);
                scene.add(Entity {
                    built_ins: (**built_ins).clone(),
                    parent: parent.clone(),
                    ..entity
                })
            }
            Arrangement::Place { name, pose, prefab } => {
                let entity = scene.blank(name, *pose);
                scene.add(Entity { prefab: Some(prefab.clone()), ..entity })
            }
            Arrangement::Duplicate(ids) => {
                scene.adopt(self.families(ids)?.map(Arc::as_ref), schema)
            }
            Arrangement::Paste(text) => {
                let pasted = Self::parse(text, "the pasted text").map_err(|it| it.to_string())?;
                scene.adopt(pasted.blocks.iter().map(Arc::as_ref), schema)
            }
            Arrangement::Delete { entities: ids } => {
                scene.delete(&self.families(ids)?.map(|block| block.entity.id.as_str()).collect());
                Vec::new()
            }
            Arrangement::Reparent { entities, parent } => {
                scene.reparent(entities, parent.as_deref())?;
                Vec::new()
            }
        };
        if scene.blocks.len() > MAX_ENTITIES {
            return Err(format!("a scene holds at most {MAX_ENTITIES} entities"));
        }
        scene.link().map_err(|(.., cause)| cause)?;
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
        Ok(copy.to_text())
    }

    /// The blocks of these entities and of all below them, in the order of the file.
    fn families(&self, ids: &[String]) -> Result<impl Iterator<Item = &Arc<Block>>, String> {
        let mut is_member = vec![false; self.blocks.len()];
        for id in without_parts(ids) {
            is_member[self.position_of(id)?] = true;
        }
        crate::snapshot::inherit(
            &mut is_member,
            |it| self.parent_position(it),
            |parent, own| parent || own,
        );
        Ok(self
            .blocks
            .iter()
            .zip(is_member)
            .filter_map(|(block, is_member)| is_member.then_some(block)))
    }

    fn blank(&mut self, name: &str, pose: Pose) -> Entity {
        let wanted = Some(name.to_kebab_case()).filter(|id| !id.is_empty());
        let id = self.fresh_id(wanted.as_deref().unwrap_or("entity"), &mut HashMap::new());
        Entity::bare(id.clone(), &numbered(name, &id), pose)
    }

    fn add(&mut self, entity: Entity) -> Vec<String> {
        let id = entity.id.clone();
        self.push(entity, "[[entity]]\nid = \"new\"\n");
        vec![id]
    }

    fn adopt<'a>(
        &mut self,
        blocks: impl Iterator<Item = &'a Block>,
        schema: &Schema,
    ) -> Vec<String> {
        let blocks: Vec<&Block> = blocks.collect();
        let mut counters = HashMap::new();
        let new_id = |block: &&'a Block| {
            (block.entity.id.as_str(), self.fresh_id(&block.entity.id, &mut counters))
        };
        let new_ids: HashMap<&str, String> = blocks.iter().map(new_id).collect();
        let mut roots = Vec::new();
        for block in blocks {
            let mut entity = block.entity.clone();
            entity.id.clone_from(&new_ids[block.entity.id.as_str()]);
            match entity.parent.as_deref().and_then(|parent| new_ids.get(parent)) {
                Some(parent) => entity.parent = Some(parent.clone()),
                None => {
                    roots.push(entity.id.clone());
                    let is_renamed = entity.id != block.entity.id;
                    entity.name = entity
                        .name
                        .map(|name| if is_renamed { numbered(&name, &entity.id) } else { name });
                }
            }
            entity.redirect_references(&new_ids, schema);
            self.push(entity, &split_off_foreign(block.text()).0);
        }
        roots
    }

    /// Reserves `wanted`, or else the first free id like it. `counters` saves counting from 2 again.
    fn fresh_id(&mut self, wanted: &str, counters: &mut HashMap<String, u64>) -> String {
        let stem =
            wanted.rsplit_once('-').filter(|(_, end)| is_number(end)).map_or(wanted, |it| it.0);
        let counter = counters.entry(stem.to_owned()).or_insert(1);
        let mut id = wanted.to_owned();
        while self.positions.contains_key(&id) {
            *counter += 1;
            id = format!("{stem}-{counter}");
        }
        // `link` gives it its position.
        Arc::make_mut(&mut self.positions).insert(id.clone(), 0);
        id
    }

    /// Appends an entity, whose text is `model` with the differences written in.
    fn push(&mut self, entity: Entity, model: &str) {
        let first = self.blocks.first().map_or("", |block| &block.source);
        let line_end =
            if self.head.contains("\r\n") || first.contains("\r\n") { "\r\n" } else { "\n" };
        let source = format!("\n{}\n", model.trim()).replace("\r\n", "\n").replace('\n', line_end);
        self.blocks.push(Arc::new(Block {
            entity,
            source: source.into(),
            patched: Some(OnceLock::new()),
        }));
    }

    pub(super) fn delete(&mut self, ids: &HashSet<&str>) {
        for block in self.blocks.extract_if(.., |block| ids.contains(block.entity.id.as_str())) {
            let (_, foreign) = split_off_foreign(&block.source);
            if !foreign.is_empty() {
                self.head = format!("{}{foreign}", self.head).into();
            }
        }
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

    fn world_transform(&self, id: Option<&str>) -> Transform {
        let Some(entity) = id.and_then(|id| self.entity(id)) else { return Transform::IDENTITY };
        self.world_transform(entity.parent.as_deref()) * entity.pose.into()
    }
}

impl Entity {
    pub(super) fn redirect_references(&mut self, new_ids: &HashMap<&str, String>, schema: &Schema) {
        // A part of an instance goes where its instance does.
        let redirect = |id: &str| {
            let by_instance = || {
                id.split_once('/')
                    .and_then(|(it, part)| Some(format!("{}/{part}", new_ids.get(it)?)))
            };
            new_ids.get(id).cloned().or_else(by_instance)
        };
        for (behaviour, fields) in self.stored_fields_mut() {
            for field in schema.behaviour(behaviour).iter().flat_map(|it| &it.fields) {
                let name = field.names().find(|name| fields.get(name).is_some());
                let Some(value) = name.and_then(|name| fields.get_mut(name)) else { continue };
                for reference in schema.conform(field, value, &Value::Null).references {
                    let slot = value
                        .at_mut(&reference.path.steps)
                        .filter(|it| it.as_str() == Some(&reference.id));
                    if let (Some(slot), Some(id)) = (slot, redirect(&reference.id)) {
                        *slot = Value::Text(id);
                    }
                }
            }
        }
    }
}

/// Leaves out the parts of an instance that is among `ids` itself.
fn without_parts(ids: &[String]) -> impl Iterator<Item = &String> {
    let all: HashSet<&str> = ids.iter().map(String::as_str).collect();
    ids.iter()
        .filter(move |id| id.split_once('/').is_none_or(|(instance, _)| !all.contains(instance)))
}

/// `Cube` and `cube-2` give `Cube 2`.
fn numbered(name: &str, id: &str) -> String {
    let stem = name.rsplit_once(' ').filter(|(_, end)| is_number(end)).map_or(name, |it| it.0);
    let number = id.rsplit_once('-').map(|it| it.1).filter(|end| is_number(end));
    number.map_or(name.to_owned(), |number| format!("{stem} {number}"))
}

fn is_number(text: &str) -> bool {
    text.parse::<u64>().is_ok()
}

/// A block's own text, and the tables after it that belong to the file rather than to the entity.
fn split_off_foreign(text: &str) -> (String, String) {
    let Some(mut own) = text.parse::<DocumentMut>().ok().filter(|document| document.len() > 1)
    else {
        return (text.to_owned(), String::new());
    };
    let mut foreign = own.clone();
    foreign.remove("entity");
    own.retain(|key, _| key == "entity");
    (own.to_string(), foreign.to_string())
}
