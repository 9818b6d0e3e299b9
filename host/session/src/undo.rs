//! The undo stack of the document, and of a running game.

/// Steps that can be taken back, and taken again.
pub(crate) struct UndoStack<T> {
    done: Vec<T>,
    undone: Vec<T>,
    /// The drag that the newest step came from.
    gesture: Option<u64>,
}

impl<T> Default for UndoStack<T> {
    fn default() -> Self {
        Self { done: Vec::new(), undone: Vec::new(), gesture: None }
    }
}

impl<T> UndoStack<T> {
    /// Whether `gesture` is still the one that made the newest step.
    pub(crate) fn is_continued_by(&self, gesture: Option<u64>) -> bool {
        gesture.is_some() && gesture == self.gesture && !self.done.is_empty()
    }

    /// Takes out that step, to be pushed again with more in it.
    pub(crate) fn take_continued(&mut self, gesture: Option<u64>) -> Option<T> {
        self.is_continued_by(gesture).then(|| self.done.pop())?
    }

    pub(crate) fn newest_mut(&mut self) -> Option<&mut T> {
        self.done.last_mut()
    }

    /// Adds a step, and forgets the oldest past `limit`.
    pub(crate) fn push(&mut self, step: T, gesture: Option<u64>, limit: usize) {
        self.undone.clear();
        self.done.push(step);
        self.done.drain(..self.done.len().saturating_sub(limit));
        self.gesture = gesture;
    }

    /// The step that [`Self::travel`] would move.
    pub(crate) fn next(&self, direction: Direction) -> Option<&T> {
        match direction {
            Direction::Back => self.done.last(),
            Direction::Forward => self.undone.last(),
        }
    }

    /// Moves one step over to the other side, and returns it there.
    pub(crate) fn travel(&mut self, direction: Direction) -> Result<&mut T, String> {
        self.gesture = None;
        let (from, to, verb) = match direction {
            Direction::Back => (&mut self.done, &mut self.undone, "undo"),
            Direction::Forward => (&mut self.undone, &mut self.done, "redo"),
        };
        Ok(to.push_mut(from.pop().ok_or_else(|| format!("there is nothing to {verb}"))?))
    }

    pub(crate) fn retain(&mut self, is_kept: impl Fn(&T) -> bool) {
        let count = self.done.len();
        self.done.retain(&is_kept);
        self.undone.retain(&is_kept);
        self.gesture.take_if(|_| self.done.len() < count);
    }

    pub(crate) fn done(&self) -> &[T] {
        &self.done
    }

    /// Whether there is something to undo, and something to redo.
    pub(crate) fn reach(&self) -> (bool, bool) {
        (!self.done.is_empty(), !self.undone.is_empty())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Direction {
    Back,
    Forward,
}
