use crate::export::{Encoded, Of};
use crate::field::Reader;
use crate::handle::handle_traits;
use crate::{Ctx, Entity, Field, Ref};
use std::any::type_name;
use std::marker::PhantomData;

/// The name of a sort of message, with the type that it carries. As a field it lets a designer
/// rewire an event, and takes `#[field(default = "died")]`. An unset one sends and hears nothing.
pub struct Topic<T = ()>(&'static str, PhantomData<fn() -> T>);

handle_traits!(Topic, "");

impl<T> Topic<T> {
    /// The topic of this name.
    pub const fn new(name: &'static str) -> Self {
        Self(name, PhantomData)
    }

    /// Its name, which is empty if it is unset.
    pub const fn name(self) -> &'static str {
        self.0
    }
}

impl<T> From<&'static str> for Topic<T> {
    fn from(name: &'static str) -> Self {
        Self::new(name)
    }
}

/// Where a message goes: an [`Entity`], a [`Ref`], or a name that scripts subscribe at.
#[derive(Clone, Copy, Debug)]
pub struct Address<'a>(Entity, &'a str);

impl From<Entity> for Address<'_> {
    fn from(entity: Entity) -> Self {
        Self(entity, "")
    }
}

impl<T> From<Ref<T>> for Address<'_> {
    fn from(reference: Ref<T>) -> Self {
        reference.entity().into()
    }
}

impl<'a> From<&'a str> for Address<'a> {
    fn from(name: &'a str) -> Self {
        Self(Entity::NONE, name)
    }
}

impl<'a> From<&'a String> for Address<'a> {
    fn from(name: &'a String) -> Self {
        name.as_str().into()
    }
}

/// What [`Behaviour::subscribe`](crate::Behaviour::subscribe) fills in.
pub struct Subscriptions<'a>(&'a Ctx);

impl<'a> Subscriptions<'a> {
    pub(crate) fn new(ctx: &'a Ctx) -> Self {
        Self(ctx)
    }

    /// Hears `topic` when it is sent to this entity, or broadcast.
    pub fn to<T: Field>(&mut self, topic: Topic<T>) -> &mut Self {
        self.at("", topic)
    }

    /// Hears `topic` when it is sent to the named address, or broadcast. Any number of scripts may
    /// share an address. The empty one is this entity.
    pub fn at<T: Field>(&mut self, address: &str, topic: Topic<T>) -> &mut Self {
        let Self(ctx) = self;
        ctx.link().subscribe(
            ctx.entity(),
            ctx.call.behaviour(),
            address,
            topic.0,
            Of::field::<T>(),
        );
        self
    }
}

/// What [`Behaviour::message`](crate::Behaviour::message) is given.
pub struct Message<'a> {
    topic: &'a [u8],
    sender: Entity,
    type_name: &'a [u8],
    payload: &'a [u8],
}

impl<'a> Message<'a> {
    pub(crate) fn new(
        topic: &'a [u8],
        sender: Entity,
        type_name: &'a [u8],
        payload: &'a [u8],
    ) -> Self {
        Self { topic, sender, type_name, payload }
    }

    /// The payload, if the message is of this topic.
    pub fn read<T: Field>(&self, topic: Topic<T>) -> Option<T> {
        self.is(topic).then(|| Reader::decode(self.payload))?
    }

    /// Whether the message is of this topic.
    pub fn is<T: Field>(&self, topic: Topic<T>) -> bool {
        self.topic == topic.0.as_bytes() && self.type_name == type_name::<T>().as_bytes()
    }

    /// Who sent it. That entity may be gone by now, and is unset if it came from outside the game.
    pub fn sender(&self) -> Entity {
        self.sender
    }
}

/// # Messages
///
/// They arrive in the next tick, before `update`, in the order that they were sent.
impl Ctx {
    /// Sends to the scripts of an entity, or to those at a named address.
    pub fn send<'a, T: Field>(&self, to: impl Into<Address<'a>>, topic: Topic<T>, payload: T) {
        match to.into() {
            Address(entity, "") => {
                self.link().send(self.entity(), entity, topic.0, &Encoded::new(&payload))
            }
            Address(_, name) => {
                self.link().publish(self.entity(), name, topic.0, &Encoded::new(&payload))
            }
        }
        self.link().unwind_if_faulted();
    }

    /// Sends to the scripts of this entity.
    pub fn notify<T: Field>(&self, topic: Topic<T>, payload: T) {
        self.send(self.entity(), topic, payload);
    }

    /// Sends to every script that has subscribed to the topic, at any address.
    pub fn broadcast<T: Field>(&self, topic: Topic<T>, payload: T) {
        self.link().publish(self.entity(), "", topic.0, &Encoded::new(&payload));
        self.link().unwind_if_faulted();
    }
}
