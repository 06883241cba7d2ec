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
    dir.run(&["record", "s"]);
    dir.run(&["gate", "s"]).says("rows are not committed");
    dir.commit();
    assert_eq!(dir.run(&["gate", "s"]).stderr, "");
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
