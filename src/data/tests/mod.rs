//! Tests of numbers and of each format.

mod json;
mod likeness;
mod numbers;
mod tables;

use proptest::test_runner::{Config, RngSeed};

use super::Dataset;

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// What a file holds, as JSON.
#[track_caller]
fn read(name: &str, content: impl AsRef<[u8]>) -> String {
    let mut json = String::new();
    Dataset::parse(name, content.as_ref(), 0).unwrap().value().write_json(&mut json, usize::MAX).unwrap();
    json
}

/// Asserts that a file is refused with these words, in the message or the hint.
#[track_caller]
fn refused(name: &str, content: impl AsRef<[u8]>, words: &[&str]) {
    let shown = String::from_utf8_lossy(content.as_ref()).into_owned();
    let fault = Dataset::parse(name, content.as_ref(), 0).expect_err(&shown);
    let said = format!("{}; {}", fault.message, fault.hint);
    assert!(said.contains(name) && words.iter().all(|word| said.contains(word)), "{shown:.200}: {said}");
}
