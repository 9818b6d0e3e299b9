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

pub(crate) const MAX_MESSAGES_PER_TICK: usize = 1_000_000;
pub(crate) const MAX_BYTES_PER_TICK: usize = 64 << 20;

/// A topic or a named address.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
    /// The places in `arrived` of those to each entity. The unset handle has the broadcasts.
    #[serde(skip)]
    pub by_receiver: OnceCell<HashMap<RkEntity, Vec<usize>>>,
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
    Encoded(LayoutId, Range<usize>),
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

impl Subscription {
    pub(crate) fn channels(&self) -> [Channel; 2] {
        [(self.topic, None), (self.topic, self.address)]
    }

    pub(crate) fn hears(&self, message: &Message) -> bool {
        self.topic == message.topic
            && match message.to {
                To::Entity(_) => self.address.is_none(),
                To::Channel(address) => address.is_none() || address == self.address,
            }
    }
}

impl Mail {
    pub(crate) fn begin_tick(&mut self) {
        std::mem::swap(&mut self.sent, &mut self.arrived);
        self.sent.messages.clear();
        self.sent.payloads.clear();
        self.by_receiver.take();
    }

    /// `None` for the empty text.
    pub(crate) fn name(&mut self, text: &str) -> Option<Name> {
        let known = self.by_text.get(text).copied();
        known.or_else(|| {
            let name = Name(self.names.len() as u32);
            self.names.push(Some(text).filter(|text| !text.is_empty())?.to_owned());
            Some(*self.by_text.entry(text.to_owned()).or_insert(name))
        })
    }

    pub(crate) fn send(
        &mut self,
        sender: RkEntity,
        to: To,
        topic: &str,
        (layout, bytes): (LayoutId, &[u8]),
    ) -> Result<(), Failure> {
        let start = self.sent.payloads.len();
        self.sent.payloads.extend_from_slice(bytes);
        self.post(sender, to, topic, Payload::Encoded(layout, start..start + bytes.len()))
    }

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
        self.sent.messages.extend(topic.map(|topic| Message { sender, to, topic, payload }));
        Ok(())
    }

    /// The places of this tick's messages to an entity or to all, in order.
    pub(crate) fn arrived_for(&self, entity: RkEntity) -> Vec<usize> {
        let by_receiver = self.by_receiver.get_or_init(|| {
            let mut by_receiver: HashMap<RkEntity, Vec<usize>> = HashMap::new();
            for (place, message) in self.arrived.messages.iter().enumerate() {
                match message.to {
                    To::Entity(entity) if entity.generation != 0 => {
                        by_receiver.entry(entity).or_default().push(place)
                    }
                    To::Channel(None) => {
                        by_receiver.entry(RkEntity::default()).or_default().push(place)
                    }
                    _ => {}
                }
            }
            by_receiver
        });
        let lists = [entity, RkEntity::default()].into_iter().filter_map(|it| by_receiver.get(&it));
        let mut places: Vec<usize> = lists.flatten().copied().collect();
        places.sort_unstable();
        places
    }

    pub(crate) fn has_arrivals(&self) -> bool {
        !self.arrived.messages.is_empty()
    }

    pub(crate) fn has_arrivals_for(&self, entity: RkEntity) -> bool {
        !self.arrived_for(entity).is_empty()
    }

    pub(crate) fn text(&self, name: Name) -> &str {
        &self.names[name.0 as usize]
    }
}

pub(crate) fn storm(topic: &str) -> Failure {
    Failure::Runaway(format!(
        "a message storm, last of `{topic}`: over {MAX_MESSAGES_PER_TICK} messages or {} MiB in one tick",
        MAX_BYTES_PER_TICK >> 20
    ))
}
