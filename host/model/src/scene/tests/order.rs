//! Entities put beside others, against a plain tree.

use super::*;
use std::collections::BTreeMap;

/// The children of each parent, in order.
type Tree = BTreeMap<Option<String>, Vec<String>>;

fn tree_of(scene: &Scene) -> Tree {
    let mut tree = Tree::new();
    scene.entities().for_each(|it| tree.entry(it.parent.clone()).or_default().push(it.id.clone()));
    tree
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn an_entity_stands_where_it_was_put_and_keeps_its_text(
        moves in prop::collection::vec((0..6u8, 0..6u8, any::<bool>()), 1..10),
        line_end in prop::sample::select(&["\n", "\r\n"][..]),
    ) {
        let block = |n: u8| format!("\n# About {n}\n[[entity]]\nid = '{n}' # its id\n{}", ["", "", "parent = '1'\n", "parent = '4'\n\n[extra]\nkept = true\n", "", "parent = '2'\n"][usize::from(n)]);
        let text = format!("format = 1\n{}", (0..6).map(block).collect::<String>());
        let mut scene = parse(&text.trim_end().replace('\n', line_end));
        for (moved, beside, is_after) in moves {
            let (moved, beside, mut expected) = (moved.to_string(), beside.to_string(), tree_of(&scene));
            let parent_of = |id: &String| scene.entity(id).unwrap().parent.clone();
            let is_inside = std::iter::successors(Some(beside.clone()), parent_of).any(|it| it == moved);
            if !is_inside {
                expected.values_mut().for_each(|it| it.retain(|id| *id != moved));
                expected.retain(|_, children| !children.is_empty());
                let siblings = expected.get_mut(&parent_of(&beside)).unwrap();
                siblings.insert(siblings.iter().position(|it| *it == beside).unwrap() + usize::from(is_after), moved.clone());
            }
            let mut changed = scene.clone();
            let outcome = changed.arrange(&Arrangement::Insert { entities: vec![moved], beside, is_after }, &Schema::default(), NewIds::Counted);
            prop_assert!(outcome.is_ok() || is_inside);
            if outcome.is_ok() {
                scene = changed;
            }
            let text = scene.to_text();
            prop_assert_eq!(&tree_of(&scene), &expected);
            prop_assert!(parse(&text).entities().eq(scene.entities()), "{}", text);
            prop_assert_eq!(text.matches('\n').count(), text.matches(line_end).count());
            prop_assert_eq!(text.matches("kept = true").count(), 1);
            for n in 0..6 {
                prop_assert!(text.contains(&format!("# About {n}\n[[entity]]\nid = '{n}' # its id").replace('\n', line_end)), "{}", text);
            }
        }
    }
}
