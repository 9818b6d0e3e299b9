//! Whether a value is the recorded one, and where it is not.

use rekindle_model::value::Value;
use serde_json::Value as Json;

/// How many equal characters are shown before the first that differs in a long text.
const LEAD: usize = 20;

/// Equality, but for members that a struct has gained or lost, and the type of a number.
pub(super) fn agrees(recorded: &Json, now: &Json) -> bool {
    match (recorded, now) {
        (Json::Object(recorded), Json::Object(now)) => {
            let mut shared =
                recorded.iter().filter_map(|(key, it)| Some((it, now.get(key)?))).peekable();
            (shared.peek().is_some() || recorded == now) && shared.all(|(a, b)| agrees(a, b))
        }
        (Json::Array(a), Json::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| agrees(a, b))
        }
        (Json::Number(a), Json::Number(b)) if a.is_f64() != b.is_f64() => a.as_f64() == b.as_f64(),
        _ => recorded == now,
    }
}

/// The path to the innermost member that differs, such as `.items[3].count`, and its two values.
pub(super) fn describe_mismatch(
    recorded: Option<&Json>,
    now: Option<&Json>,
) -> (String, [String; 2]) {
    if let Some((step, recorded, now)) = recorded.zip(now).and_then(|(a, b)| differing_member(a, b))
    {
        let (rest, values) = describe_mismatch(recorded, now);
        return (step + &rest, values);
    }
    let shown = match (recorded, now) {
        (Some(Json::String(a)), Some(Json::String(b))) => {
            let shared = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count();
            let rest = |text: &str| match shared.saturating_sub(LEAD) {
                0 => text.to_owned(),
                skipped => std::iter::once('…').chain(text.chars().skip(skipped)).collect(),
            };
            [a, b].map(|text| Some(Json::String(rest(text))))
        }
        _ => [recorded.cloned(), now.cloned()],
    };
    (String::new(), shown.map(|it| it.map_or("absent".into(), |it| Value::from(it).brief())))
}

fn differing_member<'a>(
    recorded: &'a Json,
    now: &'a Json,
) -> Option<(String, Option<&'a Json>, Option<&'a Json>)> {
    let is_short =
        |value: &Json| Value::from(value.clone()).brief() == Value::from(value.clone()).to_string();
    // If all else agrees, what was gained or lost is a key of a map.
    let counts_keys = agrees(recorded, now);
    let is_same = |a: &Json, b: &Json| if counts_keys { a == b } else { agrees(a, b) };
    match (recorded, now) {
        (Json::Object(a), Json::Object(b)) => {
            let differs = |key: &&String| {
                a.get(*key).zip(b.get(*key)).map_or(counts_keys, |(a, b)| !is_same(a, b))
            };
            let key = a.keys().chain(b.keys()).find(differs)?;
            Some((format!(".{key}"), a.get(key), b.get(key)))
        }
        // A position reads better whole.
        (Json::Array(_), Json::Array(_)) if is_short(recorded) && is_short(now) => None,
        (Json::Array(a), Json::Array(b)) => {
            let index = a.iter().zip(b).take_while(|(a, b)| is_same(a, b)).count();
            Some((format!("[{index}]"), a.get(index), b.get(index)))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn the_member_that_differs_is_named_however_long_the_value_is() {
        let list = |last: i64| json!((0..99).chain([last]).collect::<Vec<_>>());
        let text = |last: &str| json!("é".repeat(200) + last);
        let tail = |last: &str| format!("\"…{}{last}\"", "é".repeat(LEAD));
        for (recorded, now, member, values) in [
            (
                json!({"a": list(0), "b": {"c": 1}}),
                json!({"a": list(0), "b": {"c": 2}}),
                ".b.c",
                ["1", "2"],
            ),
            (json!({"a": list(5)}), json!({"a": list(6)}), ".a[99]", ["5", "6"]),
            (list(99), json!((0..101).collect::<Vec<_>>()), "[100]", ["absent", "100"]),
            (json!({"m": {"a": 1, "b": 2}}), json!({"m": {"a": 1}}), ".m.b", ["2", "absent"]),
            (json!({"a": 1}), json!({"new": 3, "a": 2}), ".a", ["1", "2"]),
            (json!([1, 2]), json!([1, 3]), "", ["[1, 2]", "[1, 3]"]),
            (text("a"), text("b"), "", [&tail("a"), &tail("b")]),
        ] {
            let expected = (member.to_owned(), values.map(str::to_owned));
            assert_eq!(describe_mismatch(Some(&recorded), Some(&now)), expected);
        }
    }
}
