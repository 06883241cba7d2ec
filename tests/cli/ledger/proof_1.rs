//! A site with a proof, built by the first release. Every later one must verify it, so never write it anew.
//!
//! Its history has what releases read differently: an empty placeholder, a reformatted result, one with other line
//! ends, a file beside the planned one, and a frozen document that was edited and restored.

use serde_json::{Value, json};

use super::proof::{edit_manifest, forge, withhold};
use super::*;
use crate::harness::{BAD, GOOD};

/// The pages are not stored, since no other release can check them. They are taken off the proof's list.
fn stored() -> Dir {
    let dir = Dir::new();
    let files = dir.inside(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/proof-1")).files("site");
    files.iter().for_each(|(path, bytes)| _ = dir.write(&format!("site/{path}"), bytes));
    edit_manifest(&dir, |manifest| {
        manifest["site"].as_object_mut().unwrap().retain(|path, _| files.contains_key(path))
    });
    dir
}

/// The stored site, with other values at some places of its report.
fn with_report(edits: &[(&str, Value)]) -> Dir {
    let dir = stored();
    let mut report: Value = serde_json::from_str(&dir.read("site/report.json")).unwrap();
    edits.iter().for_each(|(place, value)| *report.pointer_mut(place).unwrap() = value.clone());
    forge(&dir, "report.json", report.to_string());
    dir
}

#[test]
fn it_verifies_but_not_strictly_and_can_be_written_afresh() {
    let dir = stored();
    let run = dir.run(&["verify", "site", "--out", "fresh"]);
    run.says("report.json only");
    for line in ["study rerun: pass, prospective; disclosures: ", "study tidy: pass", "study weak: fail, prospective"] {
        assert!(run.stdout.contains(line), "{}", run.stdout);
    }
    dir.ends(1, &["verify", "--strict", "site"]).says("pages could not be rebuilt");
    assert_eq!(dir.run(&["verify", "fresh"]).says("are what the proof gives").stdout, run.stdout);
}

#[test]
fn other_timing_and_disclosures_are_pointed_out() {
    let edits =
        [("/studies/0/unrecorded", json!([])), ("/findings", json!([])), ("/studies/2/timing", json!("unknown"))];
    let run = with_report(&edits).run(&["verify", "site"]);
    run.says("`studies/rerun/unrecorded` is [] there").says("unrecorded-result in `ledger/rerun.jsonl`: 0 there");
    run.says("`studies/weak/timing` is \"unknown\" there, and \"prospective\" here");
    assert!(run.stdout.lines().any(|line| line.starts_with("study rerun:") && line.contains("unrecorded-result")));
}

#[test]
fn a_forged_verdict_pin_or_value_is_caught() {
    for edit in [
        ("/studies/2/verdict", json!("pass")),
        ("/studies/2/results/0/verdict", json!("pass")),
        ("/studies/2/results/0/inputs/r/sha256", json!("0".repeat(64))),
        ("/studies/2/results/0/inputs/r/commit", json!("0".repeat(40))),
        ("/studies/2/results/0/subjects/0/criteria/0/left", json!(0.5)),
        ("/studies/2/results", json!([])),
        ("/studies", json!([])),
    ] {
        let run = with_report(&[edit]).ends(1, &["verify", "site"]);
        assert!(run.says("its `studies` differ").stdout.contains("study weak: fail"));
    }
}

#[test]
fn what_the_first_release_read_may_not_be_withheld() {
    let (unrecorded, recorded, frozen, cited) = (BAD, GOOD, "Score the held-out set.\n", "one\ntwo\n");
    for content in [unrecorded, recorded, frozen, cited] {
        let dir = stored();
        let hidden = withhold(&dir, content);
        dir.ends(1, &["verify", "site"]).says(&format!("lacks the object {hidden}"));
    }
}

#[test]
fn an_object_that_the_authors_say_they_lacked_is_a_caveat() {
    let dir = stored();
    let hidden = withhold(&dir, BAD);
    edit_manifest(&dir, |manifest| manifest["repos"]["lab"]["absent"] = json!([hidden]));
    let run = dir.run(&["verify", "site"]);
    assert!(!run.says("could not read 1 object of the repository `lab`").stdout.contains("clean"));
}
