//! Hands this tick's messages to scripts and coroutines, each as the type that it expects.

use crate::failure::Failure;
use crate::game::Game;
use crate::game::schedule::Target;
use crate::report::Effect;
use crate::state::State;
use crate::state::layouts::{LayoutId, Loss};
use crate::state::mail::{MAX_MESSAGES_PER_TICK, Message, Name, Payload, Readable, Receiver};
use crate::state::mail::{Subscription, To, storm};
use rekindle_abi::*;
use rekindle_model::presentation::{Delivered, Recipient, Traffic};
use rekindle_model::schema::Precision;
use rekindle_model::value::Value;
use std::borrow::Cow;
use std::rc::Rc;

/// How many of a tick's messages a front end is shown.
const MAX_SHOWN: usize = 50;
/// About this many deliveries are made at once, so that their events stay in the processor's cache.
const ROUND: usize = 256;

/// How far a tick's deliveries have come, and those that are next.
#[derive(Default)]
struct Round {
    next: usize,
    delivered: usize,
    targets: Vec<Target>,
    events: Vec<RkMessage>,
    /// The events point into these, and into this tick's bag.
    converted: Vec<Vec<u8>>,
    receivers: Vec<(Target, LayoutId)>,
    /// How many of those each message has.
    counts: Vec<usize>,
    shown: Vec<Delivered>,
    warnings: Vec<(usize, String)>,
}

impl Game {
    pub(crate) fn deliver_messages(&mut self) -> Result<(), Failure> {
        let (count, mut round) = (self.state.mail.arrived.messages.len(), Round::default());
        round.targets.reserve(count.min(ROUND));
        round.events.reserve(count.min(ROUND));
        round.receivers.reserve(count.min(ROUND));
        round.counts.reserve(count.min(ROUND));
        while round.next < count {
            self.gather(&mut round)?;
            round
                .warnings
                .drain(..)
                .for_each(|(entity, it)| self.warn_once_about(Some(entity), it));
            // SAFETY: hooks add to `sent`, never to this tick's bag, and no name is ever removed.
            #[expect(unsafe_code, reason = "the events point into the game that the hooks change")]
            unsafe { self.run_messages(&round.targets, &round.events) }?;
        }
        if !round.shown.is_empty() {
            let (frame, more) = (self.state.clock.frame, count - round.shown.len());
            self.effects.push(Effect::Traffic(Traffic { frame, messages: round.shown, more }));
        }
        Ok(())
    }

    /// Lists the deliveries of the next few messages. No message hook changes who hears what.
    fn gather(&self, round: &mut Round) -> Result<(), Failure> {
        let Round {
            next,
            delivered,
            targets,
            events,
            converted,
            receivers,
            counts,
            shown,
            warnings,
        } = round;
        targets.clear();
        events.clear();
        converted.clear();
        receivers.clear();
        counts.clear();
        let mail = &self.state.mail;
        let waiting = &mail.arrived.messages[*next..];
        // In a loop of its own, the processor can wait for the memory of several receivers at once.
        for message in waiting.iter().take(ROUND) {
            let before = receivers.len();
            self.list_receivers(message, receivers);
            counts.push(receivers.len() - before);
            if receivers.len() >= ROUND {
                break;
            }
        }
        let mut receivers = receivers.iter();
        for (message, &count) in waiting.iter().zip(&*counts) {
            let before = targets.len();
            for &(target, layout) in receivers.by_ref().take(count) {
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
            (*next, *delivered) = (*next + 1, *delivered + targets.len() - before);
            if *delivered > MAX_MESSAGES_PER_TICK {
                self.blame(self.state.entities.slot(message.sender));
                return Err(storm(mail.text(message.topic)));
            }
            if self.is_watched && shown.len() < MAX_SHOWN {
                shown.push(self.describe_message(message, targets.len() - before));
            }
        }
        Ok(())
    }

    /// Adds the running scripts that hear a message, in their turns, each with the type that it expects.
    fn list_receivers(&self, message: &Message, receivers: &mut Vec<(Target, LayoutId)>) {
        let (State { scripts, entities, .. }, before) = (&self.state, receivers.len());
        match message.to {
            To::Entity(entity) => {
                let Some(slot) = entities.slot(entity) else { return };
                for script in scripts[slot].iter().filter(|it| it.is_running) {
                    let is_meant =
                        |it: &&Subscription| it.topic == message.topic && it.address.is_none();
                    if let Some(subscription) = script.subscriptions.iter().find(is_meant)
                        && let Some(target) = self.schedule.target(entity, script)
                    {
                        receivers.push((target, subscription.layout));
                    }
                }
                receivers[before..].sort_unstable_by_key(|(target, _)| target.turn);
            }
            To::Channel(address) => {
                let subscribers = self.schedule.subscribers.get(&(message.topic, address));
                for (&(_, serial), &(entity, layout)) in subscribers.into_iter().flatten() {
                    let script =
                        scripts[entity].iter().find(|it| it.serial == serial && it.is_running);
                    let target =
                        script.and_then(|it| self.schedule.target(entities.handle(entity), it));
                    receivers.extend(target.zip(Some(layout)));
                }
            }
        }
    }

    /// The error says what the payload is instead.
    #[inline(always)]
    fn payload_as(&self, message: &Message, wanted: LayoutId) -> Result<Cow<'_, [u8]>, String> {
        let (layouts, entities) = (&self.state.layouts, &self.state.entities);
        match &message.payload {
            Payload::Untyped(value) => layouts[wanted]
                .encode(value, entities, Loss::Refused)
                .map(Cow::Owned)
                .map_err(|_| value.brief()),
            Payload::Encoded(layout, range) => {
                let bytes = self.state.mail.arrived.payload(range);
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
    pub(crate) fn heard(
        &mut self,
        entity: usize,
        topic: &str,
        layout: LayoutId,
        index: usize,
    ) -> Option<Vec<u8>> {
        let (topic, handle) =
            (*self.state.mail.by_text.get(topic)?, self.state.entities.handle(entity));
        let lists = [Some((handle.index, handle.generation)), None]
            .map(|receiver| self.readable(topic, receiver, layout));
        for (place, what) in lists.iter().filter_map(|it| it.mismatch.as_ref()) {
            let message = &self.state.mail.arrived.messages[*place];
            self.warn_once_about(
                Some(entity),
                self.complaint(message, what, "a coroutine", entity, layout),
            );
        }
        let place = nth_of_both(&lists[0].places, &lists[1].places, index)?;
        self.payload_as(&self.state.mail.arrived.messages[place], layout).ok().map(Cow::into_owned)
    }

    fn readable(&mut self, topic: Name, receiver: Receiver, layout: LayoutId) -> Rc<Readable> {
        let (mail, key) = (&self.state.mail, (topic, receiver, layout.0));
        if let Some(known) = mail.readable.get(&key) {
            return Rc::clone(known);
        }
        let mut readable = Readable::default();
        for place in mail.arrived_for(topic, receiver) {
            match self.payload_as(&mail.arrived.messages[place], layout) {
                Ok(_) => readable.places.push(place),
                Err(what) => _ = readable.mismatch.get_or_insert((place, what)),
            }
        }
        Rc::clone(self.state.mail.readable.entry(key).or_insert(readable.into()))
    }

    fn mismatch(
        &self,
        message: &Message,
        what: &str,
        target: &Target,
        wanted: LayoutId,
    ) -> (usize, String) {
        let (entity, behaviour) =
            (target.instance.entity.index as usize, &self.code.schema.behaviours[target.behaviour]);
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

    /// This tick's messages of some topics, whoever they were for.
    pub(crate) fn arrivals_of(&self, topics: &[String]) -> Vec<Delivered> {
        let mail = &self.state.mail;
        let wanted = mail
            .arrived
            .messages
            .iter()
            .filter(|it| topics.iter().any(|topic| topic == mail.text(it.topic)));
        wanted.map(|message| self.describe_message(message, 0)).collect()
    }

    fn describe_message(&self, message: &Message, receivers: usize) -> Delivered {
        let (mail, entities) = (&self.state.mail, &self.state.entities);
        let id_of = |entity| entities.remembered(entity).map(|node| node.id.to_string());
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
                    .decode(mail.arrived.payload(range), entities, Precision::Readable)
                    .unwrap_or(Value::Null),
            },
            receivers,
        }
    }
}

/// The item at `index` of two sorted lists, were they merged. No item is in both.
fn nth_of_both(first: &[usize], second: &[usize], index: usize) -> Option<usize> {
    let within = |own: &[usize], other: &[usize]| {
        let rank = |item: &usize| {
            own.partition_point(|it| it < item) + other.partition_point(|it| it < item)
        };
        own.binary_search_by_key(&index, rank).ok().map(|position| own[position])
    };
    within(first, second).or_else(|| within(second, first))
}
