//! The fields whose changes are being noted. There are none unless someone has asked.

use crate::report::Pin;
use crate::writes::{Watched, Writer};
use rekindle_abi::RkEntity;

#[derive(Default)]
pub(crate) struct Watches {
    pub all: Vec<Watch>,
    /// Who is at work, outside the hooks.
    pub writer: Writer,
    /// Room for a field's bytes.
    pub scratch: Vec<u8>,
    /// The ids of the dead senders of this tick's messages, whose slots a hook may fill.
    pub dead_senders: Vec<(RkEntity, String)>,
}

pub(crate) struct Watch {
    pub pin: Pin,
    /// Where the field was last found.
    pub place: Option<Place>,
    /// Its encoding then. Comparing that is far cheaper than reading its value.
    pub bytes: Vec<u8>,
    /// Whether the running hook has been given a script of its entity.
    pub is_exposed: bool,
    pub seen: Watched,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Place {
    pub entity: usize,
    pub serial: u64,
    pub holder: Holder,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holder {
    Transform,
    Properties,
    /// By its place among the slots.
    BuiltIn(usize),
    /// An orphan has no `field`.
    Script {
        position: usize,
        serial: u64,
        field: Option<usize>,
    },
}

impl Watches {
    #[inline]
    pub(crate) fn expose(&mut self, entity: usize) {
        self.all
            .iter_mut()
            .for_each(|it| it.is_exposed |= it.place.is_some_and(|it| it.entity == entity));
    }
}
