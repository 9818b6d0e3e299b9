//! Uses what release 2 added to the SDK, and asserts what it does.

use rekindle::prelude::*;
rekindle::export!();

mod art;
mod physics;
mod shell;

/// What has happened, in order.
#[global]
pub struct Seen {
    pub events: Vec<String>,
}

pub fn note(ctx: &mut Ctx, event: &str) {
    let events = &mut ctx.global_mut::<Seen>().events;
    if !events.iter().any(|it| it == event) {
        events.push(event.into());
    }
}

pub trait Gun {
    fn fire(&mut self);
    fn rounds(&self) -> u32;
}

#[behaviour(implements = Gun)]
pub struct Rifle {
    #[field(default = 30)]
    pub rounds: u32,
}

impl Behaviour for Rifle {}

impl Gun for Rifle {
    fn fire(&mut self) {
        self.rounds -= 1;
    }

    fn rounds(&self) -> u32 {
        self.rounds
    }
}

#[behaviour]
pub struct Soldier {
    pub gun: Ref<dyn Gun>,
    /// The tick to panic in.
    pub doom: Option<u64>,
    pub best: Option<u32>,
}

impl Behaviour for Soldier {
    fn update(&mut self, ctx: &mut Ctx, _: f32) {
        assert!(self.doom != Some(ctx.frame()), "doomed");
        if ctx.frame() == 2 {
            let gun = ctx.first::<dyn Gun>().unwrap();
            assert!(ctx.has::<dyn Gun>(gun) && ctx.all::<dyn Gun>() == [gun]);
            ctx.with(self.gun, |gun: &mut dyn Gun, _| gun.fire());
            assert_eq!(ctx.get::<dyn Gun>(self.gun).map(Gun::rounds), Some(4));
            note(ctx, "fired");
        }
        if ctx.input().pressed(Key::H) {
            self.best = ctx.service("high score", "level 1".to_owned());
        }
    }
}

#[cfg(test)]
mod embedding;

#[cfg(test)]
mod tests {
    use super::*;
    use rekindle::Animator;
    use rekindle_test::{TestSetup, TestWorld};

    #[test]
    fn a_test_world_plays_a_scene() {
        let setup = TestSetup::new().seed(7).file("assets/note.txt", "hello");
        let setup = setup.service("high score", |level: String| level.len() as u32);
        let mut world = setup.load("scenes/main.toml");
        let (soldier, rifle) = (world.find("soldier"), world.find("rifle"));
        world.tap(Key::H);
        world.step(3);
        world.reload();
        assert_eq!(world.get::<Soldier>(soldier).best, Some(7));
        world.with(rifle, |rifle: &mut Rifle, _| rifle.rounds += 2);
        assert_eq!(world.get::<Rifle>(rifle).rounds, 6);
        assert!(world.run(|ctx| ctx.text("assets/note.txt").is_some()));
        assert!(world.global::<Seen>().events.contains(&"fired".into()));
        assert_eq!(world.component::<Animator>(world.find("hero")).clip, "run");
        assert!(world.hud_texts().contains(&"Options"));

        world.click("Name");
        world.type_text("Ada");
        world.press(Key::A);
        world.release(Key::A);
        world.set_input(Pad::LeftStick, Vec2::ZERO);
        world.step(1);
        assert_eq!(world.get::<shell::Shell>(world.find("shell")).name, "Ada");
        assert_eq!(world.focused(), Some("Name"));
        world.click("Quit");
        assert!(world.has_quit() && world.frame() > 4);
        assert!(world.warnings().is_empty() && world.logs().is_empty());
    }

    #[test]
    fn a_test_world_may_be_empty_or_written_out() {
        let mut world = TestWorld::new();
        let rifle = world.spawn_with::<Rifle>(Vec3::X);
        assert!(world.is_alive(rifle) && world.position(rifle) == Vec3::X);
        let text = "[[entity]]\nid = 'a'\nscale = [2, 2, 2]\n";
        for world in [TestWorld::from_scene(text), TestSetup::new().scene(text)] {
            assert_eq!(world.world_transform(world.find("a")).scale.x, 2.0);
        }
    }
}
