//! `rekindle check`, of scenes that are large in one way each.

use crate::support::{Project, rekindle};

const ROUNDS: usize = 3;
const SOURCE: &str = "
use rekindle::prelude::*;
rekindle::export!();

#[behaviour]
pub struct Probe {
    pub numbers: Vec<u32>,
    pub friends: Vec<Entity>,
    pub sounds: Vec<Asset<Sound>>,
    pub scores: BTreeMap<String, u32>,
}

impl Behaviour for Probe {}
";

fn list(count: usize, item: fn(usize) -> String) -> String {
    (0..count).map(|n| item(n) + ",\n").collect()
}

fn probe(fields: String) -> String {
    format!(
        "[[entity]]\nid = 'e'\n[[entity.script]]\nbehaviour = 'Probe'\n[entity.script.fields]\n{fields}\n"
    )
}

type Scene = fn(usize) -> String;

const SCENES: [(&str, usize, Scene); 8] = [
    ("a list of 10 MB", 125_000, |count| {
        probe(format!("numbers = [{}]", list(count, |n| format!("{n:06}").replace('0', "1"))))
    }),
    ("a list of broken references", 5000, |count| {
        probe(format!("friends = [{}]", list(count, |n| format!("'x{n}'"))))
    }),
    ("a list of missing files", 5000, |count| {
        probe(format!("sounds = [{}]", list(count, |n| format!("'assets/{n}.wav'"))))
    }),
    ("a map", 10_000, |count| probe((0..count).map(|n| format!("scores.k{n} = 1\n")).collect())),
    ("unknown fields", 2000, |count| probe((0..count).map(|n| format!("f{n} = 1\n")).collect())),
    ("unknown keys", 2000, |count| {
        (0..count).fold("[[entity]]\nid = 'e'\n".into(), |all, n| all + &format!("k{n} = 1\n"))
    }),
    ("5,000 scripts on one entity", 500, |count| {
        (0..count).fold("[[entity]]\nid = 'e'\n".into(), |all, n| {
            all + &format!("[[entity.script]]\nbehaviour = 'B{n}'\n")
        })
    }),
    ("entities with a missing behaviour", 5000, |count| {
        (0..count)
            .map(|n| format!("[[entity]]\nid = 'e{n}'\nscript = [{{ behaviour = 'B' }}]\n"))
            .collect()
    }),
];

pub fn measure() {
    let project = std::cell::LazyCell::new(|| Project::new(SOURCE, ""));
    let check = || rekindle().arg("check").current_dir(&project.root).output().unwrap().status;
    for (name, size, scene) in SCENES {
        crate::measure("files", &format!("`check` of {name}"), (size, ROUNDS), |count, samples| {
            project.write("scenes/main.toml", "");
            assert!(check().success());
            project.write("scenes/main.toml", &scene(count));
            assert!(samples.time(check).code().is_some_and(|code| code < 2));
        });
    }
}
