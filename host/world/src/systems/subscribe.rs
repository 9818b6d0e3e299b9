//! Which scripts hear which messages, and messages from outside the game.

use crate::boundary::hooks::Hook;
use crate::failure::Failure;
use crate::game::Game;
use crate::game::schedule::Target;
use crate::operation::OutsideMessage;
use crate::state::layouts::LayoutId;
use crate::state::mail::{Payload, Subscription, To};
use rekindle_abi::*;
use rekindle_model::presentation::Recipient;

impl Game {
    pub(crate) fn post_outside_message(
        &mut self,
        OutsideMessage { to, topic, payload }: &OutsideMessage,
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
    pub(crate) fn resubscribe(&mut self, targets: &[Target]) -> Result<(), Failure> {
        targets.iter().for_each(|target| self.unsubscribe(target));
        self.run_on(Hook::Subscribe, targets)
    }

    pub(crate) fn unsubscribe(&mut self, target: &Target) {
        let scripts = self.state.scripts[target.instance.entity.index as usize].iter_mut();
        let subscriptions = scripts
            .filter(|it| it.serial == target.turn.1)
            .flat_map(|it| it.subscriptions.drain(..));
        for channel in subscriptions.flat_map(|subscription| subscription.channels()) {
            self.schedule.subscribers.get_mut(&channel).map(|it| it.remove(&target.turn));
        }
    }

    pub(crate) fn subscribe(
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
        let subscription = Subscription { topic, address, layout };
        self.schedule.subscribe(&target, &subscription);

        script.subscriptions.push(subscription);
    }
}
