//! What the typed handles have in common.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

/// A lasting copy of a path or a topic's name, so that handles to them are `Copy`.
pub fn intern(text: &str) -> &'static str {
    static KNOWN: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    known.get(text).copied().unwrap_or_else(|| {
        let copy = &*String::from(text).leak();
        known.insert(copy);
        copy
    })
}

/// The usual traits for a `Handle<T>(inner, PhantomData)`. Derives would ask each of `T` too.
macro_rules! handle_traits {
    ($handle:ident, $unset:expr $(, ?$sized:ident)?) => {
        impl<T $(: ?$sized)?>  Default for $handle<T> {
            fn default() -> Self {
                Self($unset, std::marker::PhantomData)
            }
        }

        impl<T $(: ?$sized)?>  Copy for $handle<T> {}

        impl<T $(: ?$sized)?>  Clone for $handle<T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T $(: ?$sized)?>  Eq for $handle<T> {}

        impl<T $(: ?$sized)?>  PartialEq for $handle<T> {
            fn eq(&self, other: &Self) -> bool {
                self.0 == other.0
            }
        }

        impl<T $(: ?$sized)?>  Ord for $handle<T> {
            fn cmp(&self, other: &Self) -> std::cmp::Ordering {
                self.0.cmp(&other.0)
            }
        }

        impl<T $(: ?$sized)?>  PartialOrd for $handle<T> {
            fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
                Some(self.cmp(other))
            }
        }

        impl<T $(: ?$sized)?>  std::hash::Hash for $handle<T> {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.0.hash(state);
            }
        }

        impl<T $(: ?$sized)?>  std::fmt::Debug for $handle<T> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Debug::fmt(&self.0, f)
            }
        }
    };
}
pub(crate) use handle_traits;
