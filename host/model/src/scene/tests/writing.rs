//! What is saved reads back as the document, however the file was written.

use super::styles::{Dice, Stylist};
use super::{BY_HAND, edited, parse, set};
use crate::component::Pose;
use crate::edit::{Change, Edit};
use crate::scene::patch::patch;
use crate::scene::write::write;
use crate::scene::{Arrangement, Entity, NewIds, Scene, Script};
use crate::schema::Schema;
use crate::value::{Table, Value};
use rekindle::Field;
use toml_edit::DocumentMut;

/// Each `mark` is a key that Rekindle does not know.
const PARTS: [&str; 11] = [
    "name = 'Thing'",
    "active = false",
    "position = [1, 2.5, 3]",
    "collider = { trigger = true }",
    "mesh = { unlit = true, color = [1, 0, 0], mark = 1 }",
    "light = {}",
    "tags = ['b', 'a']",
    "properties = { gold = 5, bag = { rope = { metres = 2 } }, poem = \"a\\n[[entity]]\\n# b\" }",
    "overrides = { gun = { mesh = { unlit = true } } }",
    "script = [{ behaviour = 'A', mark = 1, fields = { x = 1, y = { z = [{ a = 1 }, { a = 2 }] } } }, { behaviour = 'B', enabled = false }]",
    "unknown = { deep = { er = [1, 2] }, list = [{ a = 1 }] }",
];

fn table(text: &str) -> Table {
    Table::from_toml(text.parse::<DocumentMut>().unwrap().as_table())
}

/// The text, and its comments.
fn scene_by_hand(dice: &mut Dice) -> (String, Vec<String>) {
    let text = dice.pick(&["", "\u{feff}"]).to_owned() + dice.pick(&["", "format = 1\n"]);
    let mut stylist = Stylist { dice, text, owner: String::new(), comments: Vec::new() };
    for number in 0..1 + stylist.dice.below(3) {
        let parts: Vec<&str> = PARTS.into_iter().filter(|_| stylist.dice.one_in(2)).collect();
        let parent = if number > 0 && stylist.dice.one_in(2) { "parent = 'e0'" } else { "" };
        let keys = format!("id = 'e{number}'\nmark = {number}\n{parent}\n{}", parts.join("\n"));
        stylist.owner = format!("e{number}");
        stylist.section("entity", true, &table(&keys));
        stylist.owner = "file".into();
        if stylist.dice.one_in(2) {
            stylist.section("layer", true, &table(&format!("of = {number}\nmore = {{ a = 1 }}")));
            // The entity may go on after a table that is not its own.
            stylist.owner = format!("e{number}");
            if !keys.contains("unknown") && stylist.dice.one_in(2) {
                stylist.section("entity.unknown", false, &table("late = true"));
            }
            stylist.owner = "file".into();
        }
    }
    if stylist.dice.one_in(2) {
        let last = stylist.comment();
        stylist.text += &format!("{last}\n");
    }
    let Stylist { dice, text, comments, .. } = stylist;
    let text = if dice.one_in(2) { text.trim_end() } else { &text };
    (text.replace('\n', dice.pick(&["\n", "\r\n"])), comments)
}

fn any_value(dice: &mut Dice) -> Value {
    let text = dice.pick(&[
        "1",
        "nan",
        "\"a\\r\\nb\"",
        "{}",
        "[]",
        "{ none = true }",
        "{ 'none' = true }",
        "{ rope = {} }",
        "{ z = [{ a = 3 }] }",
        "{ z = [{ a = 1 }, {}] }",
        "{ z = { none = true } }",
    ]);
    table(&format!("it = {text}")).remove("it").unwrap()
}

/// Makes a random change, which may be refused. Returns the entity if that may have lost a part.
fn change_somehow(scene: &mut Scene, dice: &mut Dice) -> Option<String> {
    let (schema, ids) = (Schema::default(), scene.entities().map(|it| it.id.clone()));
    let ids: Vec<String> = ids.chain(["gone".into()]).collect();
    let (id, other) = (dice.pick(&ids), dice.pick(&ids));
    let component = dice.pick(&["Mesh", "Collider", "Light", "Properties", "A", "B"]).to_owned();
    let path = dice.pick(&["gold", "bag", "bag.rope", "bag.rope.metres", "x", "y", "y.z"]);
    let tags: Value = ["a", "c", "b", "d"].into_iter().filter(|_| dice.one_in(2)).collect();
    let changes = [
        set("Collider", "trigger", dice.one_in(2)),
        set("Mesh", "unlit", false),
        set("Mesh", "color", "#123456"),
        set("Transform", "position.y", dice.pick(&[0.5, f32::NAN])),
        set("Tags", "tags", tags),
        set("Properties", path, any_value(dice)),
        Change::Reset { component: component.clone(), path: path.parse().unwrap() },
        Change::Attach { component: component.clone() },
        Change::Detach { component },
        Change::Enable { behaviour: "A".into(), enabled: false },
        Change::Reorder { behaviour: "B".into(), position: 0 },
        Change::Activate { active: dice.one_in(2) },
        Change::Rename { name: dice.pick(&["e0", "two\nlines # no comment"]).into() },
    ];
    let (name, pose, built_ins) = ("Box".to_owned(), Pose::initial(), Box::default());
    let arrangements = [
        Arrangement::Create { name, pose, built_ins, parent: None },
        Arrangement::Duplicate(vec![id.clone()]),
        Arrangement::Paste(scene_by_hand(dice).0),
        Arrangement::Delete { entities: vec![id.clone()] },
        Arrangement::Reparent {
            entities: vec![id.clone()],
            parent: dice.pick(&[None, Some(other)]),
        },
    ];
    match dice.below(5) {
        0 => {
            let (before, ids) = (scene.clone(), dice.pick(&[NewIds::Counted, NewIds::Unique(1)]));
            if scene.arrange(&dice.pick(&arrangements), &schema, ids).is_err() {
                assert!(before.to_text() == scene.to_text());
            }
        }
        1 => {
            let position = scene.position_of(&id).ok()?;
            let mut entity = scene.blocks[position].entity.clone();
            match entity.scripts.first_mut().filter(|_| !dice.one_in(3)) {
                Some(script) => script.fields.insert(dice.pick(&["x", "y"]), any_value(dice)),
                None if dice.one_in(2) => entity.overrides.insert("gun", any_value(dice)),
                None => {
                    let behaviour = format!("C{}", entity.scripts.len() + dice.below(1 << 30));
                    entity.scripts.push(Script {
                        behaviour,
                        enabled: true,
                        fields: table("x = 1"),
                    });
                }
            }
            scene.replace(position, entity);
        }
        _ => {
            let change = dice.pick(&changes);
            let is_removal = matches!(change, Change::Detach { .. });
            let outcome = scene.apply(&Edit { entity: id.clone(), change }, &schema);
            return (is_removal && outcome.is_ok()).then_some(id);
        }
    }
    None
}

/// All that Rekindle does not know of in one entity of a file.
fn unknown_of(file: &Table, id: &str) -> [Option<Value>; 4] {
    let named = |list: Option<&Value>, key: &str, name: &str| {
        list?.as_list()?.iter().find(|it| it.entry(key) == Some(&name.into())).cloned()
    };
    let entity = named(file.get("entity"), "id", id).unwrap();
    let script = named(entity.entry("script"), "behaviour", "A");
    let parts = [Some(&entity), entity.entry("mesh"), script.as_ref()];
    let [a, b, c] = parts.map(|part| part?.entry("mark").cloned());
    [a, b, c, entity.entry("unknown").cloned()]
}

#[test]
fn a_scene_in_any_style_reads_back_after_any_edits() {
    for seed in 0..200 {
        let dice = &mut Dice(seed);
        let (source, comments) = scene_by_hand(dice);
        let mut scene = parse(&source);
        assert_eq!(scene.to_file_text().unwrap(), source);
        let mut whole: Vec<String> = scene.entities().map(|it| it.id.clone()).collect();
        for _ in 0..1 + dice.below(12) {
            let cut = change_somehow(&mut scene, dice);
            whole.retain(|id| scene.entity(id).is_some() && Some(id) != cut.as_ref());
        }

        let text = scene.to_file_text().unwrap();
        let context = format!("seed {seed}:\n{source}\n-- became --\n{text}");
        let read = Scene::parse(&text, "s.toml").expect(&context);
        assert_eq!(read.entity_count(), scene.entity_count(), "{context}");
        assert!(read.entities().zip(scene.entities()).all(|(a, b)| a.is_same(b)), "{context}");
        assert_eq!(text.starts_with('\u{feff}'), source.starts_with('\u{feff}'), "{context}");

        let [before, after] = [&source, &text].map(|it| table(&it.replace("\r\n", "\n")));
        assert_eq!(before.get("layer"), after.get("layer"), "{context}");
        for id in &whole {
            assert_eq!(unknown_of(&before, id), unknown_of(&after, id), "{context}");
        }
        for owner in whole.iter().map(String::as_str).chain(["file"]) {
            let owned = comments.iter().filter(|it| it.starts_with(&format!("# {owner} ")));
            owned.for_each(|it| assert!(text.contains(it), "{it} is lost; {context}"));
        }

        // Patching alone gets it right, and so does writing afresh.
        for block in scene.blocks.iter() {
            let patched = write(&block.source, &block.entity, |source, old, new| {
                let text = patch(source, old, new).expect(&context);
                let read = crate::scene::read::read_block(&text).expect(&text);
                assert!(read.is_same(new), "{source}\n-- was patched into --\n{text}");
                Some(text)
            });
            let fresh = write(&block.source, &block.entity, |_, _, _| None);
            assert_eq!((patched.flaw, fresh.flaw), (None, None), "{}\n{context}", fresh.text);
            let [patched, fresh] = [patched.text, fresh.text].map(|it| table(&it));
            let id = &block.entity.id;
            assert_eq!(unknown_of(&patched, id), unknown_of(&fresh, id), "{context}");
            assert_eq!(patched.get("layer"), fresh.get("layer"), "{context}");
        }
    }
}

#[test]
fn a_switch_that_is_turned_off_keeps_its_line_and_its_component() {
    let text = "[[entity]]\nid = 'a'\ncollider.trigger = true # a door\nmesh.unlit = true";
    let changes = [set("Collider", "trigger", false), set("Mesh", "unlit", false)];
    assert_eq!(edited(text, changes), text.replace("true", "false") + "\n");
}

#[test]
fn a_patch_that_reads_back_wrong_gives_way_to_a_fresh_block() {
    let block = &parse(BY_HAND).blocks[0];
    let renamed = Entity { name: Some("Hero".into()), ..block.entity.clone() };
    let written = write(&block.source, &renamed, |source, _, _| Some(source.to_owned()));
    assert_eq!(parse(&written.text).entity("a"), Some(&renamed));
    for kept in ["# The hero", "# metres", "# why", "mood = ", "shiny = true", "[extra]\nkept"] {
        assert!(written.text.contains(kept), "{kept} is not in {}", written.text);
    }
}

#[test]
fn what_would_not_open_again_is_refused() {
    let mut scene = parse(BY_HAND);
    let deep = (0..100).fold(Value::Int(1), |inner, _| Value::List(vec![inner]));
    let mut entity = scene.entity("a").unwrap().clone();
    entity.scripts[0].fields.insert("x", deep);
    scene.replace(0, entity);
    assert!(scene.to_file_text().unwrap_err().starts_with("entity `a` cannot be written"));
}

#[test]
fn line_ends_are_no_part_of_a_long_string() {
    let text = "[[entity]]\nid = 'a'\nname = '''\nx\ny'''\nproperties.p = \"\"\"x\n\\r\\ny\"\"\"\n";
    let crlf = text.replace('\n', "\r\n");
    let saved = edited(&crlf, [Change::Activate { active: false }]);
    assert_eq!(saved, crlf.clone() + "active = false\r\n");
    for text in [text, &crlf, &saved] {
        let entity = parse(text).entity("a").unwrap().clone();
        assert_eq!(entity.name.unwrap(), "x\ny");
        assert_eq!(
            entity.built_ins.properties.as_ref().unwrap().get("p"),
            Some(&"x\n\r\ny".into())
        );
    }
}
