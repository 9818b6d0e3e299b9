use std::sync::{Mutex, PoisonError};

/// What the macros have registered while the library was being loaded.
pub(crate) struct Registry<T: 'static>(Mutex<Vec<&'static T>>);

impl<T> Registry<T> {
    pub(crate) const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    pub(crate) fn add(&self, entry: &'static T) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(entry);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &'static T> {
        let at = |index| self.0.lock().unwrap_or_else(PoisonError::into_inner).get(index).copied();
        (0..).map_while(move |index: usize| at(index))
    }
}
