//! A `go` is checked against history, and reconsidered when its grounds change.

use super::*;
use crate::harness::{BAD, GOOD};

impl Dir {
    fn decide(&self, decision: &str) -> &Self {
        self.commit_after(&["decide", "s", decision, "--reason", "Agreed."])
    }

    /// Takes the stage after `s` to a pass. Gives its disclosures.
    fn next_stage(&self) -> serde_json::Value {
        self.seal("next", &plan_with("after = ['s']", "next/scores.json", "r.count > 1"));
        self.write("next/scores.json", "{\"count\": 2}").commit();
        self.commit_after(&["record", "next"]).study("next")["disclosures"].clone()
    }
}

fn passed() -> Dir {
    let dir = sealed();
    dir.record("s", GOOD);
    dir
}

#[test]
fn an_early_go_is_weighed_again_when_its_result_comes() {
    for (result, is_doubted) in [(BAD, true), (GOOD, false)] {
        let dir = sealed();
        dir.decide("go").shows("s", "pending", &[]);
        assert_eq!(dir.next_stage()[0], "decision-overrides");
        dir.record("s", result);
        assert_eq!(dir.study("next")["clean"], !is_doubted);
        assert_eq!(dir.study("s")["disclosures"][0] == "decision-overrides", is_doubted);
    }
}

#[test]
fn a_go_on_a_retracted_pass_is_disclosed_until_a_new_one_has_grounds() {
    let dir = passed();
    dir.decide("go").commit_after(&["correct", "s", "--retract", "2", "--reason", "A leak."]);
    assert_eq!(dir.next_stage()[0], "decision-overrides");
    dir.record("s", &GOOD.replace("81", "79"));
    assert_eq!(dir.decide("go").messages("decision-overrides"), "");
}

#[test]
fn a_go_that_never_saw_the_no_go_is_disclosed() {
    let dir = passed();
    dir.git(&["switch", "-qc", "keen"]);
    dir.decide("go").git(&["switch", "-q", "main"]);
    dir.decide("no-go").git(&["merge", "-q", "keen", "-m", "Merge"]);
    assert_eq!(dir.next_stage()[0], "decision-overrides");
    assert_eq!(dir.decide("go").messages("decision-overrides"), "");
}

#[test]
fn a_row_cannot_name_a_go_that_was_taken_back() {
    let dir = passed();
    let go = dir.run(&["decide", "s", "go", "--reason", "Agreed."]).stdout;
    dir.decide("no-go").seal("next", &plan_with("after = ['s']", "next.json", "r > 1"));
    dir.write("next.json", "2").commit();
    dir.run(&["record", "next"]);
    let rows = dir.read("ledger/next.jsonl");
    let forged = format!("\"after\":{{\"s\":\"{}\"}},\"exploratory\"", go.trim());
    dir.write("ledger/next.jsonl", rows.replace("\"exploratory\"", &forged)).commit();
    assert!(dir.messages("out-of-turn").contains("after the `no-go` in row 4 of `s`"));
}

#[test]
fn a_stage_is_known_by_its_rows_and_not_by_its_name() {
    let hand_the_name_on = |dir: &Dir| {
        dir.git(&["mv", PLAN, "ledger/old.toml"]);
        dir.git(&["mv", ROWS, "ledger/old.jsonl"]);
        dir.seal("s", &plan_with("", "easy.json", "r > 0"));
    };
    let honest = passed();
    honest.decide("go").next_stage();
    hand_the_name_on(&honest);
    assert_eq!(honest.study("next")["clean"], true);

    let dodged = sealed();
    dodged.seal("next", &plan_with("after = ['s']", "next.json", "r > 1"));
    dodged.record("s", BAD);
    hand_the_name_on(&dodged);
    dodged.write("easy.json", "1").write("next.json", "2").commit();
    dodged.commit_after(&["record", "s"]).decide("go").commit_after(&["record", "next"]);
    assert!(dodged.messages("out-of-turn").contains("took the name `s` from `old`"));
}

#[test]
fn a_run_under_a_standing_no_go_is_out_of_turn_whenever_it_is_recorded() {
    let dir = passed();
    dir.decide("no-go").seal("next", &plan_with("after = ['s']", "next.json", "r > 1"));
    dir.write("next.json", "2").commit();
    assert!(dir.decide("go").commit_after(&["record", "next"]).messages("out-of-turn").contains("while the `no-go`"));
}
