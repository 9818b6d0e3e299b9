mod following;
mod ids;
mod order;
mod prefabs;
mod styles;
mod writing;

use super::*;
use crate::edit::{Change, Edit};
use crate::testing::{damage, seeded};
use crate::value::{FieldPath, Value};
use proptest::prelude::*;

const SAMPLE_SCENE: &str = include_str!("../../../../../behaviours/scenes/main.toml");

fn parse(text: &str) -> Scene {
    Scene::parse(text, "s.toml").unwrap()
}

fn edited(text: &str, changes: impl IntoIterator<Item = Change>) -> String {
    let mut scene = parse(text);
    for change in changes {
        scene.apply(&Edit { entity: "a".into(), change }, &Schema::default()).unwrap();
    }
    scene.to_text()
}

fn set(component: &str, field: &str, value: impl Into<Value>) -> Change {
    Change::Set { component: component.into(), path: field.parse().unwrap(), value: value.into() }
}

const BY_HAND: &str = "\u{feff}# Level one
format = 1
author = 'me'

# The hero
[[ entity ]] # keep
id = 'a'
position = [1, 2, 3]   # metres
mood = \"unknown key\"
notes = '''
[[entity]]
'''

[entity.mesh]
shape = \"Cube\"
shiny = true

[[entity.script]]
behaviour = \"First\" # why
fields = { x = 1.50, y = 0x10 }

[[entity.script]]
behaviour = \"Second\"
[entity.script.fields]
z = 1

[extra]
kept = true

[[entity]]
id = \"b\"";

#[test]
fn an_edit_touches_only_its_own_value_whatever_the_line_ends() {
    for line_end in ["\n", "\r\n"] {
        let text = BY_HAND.replace('\n', line_end);
        assert_eq!(parse(&text).entity_count(), 2);
        assert_eq!(edited(&text, []), text);
        let moved = edited(&text, [set("Transform", "position.y", 0.1)]);
        assert_eq!(moved, text.replace("[1, 2, 3]", "[1, 0.1, 3]"));
        let there_and_back = [set("Mesh", "shape", "tube"), set("Mesh", "shape", "cube")];
        assert_eq!(edited(&text, there_and_back), text);
        let painted = edited(&text, [set("Mesh", "color", "#F00")]);
        assert_eq!(
            painted,
            text.replace("shiny = true", &format!("shiny = true{line_end}color = \"#ff0000\""))
        );
    }
}

#[test]
fn scripts_are_changed_without_disturbing_their_neighbours() {
    let reset = Change::Reset { component: "First".into(), path: FieldPath::new("x") };
    assert_eq!(edited(BY_HAND, [reset]), BY_HAND.replace("x = 1.50, ", ""));
    let first =
        "[[entity.script]]\nbehaviour = \"First\" # why\nfields = { x = 1.50, y = 0x10 }\n\n";
    assert_eq!(
        edited(BY_HAND, [Change::Detach { component: "First".into() }]),
        BY_HAND.replace(first, "")
    );
    let inline = "[[entity]]\nid = 'a'\nscript = [{ behaviour = 'B', note = 1 }]\n";
    let disabled = edited(inline, [Change::Enable { behaviour: "B".into(), enabled: false }]);
    assert!(
        disabled.contains("note = 1") && !parse(&disabled).entity("a").unwrap().scripts[0].enabled
    );
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let entity = |id: &str, more: &str| format!("[[entity]]\nid = \"{id}\"\n{more}\n");
    let chain: String =
        (1..=256).map(|n| entity(&n.to_string(), &format!("parent = \"{}\"", n - 1))).collect();
    for (text, expected) in [
        (entity("a", "") + &entity("a", ""), "5: the id `a` is already used on line 2"),
        (entity("a", "parent = \"b\"") + &entity("b", "parent = \"a\""), "3: a parent cycle"),
        (entity("a", "parent = \"a\""), "3: a parent cycle"),
        (entity("floor", "parent = \"flor\""), "3: no such parent: the scene has no `flor`"),
        (entity("a", "<<<<<<< HEAD\nname = \"x\"\n=======\n>>>>>>> main"), "3: a merge conflict"),
        ("\nformat = 2\n[[entity]]\nnew = 'syntax".into(), "2: format 2 is newer"),
        (
            entity("a", "name =\u{a0}'A'"),
            "3: missing opening quote, expected `'` (this line has a no-break",
        ),
        ("format = \"one\"".into(), "1: `format` must be the number 1"),
        ("[entity]\nid = \"a\"".into(), "1: start each entity with `[[entity]]`"),
        (entity("a", "") + "[[entity]]\nname = \"b\"", "4: this entity needs an `id"),
        (entity("#1", ""), "2: an `id` cannot be"),
        (entity("a", "position = [1, 2]"), "3: position: [1, 2] is not a list of 3 numbers"),
        (
            entity("a", "mesh = { shape = \"cone\" }"),
            "3: shape: \"cone\" is not one of cube, sphere",
        ),
        (entity("a", "mesh.color = \"orange\""), "3: color: \"orange\" is not a colour"),
        (entity("a", "mesh = \"cube\""), "3: `mesh` must be a table"),
        (entity("a", "name = 5"), "3: `name` must be a string"),
        (entity("a", "[entity.script]\nbehaviour = \"B\""), "3: start each script with"),
        (
            entity("a", "script = [{ behaviour = \"B\" }, { behaviour = \"B\" }]"),
            "3: this entity already has",
        ),
        (entity("a", "") + &entity("b", "scale = [1, 1"), "6: unclosed array"),
        (entity("a", &format!("x = {}", "[".repeat(100_000))), "3: "),
        (entity("0", "") + &chain, "771: entities nest at most 256 deep"),
        (
            "[[entity]]\n".repeat(MAX_ENTITIES + 1),
            "1000001: a scene holds at most 1000000 entities",
        ),
    ] {
        let error = Scene::parse(&text, "s.toml").unwrap_err().to_string();
        assert!(error.starts_with(&format!("s.toml:{expected}")), "{error}, not {expected}");
    }
}

#[test]
fn a_path_reads_as_it_is_written() {
    assert_eq!("a.b[0][1].c".parse::<FieldPath>().unwrap().to_string(), "a.b[0][1].c");
    assert!(
        ["", "a.", "[0]", "a[", "a[x]", "a[0]b"].iter().all(|it| it.parse::<FieldPath>().is_err())
    );
}

fn table(value: impl Strategy<Value = Value>) -> impl Strategy<Value = Table> {
    prop::collection::btree_map("(?s).{0,6}", value, 0..4)
        .prop_map(|entries| entries.into_iter().collect())
}

fn value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::Bool),
        any::<i64>().prop_map(Value::Int),
        prop::num::f64::ANY.prop_map(Value::Float),
        prop::num::f32::ANY.prop_map(Value::from),
        "(?s).{0,8}".prop_map(Value::Text),
    ];
    leaf.prop_recursive(3, 12, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::List),
            table(inner).prop_map(Value::Table)
        ]
    })
}

prop_compose! {
    fn entity()(
        name in prop::option::of("(?s).{0,8}"),
        active in any::<bool>(),
        numbers in any::<[[f32; 3]; 3]>(),
        mesh in prop::option::of((prop::sample::select(crate::component::Shape::ALL), any::<[f32; 4]>())),
        scripts in prop::collection::btree_map("First|Second|[A-Z]", (any::<bool>(), table(value())), 0..3),
    ) -> Entity {
        let [position, rotation, scale] = numbers.map(Into::into);
        let script = |(behaviour, (enabled, fields))| Script { behaviour, enabled, fields };
        Entity {
            id: "a".into(),
            name,
            parent: None, prefab: None, overrides: Table::default(),
            active,
            pose: Pose { position, rotation, scale },
            built_ins: BuiltIns::from(crate::built_ins::Components { mesh: mesh.map(|(shape, color)| crate::component::Mesh::new(shape, color.into()).into()), ..Default::default() }),
            scripts: scripts.into_iter().rev().map(script).collect(),
        }
    }
}

#[test]
fn entities_come_and_go_without_disturbing_the_rest_of_the_file() {
    let (mut scene, schema) = (parse(BY_HAND), Schema::default());
    let added =
        scene.arrange(&Arrangement::Duplicate(vec!["a".into()]), &schema, NewIds::Counted).unwrap();
    assert_eq!(added, ["a-2"]);
    scene
        .arrange(&Arrangement::Delete { entities: vec!["a".into()] }, &schema, NewIds::Counted)
        .unwrap();
    let text = scene.to_text();
    assert_eq!(
        [text.matches("[extra]").count(), text.matches("# The hero").count()],
        [1, 1],
        "{text}"
    );
    assert!(parse(&text).entities().eq(scene.entities()));

    let under = |child: &str, parent: &str| Arrangement::Reparent {
        entities: vec![child.into()],
        parent: Some(parent.into()),
    };
    scene.arrange(&under("b", "a-2"), &schema, NewIds::Counted).unwrap();
    assert_eq!(scene.entity("b").unwrap().pose.position, glam::vec3(-1.0, -2.0, -3.0));
    assert!(
        scene
            .arrange(&under("a-2", "b"), &schema, NewIds::Counted)
            .unwrap_err()
            .contains("a parent cycle")
    );
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn what_is_saved_loads_again(versions in prop::collection::vec(entity(), 1..3), is_crlf in any::<bool>()) {
        let mut text = if is_crlf { BY_HAND.replace('\n', "\r\n") } else { BY_HAND.to_owned() };
        for entity in versions {
            let mut scene = parse(&text);
            scene.replace(0, entity);
            text = scene.to_text();
            prop_assert!(parse(&text).entities().eq(scene.entities()), "{}", text);
            prop_assert!(["# The hero", "unknown key", "kept = true"].iter().all(|it| text.contains(it)));
        }
    }

    #[test]
    fn damaged_text_is_refused_or_kept_whole(damage in damage(), is_sample in any::<bool>()) {
        let bytes = damage.apply(if is_sample { &SAMPLE_SCENE[..900] } else { BY_HAND }.as_bytes());
        let text = String::from_utf8_lossy(&bytes);
        match Scene::parse(&text, "s.toml") {
            Ok(scene) => {
                prop_assert_eq!(scene.to_text(), &*text);
                let schema = Schema::default();
                prop_assert!(scene.unknown_keys("s").chain(scene.check("s", &schema, &scene)).all(|it| it.line.is_some()));
            }
            Err(error) => prop_assert!(error.line.is_some()),
        }
    }
}
