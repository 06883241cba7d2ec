//! The terminal and the report tell a clean pass from any other.

use serde_json::json;

use super::sealed;
use crate::harness::{BAD, Dir, GAIN, GOOD, RESULT, plan, plan_with};

fn clean() -> Dir {
    let dir = sealed();
    dir.record("s", GOOD);
    dir
}

/// A pass that follows a failure which was committed and never recorded.
fn disclosed() -> Dir {
    let dir = sealed();
    dir.write(RESULT, BAD).commit();
    dir.record("s", GOOD);
    dir
}

fn retrospective() -> Dir {
    let dir = Dir::project("");
    dir.write(RESULT, GOOD).write("ledger/s.toml", plan(GAIN)).commit();
    dir.run(&["seal", "s", "--seen"]);
    dir.commit();
    dir.record("s", GOOD);
    dir
}

#[test]
fn the_report_gate_and_the_table_agree_on_what_is_clean() {
    let cases = [
        (clean(), None, "s: pass, prospective", "s pass prospective"),
        (disclosed(), Some("unrecorded-result"), "s: pass, prospective, with disclosures", "s pass (with disclosures)"),
        (retrospective(), Some("not-prospective"), "s: pass, retrospective", "s pass (retrospective)"),
    ];
    for (dir, code, first_line, row) in cases {
        let study = dir.study("s");
        assert_eq!(study["clean"], code.is_none());
        assert_eq!(study["disclosures"], json!(code.as_slice()));
        assert_eq!(dir.run(&["gate", "s", "--json"]).json(), study);
        let shown = dir.run(&["gate", "s"]).stdout;
        assert_eq!(shown.lines().next(), Some(first_line));
        assert_eq!(shown.contains("clean pass"), code.is_none(), "{shown}");
        assert!(code.is_none_or(|code| shown.contains(&format!("disclosure[{code}]"))), "{shown}");
        let table = dir.run(&["audit"]).stdout.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(table.contains(row), "{table}");
    }
}

#[test]
fn neither_a_failure_nor_a_withdrawn_pass_is_clean() {
    let (failed, withdrawn) = (sealed(), clean());
    failed.record("s", BAD);
    withdrawn.run(&["withdraw", "s", "--reason", "The data was mislabelled."]);
    for (dir, first_line) in [(failed, "s: fail, prospective"), (withdrawn, "s: pass (withdrawn), prospective")] {
        assert_eq!(dir.ends(3, &["gate", "s", "--json"]).json()["clean"], false);
        let shown = dir.ends(3, &["gate", "s"]).stdout;
        assert!(shown.starts_with(first_line) && !shown.contains("clean"), "{shown}");
    }
}

#[test]
fn gate_denies_only_the_named_codes_of_its_own_study() {
    let dir = disclosed();
    dir.run(&["gate", "s", "--deny", "not-prospective"]);
    let denied = dir.ends(1, &["gate", "s", "--json", "--deny", "not-prospective,unrecorded-result"]);
    assert_eq!(denied.says("That fails --deny unrecorded-result.").json()["verdict"], "pass");
    dir.ends(2, &["gate", "s", "--deny", "no-such-code"]);

    dir.seal("t", &plan_with("", "other/t.json", "r.x > 0"));
    dir.write("other/t.json", "{\"x\": 1}").commit();
    dir.run(&["record", "t"]);
    dir.commit();
    dir.run(&["gate", "t", "--deny", "unrecorded-result"]);
}

#[test]
fn gate_shows_a_verdict_under_the_words_that_it_was_given_for() {
    let dir = Dir::project("");
    dir.seal("s", &plan_with("claim = 'It gains here.'", RESULT, GAIN));
    dir.record("s", GOOD);
    dir.amend(&plan_with("claim = 'It gains everywhere.'", RESULT, GAIN).replace("The model gains", "The model wins"));
    dir.commit();
    let shown = dir.run(&["gate", "s"]).stdout;
    let opening = [
        "s: pass, prospective, amended since, with disclosures",
        "The model gains",
        "claim: It gains here.",
        "amended in row 3, which does not judge this result",
        "  amended title: The model wins",
        "  amended claim: It gains everywhere.",
    ];
    assert_eq!(shown.lines().take(opening.len()).collect::<Vec<_>>(), opening);
}

#[test]
fn diff_shows_a_pass_that_stops_being_clean() {
    let dir = clean();
    let before = dir.git(&["rev-parse", "HEAD"]);
    dir.write(RESULT, BAD).commit();
    let shown = dir.run(&["diff", &before]).stdout;
    assert!(shown.contains("verdict of s: pass -> pass (with disclosures)\n"), "{shown}");
    assert!(shown.contains("disclosures of s: none -> unrecorded-result\n"), "{shown}");
    let changes = dir.run(&["diff", &before, "--json"]).json();
    assert_eq!(changes["studies"], json!([]));
    let status = &changes["statuses"][0];
    assert_eq!([&status["from"]["clean"], &status["to"]["clean"]], [true, false]);
}
