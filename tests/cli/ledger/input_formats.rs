//! Inputs that name their format, and rules that keep the reading of the first release.

use super::*;
use crate::harness::entry;

fn plan_reading(path: &str, format: &str, test: &str) -> String {
    plan_with("", "PATH", test).replace("'PATH'", &format!("{{ path = '{path}', format = '{format}' }}"))
}

/// A study whose seal is as the first release wrote it.
fn sealed_in_format_1(input: &str, test: &str) -> Dir {
    let dir = Dir::project("");
    dir.write(PLAN, plan_with("", input, test)).run(&["seal", "s"]);
    dir.edit_rows(|rows| {
        let mut row: serde_json::Value = serde_json::from_str(&rows[0]).unwrap();
        row["format"] = 1.into();
        row.as_object_mut().unwrap().remove("heads");
        rows[0] = row.to_string();
    });
    dir.commit();
    dir
}

#[test]
fn a_named_format_serves_results_states_and_live_values() {
    let data = "data = { a = { study = 's', input = 'r' }, b = { path = 'run.json', format = 'JSONL' } }";
    let dir = Dir::project(&entry("e", &format!("{data}\nexample = 'Sum `= sum(a) + sum(b) + 1000`.'")));
    dir.seal("s", &plan_reading("run.json", "jsonl", "min(r) > 1"));
    for rows in ["1\n5\n", "2\n", "2\n3\n"] {
        dir.write("run.json", rows).commit();
    }
    dir.commit_after(&["record", "s"]).shows("s", "pass, prospective", &["unrecorded-result"]);
    assert!(dir.messages("unrecorded-result").contains("1 state of `run.json` that no row of `s` records (fail"));
    dir.run(&["build"]);
    assert!(dir.read("site/entry/e.html").contains("1010"));
    dir.write(PLAN, plan_reading("run.json", "csv", "min(r) > 1")).ends(1, &["audit"]).says("format of input r");
}

#[test]
fn a_wrong_format_is_mended_by_an_amendment_with_that_amendments_timing() {
    let dir = Dir::project("");
    dir.seal("s", &plan_reading("run.out", "json", "len(r) == 2"));
    dir.write("run.out", "1\n2\n").commit();
    dir.ends(1, &["record", "s"]).says("run.out");
    dir.amend(&plan_reading("run.out", "jsonl", "len(r) == 2"));
    dir.commit_after(&["record", "s"]).shows("s", "pass, retrospective", &["amended-after-result", "not-prospective"]);
}

#[test]
fn a_log_that_grows_is_one_run_and_a_rerun_beside_it_is_a_look_alike() {
    let dir = Dir::project("");
    dir.seal("s", &plan_reading("logs/run.log", "text", "numbers(r)[-1] > 0.5"));
    dir.write("logs/run.log", "accuracy 0.6\n").write("logs/setup.log", "free memory 0.1\n").commit();
    dir.write("logs/run.log", "accuracy 0.6\naccuracy 0.7\n").write("logs/old.log", "accuracy 0.2\n").commit();
    dir.commit_after(&["record", "s"]).shows("s", "pass, prospective", &["look-alike"]);
    assert!(dir.messages("look-alike").ends_with("judge: `logs/old.log` (fail)"));
}

#[test]
fn sealing_warns_of_an_input_that_names_no_format() {
    for (input, is_warned) in [("m.npz", true), ("runs/*/acc", true), ("m.YAML", false), ("runs/seed-*", false)] {
        let dir = Dir::project("");
        let said = dir.write(PLAN, plan_with("", input, "r > 0")).run(&["seal", "s"]).stderr;
        assert_eq!(said.contains("format = "), is_warned, "{input}: {said}");
    }
}

#[test]
fn eval_takes_a_format_for_all_files_or_for_one() {
    let dir = Dir::new();
    dir.write("a.out", "1\n2\n").write("b.out", "x\n4\n");
    let args = ["eval", "sum(a) + b[0].x", "a=a.out", "b=b.out", "--format", "b=csv", "--format", "jsonl"];
    assert_eq!(dir.run(&args).stdout.trim(), "7");
    dir.ends(2, &["eval", "a", "a=a.out", "--format", "pickle"]).says("parquet");
}

#[test]
fn a_format_1_rule_keeps_its_reading_and_the_difference_is_told() {
    let dir = sealed_in_format_1("m.csv", "count(row.x is None for row in r) == 0");
    dir.write("m.csv", "x\n1\nNA\n").commit();
    dir.commit_after(&["record", "s"]).shows("s", "pass, prospective", &["reading-differs"]);
    assert!(dir.messages("reading-differs").ends_with("it would be fail"));

    let dir = sealed_in_format_1("m.csv", "r[0].x == 1");
    dir.write("m.csv", "x\n1\nNA\n").commit();
    dir.commit_after(&["record", "s"]).shows("s", "pass, prospective", &[]);
}

#[test]
fn a_format_1_rule_takes_up_the_new_formats_by_an_amendment() {
    let dir = sealed_in_format_1("m.yaml", "r.x == 1");
    dir.write("m.yaml", "x: 1\n").commit();
    dir.ends(1, &["record", "s"]).says("encyclo amend s");
    dir.commit_after(&["amend", "s", "--reason", "It is YAML."]).commit_after(&["record", "s"]);
    assert_eq!(dir.study("s")["verdict"], "pass");
}
