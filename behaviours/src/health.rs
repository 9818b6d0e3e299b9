use rekindle::prelude::*;

/// Gives back this much health.
pub const INCREASE: Topic<f32> = Topic::new("increase");
/// Takes this much health.
pub const DECREASE: Topic<f32> = Topic::new("decrease");
/// Gives back all health, also to the dead.
pub const REFILL: Topic = Topic::new("refill");
/// Takes all health.
pub const DIE: Topic = Topic::new("die");

/// What [`Health`] tells its entity, unless a designer has rewired it.
pub const HURT: Topic = Topic::new("hurt");
pub const DIED: Topic = Topic::new("died");

/// Hit points. Only the messages `increase`, `decrease`, `refill` and `die` change them.
#[behaviour]
pub struct Health {
    /// What it starts with.
    #[field(default = 100.0, range = 1.0..=1000.0)]
    pub full: f32,
    /// A named address at which it listens too, such as `enemies`.
    pub address: String,
    /// Sent to this entity when it loses health and lives.
    #[field(default = HURT)]
    pub on_hurt: Topic,
    /// Sent to this entity once, when none is left.
    #[field(default = DIED)]
    pub on_death: Topic,
    amount: f32,
}

impl Health {
    /// From 0 for dead to 1 for full.
    pub fn share(&self) -> f32 {
        self.amount / self.full
    }

    fn change(&mut self, ctx: &Ctx, by: f32) {
        if self.amount == 0.0 {
            return;
        }
        self.amount = (self.amount + by).min(self.full).max(0.0);
        if self.amount == 0.0 {
            ctx.notify(self.on_death, ());
        } else if by < 0.0 {
            ctx.notify(self.on_hurt, ());
        }
    }
}

impl Behaviour for Health {
    fn start(&mut self, _: &mut Ctx) {
        self.amount = self.full;
    }

    fn subscribe(&self, subscriptions: &mut Subscriptions) {
        subscriptions.to(INCREASE).to(DECREASE).to(REFILL).to(DIE);
        if !self.address.is_empty() {
            let at = &self.address;
            subscriptions.at(at, INCREASE).at(at, DECREASE).at(at, REFILL).at(at, DIE);
        }
    }

    fn message(&mut self, ctx: &mut Ctx, message: &Message) {
        if let Some(amount) = message.read(INCREASE) {
            self.change(ctx, amount.max(0.0));
        } else if let Some(amount) = message.read(DECREASE) {
            self.change(ctx, -amount.max(0.0));
        } else if message.is(DIE) {
            self.change(ctx, -self.amount);
        } else if message.is(REFILL) {
            self.amount = self.full;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rekindle_test::TestWorld;

    #[test]
    fn health_stays_between_dead_and_full_and_only_a_refill_revives() {
        let mut world = TestWorld::new();
        let hero = world.spawn_with::<Health>(Vec3::ZERO);
        for (topic, amount, left) in [
            (DECREASE, 30.0, 0.7),
            (INCREASE, 500.0, 1.0),
            (DECREASE, 500.0, 0.0),
            (INCREASE, 5.0, 0.0),
        ] {
            world.run(|ctx| ctx.send(hero, topic, amount));
            world.step(1);
            assert_eq!(world.get::<Health>(hero).share(), left);
        }
        world.run(|ctx| ctx.send(hero, REFILL, ()));
        world.step(1);
        assert_eq!(world.get::<Health>(hero).share(), 1.0);
    }
}
