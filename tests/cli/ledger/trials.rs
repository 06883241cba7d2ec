//! `gate --try`.

use super::*;
use crate::harness::{BAD, GOOD, RESULT};

#[test]
fn a_mistyped_key_is_found_on_pilot_data_and_nothing_is_written() {
    let dir = Dir::project("");
    dir.write(PLAN, plan("r.modle > 0.7")).write("pilot/scores.json", GOOD);
    dir.ends(1, &["gate", "s", "--try"]).says("--input NAME=PATH");
    let (before, trial) = (dir.files(""), ["gate", "s", "--try", "--input", "r=pilot/scores.json"]);
    let shown = dir.ends(3, &trial).stdout;
    assert!(shown.starts_with("s: trial, undecidable") && shown.contains("modle"), "{shown}");
    assert!(dir.files("") == before);
    assert!(dir.write(PLAN, plan("r.model > 0.7")).run(&trial).stdout.starts_with("s: trial, pass"));
    dir.ends(1, &["gate", "s", "--try", "--input", "q=pilot/scores.json"]).says("no input `q`");
}

#[test]
fn a_trial_reads_the_disk_and_leaves_the_verdict_alone() {
    let dir = sealed();
    dir.record("s", BAD);
    assert!(dir.write(RESULT, GOOD).run(&["gate", "s", "--try"]).stdout.contains("no verdict of the study"));
    dir.ends(3, &["gate", "s"]);
}

#[test]
fn a_trial_takes_a_fixed_input_from_its_commit() {
    let dir = Dir::project("");
    let commit = dir.write("base.json", "1").commit();
    let with_base = plan_with("", "runs/*.json", "min(r) > base")
        .replace("[inputs]", &format!("[inputs]\nbase = 'base.json@{commit}'"));
    dir.write(PLAN, with_base).write("base.json", "9").write("runs/1.json", "2").run(&["gate", "s", "--try"]);
}

#[test]
fn a_trial_needs_every_committed_match_on_disk() {
    let dir = Dir::project("");
    dir.write(PLAN, plan_with("", "runs/*.json", "min(r) > 1")).write("runs/1.json", "2");
    dir.write("runs/2.json", "0").commit();
    dir.remove("runs/2.json").ends(1, &["gate", "s", "--try"]).says("lacks `runs/2.json`");
}
