//! Sameness of values, and parts of them.

use proptest::prelude::*;

use crate::data::{Dataset, Value};

fn value(name: &str, text: &str) -> Value {
    Dataset::parse(name, text.as_bytes(), 0).unwrap().value()
}

fn rows(scores: &[i8]) -> Value {
    value("m.csv", &scores.iter().fold("score\n".to_owned(), |text, score| format!("{text}{score}\n")))
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn any_choice_of_rows_is_a_part_and_only_all_of_them_are_the_same(all in prop::collection::vec((-3..3i8, any::<bool>()), 0..8)) {
        let whole: Vec<i8> = all.iter().map(|(score, _)| *score).collect();
        let part: Vec<i8> = all.iter().filter(|(_, is_kept)| *is_kept).map(|(score, _)| *score).collect();
        prop_assert!(rows(&part).is_part_of(&rows(&whole)));
        prop_assert_eq!(rows(&whole).is_part_of(&rows(&part)), part == whole);
        prop_assert_eq!(rows(&whole).fingerprint() == rows(&part).fingerprint(), part == whole);
    }

    #[test]
    fn numbers_are_the_same_by_value_to_the_last_digit(digits in "[1-9][0-9]{0,30}", last in 1..10u8) {
        let print = |text: String| value("m.json", &text).fingerprint();
        prop_assert_eq!(print(format!("{digits}.50")), print(format!("{digits}5e-1")));
        prop_assert_ne!(print(format!("{digits}.5")), print(format!("{digits}.5000000000000000000000{last}")));
    }
}

#[test]
fn a_null_can_be_filled_in_and_nothing_else_can_change() {
    let whole = value("m.json", r#"{"a": 1, "b": [1, 2], "c": "done"}"#);
    let is_part = |text| value("m.json", text).is_part_of(&whole);
    assert_eq!([r#"{"a": null, "z": {}}"#, r#"{"b": [2]}"#].map(is_part), [true; 2]);
    assert_eq!([r#"{"a": NaN}"#, r#"{"b": [2, 1]}"#, r#"{"c": "running"}"#, r#"{"z": 0}"#].map(is_part), [false; 4]);
}
