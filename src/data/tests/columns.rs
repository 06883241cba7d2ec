//! What a cell means in its column.

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::{places, read};
use crate::data::{Dataset, Value};
use crate::expr::Expression;

fn table(text: &str) -> Value {
    Dataset::parse("m.csv", text.as_bytes(), 0).unwrap().value()
}

/// An expression's value as JSON, with the column `x` of a table as `xs`.
#[track_caller]
fn on_column(source: &str, text: &str) -> String {
    let source = source.replace("xs", "[r.x for r in m]");
    let value = Expression::parse(&source).unwrap().evaluate(&BTreeMap::from([("m".to_owned(), table(text))])).value;
    let mut json = String::new();
    value.write_json(&mut json, usize::MAX).map_or("unknown".to_owned(), |()| json)
}

#[test]
fn a_cell_takes_its_meaning_from_its_column() {
    for (cells, expected) in [
        ("1 NA N/A #N/A NULL . \"NA\"", "[1, null, null, null, null, null, null]"),
        (".25 +1.5 -.5 5. 1e+05 Inf -inf", "[0.25, 1.5, -0.5, 5, 100000, Infinity, -Infinity]"),
        ("TRUE False true NA", "[true, false, true, null]"),
        ("True False E137 NA", r#"[true, false, "E137", null]"#),
        ("#N/A #DIV/0! 0.5", r##"[null, "#DIV/0!", 0.5]"##),
        ("2 1.250 0.500", "[2, 1.25, 0.5]"),
        ("NA NA", "[null, null]"),
        ("FR DE NA NULL . Nan Inf True", r#"["FR", "DE", "NA", "NULL", ".", "Nan", "Inf", "True"]"#),
        ("1e5432 12345 9f3c 1e3", r#"["1e5432", "12345", "9f3c", "1e3"]"#),
        ("099 100", r#"["099", "100"]"#),
        ("main 1e5432 1e3", r#"["main", "1e5432", "1e3"]"#),
        ("0.5 crashed NA error-9 1e-05", r#"[0.5, "crashed", null, "error-9", 0.00001]"#),
    ] {
        assert_eq!(on_column("xs", &format!("x\n{}\n", cells.replace(' ', "\n"))), expected, "{cells}");
    }
    assert_eq!(on_column("mean(xs)", "x\n1\nnan\n"), "unknown");
    assert_eq!(on_column("xs", "x;y\n,25;1\n+1,5;2\nNA;3\n"), "[0.25, 1.5, null]");
}

#[test]
fn where_all_text_is_quoted_a_bare_na_is_missing() {
    assert_eq!(on_column("xs", "\"x\"\n\"DE\"\n\"NA\"\nNA\n"), r#"["DE", "NA", null]"#);
    assert_eq!(on_column("xs", "\"x\"\n\"NA\"\n"), r#"["NA"]"#);
    assert_eq!(on_column("xs", "x\n\"a, b\"\nNA\n"), r#"["a, b", "NA"]"#);
}

#[test]
fn a_boolean_cell_is_still_the_text_that_spells_it() {
    let text = "x\nTrue\n\"FALSE\"\nNA\n";
    for source in [
        "xs[0] and not xs[1] and xs[2] is None and xs[0] == True",
        r#"xs == ["True", "FALSE", "NA"] and xs[1] != "False""#,
        r#""FALSE" in xs and xs[0] in ["True"] and xs[0] in "True or not" and "ru" in xs[0]"#,
        r#"len(xs[0]) == 4 and xs[1][0] == "F" and xs[0][:2] == "Tr""#,
        r#"sorted(xs[:2]) == [False, True] and xs[0] > "A""#,
    ] {
        assert_eq!(on_column(source, text), "true", "{source}");
    }
    assert_eq!(on_column("xs[0] + 1", text), "unknown");
    assert_eq!(places("m.csv", text), ["2 [0].x True", "3 [1].x FALSE", "4 [2].x null"]);
}

#[test]
fn a_number_among_words_serves_as_either() {
    assert_eq!(on_column(r#"sum(x for x in xs if x != "crashed")"#, "x\n3\ncrashed\n4\n"), "7");
    assert_eq!(on_column(r#"index(xs, "1984")"#, "x\nEmma\nUlysses\n1984\n"), "2");
}

#[test]
fn a_respelled_boolean_is_the_same_data() {
    let json = Dataset::parse("m.json", br#"[{"x": true}, {"x": null}]"#, 0).unwrap().value();
    for text in ["x\nTRUE\nNA\n", "x\nTrue\n\"\"\n"] {
        assert_eq!(table(text).fingerprint(), json.fingerprint());
        assert!(json.is_part_of(&table(text)) && table(text).is_part_of(&json));
    }
    assert_ne!(table("x\nFALSE\nNA\n").fingerprint(), json.fingerprint());
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn hashes_come_back_as_text(hashes in prop::collection::vec("[0-9e]{1,7}", 1..6)) {
        let hashes = [hashes, vec!["c0ffee".to_owned()]].concat();
        prop_assert_eq!(on_column("xs", &format!("x\n{}", hashes.join("\n"))), format!("{hashes:?}"));
    }

    #[test]
    fn missing_values_change_no_number(
        cells in prop::collection::vec(prop::option::of(any::<i32>()), 1..8),
        missing in prop::sample::select(vec!["NA", "N/A", "#N/A", "NULL", ".", "\"\""]),
    ) {
        let spelled = |missing: &str, cell: &Option<i32>| cell.map_or(missing.to_owned(), |x| x.to_string());
        let text: String = cells.iter().map(|cell| spelled(missing, cell) + "\n").collect();
        let rows: Vec<_> = cells.iter().map(|cell| format!(r#"{{"x": {}}}"#, spelled("null", cell))).collect();
        prop_assert_eq!(read("m.csv", format!("x\n{text}")), format!("[{}]", rows.join(", ")));
    }
}
