//! Whose commands the session is carrying out.

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Author {
    #[default]
    User,
    /// A chunk of Lua at the console. All its edits are one undo step, under this gesture.
    Console(u64),
    Mod,
    /// A mod that starts again after a rewind, and must leave the tick gone on from as it was.
    RestartedMod,
}

impl Author {
    pub(crate) fn gesture(self) -> Option<u64> {
        if let Self::Console(gesture) = self { Some(gesture) } else { None }
    }

    pub(crate) fn is_mod(self) -> bool {
        matches!(self, Self::Mod | Self::RestartedMod)
    }
}
