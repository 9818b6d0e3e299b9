//! Calls through a trait.

use crate::support::*;
use crate::test_world::panic_of;
use rekindle::prelude::*;
use rekindle_test::TestWorld;

pub trait Weapon {
    fn strike(&mut self, ctx: &mut Ctx) -> u32;
    fn blows(&self) -> u32;
}

trait Sharp {}
trait Forgotten {}

#[behaviour(implements = Weapon, implements = Sharp)]
pub struct Sword {
    blows: u32,
}

#[behaviour(implements = Weapon)]
pub struct Club {
    weight: Vec<u8>,
}

impl Behaviour for Sword {}
impl Behaviour for Club {}
impl Sharp for Sword {}

impl Weapon for Sword {
    fn strike(&mut self, ctx: &mut Ctx) -> u32 {
        info!("{} cuts", ctx.name());
        self.blows += 1;
        1
    }

    fn blows(&self) -> u32 {
        self.blows
    }
}

impl Weapon for Club {
    fn strike(&mut self, ctx: &mut Ctx) -> u32 {
        info!("{} thumps", ctx.name());
        self.weight.push(0);
        2
    }

    fn blows(&self) -> u32 {
        self.weight.len() as u32
    }
}

#[behaviour]
pub struct Wielder {
    pub weapons: Vec<Ref<dyn Weapon>>,
    harm: u32,
}

impl Behaviour for Wielder {
    fn update(&mut self, ctx: &mut Ctx, _: f32) {
        for &weapon in &self.weapons {
            self.harm += ctx.with(weapon, |it: &mut dyn Weapon, ctx| it.strike(ctx)).unwrap_or(0);
        }
    }
}

fn armoury() -> TestWorld {
    play(&[
        &format!("hero: {}", script("Wielder", "weapons = ['club', 'sword', 'both']")),
        &format!("club: {}", script("Club", "")),
        &format!("sword: {}", script("Sword", "")),
        "both: script = [{ behaviour = 'Club', enabled = false }, { behaviour = 'Sword' }]",
    ])
}

#[test]
fn a_reference_calls_whichever_behaviour_its_entity_has() {
    let log = assert_survives(armoury, 4, |_, _| {});
    assert_eq!(log[9..], ["4 club thumps", "4 sword cuts", "4 both cuts"]);
    let mut world = armoury();
    world.step(3);
    let [hero, club] = ["hero", "club"].map(|id| world.find(id));
    assert_eq!(world.get::<Wielder>(hero).harm, 12);
    let blows = |ctx: &mut Ctx| [club, hero].map(|it| ctx.get(it).map(<dyn Weapon>::blows));
    assert_eq!(world.run(blows), [Some(3), None]);
}

#[test]
fn searches_find_each_entity_once_oldest_first_and_follow_changes() {
    let mut world = armoury();
    let [hero, club, sword, both] = ["hero", "club", "sword", "both"].map(|id| world.find(id));
    world.run(|ctx| {
        assert_eq!(ctx.all::<dyn Weapon>(), [club, sword, both]);
        assert_eq!(ctx.first::<dyn Sharp>(), Some(sword));
        assert_eq!([hero, club, both].map(|it| ctx.has::<dyn Sharp>(it)), [false, false, true]);
        ctx.attach::<Sword>(hero);
        ctx.set_active(club, false);
        ctx.destroy(sword);
    });
    assert_eq!(world.run(|ctx| ctx.all::<dyn Weapon>()), [hero, both]);
    assert_eq!(world.warnings(), [""; 0]);
}

#[test]
fn a_type_that_can_find_nothing_gets_a_warning_with_the_fix() {
    let mut world = armoury();
    let club = world.find("club");
    world.run(|ctx| {
        assert!(ctx.all::<dyn Forgotten>().is_empty() && !ctx.has::<String>(club));
        assert!(ctx.get::<Mesh>(club).is_none());
    });
    let warnings = world.warnings().join("\n");
    for advice in ["implements = Forgotten", "no entity can have a `String`", "`ctx.component`"] {
        assert_says(&warnings, advice);
    }
}

#[test]
fn a_script_that_is_running_is_not_lent_again_through_its_trait() {
    let mut world = armoury();
    let sword = world.find("sword");
    let again = |_: &mut Sword, ctx: &mut Ctx| ctx.with(sword, <dyn Weapon>::strike);
    assert_says(&panic_of(|| _ = world.with(sword, again)), "already running: use `self`");
}

trait Holder<T> {}

#[behaviour(implements = Holder<u8>, implements = Holder<std::str::Chars<'static>>)]
pub struct Bag;

impl Behaviour for Bag {}
impl<T> Holder<T> for Bag {}

#[test]
fn a_generic_trait_is_told_apart_by_its_arguments_which_must_not_borrow() {
    let mut world = TestWorld::new();
    let bag = world.spawn_with::<Bag>(Vec3::ZERO);
    assert_eq!(world.run(|ctx| ctx.with(bag, |_: &mut dyn Holder<u8>, _| 1)), Some(1));
    assert_eq!(world.run(|ctx| ctx.with(bag, |_: &mut dyn Holder<i8>, _| 1)), None);
    let borrowing = |ctx: &mut Ctx| ctx.with(bag, |_: &mut dyn Holder<std::str::Chars<'_>>, _| 1);
    assert_says(&panic_of(|| _ = world.run(borrowing)), "use a struct that owns its data");
}
