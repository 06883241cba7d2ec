//! An invariance registry: transformations, and the tests of claims under them.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;
use toml::{Spanned, Table, Value};

/// The outcomes that are shown first, in this order.
const OUTCOMES: &[&str] = &["proved", "survived", "boundary", "failed", "predicted"];
/// The keys of a test that are shown under its claim, with their labels.
const FIELDS: &[(&str, &str)] = &[
    ("boundary", "boundary"),
    ("witness", "witness"),
    ("absorbed_by", "absorbed by"),
    ("revision", "revision"),
    ("record", RECORD),
];
/// The label of the field that may be a citation.
pub const RECORD: &str = "record";

#[derive(Debug, Default)]
pub struct Envelope {
    /// Each transformation's id and family.
    pub families: Vec<(String, String)>,
    pub tests: Vec<Test>,
}

#[derive(Debug)]
pub struct Test {
    pub transformation: String,
    pub claim: Option<String>,
    pub entries: Vec<String>,
    /// In lower case.
    pub outcome: String,
    pub fields: Vec<(&'static str, String)>,
    /// From its `[[test]]` to its last value.
    pub lines: (u32, u32),
}

#[derive(Deserialize)]
struct File {
    #[serde(default)]
    transformation: Vec<Table>,
    #[serde(default)]
    test: Vec<Spanned<BTreeMap<String, Spanned<Value>>>>,
}

/// The error is what is wrong with the TOML, and where.
pub fn read(text: &str) -> Result<Envelope, (String, Range<usize>)> {
    let file: File =
        toml::from_str(text).map_err(|error| (error.message().to_owned(), error.span().unwrap_or_default()))?;
    let families =
        file.transformation.iter().filter_map(|table| Some((field_text(table, "id")?, field_text(table, "family")?)));
    let breaks: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let line_at = |at: usize| breaks.partition_point(|line_end| *line_end < at) as u32 + 1;
    let test = |test: &Spanned<BTreeMap<String, Spanned<Value>>>| {
        let start = test.span().start;
        let end = test.get_ref().values().map(|value| value.span().end).max().unwrap_or(start);
        let table: &Table = &test.get_ref().iter().map(|(key, value)| (key.clone(), value.get_ref().clone())).collect();
        Test {
            transformation: field_text(table, "transformation").unwrap_or_default(),
            claim: field_text(table, "claim"),
            entries: table.get("entries").map(items).unwrap_or_default(),
            outcome: field_text(table, "outcome").map_or("unstated".into(), |outcome| outcome.to_lowercase()),
            fields: FIELDS.iter().filter_map(|(key, label)| Some((*label, field_text(table, key)?))).collect(),
            lines: (line_at(start), line_at(end)),
        }
    };
    Ok(Envelope { families: families.collect(), tests: file.test.iter().map(test).collect() })
}

/// A key for sorting outcomes into the order shown.
pub fn outcome_order(outcome: &str) -> (usize, &str) {
    (OUTCOMES.iter().position(|known| *known == outcome).unwrap_or(OUTCOMES.len()), outcome)
}

fn items(value: &Value) -> Vec<String> {
    match value {
        Value::Array(values) => values.iter().flat_map(items).collect(),
        Value::String(text) => vec![text.trim().to_owned()],
        other => vec![other.to_string()],
    }
}

/// A field's text, unless it is empty or `none`.
fn field_text(table: &Table, key: &str) -> Option<String> {
    Some(items(table.get(key)?).join(", ")).filter(|text| !text.is_empty() && !text.eq_ignore_ascii_case("none"))
}
