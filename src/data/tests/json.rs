//! JSON and JSON Lines.

use proptest::prelude::*;
use serde_json::Value as Json;

use super::{read, refused};
use crate::data::{Dataset, Kind, Value};

fn json() -> impl Strategy<Value = Json> {
    let scalar = prop_oneof![
        Just(Json::Null),
        any::<bool>().prop_map(Json::from),
        any::<i64>().prop_map(Json::from),
        "(?s).{0,5}".prop_map(Json::from),
    ];
    scalar.prop_recursive(4, 40, 12, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..5).prop_map(Json::from),
            prop::collection::btree_map("[a-c\"é]{0,2}", inner, 0..12).prop_map(Json::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn what_another_library_writes_is_read_back(values in prop::collection::vec(json(), 0..4)) {
        let lines: String = values.iter().map(|value| format!("{value}\r\n\r\n")).collect();
        let whole = Json::from(values);
        for found in [read("m.json", format!("\u{feff}{whole:#}")), read("m.jsonl", lines)] {
            prop_assert_eq!(&serde_json::from_str::<Json>(&found).unwrap(), &whole);
        }
    }
}

#[test]
fn numbers_keep_every_digit_and_keys_their_order() {
    let text = r#"{"z": 9007199254740993, "a": 0.1000000000000000055511151231257827, "m": [Infinity, -Infinity]}"#;
    assert_eq!(read("m.json", text), text);
    assert!(matches!(Dataset::parse("m.json", b"NaN", 0).unwrap().value().kind(), Kind::NaN));
}

#[test]
fn text_that_python_cut_inside_a_character_is_read() {
    let found = read("m.json", r#"["\ud83d", "\ude00\ud83d\ude00", "\\ud83d"]"#);
    assert_eq!(found, "[\"\u{fffd}\", \"\u{fffd}😀\", \"\\\\ud83d\"]");
}

#[test]
fn a_fault_is_named_with_its_line() {
    refused("m.json", "{\"a\": 1,\n\"b\": {},\n\"\\u0061\": 2}", &["line 3", "`a` is a duplicate"]);
    refused("m.json", "{\"a\": 0.7,\n", &["line 1", "ends in the middle"]);
    refused("m.json", "{\n'a': 1}", &["line 2", "single quotes"]);
    refused("m.json", "{\"a\": 1}\n{\"a\": 2}\n", &["line 2", ".jsonl", "format = \"jsonl\""]);
    refused("m.json", " \n", &["empty"]);
    refused("m.json", b"\"caf\xe9\"", &["UTF-8"]);
    refused("m.jsonl", "{\"a\": 1}\n\n{\"a\":\n2}\n", &["line 3", "one whole value"]);
    refused("m.jsonl", "{}\n{\"a\": 1, \"a\": 1}\n", &["line 2", "duplicate"]);
    refused("m.out", "a: 1", &["format = ", "yaml"]);
}

#[test]
fn limits_hold_at_their_edges() {
    let nested = |depth: usize| "[".repeat(depth) + &"]".repeat(depth);
    assert_eq!(read("m.json", nested(128)), nested(128));
    refused("m.json", nested(129), &["limit of 128"]);
    refused("m.json", "{\"a\":".repeat(100_000), &["limit of 128"]);
    refused("m.json", "[1e5001]", &["limit of ±5,000"]);
    refused("m.json", format!("0.{}", "3".repeat(20_000)), &["limit of 10,001 digits"]);
    let fault = Dataset::parse("m.json", &vec![0; Dataset::MAX_BYTES + 1], 0).unwrap_err();
    assert!(fault.message.contains("limit of 256 MiB"));
}

#[test]
fn a_scalar_leads_back_to_its_line_key_and_spelling() {
    fn scalars(value: Value) -> Vec<Value> {
        match value.kind() {
            Kind::List(list) => list.iter().flat_map(scalars).collect(),
            Kind::Object(object) => object.iter().flat_map(|(_, value)| scalars(value)).collect(),
            _ => vec![value],
        }
    }
    let readings = |name: &str, text: &str| {
        let dataset = Dataset::parse(name, text.as_bytes(), 7).unwrap();
        let origins: Vec<_> = scalars(dataset.value()).iter().filter_map(Value::origin).collect();
        assert!(origins.iter().all(|origin| origin.file == 7));
        dataset.readings(&origins).iter().map(|it| format!("{} {} {}", it.line, it.key, it.text)).collect::<Vec<_>>()
    };
    let json = "{\"f1.5\": 0.50,\r\n\"e\": [],\r\n\"runs\": [{\"ok\": true},\r\n\"a\\tb\"]}";
    assert_eq!(readings("m.json", json), ["1 [\"f1.5\"] 0.50", "3 runs[0].ok true", "4 runs[1] a\tb"]);
    assert_eq!(readings("m.jsonl", "{\"x\": 1E2}\n\n{\"x\": 2}"), ["1 [0].x 1E2", "3 [1].x 2"]);
    assert_eq!(readings("m.csv", "a;b\n\"x\ny\";0,5\n"), ["2 [0].a x\ny", "3 [0].b 0.5"]);
}
