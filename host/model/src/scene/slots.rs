//! A list whose clones share what they have not changed, so that an edit and its undo step cost
//! the same in any scene. An item keeps its position when others are removed.

use std::sync::Arc;

const CHUNK: usize = 128;

type Chunk<T> = Arc<Vec<Option<Arc<T>>>>;

#[derive(Debug)]
pub(super) struct Slots<T> {
    chunks: Arc<Vec<Chunk<T>>>,
    len: usize,
}

impl<T> Clone for Slots<T> {
    fn clone(&self) -> Self {
        Self { chunks: Arc::clone(&self.chunks), len: self.len }
    }
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { chunks: Arc::default(), len: 0 }
    }
}

impl<T> Slots<T> {
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The position that the next item gets.
    pub(super) fn end(&self) -> usize {
        self.chunks.last().map_or(0, |last| (self.chunks.len() - 1) * CHUNK + last.len())
    }

    pub(super) fn get(&self, position: usize) -> Option<&Arc<T>> {
        self.chunks.get(position / CHUNK)?.get(position % CHUNK)?.as_ref()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Arc<T>> {
        self.chunks.iter().flat_map(|chunk| chunk.iter().flatten())
    }

    /// The positions that have an item, from `start` on.
    pub(super) fn positions(&self, start: usize) -> impl Iterator<Item = usize> {
        (start..self.end()).filter(|&position| self.get(position).is_some())
    }

    pub(super) fn push(&mut self, item: Arc<T>) -> usize {
        let (position, chunks) = (self.end(), Arc::make_mut(&mut self.chunks));
        chunks.resize_with(position / CHUNK + 1, Arc::default);
        Arc::make_mut(&mut chunks[position / CHUNK]).push(Some(item));
        self.len += 1;
        position
    }

    /// Replaces an item, or removes it.
    pub(super) fn set(&mut self, position: usize, item: Option<Arc<T>>) {
        let chunk = Arc::make_mut(&mut Arc::make_mut(&mut self.chunks)[position / CHUNK]);
        self.len += usize::from(item.is_some());
        self.len -= usize::from(std::mem::replace(&mut chunk[position % CHUNK], item).is_some());
    }

    /// The positions at which the two do not share an item, in order.
    pub(super) fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = usize> {
        self.differences_from(0, other)
    }

    pub(super) fn differences_from<'a>(
        &'a self,
        start: usize,
        other: &'a Self,
    ) -> impl Iterator<Item = usize> {
        let is_shared = Arc::ptr_eq(&self.chunks, &other.chunks);
        let chunks =
            start / CHUNK..if is_shared { 0 } else { self.chunks.len().max(other.chunks.len()) };
        let chunk = |it: &Self, index: usize| it.chunks.get(index).map(Arc::as_ptr);
        chunks
            .filter(move |&index| chunk(self, index) != chunk(other, index))
            .flat_map(move |index| start.max(index * CHUNK)..(index + 1) * CHUNK)
            .filter(|&it| self.get(it).map(Arc::as_ptr) != other.get(it).map(Arc::as_ptr))
    }
}

impl<T> std::ops::Index<usize> for Slots<T> {
    type Output = Arc<T>;

    fn index(&self, position: usize) -> &Arc<T> {
        self.get(position).expect("the position of an item")
    }
}
