//! Searches and snapshots follow the world's changes, and agree with a walk through all of it.

use crate::support::play;
use proptest::prelude::*;
use proptest::sample::Index;
use rekindle::prelude::*;
use rekindle_model::filter::Filter;
use rekindle_model::snapshot::Snapshot;
use rekindle_model::testing::seeded;
use rekindle_test::TestWorld;
use rekindle_world::Restore;

const WORDS: [&str; 3] = ["ash", "elm", "oak"];

#[behaviour]
pub struct Sought;

impl Behaviour for Sought {}

fn change(ctx: &mut Ctx, all: &[Entity], (kind, [one, other]): (usize, [Index; 2])) {
    let (entity, word) = (*one.get(all), *other.get(&WORDS));
    match kind {
        0 | 1 => _ = ctx.spawn_empty(word, Vec3::X),
        2 => _ = ctx.spawn(Shape::Cube, Vec3::Y),
        3 if all.len() > 4 && entity != all[0] => ctx.destroy(entity),
        4 | 5 => ctx.set_active(entity, kind == 4),
        6 => ctx.set_name(entity, word),
        7 => ctx.add_tag(entity, word),
        8 => ctx.remove_tag(entity, word),
        9 => ctx.attach::<Sought>(entity),
        10 => ctx.detach::<Sought>(entity),
        11 => ctx.detach::<Mesh>(entity),
        12 if entity != all[0] => ctx.set_parent(entity, *other.get(all)),
        13 => ctx.set_color(entity, Color::BLACK),
        14 => ctx.set_property(entity, word, 1),
        _ => ctx.teleport(entity, Vec3::Z * other.index(9) as f32),
    }
}

fn check_searches(ctx: &Ctx, all: &[Entity]) {
    let active = |has: &dyn Fn(Entity) -> bool| -> Vec<Entity> {
        all.iter().copied().filter(|&it| ctx.is_active(it) && has(it)).collect()
    };
    for word in WORDS {
        assert_eq!(ctx.find(word), all.iter().copied().find(|&it| ctx.name_of(it) == Some(word)));
        assert_eq!(ctx.tagged(word), active(&|it| ctx.has_tag(it, word)));
    }
    assert_eq!(ctx.first::<Sought>(), active(&|it| ctx.has::<Sought>(it)).first().copied());
    assert_eq!(ctx.all::<Mesh>(), active(&|it| ctx.has::<Mesh>(it)));
    assert_eq!(ctx.all::<Transform>(), active(&|_| true));
}

fn entities(world: &TestWorld) -> Vec<Entity> {
    world.game().entities().map(|(entity, _)| entity).collect()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn searches_and_snapshots_agree_with_a_walk(
        turns in prop::collection::vec((prop::collection::vec((0..16usize, any::<[Index; 2]>()), 0..6), 0..20u8), 40),
    ) {
        // The second is only ever asked for all of it.
        let mut worlds = [(); 2].map(|()| play(&["a: mesh = {}", "b: parent = 'a'; tags = ['elm']"]));
        let mut shown = None;
        for (changes, roll) in turns {
            for world in &mut worlds {
                let all = entities(world);
                world.run(|ctx| changes.iter().for_each(|&it| change(ctx, &all, it)));
                world.step(u64::from(roll % 2));
                let all = entities(world);
                world.run(|ctx| check_searches(ctx, &all));
            }
            if roll == 0 {
                worlds[0].restore(Restore::Recover);
                shown = None;
            }
            let found = worlds[0].game_mut().view(shown.is_none()).apply(shown.take().unwrap_or_default());
            let expected = worlds[1].game_mut().view(true).apply(Snapshot::default());
            prop_assert_eq!((&found.outline, &found.transforms), (&expected.outline, &expected.transforms));
            let tagged = expected.outline.iter().filter(|it| it.built_ins.has_tag("elm")).map(|it| it.id.clone());
            let filter = Filter { tag: Some("elm".into()), ..Filter::default() };
            prop_assert_eq!(worlds[0].game_mut().find(&filter), tagged.collect::<Vec<String>>());
            shown = Some(found);
        }
    }
}

#[test]
fn a_snapshot_has_only_what_has_changed() {
    let mut world = play(&["a: mesh = {}", "b: mesh = {}", "c: mesh = {}; parent = 'b'"]);
    let [a, b] = ["a", "b"].map(|id| world.find(id));
    let rows = world.game_mut().view(true).rows.len();
    let mut after = |change: &dyn Fn(&mut Ctx)| {
        world.run(change);
        let update = world.game_mut().view(false);
        // The globals are the last row, if another test has any.
        let ids = update.rows.into_iter().map(|(_, row)| row.id).filter(|id| id != "#globals");
        (update.removed, ids.collect::<Vec<String>>().join(" "), update.transforms.count())
    };
    assert_eq!(after(&|_| {}), (vec![], "".into(), 0));
    assert_eq!(after(&|ctx| ctx.set_color(b, Color::BLACK)), (vec![], "b".into(), 0));
    assert_eq!(after(&|ctx| ctx.set_property(a, "hp", 3)), (vec![], "a".into(), 0));
    assert_eq!(after(&|ctx| ctx.teleport(b, Vec3::X)), (vec![], "".into(), 2));
    assert_eq!(after(&|ctx| ctx.destroy(a)), (vec![0], "".into(), 0));
    let (_, ids, moved) = after(&|ctx| _ = ctx.spawn_empty("new", Vec3::X));
    assert_eq!((&*ids, moved), ("#1", rows - 2));
}

#[test]
fn a_search_outlasts_the_renewals_of_its_index() {
    let mut world = play(&["a: mesh = {}"]);
    for round in 0..3000 {
        world.run(|ctx| {
            let new = ctx.spawn_empty(&format!("bullet {round}"), Vec3::ZERO);
            assert_eq!(
                (ctx.find(&format!("bullet {round}")), ctx.find("a").is_some()),
                (Some(new), true)
            );
            ctx.destroy(new);
        });
    }
    assert_eq!(world.run(|ctx| ctx.find("bullet 7")), None);
}
