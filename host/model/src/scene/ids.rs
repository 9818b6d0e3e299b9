//! The ids and names of new entities.

use super::{Entity, Scene};
use crate::component::Pose;
use heck::ToKebabCase;
use std::collections::{HashMap, HashSet};
use xxhash_rust::xxh3::xxh3_64;

/// How new entities get their ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NewIds {
    /// `crate`, `crate-2`, `crate-3`: a script can foresee them, and two branches choose the same.
    Counted,
    /// Like `crate-7kq2xm`, from a seed that should be random.
    Unique(u64),
}

const DIGITS: &str = "23456789";
const LETTERS: &str = "bcdfghjkmnpqrstvwxz";
const EITHER: &str = "23456789bcdfghjkmnpqrstvwxz";

/// What each character of a suffix may be. No word or number has this form, so a copy can tell the
/// suffix from the rest of an id.
const SUFFIX: [&str; 6] = [DIGITS, LETTERS, EITHER, EITHER, EITHER, EITHER];

/// Names the entities that one arrangement adds to a scene.
pub(super) struct Namer<'a> {
    scene: &'a Scene,
    /// The number of the last suffix, if ids get one. They count up from a random start, so two
    /// large pastes are hardly likelier to meet than two small ones.
    suffix: Option<u64>,
    given: HashSet<String>,
    given_names: HashSet<String>,
    /// By what stands before the number, which saves counting from 2 again.
    counters: HashMap<String, u64>,
}

impl<'a> Namer<'a> {
    pub(super) fn new(scene: &'a Scene, ids: NewIds) -> Self {
        let suffix = match ids {
            NewIds::Counted => None,
            NewIds::Unique(seed) => Some(xxh3_64(&seed.to_le_bytes())),
        };
        Self {
            scene,
            suffix,
            given: HashSet::new(),
            given_names: HashSet::new(),
            counters: HashMap::new(),
        }
    }

    pub(super) fn blank(&mut self, name: &str, pose: Pose) -> Entity {
        let wanted = Some(name.to_kebab_case()).filter(|id| !id.is_empty());
        let id = self.id_like(wanted.as_deref().unwrap_or("entity"));
        let name = if self.suffix.is_some() { self.free_name(name) } else { numbered(name, &id) };
        Entity::bare(id, &name, pose)
    }

    /// Reserves a free id like `wanted`.
    pub(super) fn id_like(&mut self, wanted: &str) -> String {
        let is_free = |id: &String| self.scene.entity(id).is_none() && !self.given.contains(id);
        let mut id = wanted.to_owned();
        if let Some(number) = &mut self.suffix {
            let stem = without_number(without_suffix(wanted), '-');
            while id == wanted || !is_free(&id) {
                *number = number.wrapping_add(1);
                id = format!("{stem}-{}", suffix(*number));
            }
        } else {
            let prefix = format!("{}-", without_number(wanted, '-'));
            let counter = self
                .counters
                .entry(prefix.clone())
                .or_insert(self.scene.taken_numbers.last(&prefix));
            while !is_free(&id) {
                *counter += 1;
                id = format!("{prefix}{counter}");
            }
        }
        self.given.insert(id.clone());
        id
    }

    pub(super) fn has_given(&self, id: &str) -> bool {
        self.given.contains(id)
    }

    /// Only the root of a copy is numbered. An entity without a name shows its id, so it gets a name
    /// along with a suffix.
    pub(super) fn name_of_copy(&mut self, of: &Entity, id: &str, is_root: bool) -> Option<String> {
        let name = of.name.as_deref();
        if self.suffix.is_none() {
            let is_renamed = is_root && id != of.id;
            return name.map(|name| if is_renamed { numbered(name, id) } else { name.to_owned() });
        }
        // An instance without a name shows its prefab's.
        let name = name.or(of.prefab.is_none().then(|| without_suffix(&of.id)))?;
        Some(if is_root { self.free_name(name) } else { name.to_owned() })
    }

    /// Reserves `wanted`, or else the first free name like it.
    fn free_name(&mut self, wanted: &str) -> String {
        let prefix = format!("{} ", without_number(wanted, ' '));
        let counter =
            self.counters.entry(prefix.clone()).or_insert(self.scene.taken_numbers.last(&prefix));
        let mut name = wanted.to_owned();
        while self.scene.positions_named(&name).next().is_some()
            || !self.given_names.insert(name.clone())
        {
            *counter += 1;
            name = format!("{prefix}{counter}");
        }
        name
    }

    /// `scene` has all that was named here.
    pub(super) fn finish(self, scene: &mut Scene) {
        self.counters.into_iter().for_each(|(prefix, last)| scene.taken_numbers.note(prefix, last));
    }
}

fn suffix(mut number: u64) -> String {
    let character = |choices: &str| {
        let index = number % choices.len() as u64;
        number /= choices.len() as u64;
        char::from(choices.as_bytes()[index as usize])
    };
    SUFFIX.into_iter().map(character).collect()
}

fn without_suffix(id: &str) -> &str {
    let is_suffix = |end: &str| {
        end.len() == SUFFIX.len() && end.chars().zip(SUFFIX).all(|(it, among)| among.contains(it))
    };
    id.rsplit_once('-').filter(|(_, end)| is_suffix(end)).map_or(id, |it| it.0)
}

fn without_number(text: &str, separator: char) -> &str {
    text.rsplit_once(separator).filter(|(_, end)| is_number(end)).map_or(text, |it| it.0)
}

/// `Cube` and `cube-2` give `Cube 2`.
fn numbered(name: &str, id: &str) -> String {
    let number = id.rsplit_once('-').map(|it| it.1).filter(|end| is_number(end));
    number.map_or(name.to_owned(), |number| format!("{} {number}", without_number(name, ' ')))
}

fn is_number(text: &str) -> bool {
    text.parse::<u64>().is_ok()
}
