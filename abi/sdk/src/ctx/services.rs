use crate::export::Encoded;
use crate::{Ctx, Field};

/// # The program that embeds Rekindle
impl Ctx {
    /// Calls a function that the embedding program has added under this name, and waits for its
    /// answer. Rewinding and recovery repeat the answer without calling it again.
    ///
    /// Where there is no such service, as in the editor, it warns once and gives `None`.
    pub fn service<A: Field>(&mut self, name: &str, request: impl Field) -> Option<A> {
        let Some(answer) = self.link().call_service(name, &Encoded::new(&request)) else {
            panic!("`ctx.service` needs a newer Rekindle");
        };
        answer.0
    }
}
