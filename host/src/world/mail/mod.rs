//! Messages: sent in one tick, and delivered in the next.

mod deliver;

use super::World;
use super::entities::HandleDef;
use super::layouts::LayoutId;
use super::schedule::Target;
use crate::library::Failure;
use crate::presentation::Recipient;
use crate::value::Value;
use rekindle_abi::*;
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

const MAX_MESSAGES_PER_TICK: usize = 1_000_000;
const MAX_BYTES_PER_TICK: usize = 64 << 20;

/// A topic or a named address.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Name(u32);

/// A topic at one address, or at all.
pub(super) type Channel = (Name, Option<Name>);

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Mail {
    names: Vec<String>,
    by_text: BTreeMap<String, Name>,
    sent: Bag,
    /// This tick's.
    #[serde(skip)]
    arrived: Bag,
    /// The places in `arrived` of those to each entity. The unset handle has the broadcasts.
    #[serde(skip)]
    by_receiver: OnceCell<HashMap<RkEntity, Vec<usize>>>,
}

#[derive(Default, Serialize, Deserialize)]
struct Bag {
    messages: Vec<Message>,
    #[serde(with = "serde_bytes")]
    payloads: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct Message {
    #[serde(with = "HandleDef")]
    sender: RkEntity,
    to: To,
    topic: Name,
    payload: Payload,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum To {
    Entity(#[serde(with = "HandleDef")] RkEntity),
    /// A named address, or all.
    Channel(Option<Name>),
}

#[derive(Serialize, Deserialize)]
enum Payload {
    Encoded(LayoutId, Range<usize>),
    /// From outside the game, for each receiver to read as its own type.
    Untyped(Box<Value>),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Subscription {
    topic: Name,
    /// Without one, it is at its own entity.
    address: Option<Name>,
    layout: LayoutId,
}

/// A message from outside the game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Letter {
    /// Where it goes.
    pub to: Recipient,
    /// Its topic.
    pub topic: String,
    /// What it carries; `Null` for nothing.
    pub payload: Value,
}

impl Subscription {
    pub(super) fn channels(&self) -> [Channel; 2] {
        [(self.topic, None), (self.topic, self.address)]
    }

    fn hears(&self, message: &Message) -> bool {
        self.topic == message.topic
            && match message.to {
                To::Entity(_) => self.address.is_none(),
                To::Channel(address) => address.is_none() || address == self.address,
            }
    }
}

impl Mail {
    pub(super) fn begin_tick(&mut self) {
        std::mem::swap(&mut self.sent, &mut self.arrived);
        self.sent.messages.clear();
        self.sent.payloads.clear();
        self.by_receiver.take();
    }

    /// `None` for the empty text.
    pub(super) fn name(&mut self, text: &str) -> Option<Name> {
        let known = self.by_text.get(text).copied();
        known.or_else(|| {
            let name = Name(self.names.len() as u32);
            self.names.push(Some(text).filter(|text| !text.is_empty())?.to_owned());
            Some(*self.by_text.entry(text.to_owned()).or_insert(name))
        })
    }

    pub(super) fn send(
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

    fn post(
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
    fn arrived_for(&self, entity: RkEntity) -> Vec<usize> {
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

    pub(super) fn has_arrivals(&self) -> bool {
        !self.arrived.messages.is_empty()
    }

    pub(super) fn has_arrivals_for(&self, entity: RkEntity) -> bool {
        !self.arrived_for(entity).is_empty()
    }

    fn text(&self, name: Name) -> &str {
        &self.names[name.0 as usize]
    }
}

fn storm(topic: &str) -> Failure {
    Failure::runaway(format!(
        "a message storm, last of `{topic}`: over {MAX_MESSAGES_PER_TICK} messages or {} MiB in one tick",
        MAX_BYTES_PER_TICK >> 20
    ))
}

impl World {
    pub(super) fn post_letter(
        &mut self,
        Letter { to, topic, payload }: &Letter,
    ) -> Result<(), Failure> {
        let to = match to {
            Recipient::Entity(id) => {
                To::Entity(self.state.entities.handle(self.state.entities.find(id)?))
            }
            Recipient::Address(name) => To::Channel(self.state.mail.name(name)),
            Recipient::All => To::Channel(None),
        };
        self.state.mail.post(
            RkEntity::default(),
            to,
            topic,
            Payload::Untyped(payload.clone().into()),
        )
    }

    /// Has scripts say afresh what they want to hear.
    pub(super) fn resubscribe(&mut self, targets: &[Target]) -> Result<(), Failure> {
        targets.iter().for_each(|target| self.unsubscribe(target));
        self.run_on(RK_HOOK_SUBSCRIBE, targets)
    }

    pub(super) fn unsubscribe(&mut self, target: &Target) {
        let scripts = self.state.scripts[target.instance.entity.index as usize].iter_mut();
        let subscriptions = scripts
            .filter(|it| it.serial == target.turn.1)
            .flat_map(|it| it.subscriptions.drain(..));
        for channel in subscriptions.flat_map(|subscription| subscription.channels()) {
            self.schedule.subscribers.get_mut(&channel).map(|it| it.remove(&target.turn));
        }
    }

    pub(super) fn subscribe(
        &mut self,
        entity: usize,
        script: usize,
        (address, topic): (&str, &str),
        layout: LayoutId,
    ) {
        let (address, topic) = (self.state.mail.name(address), self.state.mail.name(topic));
        let script = &mut self.state.scripts[entity][script];
        let target = self.schedule.target(self.state.entities.handle(entity), script);
        let Some((topic, target)) = topic.zip(target) else { return };
        for channel in
            script.subscriptions.push_mut(Subscription { topic, address, layout }).channels()
        {
            self.schedule.subscribers.entry(channel).or_default().insert(target.turn, entity);
        }
    }
}
