//! The ids and names of new entities.

use super::parse;
use crate::component::Pose;
use crate::scene::{Arrangement, NewIds, Scene};
use crate::schema::Schema;
use rekindle::Field;

const CRATE: &str =
    "[[entity]]\nid = 'crate'\nname = 'Crate'\n[[entity]]\nid = 'lid-larger'\nparent = 'crate'\n";

fn arrange(scene: &mut Scene, arrangement: &Arrangement, ids: NewIds) -> String {
    scene.arrange(arrangement, &Schema::default(), ids).unwrap().remove(0)
}

fn additions() -> [Arrangement; 4] {
    let (name, pose) = (|| "Crate".to_owned(), Pose::initial());
    [
        Arrangement::Create { name: name(), pose, built_ins: Box::default(), parent: None },
        Arrangement::Place { name: name(), pose, prefab: "prefabs/crate.toml".into() },
        Arrangement::Duplicate(vec!["crate".into()]),
        Arrangement::Paste(CRATE.replace("crate", "barrel").replace("lid-larger", "tap")),
    ]
}

#[test]
fn counted_ids_can_be_foreseen() {
    let mut scene = parse(CRATE);
    let ids = additions().map(|it| arrange(&mut scene, &it, NewIds::Counted));
    assert_eq!(ids, ["crate-2", "crate-3", "crate-4", "barrel"]);
    assert_eq!(scene.entity("crate-4").unwrap().label(), "Crate 4");
    assert_eq!(scene.entity("lid-larger-2").unwrap().parent.as_deref(), Some("crate-4"));
}

#[test]
fn the_additions_of_two_branches_merge() {
    for addition in additions() {
        let [ours, theirs] = [1, 2].map(|seed| {
            let mut scene = parse(CRATE);
            let id = arrange(&mut scene, &addition, NewIds::Unique(seed));
            assert_eq!(scene.entity(&id).unwrap().label(), "Crate 2");
            scene
        });
        let merged = parse(&(ours.to_text() + &theirs.to_text()[CRATE.len()..]));
        assert_eq!(merged.entity_count(), 2 * ours.entity_count() - 2);
    }
}

#[test]
fn a_copy_of_a_copy_has_one_suffix_and_a_tidy_name_even_from_the_same_seed() {
    let (mut scene, mut id) = (parse(CRATE), "crate".to_owned());
    for number in 2..200 {
        id = arrange(&mut scene, &Arrangement::Duplicate(vec![id]), NewIds::Unique(number / 3));
        assert_eq!(scene.entity(&id).unwrap().label(), format!("Crate {number}"));
        let lid = scene.entities().last().unwrap();
        assert_eq!((lid.label(), lid.parent.as_ref()), ("lid-larger", Some(&id)));
        assert_eq!([&id[..id.len() - 6], &lid.id[..lid.id.len() - 6]], ["crate-", "lid-larger-"]);
    }
}
