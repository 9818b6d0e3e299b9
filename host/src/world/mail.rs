//! Messages: sent in one tick, and delivered in the next.

use super::entities::HandleDef;
use super::layouts::{LayoutId, Loss};
use super::schedule::Target;
use super::{Effect, World};
use crate::library::Failure;
use crate::presentation::{Delivered, Recipient, Traffic};
use crate::schema::Precision;
use crate::value::Value;
use rekindle_abi::*;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

const MAX_MESSAGES_PER_TICK: usize = 1_000_000;
const MAX_BYTES_PER_TICK: usize = 64 << 20;
/// How many of a tick's messages a front end is shown.
const MAX_SHOWN: usize = 50;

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

    pub(super) fn deliver_messages(&mut self) -> Result<(), Failure> {
        let (mut targets, mut events, mut shown) = (Vec::new(), Vec::new(), Vec::new());
        // The events point into these, and into this tick's bag.
        let (mut converted, mut receivers) = (Vec::new(), Vec::new());
        let (mail, mut warnings) = (&self.state.mail, Vec::new());
        for message in &mail.arrived.messages {
            let before = targets.len();
            self.list_receivers(message, &mut receivers);
            for &(target, layout) in &receivers {
                let payload = match self.payload_as(message, layout) {
                    Ok(Cow::Borrowed(bytes)) => bytes,
                    Ok(Cow::Owned(bytes)) => converted.push_mut(bytes),
                    Err(what) => {
                        warnings.extend(
                            (warnings.len() < MAX_SHOWN)
                                .then(|| self.mismatch(message, &what, &target, layout)),
                        );
                        continue;
                    }
                };
                targets.push(target);
                events.push(RkMessage {
                    topic: RkStr::text(mail.text(message.topic)),
                    sender: message.sender,
                    type_name: RkStr::text(&self.state.layouts[layout].name),
                    payload: RkBytes::new(payload),
                });
            }
            if targets.len() > MAX_MESSAGES_PER_TICK {
                return Err(storm(mail.text(message.topic)));
            }
            if self.is_watched && shown.len() < MAX_SHOWN {
                shown.push(self.describe_message(message, targets.len() - before));
            }
        }
        if !shown.is_empty() {
            let (frame, more) = (self.state.clock.frame, mail.arrived.messages.len() - shown.len());
            self.effects.push(Effect::Traffic(Traffic { frame, messages: shown, more }));
        }
        warnings
            .into_iter()
            .for_each(|(entity, warning)| self.warn_once_about(Some(entity), warning));
        self.run_with_events(RK_HOOK_MESSAGE, &targets, &events)
    }

    /// The running scripts that hear a message, in their turns, each with the type that it expects.
    fn list_receivers(&self, message: &Message, receivers: &mut Vec<(Target, LayoutId)>) {
        receivers.clear();
        let mut offer = |entity: usize, serial: Option<u64>| {
            let scripts = self.state.scripts[entity].iter();
            for script in scripts
                .filter(|it| it.is_running && serial.is_none_or(|serial| it.serial == serial))
            {
                let layout =
                    script.subscriptions.iter().find(|it| it.hears(message)).map(|it| it.layout);
                receivers.extend(
                    self.schedule.target(self.state.entities.handle(entity), script).zip(layout),
                );
            }
        };
        match message.to {
            To::Entity(entity) => {
                self.state.entities.slot(entity).into_iter().for_each(|it| offer(it, None))
            }
            To::Channel(address) => {
                let subscribers = self.schedule.subscribers.get(&(message.topic, address));
                subscribers
                    .into_iter()
                    .flatten()
                    .for_each(|(turn, &entity)| offer(entity, Some(turn.1)));
            }
        }
        receivers.sort_unstable_by_key(|(target, _)| target.turn);
    }

    /// The error says what the payload is instead.
    fn payload_as(&self, message: &Message, wanted: LayoutId) -> Result<Cow<'_, [u8]>, String> {
        let (layouts, entities) = (&self.state.layouts, &self.state.entities);
        match &message.payload {
            Payload::Untyped(value) => layouts[wanted]
                .encode(value, entities, Loss::Refused)
                .map(Cow::Owned)
                .map_err(|_| value.brief()),
            Payload::Encoded(layout, range) => {
                let bytes = &self.state.mail.arrived.payloads[range.clone()];
                if *layout == wanted {
                    return Ok(Cow::Borrowed(bytes));
                }
                // One name with two layouts is a type that a reload has changed.
                let name = &layouts[*layout].name;
                let converted = (*name == layouts[wanted].name)
                    .then(|| layouts.convert((*layout, bytes), wanted, entities));
                converted.and_then(Result::ok).map(Cow::Owned).ok_or_else(|| format!("a `{name}`"))
            }
        }
    }

    /// The payload of this tick's message at `index` among those that a coroutine would take.
    pub(super) fn heard(
        &mut self,
        entity: usize,
        topic: &str,
        layout: LayoutId,
        index: usize,
    ) -> Option<Vec<u8>> {
        let (mail, mut warning) = (&self.state.mail, None);
        let places = mail.arrived_for(self.state.entities.handle(entity));
        let messages = places.into_iter().map(|place| &mail.arrived.messages[place]);
        let mut payloads =
            messages.filter(|it| mail.text(it.topic) == topic).filter_map(|message| {
                let complain = |what: String| {
                    warning = Some(self.complaint(message, &what, "a coroutine", entity, layout))
                };
                self.payload_as(message, layout).map_err(complain).ok()
            });
        let payload = payloads.nth(index).map(Cow::into_owned);
        warning.into_iter().for_each(|warning| self.warn_once_about(Some(entity), warning));
        payload
    }

    fn mismatch(
        &self,
        message: &Message,
        what: &str,
        target: &Target,
        wanted: LayoutId,
    ) -> (usize, String) {
        let (entity, behaviour) = (
            target.instance.entity.index as usize,
            &self.library.schema.behaviours[target.behaviour],
        );
        (entity, self.complaint(message, what, &behaviour.name, entity, wanted))
    }

    fn complaint(
        &self,
        message: &Message,
        what: &str,
        receiver: &str,
        entity: usize,
        wanted: LayoutId,
    ) -> String {
        let entities = &self.state.entities;
        let sender = match entities.remembered(message.sender) {
            Some(node) => format!("`{}`", node.label()),
            None if message.sender.generation == 0 => "the editor".into(),
            None => "an entity that is gone".into(),
        };
        format!(
            "{sender} sent `{}` with {what}, but {receiver} on `{}` expects a `{}`, and does not get it",
            self.state.mail.text(message.topic),
            entities.nodes[entity].label(),
            self.state.layouts[wanted].name,
        )
    }

    fn describe_message(&self, message: &Message, receivers: usize) -> Delivered {
        let (mail, entities) = (&self.state.mail, &self.state.entities);
        let id_of = |entity| entities.remembered(entity).map(|node| node.id.clone());
        Delivered {
            topic: mail.text(message.topic).to_owned(),
            sender: id_of(message.sender),
            to: match message.to {
                To::Entity(entity) => Recipient::Entity(id_of(entity).unwrap_or_default()),
                To::Channel(address) => {
                    address.map_or(Recipient::All, |it| Recipient::Address(mail.text(it).into()))
                }
            },
            payload: match &message.payload {
                Payload::Untyped(value) => (**value).clone(),
                Payload::Encoded(layout, range) => self.state.layouts[*layout]
                    .decode(&mail.arrived.payloads[range.clone()], entities, Precision::Readable)
                    .unwrap_or(Value::Null),
            },
            receivers,
        }
    }
}
