//! Tests of numbers and of each format.

mod columns;
mod format_1;
mod json;
mod likeness;
mod numbers;
mod packed;
mod parquet;
mod rows;
mod tables;
mod text;
mod toml;
mod workbooks;
mod yaml;

use proptest::test_runner::{Config, RngSeed};

use super::{Dataset, Kind, Origin, Value};

pub(super) fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// What a file holds, as JSON.
#[track_caller]
fn read(name: &str, content: impl AsRef<[u8]>) -> String {
    let mut json = String::new();
    Dataset::parse(name, content.as_ref(), 0).unwrap().value().write_json(&mut json, usize::MAX).unwrap();
    json
}

/// The line, key and text of each scalar in a file.
#[track_caller]
fn places(name: &str, content: &str) -> Vec<String> {
    fn origins(value: &Value) -> Vec<Origin> {
        match value.kind() {
            Kind::List(list) => list.iter().flat_map(|item| origins(&item)).collect(),
            Kind::Object(object) => object.iter().flat_map(|(_, item)| origins(&item)).collect(),
            _ => vec![value.origin().unwrap()],
        }
    }
    let dataset = Dataset::parse(name, content.as_bytes(), 0).unwrap();
    let readings = dataset.readings(&origins(&dataset.value()));
    readings.iter().map(|reading| format!("{} {} {}", reading.line, reading.key, reading.text)).collect()
}

/// Asserts that a file is refused with these words, in the message or the hint.
#[track_caller]
fn refused(name: &str, content: impl AsRef<[u8]>, words: &[&str]) {
    let shown = String::from_utf8_lossy(content.as_ref()).into_owned();
    let fault = Dataset::parse(name, content.as_ref(), 0).expect_err(&shown);
    let said = format!("{}; {}", fault.message, fault.hint);
    assert!(said.contains(name) && words.iter().all(|word| said.contains(word)), "{shown:.200}: {said}");
}
