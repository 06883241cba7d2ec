//! Files and studies that resemble a pass's own.

use super::*;
use crate::harness::{BAD, GOOD};

#[test]
fn a_neighbour_is_told_only_if_the_rule_can_judge_it_and_it_is_another_run() {
    let cases = [(BAD, true), (GOOD, false), ("{\"rate\": 0.1}", false), ("{\"model\": \"large\"}", false)];
    for (content, is_told) in cases {
        let dir = sealed();
        dir.write("out/monday.json", content).commit();
        dir.remove("out/monday.json").record("s", GOOD);
        assert_eq!(dir.messages("look-alike").contains("`out/monday.json` (fail)"), is_told, "{content}");
        assert_eq!(dir.study("s")["clean"], !is_told);
    }
}

#[test]
fn a_seed_that_is_named_to_miss_the_glob_is_told() {
    let dir = Dir::project("");
    dir.seal("s", &plan_with("", "out/seed-*.json", "all(seed.model > 0.7 for seed in r)"));
    dir.write("out/seed-1.json", GOOD).write("out/_seed-2.json", BAD).commit();
    assert!(dir.commit_after(&["record", "s"]).messages("look-alike").contains("`out/_seed-2.json` (fail)"));
}

#[test]
fn the_evidence_of_another_study_and_later_work_are_no_look_alikes() {
    let dir = sealed();
    dir.seal("t", &plan_with("", "out/other.json", GAIN));
    dir.write("out/other.json", BAD).record("s", GOOD);
    dir.commit_after(&["record", "t"]).write("out/ablation.json", BAD.replace("62", "61")).commit();
    dir.shows("s", "pass, prospective", &[]);
}

#[test]
fn the_same_numbers_in_another_form_before_the_rule_are_told_also_by_a_proof() {
    for table in ["baseline;model\n0,6;0,81\n", "metric,value\nmodel,0.81\nbaseline,0.60\n"] {
        let dir = Dir::project("");
        dir.write("pilot/table.csv", table).write("pilot/private.json", "{\"model\": 7}").commit();
        dir.seal("s", &plan(GAIN));
        dir.record("s", GOOD);
        assert!(dir.messages("look-alike").starts_with("`pilot/table.csv` has the same numbers"), "{table}");
        dir.run(&["build", "--proof"]);
        assert!(dir.run(&["verify", "site"]).stdout.contains("look-alike"));
    }
}

#[test]
fn the_ledger_s_folder_hides_no_earlier_numbers() {
    for (path, text) in [("ledger/s.toml", "model = 0.81\nbaseline = 0.6\n"), ("ledger/s.json", "[0.6, 0.81]")] {
        let dir = Dir::project("");
        dir.write(path, text).commit();
        dir.remove(path).seal("s", &plan(GAIN));
        dir.record("s", GOOD);
        assert!(dir.messages("look-alike").starts_with(&format!("`{path}` has the same numbers")), "{path}");
    }
}

#[test]
fn a_deleted_project_with_the_same_study_is_told_with_its_verdict() {
    let top = Dir::new().init();
    let [first, second] = ["first", "second"].map(|name| top.inside(name));
    for (dir, name, evidence) in [(&first, "first", BAD), (&second, "second", GOOD)] {
        dir.write("entries.toml", format!("[site]\ntitle = '{name}'\n")).commit();
        dir.seal("s", &plan_with("", &format!("{name}/out/scores.json"), GAIN));
        dir.record("s", evidence);
    }
    second.shows("s", "pass, prospective", &[]);
    top.remove("first").commit();
    assert!(second.messages("look-alike").ends_with("it has been deleted (fail)"));
}
