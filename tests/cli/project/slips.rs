//! A newcomer's ordinary slips, and the advice that each one gets.

use crate::harness::{Dir, GAIN, GOOD, RESULT, entry, plan};

#[test]
fn the_advised_commit_gives_a_clone_that_is_a_project() {
    let dir = Dir::new().init();
    dir.run(&["init"]);
    let said = dir.write("ledger/s.toml", plan(GAIN)).run(&["seal", "s"]).stderr;
    let advice = said.split_once("Next: git ").unwrap().1.split_once(" && ").unwrap().0;
    dir.git(&advice.split(' ').collect::<Vec<_>>());
    dir.git(&["commit", "-qm", "Seal s"]);
    assert_eq!(dir.git(&["status", "--porcelain"]), "");
    assert_eq!(dir.clone_to("clone", &[]).study("s")["state"], "sealed");
    dir.write(RESULT, GOOD).commit();
    dir.run(&["record", "s"]).says("git add ledger &&");
}

#[test]
fn gate_says_what_a_study_waits_for() {
    let dir = Dir::project("");
    dir.write("ledger/s.toml", plan(GAIN)).ends(3, &["gate", "s"]).says("encyclo seal s");
    dir.run(&["seal", "s"]);
    dir.ends(3, &["gate", "s"]).says("The rule is not committed");
    dir.commit();
    dir.ends(3, &["gate", "s"]).says("encyclo record s");
    dir.write(RESULT, GOOD).commit();
    dir.ends(3, &["gate", "s"]).says("Next: `encyclo record s`");
    dir.run(&["record", "s"]);
    dir.run(&["gate", "s"]).says("rows are not committed");
    dir.commit();
    assert_eq!(dir.run(&["gate", "s"]).stderr, "");
}

#[test]
fn sealing_the_blank_plan_draws_a_warning() {
    let dir = Dir::project("");
    dir.run(&["new", "s"]);
    dir.run(&["seal", "s"]).says("still has the title of the blank plan");
    assert!(!dir.write("ledger/t.toml", plan(GAIN)).run(&["seal", "t"]).stderr.contains("blank plan"));
}

#[test]
fn an_undecidable_result_leads_to_its_cause_and_a_repair_is_named_as_one() {
    let dir = Dir::project("");
    dir.seal("s", &plan("r.modle > 0.5"));
    dir.write(RESULT, GOOD).commit();
    dir.run(&["record", "s"]).says("`encyclo gate s` says why");
    dir.ends(2, &["explain", "undecidable"]).says("`encyclo gate ID` says why");
    dir.write("ledger/s.toml", plan("r.model > 0.5")).run(&["amend", "s", "--reason", "A typo"]);
    dir.commit();
    assert!(dir.run(&["gate", "s"]).stdout.contains("the rule in row 1 governs it but cannot decide"));
}

#[test]
fn a_column_counts_from_the_start_of_a_long_line() {
    let dir = Dir::project(&entry("a", &format!("definition = '{}`= nope(1)`'", "é ".repeat(150))));
    dir.ends(1, &["audit"]).says("entries.toml:7:318\n  |\n7 | ");
}

#[test]
fn a_path_given_for_an_id_is_answered_with_the_id() {
    let dir = Dir::project("");
    dir.write("ledger/nap.toml", plan(GAIN));
    for typed in ["ledger/nap.toml", "nap.toml", "./ledger/nap.jsonl", "ledger\\nap.toml", "ledger/nap"] {
        for command in ["seal", "record", "gate"] {
            dir.ends(1, &[command, typed]).says("did you mean `nap`?");
        }
    }
    dir.ends(1, &["seal", "ledger/other.toml"]).says("such as ledger/other.toml\n");
}

#[test]
fn the_singular_of_a_key_is_answered_with_its_plural() {
    Dir::project(&entry("a", "study = []")).ends(1, &["audit"]).says("did you mean `studies`?");
}
