//! A pass that rests on no rows, or on a `zip` that drops items.

use crate::harness::{Dir, RESULT, plan, plan_with};

const NONE_SLOW: &str = "count(t > 5 for t in r.times) == 0";

/// The message of the one finding, if there is one.
#[track_caller]
fn disclosed(plan: &str, evidence: &str, verdict: &str) -> Option<String> {
    let dir = Dir::project("");
    dir.seal("s", plan);
    dir.record("s", evidence);
    let report = dir.report();
    assert_eq!(report["studies"][0]["verdict"], verdict);
    let findings = report["findings"].as_array().unwrap();
    assert!(findings.len() <= 1 && findings.iter().all(|it| it["code"] == "hollow-pass"), "{findings:#?}");
    findings.first().map(|finding| finding["message"].as_str().unwrap().to_owned())
}

fn with_criterion(plan: &str, keys: &str) -> String {
    format!("{plan}[[criterion]]\nid = 'other'\n{keys}\n")
}

#[test]
fn a_pass_on_no_rows_is_disclosed_and_stays_a_pass() {
    assert_eq!(disclosed(&plan(NONE_SLOW), r#"{"times": [1]}"#, "pass"), None);
    assert_eq!(
        disclosed(&plan(NONE_SLOW), r#"{"times": []}"#, "pass").unwrap(),
        "`gain` of `s` passes, but `count(t > 5 for t in r.times)` goes through 0 rows"
    );
}

#[test]
fn a_name_keeps_how_its_list_was_made() {
    let names = "let = { slow = '[t for t in r.times if t > 5]', later = 'r.times[1:]' }";
    let plan = plan_with(names, RESULT, "len(slow) == 0 and count(a > b for a, b in zip(r.times, later)) == 0");
    assert_eq!(disclosed(&plan, r#"{"times": [1, 2]}"#, "pass"), None);
    assert!(disclosed(&plan, r#"{"times": []}"#, "pass").unwrap().contains("`len(slow)` goes through 0 rows"));
}

#[test]
fn subjects_are_named_and_counted() {
    let own_rows = plan_with("each = 'r'", RESULT, "sum(it) < 5");
    assert_eq!(
        disclosed(&own_rows, "[[1], [], []]", "pass").unwrap(),
        "`gain` of `s` passes for `item 2`, but `sum(it)` goes through 0 rows (1 more test passes likewise)"
    );
    let pairs = plan_with("each = 'zip(r.new, r.old)'", RESULT, "it[0] > it[1]");
    assert_eq!(
        disclosed(&pairs, r#"{"new": [2], "old": [1, 3, 4]}"#, "pass").unwrap(),
        "`gain` of `s` passes for `item 1`, but `zip(r.new, r.old)` gets lists of 1 and 3 items and drops 2"
    );
}

#[test]
fn only_what_counts_towards_a_pass_is_disclosed() {
    for (top, keys, verdict, is_disclosed) in [
        ("", format!("test = '{NONE_SLOW}'\nrole = 'validity'"), "pass", true),
        ("", format!("test = 'True'\nfails_if = 'not {NONE_SLOW}'"), "pass", true),
        ("", format!("test = '{NONE_SLOW}'\nrole = 'report'"), "pass", false),
        ("need = 1", format!("test = 'not {NONE_SLOW}'"), "pass", false),
        ("", format!("test = 'not {NONE_SLOW}'"), "fail", false),
    ] {
        let plan = with_criterion(&plan_with(top, RESULT, "r.ok"), &keys);
        assert_eq!(disclosed(&plan, r#"{"ok": true, "times": []}"#, verdict).is_some(), is_disclosed, "{keys}");
    }
}
