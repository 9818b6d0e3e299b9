//! Many small set-ups side by side in one world, and the behaviours that walk and count in them.

use crate::support::*;
use rekindle::prelude::*;
use rekindle_test::TestWorld;

/// Each shape's name, and how high its centre is when it rests on the ground after a slide.
pub const SHAPES: [(&str, f32); 3] = [("capsule", 1.01), ("sphere", 0.51), ("box", 0.51)];
pub const GROUND: &str = "ground: position = [0, -0.5, 0]; scale = [40, 1, 40]; collider = {}";
pub const KINEMATIC: &str = "body = { kind = 'kinematic' }";
pub const COUNTS: &str = "script = [{ behaviour = 'TouchCount' }]";

#[behaviour]
pub struct Hiker {
    pub walk: Vec3,
    /// It jumps at this speed whenever it is grounded.
    pub jump: f32,
    pub top: f32,
    pub airborne_ticks: u32,
    pub is_grounded: bool,
    fall: f32,
}

impl Behaviour for Hiker {
    fn update(&mut self, ctx: &mut Ctx, dt: f32) {
        self.fall = if self.is_grounded { -self.jump } else { self.fall } + 9.81 * dt;
        self.is_grounded = ctx.move_and_slide((self.walk - Vec3::Y * self.fall) * dt).is_grounded;
        self.airborne_ticks += u32::from(!self.is_grounded);
        self.top = self.top.max(ctx.world_position().y);
    }
}

#[behaviour]
pub struct TouchCount {
    pub switches_off: bool,
    enters: u32,
    exits: u32,
}

impl TouchCount {
    pub fn counts(&self) -> [u32; 2] {
        [self.enters, self.exits]
    }
}

impl Behaviour for TouchCount {
    fn collision_enter(&mut self, ctx: &mut Ctx, _: Collision) {
        self.enters += 1;
        if self.switches_off {
            ctx.set_active(ctx.entity(), false);
        }
    }

    fn collision_exit(&mut self, _: &mut Ctx, _: Collision) {
        self.exits += 1;
    }
}

/// Moves its entity before the hikers move.
#[behaviour(order = -1)]
pub struct EarlyTug {
    pub velocity: Vec3,
}

impl Behaviour for EarlyTug {
    fn update(&mut self, ctx: &mut Ctx, dt: f32) {
        ctx.translate(self.velocity * dt);
    }
}

#[behaviour]
pub struct LateTug {
    pub velocity: Vec3,
}

impl Behaviour for LateTug {
    fn late_update(&mut self, ctx: &mut Ctx, dt: f32) {
        ctx.translate(self.velocity * dt);
    }
}

pub fn hiker(shape: &str, at: Vec3, fields: &str) -> String {
    let script = script("Hiker", fields);
    format!("hero: position = {at}; collider = {{ shape = '{shape}' }}; {KINEMATIC}; {script}")
}

type Check = Box<dyn Fn(&Lane)>;

#[derive(Default)]
pub struct Course {
    lanes: Vec<(String, Check)>,
}

/// One set-up after its ticks. Ids and places are as if it were alone.
pub struct Lane<'a> {
    world: &'a TestWorld,
    index: usize,
}

fn origin(index: usize) -> Vec3 {
    vec3((index % 12) as f32, 0.0, (index / 12) as f32) * 64.0
}

impl Course {
    pub fn add(&mut self, entities: &[&str], check: impl Fn(&Lane) + 'static) {
        let index = self.lanes.len();
        let mut text = scene(&[&format!("lane{index}: position = {}", origin(index))]);
        for entity in entities {
            text +=
                &scene(&[&entity.replacen(": ", &format!("{index}: parent = 'lane{index}'; "), 1)]);
        }
        self.lanes.push((text, Box::new(check)));
    }

    /// Checks every lane, and that reloads change nothing in a spread of them.
    pub fn run(self, ticks: u64) {
        let texts = self.lanes.iter().map(|(text, _)| text.as_str());
        let mut world = TestWorld::from_scene(&texts.clone().collect::<String>());
        world.step(ticks);
        assert_eq!(world.warnings(), [""; 0]);
        let has_failed = |(index, (_, check)): &(usize, &(String, Check))| {
            let check = || check(&Lane { world: &world, index: *index });
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(check)).is_err()
        };
        let failed = self.lanes.iter().enumerate().filter(has_failed).map(|(_, it)| it.0.as_str());
        let failed: Vec<&str> = failed.collect();
        assert!(failed.is_empty(), "{} lanes fail, first:\n{}", failed.len(), failed[0]);
        let spread = texts.step_by((self.lanes.len() / 6) | 1);
        assert_reloading_changes_nothing(&spread.collect::<String>(), ticks);
    }
}

impl Lane<'_> {
    pub fn entity(&self, id: &str) -> Entity {
        self.world.find(&format!("{id}{}", self.index))
    }

    pub fn at(&self, id: &str) -> Vec3 {
        self.world.position(self.entity(id)) - origin(self.index)
    }

    pub fn rotation(&self, id: &str) -> Quat {
        self.world.world_transform(self.entity(id)).rotation
    }

    pub fn body(&self, id: &str) -> Body {
        self.world.component(self.entity(id))
    }

    pub fn hero(&self) -> &Hiker {
        self.world.get(self.entity("hero"))
    }

    /// Its enters and exits.
    pub fn counts(&self, id: &str) -> [u32; 2] {
        self.world.get::<TouchCount>(self.entity(id)).counts()
    }

    #[track_caller]
    pub fn assert_at(&self, id: &str, expected: Vec3, within: f32) {
        let found = self.at(id);
        let lane = self.index;
        assert!(found.abs_diff_eq(expected, within), "{id}{lane} is at {found}, not {expected}");
    }
}
