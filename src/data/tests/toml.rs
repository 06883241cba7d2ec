//! TOML.

use proptest::prelude::*;

use super::{places, read, refused};
use crate::data::Dataset;

#[test]
fn numbers_are_exact_and_dates_are_iso_text() {
    let text = "x = [0.99999999999999999999, +1_000, 0xff, 0o17, 0b11, 1e-0_5, -inf, 18446744073709551616]\n\
                at = [2024-03-01, 2024-03-01 12:03:00Z, 07:32:00.5]\n";
    let expected = r#"{"x": [0.99999999999999999999, 1000, 255, 15, 3, 0.00001, -Infinity, 18446744073709551616], "#;
    assert_eq!(
        read("m.toml", text),
        format!(r#"{expected}"at": ["2024-03-01", "2024-03-01T12:03:00Z", "07:32:00.5"]}}"#)
    );
    assert_eq!(places("m.toml", "x = -nan"), ["1 x NaN"]);
}

#[test]
fn keys_keep_the_files_order_and_values_their_lines() {
    let text = "z = 1.50\n[b.y]\nv = 2\n[[a]]\nv = 3\n[b]\nx = 'é'\n[[a]]\nv = 4\n";
    assert_eq!(places("m.toml", text), ["1 z 1.50", "3 b.y.v 2", "7 b.x é", "5 a[0].v 3", "9 a[1].v 4"]);
}

#[test]
fn faults_are_refused_with_their_line() {
    refused("m.toml", "x = 1\nx = 2\n", &["as TOML", "line 2", "duplicate"]);
    refused("m.toml", "x = 1\ny = 0,5\n", &["line 2"]);
    refused("m.toml", "x = 1e9999\n", &["limit"]);
    refused("m.toml", format!("x = {}", "[".repeat(10_000)), &["line 1"]);
    refused("m.toml", "# nothing yet\n", &["empty"]);
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn yaml_and_toml_hold_the_same_data_as_json(
        fields in prop::collection::btree_map("[a-c é:#.=]{0,4}", ("[a-c \n\"'#:é]{0,5}", any::<i64>(), -300..300, any::<bool>()), 1..5),
    ) {
        let written = |between: &str, separator: &str| {
            let quoted = |text: &String| serde_json::Value::from(&**text);
            let field = |(key, (text, digits, exponent, truth)): (&String, &(String, i64, i32, bool))| {
                format!("{}{between}[{}, {digits}.5e{exponent}, {truth}]", quoted(key), quoted(text))
            };
            fields.iter().rev().map(field).collect::<Vec<_>>().join(separator)
        };
        let json = format!("{{{}}}", written(": ", ", "));
        prop_assert!(Dataset::parse("m.json", json.as_bytes(), 0).is_ok());
        for (name, text) in [("m.toml", written(" = ", "\n")), ("m.yaml", written(": ", "\n")), ("m.yaml", json.clone())] {
            prop_assert_eq!(read(name, text), read("m.json", &json));
        }
    }
}
