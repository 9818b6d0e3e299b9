use crate::export::{Encoded, Of};
use crate::{Ctx, Field};

/// # The program that embeds Rekindle
impl Ctx {
    /// Calls a function that the embedding program has added under this name, and waits for its
    /// answer. Rewinding and recovery repeat the answer without calling it again.
    ///
    /// Where there is no such service, as in the editor, it warns once and gives `None`.
    pub fn service<A: Field>(&mut self, name: &str, request: impl Field) -> Option<A> {
        self.link().call(name, &Encoded::new(&request), Of::field::<A>()).0
    }
}
