//! Agreement with other implementations. The scripts in `tests/oracles` wrote these cases.

use std::collections::BTreeMap;

use super::evaluate;
use crate::data::{Kind, Value};
use crate::expr::parse_live;

fn cases(text: &str) -> Vec<(&str, &str)> {
    let cases: Vec<_> = text.lines().filter_map(|line| line.split_once('\t')).collect();
    assert!(cases.len() > 100);
    cases
}

/// As Python prints fractions, booleans and lists of them.
fn spelled(value: &Value) -> String {
    match value.kind() {
        Kind::Number(number) => number.ratio().to_string(),
        Kind::Bool(truth) => if *truth { "True" } else { "False" }.to_owned(),
        Kind::List(list) => format!("[{}]", list.iter().map(|item| spelled(&item)).collect::<Vec<_>>().join(", ")),
        other => format!("{other:?}"),
    }
}

/// The fields or items of a value as doubles, with NaN for one that is unknown.
pub fn doubles(value: Value) -> Vec<f64> {
    match value.kind() {
        Kind::Object(object) => object.iter().flat_map(|(_, field)| doubles(field)).collect(),
        Kind::List(list) => list.iter().flat_map(doubles).collect(),
        Kind::Infinity { negative } => vec![if *negative { f64::NEG_INFINITY } else { f64::INFINITY }],
        _ => vec![value.as_f64().unwrap_or(f64::NAN)],
    }
}

#[test]
fn expressions_equal_python_fractions() {
    for (source, expected) in cases(include_str!("../../../tests/oracles/exact.tsv")) {
        assert_eq!(spelled(&evaluate(source).value), expected, "{source}");
    }
}

#[test]
fn formats_equal_python_decimals() {
    for (source, expected) in cases(include_str!("../../../tests/oracles/formats.tsv")) {
        let (expression, format) = parse_live(source).unwrap();
        assert_eq!(format.show(&expression.evaluate(&BTreeMap::new()).value).as_deref(), Ok(expected), "{source}");
    }
}

#[test]
fn statistics_equal_the_reference_libraries() {
    for (source, expected) in cases(include_str!("../../../tests/oracles/reference.tsv")) {
        let (found, expected) = (doubles(evaluate(source).value), doubles(evaluate(expected).value));
        // The libraries add doubles, so where the exact result is zero theirs may be a rounding error.
        let agree = |(a, b): (&f64, &f64)| (a - b).abs() <= if *a == 0.0 { 1e-15 } else { 1e-11 * b.abs() };
        assert!(found.len() == expected.len() && found.iter().zip(&expected).all(agree), "{source}: {found:?}");
    }
}
