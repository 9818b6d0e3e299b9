//! Overrides, and what references mean as entities move between scenes and prefabs.

use super::{parse, set};
use crate::edit::{Change, Edit};
use crate::scene::{Arrangement, Expander, NewIds, Scene};
use crate::schema::{Behaviour, NoHandles, Schema, Type, TypeRef};
use crate::value::Value;
use rekindle::__private::Types;
use rekindle::{Entity, Field};
use std::collections::BTreeMap;

#[derive(Field)]
struct Stats {
    hp: u32,
    speed: u32,
    foe: Entity,
    loot: BTreeMap<String, u32>,
}

#[derive(Field)]
enum Mode {
    Idle,
    Hunt { range: u32, bite: u32 },
    Flee { pace: u32 },
}

#[derive(Field)]
struct Unit {
    pub partner: Entity,
    pub rate: u32,
    pub stats: Stats,
    pub spare: Option<Stats>,
    pub mode: Mode,
    pub grudges: BTreeMap<Entity, u32>,
    pub posts: BTreeMap<u32, Entity>,
}

fn schema() -> Schema {
    let mut types = Types::default();
    let ty = TypeRef(Unit::describe(&mut types));
    let mut schema = Schema::of_own_types(&types);
    let Type::Struct(mut record) = schema[ty].clone() else { panic!("`Unit` is a struct") };
    record.members.iter_mut().for_each(|member| member.public = true);
    let default = |ty| schema.encode(ty, &schema.initial(ty), &NoHandles);
    let defaults = record.members.iter().map(|member| default(member.ty)).collect();
    let (name, fields) = (record.name, record.members);
    schema.behaviours.push(Behaviour { name, fields, defaults, ..Behaviour::default() });
    schema
}

fn unit(id: &str, keys: &str, fields: &str) -> String {
    format!(
        "[[entity]]\nid = '{id}'\n{keys}\nscript = [{{ behaviour = 'Unit', fields = {{ {fields} }} }}]\n"
    )
}

fn instance(id: &str, prefab: &str, overrides: &str) -> String {
    format!("[[entity]]\nid = '{id}'\nprefab = '{prefab}'\noverrides = {{ {overrides} }}\n")
}

fn value(text: &str) -> Value {
    Value::from_toml(&toml_edit::Item::Value(text.parse().unwrap()))
}

/// Every step goes through the text of the files.
struct Project {
    schema: Schema,
    scene: String,
    prefabs: BTreeMap<String, String>,
}

impl Project {
    fn new(scene: String, prefab: String) -> Self {
        Self { schema: schema(), scene, prefabs: [("p".to_owned(), prefab)].into() }
    }

    fn with<R>(&mut self, work: impl FnOnce(&mut Expander<'_>, &mut Scene) -> R) -> R {
        let (read, mut scene) = (|path: &str| Ok(parse(&self.prefabs[path])), parse(&self.scene));
        let result = work(&mut Expander::new(&read, &self.schema), &mut scene);
        self.scene = scene.to_file_text().unwrap();
        result
    }

    fn edit(&mut self, id: &str, change: Change) {
        self.with(|it, scene| it.apply(scene, &[Edit { entity: id.into(), change }])).unwrap();
    }

    fn set(&mut self, id: &str, path: &str, text: &str) {
        self.edit(id, set("Unit", path, value(text)));
    }

    fn reset(&mut self, id: &str, path: &str) {
        self.edit(id, Change::Reset { component: "Unit".into(), path: path.parse().unwrap() });
    }

    fn change_prefab(&mut self, fields: &str) {
        self.prefabs.insert("p".into(), unit("root", "", fields));
    }

    fn apply(&mut self, id: &str) {
        let (path, prefab) = self.with(|it, scene| it.apply_overrides(scene, id)).unwrap();
        self.prefabs.insert(path, prefab.to_file_text().unwrap());
    }

    #[track_caller]
    fn expect(&mut self, id: &str, values: &[(&str, &str)]) {
        let view = self
            .with(|it, scene| it.expand(scene))
            .inspect(id, &self.schema, &crate::view::Focus::All)
            .unwrap();
        for (path, expected) in values {
            let found = view.get("Unit", &path.parse().unwrap()).unwrap();
            assert_eq!(*found, value(expected), "{id}: {path}\n{}\n{:?}", self.scene, self.prefabs);
        }
    }
}

const UNSET: &str = "{ none = true }";

#[test]
fn the_other_members_follow_the_prefab() {
    let given = "spare = { hp = 1 }, mode.Hunt = { range = 1, bite = 1 }";
    let mut project = Project::new(instance("a", "p", ""), unit("root", "", given));
    for path in ["stats.hp", "spare.hp", "mode.Hunt.range"] {
        project.set("a", path, "9");
    }
    project.change_prefab("stats = { hp = 2, speed = 2 }, spare.speed = 2, mode.hunt.bite = 2");
    project.expect("a", &[("stats.hp", "9"), ("stats.speed", "2"), ("spare.hp", "9")]);
    project.expect("a", &[("spare.speed", "2"), ("mode", "{ Hunt = { range = 9, bite = 2 } }")]);
    project.reset("a", "stats.hp");
    project.expect("a", &[("stats.hp", "2")]);
    assert!(!project.scene.contains("stats"), "{}", project.scene);

    project.change_prefab("spare = { none = true }, mode.Flee.pace = 1");
    project.expect("a", &[("spare.hp", "9"), ("mode", "{ Hunt = { range = 9, bite = 0 } }")]);
}

#[test]
fn setting_a_struct_overrides_the_members_that_it_changes() {
    let mut project = Project::new(instance("a", "p", ""), unit("root", "", "spare.hp = 1"));
    project.set("a", "stats", "{ hp = 9, speed = 0 }");
    project.set("a", "spare", "{ hp = 9 }");
    project.change_prefab("stats.speed = 2, spare.speed = 2");
    project.expect("a", &[("stats.hp", "9"), ("stats.speed", "2")]);
    project.expect("a", &[("spare.hp", "9"), ("spare.speed", "2")]);
}

#[test]
fn apply_reaches_an_instance_inside_the_prefab() {
    let overrides = "'gun'.script.Unit.fields.spare.hp = 5";
    let scene = instance("a", "fort", overrides) + &instance("b", "fort", "");
    let mut project = Project::new(scene, unit("root", "", "spare.speed = 1"));
    let fort = unit("fort", "", "") + &instance("gun", "p", "") + "parent = 'fort'\n";
    project.prefabs.insert("fort".into(), fort);
    project.set("a/gun", "stats.foe", "'a'");
    project.set("a/gun", "partner", "'b/gun'");
    project.apply("a");
    project.change_prefab("stats.speed = 2, spare.speed = 2");
    project.expect("a/gun", &[("stats.foe", "'a'"), ("partner", "'b/gun'")]);
    project.expect("b/gun", &[("stats.foe", "'b'"), ("stats.speed", "2"), ("partner", UNSET)]);
    project.expect("b/gun", &[("spare.hp", "5"), ("spare.speed", "0")]);
}

#[test]
fn a_map_a_none_and_another_variant_are_overridden_whole() {
    let given = "stats = { hp = 1, loot = { a = 1, b = 1 } }, spare.hp = 1, mode.Hunt.range = 1";
    let mut project = Project::new(instance("a", "p", ""), unit("root", "", given));
    let values =
        [("stats.loot", "{ b = 2 }"), ("spare", UNSET), ("mode", "{ Flee = { pace = 3 } }")];
    values.iter().for_each(|(path, text)| project.set("a", path, text));
    project.change_prefab(&given.replace("= 1", "= 5"));
    project.expect("a", &values);
    project.expect("a", &[("stats.hp", "5")]);
}

#[test]
fn a_whole_field_takes_nothing_from_the_prefab() {
    let scene = instance("a", "p", "root.script.Unit.fields.stats = { hp = 9 }");
    let mut project = Project::new(scene, unit("root", "", "stats = { hp = 1, speed = 1 }"));
    project.set("a", "rate", "3");
    project.set("a", "stats.hp", "8");
    project.expect("a", &[("stats.hp", "8"), ("stats.speed", "0")]);
    project.reset("a", "stats.hp");
    project.apply("a");
    project.expect("a", &[("stats.hp", "1"), ("stats.speed", "0"), ("rate", "3")]);
    assert!(!project.scene.contains("overrides"));
}

#[test]
fn members_and_references_stay_as_they_are_while_there_is_no_build() {
    let scene =
        instance("a", "p", "root.script.Unit = { members.stats.hp = 9, fields.partner = 'a' }");
    let mut project = Project::new(scene, unit("root", "", "stats.speed = 1"));
    project.schema = Schema::default();
    project.edit("a", Change::Attach { component: "Light".into() });
    project.apply("a");
    assert!(project.prefabs["p"].contains("light"));
    project.schema = schema();
    project.change_prefab("stats.speed = 2");
    project.expect("a", &[("stats.hp", "9"), ("stats.speed", "2"), ("partner", "'a'")]);
}

#[test]
fn apply_keeps_in_the_scene_each_reference_that_leaves_the_instance() {
    let prefab =
        unit("root", "", "stats.foe = 'gun'") + &unit("gun", "parent = 'root'", "partner = 'gun'");
    // The ids `root` and `gun` mean other entities in the scene than in the prefab.
    let scene = instance("root", "p", "") + &instance("gun", "p", "") + &unit("door", "", "");
    let mut project = Project::new(scene, prefab);
    let values = [
        ("partner", "'root'"),
        ("stats.foe", "'door'"),
        ("stats.hp", "7"),
        ("grudges", "[['gun/gun', 1]]"),
        ("posts", "[[1, 'gun'], [2, 'root/gun']]"),
    ];
    values.iter().for_each(|(path, text)| project.set("gun", path, text));
    project.set("gun/gun", "rate", "4");
    project.apply("gun");
    project.expect("gun", &values);
    project.expect("root", &[("partner", UNSET), ("stats.foe", "'root/gun'"), ("stats.hp", "7")]);
    project.expect("root", &[("grudges", "[['root/gun', 1]]"), ("posts", "[]")]);
    project.expect("root/gun", &[("partner", "'root/gun'"), ("rate", "4")]);
}

#[test]
fn apply_keeps_what_the_prefab_has_no_place_for() {
    let overrides =
        "prefab = 'p'\noverrides = { gone.active = false, root.script.Unit.fields.rate = 2 }";
    let mut project = Project::new(unit("a", overrides, "rate = 1"), unit("root", "", ""));
    let before = (project.scene.clone(), project.prefabs.clone());
    project.apply("a");
    assert_eq!((project.scene, project.prefabs), before);
}

#[test]
fn a_new_prefab_holds_no_reference_to_the_rest_of_the_scene() {
    let fields =
        "partner = 'door', stats = { hp = 3, foe = 'door' }, posts = [[1, 'door'], [2, 'gun']]";
    let nested =
        instance("gun", "p", "root.script.Unit.fields = { partner = 'door', spare.foe = 'fort' }");
    let scene = unit("fort", "", fields)
        + &nested
        + "parent = 'fort'\n"
        + &unit("door", "", "grudges = { gun = 1 }");
    let mut project = Project::new(scene, unit("root", "", ""));
    let made = project.with(|it, scene| it.make_prefab(scene, "fort", "fort")).unwrap();
    let made = made.to_file_text().unwrap();
    assert!(!made.contains("door"), "{made}");
    project.prefabs.insert("fort".into(), made.replace("hp = 3", "hp = 4"));
    project.expect("fort", &[("partner", "'door'"), ("stats.foe", "'door'"), ("stats.hp", "4")]);
    project.expect("fort", &[("posts", "[[1, 'door'], [2, 'fort/gun']]")]);
    project.expect("fort/gun", &[("partner", "'door'"), ("spare.foe", "'fort'")]);
    project.expect("door", &[("grudges", "[['fort/gun', 1]]")]);
}

#[test]
fn a_copy_refers_to_copies_and_captures_no_other_reference() {
    let fields = "partner = 'a-2', grudges = [['a', 1]], posts = [[1, 'a'], [2, 'b']]";
    let mut project = Project::new(unit("a", "", "") + &unit("b", "", ""), String::new());
    let paste = Arrangement::Paste(unit("a", "", fields));
    project.with(|_, scene| scene.arrange(&paste, &schema(), NewIds::Counted)).unwrap();
    project.expect("a-2", &[("partner", UNSET), ("grudges", "[['a-2', 1]]")]);
    project.expect("a-2", &[("posts", "[[1, 'a-2'], [2, 'b']]")]);
}
