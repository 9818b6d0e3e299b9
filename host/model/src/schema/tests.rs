use super::*;
use crate::testing::{damage, seeded};
use crate::value::Value;
use proptest::prelude::*;
use proptest::sample::select;

/// A type as a tree. The few names and kinds make two random ones overlap in part.
#[derive(Clone, Debug)]
enum Sketch {
    Leaf(Type),
    Option(Box<Sketch>),
    List(Box<Sketch>),
    Map(Box<Sketch>),
    Struct(Vec<(&'static str, Sketch)>),
    Enum(Vec<(&'static str, Sketch)>),
}

fn members(
    inner: impl Strategy<Value = Sketch>,
) -> impl Strategy<Value = Vec<(&'static str, Sketch)>> {
    let named = prop::collection::btree_map(select(&["a", "b", "c"][..]), inner, 1..4);
    named.prop_map(|named| named.into_iter().collect::<Vec<_>>()).prop_shuffle()
}

fn sketch() -> impl Strategy<Value = Sketch> {
    let int = |bytes, signed| Type::Int { bytes, signed };
    let leaves =
        vec![Type::Bool, int(1, false), int(4, true), int(8, false), Type::F32, Type::Text];
    select(leaves).prop_map(Sketch::Leaf).prop_recursive(3, 8, 3, |inner| {
        prop_oneof![
            1 => inner.clone().prop_map(|it| Sketch::Option(it.into())),
            1 => inner.clone().prop_map(|it| Sketch::List(it.into())),
            1 => inner.clone().prop_map(|it| Sketch::Map(it.into())),
            1 => members(inner.clone()).prop_map(Sketch::Enum),
            3 => members(inner).prop_map(Sketch::Struct),
        ]
    })
}

fn member(name: &str, sketch: &Sketch, schema: &mut Schema) -> Member {
    let mut inner = |sketch: &Sketch| member("", sketch, schema).ty;
    let ty = match sketch {
        Sketch::Leaf(ty) => ty.clone(),
        Sketch::Option(element) => Type::Option(inner(element)),
        Sketch::List(element) => Type::List(inner(element)),
        Sketch::Map(value) => {
            Type::Map { key: inner(&Sketch::Leaf(Type::Text)), value: inner(value) }
        }
        Sketch::Struct(members) | Sketch::Enum(members) => {
            let members =
                members.iter().map(|(name, sketch)| member(name, sketch, schema)).collect();
            let record = Record { name: "R".into(), members, initial: Vec::new() };
            if let Sketch::Struct(_) = sketch { Type::Struct(record) } else { Type::Enum(record) }
        }
    };
    schema.types.push(ty);
    let (doc, group, ty) = (String::new(), String::new(), TypeRef(schema.types.len() as u32 - 1));
    Member { name: name.into(), was: Vec::new(), doc, group, public: true, range: None, ty }
}

/// A value of the type in which no number, truth or text is its default.
fn sample(schema: &Schema, ty: TypeRef, rolls: &mut impl Iterator<Item = usize>) -> Value {
    let roll = rolls.next().unwrap_or(1);
    match &schema[ty] {
        Type::Bool => Value::Bool(true),
        Type::Int { bytes: 1, .. } => Value::Int([1, 255][roll % 2]),
        Type::Int { bytes: 4, .. } => Value::Int([7, -300, 16_777_217][roll % 3]),
        Type::Int { .. } => [Value::Int(9), u64::MAX.to_string().as_str().into()][roll % 2].clone(),
        Type::F32 => Value::from([2.0, 0.1, f32::NAN][roll % 3]),
        Type::Text => ["text", "a"][roll % 2].into(),
        Type::Option(element) => schema.some_value(*element, sample(schema, *element, rolls)),
        Type::List(element) => (0..=roll % 2).map(|_| sample(schema, *element, rolls)).collect(),
        Type::Map { value, .. } => {
            Value::tagged(["a", "key"][roll % 2], sample(schema, *value, rolls))
        }
        Type::Struct(record) => Value::Table(
            record
                .members
                .iter()
                .map(|it| (it.name.clone(), sample(schema, it.ty, rolls)))
                .collect(),
        ),
        Type::Enum(record) => {
            let index = roll % record.members.len();
            schema.variant_value(record, index, sample(schema, record.members[index].ty, rolls))
        }
        other => unreachable!("{other:?} is never sketched"),
    }
}

/// The scalars in a value, as text in which 2 and 2.0 are alike.
fn scalars(value: &Value) -> Vec<String> {
    match value {
        Value::List(items) => items.iter().flat_map(scalars).collect(),
        Value::Table(table) => table.iter().flat_map(|(_, value)| scalars(value)).collect(),
        Value::Text(text) => vec![text.clone()],
        _ => vec![value.to_string().trim_end_matches(".0").to_owned()],
    }
}

/// What a reload does with one field: returns its live value and its orphan.
fn place(schema: &Schema, field: &Member, wanted: &Value) -> (Value, Option<Value>) {
    let fit = schema.conform(field, wanted, &schema.initial(field.ty));
    let bytes = schema.encode(field.ty, &fit.value, &NoHandles);
    (
        schema.decode(field.ty, &bytes, &NoHandles, Precision::Exact).unwrap(),
        fit.misfits.first().map(|_| wanted.clone()),
    )
}

#[test]
fn an_orphan_comes_back_with_the_changes_made_meanwhile() {
    use serde_json::json;
    let [orphan, stand_in, live, merged] = [
        json!({"gone": 1, "list": [{"gone": 2, "hp": 5}], "mood": {"Angry": 3}, "misfit": 2.5}),
        json!({"list": [{"hp": 5}], "mood": {"Angry": 3}, "misfit": 0, "new": 0}),
        json!({"list": [{"hp": 4}], "mood": {"Sad": 1}, "misfit": 0, "new": 0}),
        json!({"gone": 1, "list": [{"gone": 2, "hp": 4}], "mood": {"Sad": 1}, "misfit": 2.5}),
    ]
    .map(Value::from);
    assert_eq!(reunite(&orphan, &stand_in, &live), merged);
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn migration_there_and_back_loses_no_value(old in sketch(), new in sketch(), rolls in any::<[usize; 16]>()) {
        let mut schema = Schema::default();
        let (old, new) = (member("field", &old, &mut schema), member("field", &new, &mut schema));
        let original = sample(&schema, old.ty, &mut rolls.into_iter());
        prop_assert_eq!(place(&schema, &old, &original), (original.clone(), None));

        let (live, orphan) = place(&schema, &new, &original);
        let carried = match &orphan {
            Some(orphan) => Some(reunite(orphan, &live, &live)),
            None => schema.without_defaults(new.ty, &live, &schema.initial(new.ty), Some(&original)),
        };
        let carried = carried.unwrap_or_else(|| schema.initial(old.ty));
        let (back, left_over) = place(&schema, &old, &carried);
        for (live, orphan) in [(live, orphan), (back, left_over)] {
            let kept = [scalars(&live), orphan.iter().flat_map(scalars).collect()].concat();
            let whole = format!("{live} {}", orphan.as_ref().unwrap_or(&Value::Null));
            // A text may live on as the key of a map, or the name of a variant.
            let is_kept = |it: &String| kept.contains(it) || whole.contains(&format!(" {it} = "));
            prop_assert!(scalars(&original).iter().all(is_kept), "{} became {} and {:?}", original, live, orphan);
        }
    }

    #[test]
    fn damaged_bytes_never_panic_the_decoder(sketch in sketch(), damage in damage()) {
        let mut schema = Schema::default();
        let ty = member("field", &sketch, &mut schema).ty;
        let bytes = damage.apply(&schema.encode(ty, &sample(&schema, ty, &mut (0..16)), &NoHandles));
        if let Ok(value) = schema.decode(ty, &bytes, &NoHandles, Precision::Exact) {
            prop_assert_eq!(schema.encode(ty, &value, &NoHandles).len(), bytes.len());
        }
    }
}

/// The same value with no packed list in it.
fn unpacked(value: &Value) -> Value {
    match (value.items(), value.as_table()) {
        (Some(items), _) => items.map(|item| unpacked(&item)).collect(),
        (_, Some(table)) => {
            Value::Table(table.iter().map(|(key, it)| (key.into(), unpacked(it))).collect())
        }
        _ => value.clone(),
    }
}

fn plain_sketch() -> impl Strategy<Value = Sketch> {
    let int = |bytes, signed| Type::Int { bytes, signed };
    let leaves = select(vec![Type::Bool, int(1, false), int(4, true), int(8, false), Type::F32]);
    leaves
        .prop_map(Sketch::Leaf)
        .prop_recursive(2, 4, 3, |inner| members(inner).prop_map(Sketch::Struct))
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_packed_list_is_a_list_like_any_other(
        (old, new) in (plain_sketch(), prop_oneof![plain_sketch(), sketch()]),
        rolls in prop::collection::vec(0..6usize, 1..9),
        index in 0..300usize,
    ) {
        let mut schema = Schema::default();
        let [old, new] = [old, new].map(|it| member("f", &Sketch::List(it.into()), &mut schema));
        let [Type::List(old_item), Type::List(new_item)] = [old.ty, new.ty].map(|it| schema[it].clone()) else {
            unreachable!()
        };
        let rolls = &mut rolls.into_iter().cycle();
        let plain: Value = (0..300).map(|_| sample(&schema, old_item, rolls)).collect();
        let (packed, _) = place(&schema, &old, &plain);
        prop_assert!(matches!(packed, Value::Packed(_)));
        prop_assert_eq!(&unpacked(&packed), &plain);
        prop_assert_eq!((&packed, packed.to_string(), packed.to_json()), (&plain, plain.to_string(), plain.to_json()));

        let [a, b] = [&packed, &plain].map(|it| schema.conform(&new, it, &Value::Null));
        prop_assert_eq!((&a.value, format!("{:?}", a.misfits)), (&b.value, format!("{:?}", b.misfits)));
        let [a, b] = [a, b].map(|it| schema.encode(new.ty, &it.value, &NoHandles));
        prop_assert_eq!(a, b);

        for ty in [old_item, new_item] {
            let (steps, item) = ([crate::value::Step::Index(index)], sample(&schema, ty, rolls));
            let [a, b] = [&packed, &plain].map(|it| crate::edit::assign(&schema, &old, it, (&steps, &item), &|_, _| true));
            prop_assert_eq!(a, b);
        }

        let large: Value = std::iter::repeat_n(packed, 250).collect();
        let mut written = large.clone();
        written.write_packed_lists();
        let mut read = Value::from_toml(&toml_edit::Item::Value(written.item(0).unwrap().to_toml()));
        prop_assert!(read.as_table().is_some() && read.read_packed_lists().is_some());
        prop_assert_eq!(read, plain);
    }
}

/// A list of `sketch` with all items alike, as a field and as a packed value.
fn packed_list(sketch: Sketch, item: Value, schema: &mut Schema) -> (Member, Value) {
    let field = member("f", &Sketch::List(sketch.into()), schema);
    let (packed, _) = place(schema, &field, &std::iter::repeat_n(item, 300).collect());
    assert!(matches!(packed, Value::Packed(_)));
    (field, packed)
}

#[test]
fn a_packed_list_becomes_the_only_item_of_a_list() {
    let schema = &mut Schema::default();
    let (old, packed) = packed_list(Sketch::Leaf(Type::F32), 0.5.into(), schema);
    let Type::List(element) = schema[old.ty] else { unreachable!() };
    let new = member(
        "f",
        &Sketch::List(Sketch::Leaf(Type::Array { element, length: 300 }).into()),
        schema,
    );
    let fit = schema.conform(&new, &packed, &Value::Null);
    assert_eq!((fit.value, fit.misfits.len()), (Value::List(vec![packed]), 0));
}

#[test]
fn a_packed_list_takes_new_names() {
    let schema = &mut Schema::default();
    let of = |name| Sketch::Struct(vec![(name, Sketch::Leaf(Type::Bool))]);
    let item = |name: &str| Value::Table([(name.to_owned(), true.into())].into_iter().collect());
    let (_, packed) = packed_list(of("a"), item("a"), schema);
    let (new, renamed) = packed_list(of("b"), item("b"), schema);
    let Type::List(element) = schema[new.ty] else { unreachable!() };
    let Type::Struct(record) = &mut schema.types[element.0 as usize] else { unreachable!() };
    record.members[0].was.push("a".into());
    let mut table = [("f".to_owned(), packed)].into_iter().collect();
    schema.rename_fields(&[new], &mut table);
    assert_eq!(table.get("f"), Some(&renamed));
}

#[test]
fn any_byte_but_zero_is_true_in_a_list_of_any_length() {
    let schema = &mut Schema::default();
    let (field, expected) = packed_list(Sketch::Leaf(Type::Bool), true.into(), schema);
    let bytes = [&300u32.to_le_bytes()[..], &[7; 300]].concat();
    assert_eq!(schema.decode(field.ty, &bytes, &NoHandles, Precision::Exact), Ok(expected));
}
