//! Projects stored in each format. Every later release must open them unchanged, so never write them anew.

use serde_json::Value;

use super::*;

/// Whether everything in `stored` is in `now`, which may have more keys.
pub fn holds(now: &Value, stored: &Value) -> bool {
    match (now, stored) {
        (Value::Object(_), Value::Object(stored)) => stored.iter().all(|(key, stored)| holds(&now[key], stored)),
        (Value::Array(now), Value::Array(stored)) => {
            now.len() == stored.len() && now.iter().zip(stored).all(|(a, b)| holds(a, b))
        }
        _ => now == stored,
    }
}

/// A copy of the stored project. Its repositories are there only as vendored objects.
fn stored() -> Dir {
    stored_in("format-1")
}

pub fn stored_in(folder: &str) -> Dir {
    let dir = Dir::new();
    let fixture = dir.inside(&format!("{}/tests/{folder}", env!("CARGO_MANIFEST_DIR")));
    fixture.files("").iter().for_each(|(path, bytes)| _ = dir.write(path, bytes));
    dir
}

#[test]
fn it_opens_whole_with_the_same_verdicts() {
    let dir = stored();
    let (before, expected) = (dir.files(""), serde_json::from_str(&dir.read("expected.json")).unwrap());
    let mut report = dir.run(&["audit", "--json", "--locked"]).json();
    // The release that stored it had no such disclosure.
    report["findings"].as_array_mut().unwrap().retain(|finding| finding["code"] != "few-clusters");
    assert!(holds(&report, &expected), "{report:#}");
    dir.run(&["build", "--locked", "--out", "../site"]);
    assert!(dir.files("") == before);
}

#[test]
fn its_chains_take_new_rows() {
    let dir = stored();
    dir.run(&["correct", "margin", "--reason", "Years later."]);
    assert_eq!(dir.study("margin")["verdict"], "fail");
}

#[test]
fn a_project_of_format_2_opens_whole_with_the_same_verdicts() {
    let dir = stored_in("format-2");
    let report = dir.run(&["audit", "--json", "--strict"]).json();
    assert!(holds(&report, &serde_json::from_str(&dir.read("expected.json")).unwrap()), "{report:#}");
    assert!(dir.messages("document-edited").contains("`code` has gained `code/trim.R`"));
}

/// Its rules compare each test's results with their digits, so a change in the last place turns a pass into a fail.
#[test]
fn sealed_statistical_tests_keep_their_digits() {
    let dir = stored_in("format-2-inference");
    let report = dir.run(&["audit", "--json", "--strict"]).json();
    assert!(holds(&report, &serde_json::from_str(&dir.read("expected.json")).unwrap()), "{report:#}");
}

/// `ssh-keygen` signed its commits, with a key of each kind.
#[test]
fn signed_rows_keep_their_signers_and_a_seal_its_registration() {
    let dir = stored_in("format-2-signed");
    let report = dir.run(&["audit", "--json", "--strict"]).json();
    assert!(holds(&report, &serde_json::from_str(&dir.read("expected.json")).unwrap()), "{report:#}");
}
