//! Messages: sent in one tick, and delivered in the next.

use crate::failure::Failure;
use crate::state::entities::HandleDef;
use crate::state::layouts::LayoutId;
use rekindle_abi::*;
use rekindle_model::value::Value;
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::rc::Rc;

pub(crate) const MAX_MESSAGES_PER_TICK: usize = 1_000_000;
pub(crate) const MAX_BYTES_PER_TICK: usize = 64 << 20;

/// A topic or a named address.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Name(u32);

/// A topic at one address, or at all.
pub(crate) type Channel = (Name, Option<Name>);

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Mail {
    pub names: Vec<String>,
    pub by_text: BTreeMap<String, Name>,
    pub sent: Bag,
    /// This tick's.
    #[serde(skip)]
    pub arrived: Bag,
    /// The places in `arrived` of those to an entity or to all, sorted by topic and receiver.
    #[serde(skip)]
    by_receiver: OnceCell<Vec<(Name, Receiver, usize)>>,
    /// Of those, the ones that a coroutine has been able to read as some type.
    #[serde(skip)]
    pub readable: HashMap<(Name, Receiver, u32), Rc<Readable>>,
    /// The name that was last asked for. Every script of a behaviour sends the same.
    #[serde(skip)]
    recent: usize,
}

/// The index and generation of an entity, or `None` for all.
pub(crate) type Receiver = Option<(u32, u32)>;

#[derive(Default)]
pub(crate) struct Readable {
    pub places: Vec<usize>,
    /// The first that cannot be read, and what it carries.
    pub mismatch: Option<(usize, String)>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Bag {
    pub messages: Vec<Message>,
    #[serde(with = "serde_bytes")]
    pub payloads: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Message {
    #[serde(with = "HandleDef")]
    pub sender: RkEntity,
    pub to: To,
    pub topic: Name,
    pub payload: Payload,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum To {
    Entity(#[serde(with = "HandleDef")] RkEntity),
    /// A named address, or all.
    Channel(Option<Name>),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Payload {
    Encoded(LayoutId, Range<u32>),
    /// From outside the game, for each receiver to read as its own type.
    Untyped(Box<Value>),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Subscription {
    pub topic: Name,
    /// Without one, it is at its own entity.
    pub address: Option<Name>,
    pub layout: LayoutId,
}

impl Bag {
    pub(crate) fn payload(&self, range: &Range<u32>) -> &[u8] {
        &self.payloads[range.start as usize..range.end as usize]
    }
}

impl Subscription {
    pub(crate) fn channels(&self) -> [Channel; 2] {
        [(self.topic, None), (self.topic, self.address)]
    }
}

impl Mail {
    pub(crate) fn begin_tick(&mut self) {
        std::mem::swap(&mut self.sent, &mut self.arrived);
        self.sent.messages.clear();
        self.sent.payloads.clear();
        self.by_receiver.take();
        self.readable.clear();
    }

    /// `None` for the empty text.
    #[inline]
    pub(crate) fn name(&mut self, text: &str) -> Option<Name> {
        if self.names.get(self.recent).is_none_or(|recent| recent != text) {
            self.recent = self.look_up(text)?.0 as usize;
        }
        Some(Name(self.recent as u32))
    }

    fn look_up(&mut self, text: &str) -> Option<Name> {
        let known = self.by_text.get(text).copied();
        known.or_else(|| {
            let name = Name(self.names.len() as u32);
            self.names.push(Some(text).filter(|text| !text.is_empty())?.to_owned());
            Some(*self.by_text.entry(text.to_owned()).or_insert(name))
        })
    }

    #[inline]
    pub(crate) fn send(
        &mut self,
        sender: RkEntity,
        to: To,
        topic: &str,
        (layout, bytes): (LayoutId, &[u8]),
    ) -> Result<(), Failure> {
        let start = self.sent.payloads.len() as u32;
        self.sent.payloads.extend_from_slice(bytes);
        self.post(
            sender,
            to,
            topic,
            Payload::Encoded(layout, start..self.sent.payloads.len() as u32),
        )
    }

    #[inline(always)]
    pub(crate) fn post(
        &mut self,
        sender: RkEntity,
        to: To,
        topic: &str,
        payload: Payload,
    ) -> Result<(), Failure> {
        if self.sent.messages.len() == MAX_MESSAGES_PER_TICK
            || self.sent.payloads.len() > MAX_BYTES_PER_TICK
        {
            return Err(storm(topic));
        }
        let topic = self.name(topic);
        if let Some(topic) = topic {
            self.sent.messages.push(Message { sender, to, topic, payload });
        }
        Ok(())
    }

    /// The places of this tick's messages of a topic to one receiver, in order.
    pub(crate) fn arrived_for(
        &self,
        topic: Name,
        receiver: Receiver,
    ) -> impl Iterator<Item = usize> {
        let all = self.by_receiver.get_or_init(|| {
            let entry = |(place, message): (usize, &Message)| match message.to {
                To::Entity(it) => Some((message.topic, Some((it.index, it.generation)), place)),
                To::Channel(address) => address.is_none().then_some((message.topic, None, place)),
            };
            let mut all: Vec<_> =
                self.arrived.messages.iter().enumerate().filter_map(entry).collect();
            all.sort_unstable();
            all
        });
        let later = all[all.partition_point(|it| (it.0, it.1) < (topic, receiver))..].iter();
        later.take_while(move |it| (it.0, it.1) == (topic, receiver)).map(|it| it.2)
    }

    pub(crate) fn text(&self, name: Name) -> &str {
        &self.names[name.0 as usize]
    }
}

#[cold]
pub(crate) fn storm(topic: &str) -> Failure {
    Failure::Runaway(format!(
        "a message storm, last of `{topic}`: over {MAX_MESSAGES_PER_TICK} messages or {} MiB in one tick",
        MAX_BYTES_PER_TICK >> 20
    ))
}
