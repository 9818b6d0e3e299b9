//! What follows a scene edit by edit agrees with what is made afresh from its text.

use super::{parse, set};
use crate::edit::{Change, Edit};
use crate::filter::Filter;
use crate::scene::{Arrangement, Expander, Expansion, NewIds, Scene, Viewed};
use crate::schema::Schema;
use crate::testing::seeded;
use crate::value::Value;
use proptest::prelude::*;
use proptest::sample::Index;
use rekindle::Field;

fn read(path: &str) -> Result<Scene, String> {
    let child =
        |keys: &str| format!("[[entity]]\nid = 'c'\nparent = 'r'\n{keys}\n[[entity]]\nid = 'r'\n");
    match path {
        "lamp" => Ok(parse(&child("tags = ['red']\nlight = {}"))),
        "room" => Ok(parse(&child("prefab = 'lamp'"))),
        "ruin" => Ok(parse(&child("prefab = 'gone'"))),
        _ => Err(format!("there is no {path}")),
    }
}

/// It fills more than one chunk of the blocks and of the index.
fn crowded() -> Scene {
    parse(
        &(2..300)
            .map(|n| format!("[[entity]]\nid = 'crate-{n}'\nname = 'Crate {n}'\nmesh = {{}}\n"))
            .collect::<String>(),
    )
}

fn change(
    scene: &mut Scene,
    flat: &Scene,
    (kind, picks): (usize, [Index; 2]),
) -> Result<Vec<String>, String> {
    let schema = &Schema::default();
    // Mostly the newest, so that changes meet.
    let ids: Vec<String> = flat.entities().map(|it| it.id.clone()).collect();
    let ids = if kind % 3 == 0 { &ids[..] } else { &ids[ids.len().saturating_sub(12)..] };
    let ([one, other], pose) = (picks.map(|it| it.get(ids).clone()), Field::initial());
    let mut edit = |change| {
        let edits = [Edit { entity: one.clone(), change }];
        Expander::new(&read, schema).apply_with(scene, flat.clone(), &edits).map(|()| Vec::new())
    };
    let arrangement = match kind {
        0 | 1 => Arrangement::Delete { entities: vec![one] },
        2 => Arrangement::Duplicate(vec![one]),
        3 | 4 => Arrangement::Create {
            name: "Crate".into(),
            pose,
            built_ins: Box::default(),
            parent: (kind == 4).then_some(one),
        },
        5..8 => Arrangement::Place {
            name: "Put".into(),
            pose,
            prefab: (*picks[1].get(&["lamp", "room", "room", "ruin", "gone"])).into(),
        },
        8 | 10 => Arrangement::Reparent { entities: vec![one], parent: Some(other) },
        9 => return edit(Change::Rename { name: other }),
        11 => return edit(Change::Activate { active: false }),
        12 => return edit(Change::Attach { component: "Tags".into() }),
        13 => return edit(set("Tags", "tags", Value::from_iter(["red"]))),
        _ => return edit(set("Transform", "position.x", Value::Int(3))),
    };
    let ids = if picks[1].index(4) == 0 { NewIds::Unique(7) } else { NewIds::Counted };
    scene.arrange(&arrangement, schema, ids)
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn the_index_the_expansion_and_the_snapshot_follow_any_edits(
        steps in prop::collection::vec((0..17usize, any::<[Index; 2]>()), 40),
    ) {
        let (schema, mut scene, mut viewed) = (Schema::default(), crowded(), Viewed::default());
        let expand = |scene: &Scene, earlier| Expansion::new(scene, earlier, &mut Expander::new(&read, &schema));
        let (mut expansion, mut undo) = (expand(&scene, None), Vec::new());
        for step in steps {
            let mut afresh = parse(&scene.to_text());
            if step.0 == 16 {
                scene = undo.pop().unwrap_or(scene);
                afresh = parse(&scene.to_text());
            } else {
                undo.push(scene.clone());
                let flat = expand(&afresh, None).scene;
                let expected = change(&mut afresh, &flat, step).map_err(drop);
                prop_assert_eq!(change(&mut scene, &expansion.scene, step).map_err(drop), expected);
                prop_assert_eq!(Some(&scene) == undo.last(), Some(scene.to_text()) == undo.last().map(Scene::to_text));
            }
            for other in undo.iter().chain([&afresh]) {
                prop_assert_eq!(scene.differs_from(other, &mut step.1[1].index(400)), scene != *other);
            }
            expansion = expand(&scene, Some(expansion));
            let expected = expand(&afresh, None);
            prop_assert_eq!(&expansion.problems, &expected.problems);
            let (found, expected) = (viewed.update(&expansion.scene, &schema), expected.scene.snapshot(&schema));
            prop_assert_eq!((&found.outline, &found.transforms), (&expected.outline, &expected.transforms));

            let rows = &expected.outline;
            let row = step.1[0].get(&rows[rows.len() - 12..]);
            let agrees = |filter: Filter, suits: &dyn Fn(usize) -> bool| {
                let expected = (0..rows.len()).filter(|&it| suits(it)).map(|it| &rows[it].id);
                expansion.scene.find(&filter, &schema).iter().eq(expected)
            };
            let any = Filter::default;
            let parent = |it: usize| rows[it].parent.map(|it| &rows[it].id);
            let checks = [
                agrees(Filter { name: Some(row.name.clone()), ..any() }, &|it| rows[it].name == row.name),
                agrees(Filter { parent: Some(row.id.clone()), ..any() }, &|it| parent(it) == Some(&row.id)),
                agrees(Filter { tag: Some("red".into()), ..any() }, &|it| rows[it].built_ins.has_tag("red")),
                agrees(Filter { component: Some("Mesh".into()), ..any() }, &|it| rows[it].built_ins.has("Mesh")),
            ];
            prop_assert_eq!(checks, [true; 4]);
        }
    }
}

#[test]
fn an_edit_makes_only_its_own_row_anew() {
    let (schema, mut scene, mut viewed) = (Schema::default(), crowded(), Viewed::default());
    let before = viewed.update(&scene, &schema).outline;
    scene
        .apply(&Edit { entity: "crate-9".into(), change: set("Mesh", "unlit", true) }, &schema)
        .unwrap();
    let after = viewed.update(&scene, &schema).outline;
    let new = after.iter().zip(&*before).filter(|(a, b)| !std::sync::Arc::ptr_eq(a, b));
    assert!(new.map(|(row, _)| &row.id).eq(["crate-9"]));
}

#[test]
fn prefabs_past_the_limit_are_counted_and_never_made() {
    // Each holds a hundred of the next, and the last is one entity.
    let read = |path: &str| {
        let next = path.len() + 1;
        let child =
            |n| format!("[[entity]]\nid = 'c{n}'\nparent = 'r'\nprefab = '{}'\n", "p".repeat(next));
        let children: String = (0..if next > 15 { 0 } else { 100 }).map(child).collect();
        Ok(parse(&format!("[[entity]]\nid = 'r'\n{children}")))
    };
    let (schema, scene) = (Schema::default(), parse("[[entity]]\nid = 'a'\nprefab = 'p'\n"));
    let expansion = Expansion::new(&scene, None, &mut Expander::new(&read, &schema));
    assert!(expansion.refusal.unwrap().contains("at most 1000000 entities"));
    assert_eq!(expansion.scene, scene);
    let refusal = Expander::new(&read, &schema).prefab(&"p".repeat(12)).unwrap_err();
    assert!(refusal.ends_with("with its prefabs this one has 1010101"), "{refusal}");
}
