//! Finds a scene's entities by id, parent, name, tag or component. Clones share what they have not
//! changed.

use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64_with_seed;

const CHUNK: usize = 512;

/// What a text is to an entity.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Id,
    Parent,
    Name,
    Tag,
    Component,
    /// With no text: it is an instance of a prefab.
    Instance,
}

/// A hash, so two texts may share one, and what is found by it must be checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key(u32);

impl Key {
    pub(super) fn new(kind: Kind, text: &str) -> Self {
        Self(xxh3_64_with_seed(text.as_bytes(), kind as u64) as u32)
    }
}

/// Keys with the positions of their entities, sorted, in chunks that are never empty.
#[derive(Clone, Debug, Default)]
pub(super) struct Index(Arc<Vec<Arc<Chunk>>>);

type Chunk = Vec<(Key, u32)>;

impl Index {
    /// In ascending order.
    pub(super) fn positions(&self, key: Key) -> impl Iterator<Item = usize> {
        let (chunk, start) = self.place_of((key, 0));
        let first = self.0.get(chunk).map_or(&[][..], |first| &first[start..]);
        let all = first.iter().chain(self.0.iter().skip(chunk + 1).flat_map(|chunk| &chunk[..]));
        all.take_while(move |entry| entry.0 == key).map(|entry| entry.1 as usize)
    }

    pub(super) fn insert(&mut self, key: Key, position: usize) {
        let entry = (key, position as u32);
        let (index, place) = self.place_of(entry);
        let chunks = Arc::make_mut(&mut self.0);
        chunks.resize_with(chunks.len().max(1), Arc::default);
        let chunk = Arc::make_mut(&mut chunks[index]);
        chunk.insert(place, entry);
        if chunk.len() == 2 * CHUNK {
            let later = chunk.split_off(CHUNK);
            chunks.insert(index + 1, Arc::new(later));
        }
    }

    /// It must be there.
    pub(super) fn remove(&mut self, key: Key, position: usize) {
        let (index, place) = self.place_of((key, position as u32));
        let chunks = Arc::make_mut(&mut self.0);
        Arc::make_mut(&mut chunks[index]).remove(place);
        if chunks[index].is_empty() {
            chunks.remove(index);
        }
    }

    /// The chunk in which an entry is or belongs, and its place in that.
    fn place_of(&self, entry: (Key, u32)) -> (usize, usize) {
        let index = self.0.partition_point(|chunk| chunk[chunk.len() - 1] < entry);
        let index = index.min(self.0.len().saturating_sub(1));
        (index, self.0.get(index).map_or(0, |chunk| chunk.partition_point(|it| *it < entry)))
    }
}

impl FromIterator<(Key, usize)> for Index {
    fn from_iter<I: IntoIterator<Item = (Key, usize)>>(entries: I) -> Self {
        let mut all: Vec<(Key, u32)> =
            entries.into_iter().map(|(key, it)| (key, it as u32)).collect();
        all.sort_unstable();
        Self(Arc::new(all.chunks(CHUNK).map(|chunk| Arc::new(chunk.to_vec())).collect()))
    }
}
