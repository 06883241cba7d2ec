//! JSON of several shapes as tables.

use crate::data::Dataset;
use crate::records::results::grids;

/// Each grid on one line.
fn shown(json: &str) -> Vec<String> {
    let grids = grids(&Dataset::parse("r.json", json.as_bytes(), 0).unwrap().value());
    let rows = |rows: &[Vec<String>]| rows.iter().map(|row| row.join("|")).collect::<Vec<_>>().join("; ");
    grids
        .iter()
        .map(|grid| format!("{}: {}; {} +{}", grid.key, grid.header.join("|"), rows(&grid.rows), grid.more))
        .collect()
}

#[test]
fn every_shape_has_a_table() {
    assert_eq!(shown("NaN"), [": key|value; |NaN +0"]);
    assert_eq!(shown("[]"), [": key|value; |[] +0"]);
    assert_eq!(shown(r#"[{"a": 1, "b": {"c": [2, 3]}}, {"d": null}]"#), [": a|b.c|d; 1|[2, 3]|; ||null +0"]);
    assert_eq!(
        shown(r#"{"ok": true, "by": {"x": {"n": 1}, "y": {"n": 2}}, "m": [[1], {"k": "v"}]}"#),
        [": key|value; ok|true +0", "by: key|n; x|1; y|2 +0", "m: key|value; [0]|[1] +0", "m[1]: key|value; k|v +0"]
    );
}

#[test]
fn what_is_left_out_is_counted() {
    assert!(shown(&format!("[{}]", [r#"{"a": 1}"#; 205].join(",")))[0].ends_with("+5"));
    let many = shown(&format!("[{}]", [r#"[{"a": 1}]"#; 53].join(",")));
    assert_eq!((many.len(), many[49].as_str()), (50, "[49]: a; 1 +3"));
}
