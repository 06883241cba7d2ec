//! YAML.

use super::{places, read, refused};

#[test]
fn scalars_follow_the_core_schema() {
    for (text, expected) in [
        ("[1e-5, .5, +1., 010, 0x1F, 0o17, -.INF]", "[0.00001, 0.5, 1, 10, 31, 15, -Infinity]"),
        ("[0.99999999999999999999, 9007199254740993]", "[0.99999999999999999999, 9007199254740993]"),
        (
            "[no, on, 1_000, 1:30, 2024-03-01, nan, 0x, .]",
            r#"["no", "on", "1_000", "1:30", "2024-03-01", "nan", "0x", "."]"#,
        ),
        ("[True, FALSE, ~, Null, '1', \"true\"]", r#"[true, false, null, null, "1", "true"]"#),
        ("- !!str 1\n- !!float '2'\n- !!python/tuple [3]\n-\n- >\n  a\n  b\n", r#"["1", 2, [3], null, "a b\n"]"#),
        ("\u{feff}---\r\n1: a\r\nnull: b\r\n---\r\n", r#"{"1": "a", "null": "b"}"#),
    ] {
        assert_eq!(read("m.yml", text), expected, "{text}");
    }
}

#[test]
fn a_mappings_own_keys_beat_merged_ones_and_earlier_beat_later() {
    let found = read("m.yaml", "- &a {x: 1, y: 1}\n- &b {y: 2, z: 2}\n- {w: 3, <<: [*a, *b], x: 3, '<<': 4}\n");
    assert!(found.ends_with(r#"{"w": 3, "y": 1, "z": 2, "x": 3, "<<": 4}]"#), "{found}");
}

#[test]
fn a_value_leads_to_the_line_that_spells_it() {
    let text = "# é\né: &base\n  lr: 1.0e-05 # é\n  blank:\nrun:\n  n: [é, 2.50]\n  <<: *base\n";
    let expected =
        ["3 é.lr 1.0e-05", "4 é.blank null", "6 run.n[0] é", "6 run.n[1] 2.50", "3 run.lr 1.0e-05", "4 run.blank null"];
    assert_eq!(places("m.yaml", text), expected);
}

#[test]
fn what_is_in_doubt_is_refused_with_its_line() {
    for (text, words) in [
        ("x: 1\n'x': 2\n", &["as YAML", "line 2", "`x` is a duplicate"][..]),
        ("<<: {a: 1}\n<<: {a: 2}\n", &["line 2", "duplicate"]),
        ("x: 1\n---\nx: 2\n", &["line 3", "second document"]),
        ("x: *nowhere\n", &["line 1", "anchor"]),
        ("x: &x [*x]\n", &["alias"]),
        ("<<: 1\n", &["merges only mappings"]),
        ("[1, 2]: a\n", &["key"]),
        ("a: 1\nx: !!python/object/apply:numpy.float64 [1]\n", &["line 2", "numpy.float64", "safe_dump"]),
        ("x: !ref 1\n", &["`!ref`"]),
        ("x: !!int 1.5\n", &["`!!int`"]),
        ("x: 1e9999\n", &["limit"]),
        ("x: 1\n\0y: 2\n", &["line 2", "NUL"]),
        ("# nothing yet\n", &["empty"]),
    ] {
        refused("m.yaml", text, words);
    }
}

#[test]
fn aliases_and_nesting_have_limits() {
    let doubled: String = (1..90).map(|n| format!("- &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
    refused("m.yaml", format!("- &a0 x\n{doubled}"), &["aliases", "limit"]);
    refused("m.yaml", format!("- &a {}\n{}", "x".repeat(100_000), "- *a\n".repeat(1000)), &["aliases", "limit"]);
    let wrapped: String = (1..200).map(|n| format!("- &a{n} [*a{}]\n", n - 1)).collect();
    refused("m.yaml", format!("- &a0 x\n{wrapped}"), &["limit of 128"]);
    refused("m.yaml", "- ".repeat(10_000), &["limit of 128"]);
    assert_eq!(read("m.yaml", "- ".repeat(128) + "1"), format!("{}1{}", "[".repeat(128), "]".repeat(128)));
}
