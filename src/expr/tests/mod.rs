//! Tests of the language, its statistics and its working.

mod counts;
mod hollow;
mod language;
mod limits;
mod manual;
mod means;
mod oracles;
mod paper;
mod picking;
mod statistics;
mod syntax;
mod working;

use std::collections::BTreeMap;

use proptest::test_runner::{Config, RngSeed};

use super::{Evaluated, Expression};
use crate::data::{Dataset, Value};

const DATA: &str = r#"{
    "a": 0.612, "b": 0.512, "noisy": 0.020000000000000018, "nan": NaN, "inf": Infinity, "none": null, "yes": true,
    "text": "15/25 seeds", "empty": [], "xs": [3, 1, 4], "f1.5": 1, "in": 2, "by": {"z": 0.9, "a": 0.7},
    "cells": [{"id": "p", "x": 0.95}, {"id": "q", "x": 0.87}, {"id": "r", "x": 0.9}], "gaps": [1, NaN]
}"#;

fn seeded() -> Config {
    Config { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn data() -> Value {
    Dataset::parse("m.json", DATA.as_bytes(), 0).unwrap().value()
}

/// With [`DATA`] as `m`.
#[track_caller]
fn evaluate(source: &str) -> Evaluated {
    let expression = Expression::parse(source).expect(source);
    assert!(expression.check_names(&["m"]).is_empty(), "{source}: {:?}", expression.check_names(&["m"]));
    expression.evaluate(&BTreeMap::from([("m".to_owned(), data())]))
}

/// The value as JSON, or why it is unknown.
#[track_caller]
fn outcome(source: &str) -> Result<String, String> {
    let mut json = String::new();
    evaluate(source).value.write_json(&mut json, usize::MAX).map(|()| json)
}

#[track_caller]
fn gives(cases: &[(&str, &str)]) {
    for (source, json) in cases {
        assert_eq!(outcome(source).as_deref(), Ok(*json), "{source}");
    }
}

#[track_caller]
fn holds(source: &str) {
    gives(&[(source, "true")]);
}

/// Each is unknown for a reason with these words.
#[track_caller]
fn unknown(cases: &[(&str, &str)]) {
    for (source, words) in cases {
        let reason = outcome(source).expect_err(source);
        assert!(reason.contains(words), "{source}: {reason}");
    }
}
