//! The plans in `docs/recipes.md`, sealed as they are printed and judged on synthetic rows.

use crate::harness::Dir;

const SPLITS: &str = "data/splits.csv";
const TRIALS: &str = "results/trials.csv";

fn recipe(heading: &str) -> &'static str {
    block(heading, "toml")
}

/// The first code block in a language under a heading.
fn block(heading: &str, language: &str) -> &'static str {
    let (_, section) = include_str!("../../../docs/recipes.md").split_once(&format!("## {heading}\n")).unwrap();
    section.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0
}

/// 200 rows under a header.
fn table(header: &str, row: impl Fn(i32) -> String) -> String {
    (0..200).fold(format!("{header}\n"), |table, at| table + &row(at) + "\n")
}

/// From −50 to 50, in a scattered order that `stride` picks.
fn noise(at: i32, stride: i32) -> i32 {
    at * at * stride % 101 - 50
}

/// Records each version of a file in turn, and gives the verdicts.
fn verdicts(dir: &Dir, path: &str, versions: &[String]) -> Vec<String> {
    versions.iter().for_each(|version| {
        dir.write(path, version).commit();
        dir.run(&["record", "s"]);
        dir.commit();
    });
    let study = dir.study("s");
    study["results"].as_array().unwrap().iter().map(|result| result["verdict"].as_str().unwrap().to_owned()).collect()
}

fn sealed(heading: &str) -> Dir {
    let dir = Dir::project("");
    dir.seal("s", recipe(heading));
    dir
}

#[test]
fn a_margin_over_nulls() {
    let scores = |every: i32, skill: i32, null_skill: i32| {
        table("label,trained,untrained,words", |at| {
            let label = i32::from(at % every == 0);
            format!("{label},{},{},{}", noise(at, 3) + label * skill, noise(at, 5), noise(at, 7) + label * null_skill)
        })
    };
    let versions = [scores(2, 60, 0), scores(2, -60, 0), scores(2, 60, 55), scores(10, 60, 0)];
    let found = verdicts(&sealed("A margin over nulls"), "results/scores.csv", &versions);
    assert_eq!(found, ["pass", "fail", "fail", "void"]);
}

#[test]
fn the_cross_corpus_gate() {
    let scores = |skill: i32, null_skill: i32| {
        table("id,corpus,label,trained,untrained,words", |at| {
            let score = |stride, skill| noise(at / 2, stride) + at % 2 * skill;
            format!("i{at},courts,{},{},{},{}", at % 2, score(3, skill), score(5, null_skill), score(7, null_skill))
        })
    };
    let good = scores(60, 0);
    let (seen, repeated) = (good.replace("i7,courts", "i7,training"), good.replace("i7,", "i9,"));
    let versions = [good, scores(15, 0), scores(60, 60), scores(0, -60), seen, repeated];
    let found = verdicts(&sealed("The cross-corpus gate"), "results/scores.csv", &versions);
    assert_eq!(found, ["pass", "inconclusive", "fail", "fail", "void", "void"]);
}

/// Ten trials from each of 20 participants, who slow by `slowing` on average but differ widely in it.
fn trials(slowing: i32) -> String {
    table("participant,trial,condition,rt", |at| {
        let (person, condition) = (at % 20, at / 20 % 2);
        let own = slowing + if person % 2 == 0 { 40 } else { -40 };
        let rt = 600 + noise(person, 3) + noise(at, 5) / 10 + condition * own;
        format!("p{person},{},{},{rt}", at / 20, ["congruent", "incongruent"][condition as usize])
    })
}

#[test]
fn means_for_each_participant() {
    // A slowing of 25 would pass if the trials were taken as independent.
    let (repeated, stray) = (trials(60).replace("p3,2,", "p3,0,"), trials(60) + "p3,10,practice,600\n");
    let versions = [trials(60), trials(25), trials(-20), repeated, stray];
    let found = verdicts(&sealed("Means for each participant"), TRIALS, &versions);
    assert_eq!(found, ["pass", "inconclusive", "fail", "void", "void"]);
}

const SCRIPT: &str = "analysis/fit.py";

/// The recipe sealed with its script, and the trials on disk.
fn sealed_with_its_script() -> Dir {
    let dir = Dir::project("");
    dir.write(SCRIPT, block("Another tool's output", "python")).commit();
    dir.seal("s", recipe("Another tool's output"));
    dir.write(TRIALS, trials(60));
    dir
}

fn fit(low: i32, rows: i32, converged: bool) -> String {
    format!(r#"{{"low": {low}, "high": {}, "rows": {rows}, "converged": {converged}}}"#, low + 30)
}

#[test]
fn another_tools_output() {
    let versions =
        [fit(40, 200, true), fit(0, 200, true), fit(-30, 200, true), fit(40, 190, true), fit(40, 200, false)];
    let dir = sealed_with_its_script();
    assert_eq!(verdicts(&dir, "results/fit.json", &versions), ["pass", "inconclusive", "fail", "void", "void"]);
    dir.run(&["gate", "s", "--deny", "document-edited"]);
}

#[test]
fn a_script_that_was_edited_for_the_run_can_be_refused() {
    let dir = sealed_with_its_script();
    let script = dir.read(SCRIPT);
    dir.write(SCRIPT, script.replace(", re_formula=\"~condition\"", ""));
    assert_eq!(verdicts(&dir, "results/fit.json", &[fit(40, 200, true)]), ["pass"]);
    dir.write(SCRIPT, script).commit();
    assert_eq!(dir.study("s")["clean"], false);
    dir.ends(1, &["gate", "s", "--deny", "document-edited"]);
}

#[test]
fn superiority_and_equivalence() {
    let pairs = |gain: i32, drift: i32| {
        table("doc,new_quality,old_quality,new_recall,old_recall", |at| {
            format!("d{},{}e-1,70,{}e-3,0.8", at / 4, 700 + gain + noise(at, 3), 800 + drift + noise(at, 5))
        })
    };
    let versions = [pairs(30, 0), pairs(10, 0), pairs(-10, 0), pairs(30, -20), pairs(30, -50)];
    let found = verdicts(&sealed("Superiority and equivalence"), "results/pairs.csv", &versions);
    assert_eq!(found, ["pass", "inconclusive", "fail", "inconclusive", "fail"]);
}

#[test]
fn a_holm_family() {
    let gains = |coverage: i32| {
        table("doc,fluency,accuracy,coverage", |at| {
            format!("d{},{},{},{}", at / 4, noise(at, 3) + 20, noise(at, 5) + 20, noise(at, 7) + coverage)
        })
    };
    let dir = sealed("A Holm family");
    assert_eq!(verdicts(&dir, "results/gains.csv", &[gains(20), gains(0), gains(-20)]), ["pass", "fail", "fail"]);
    assert_eq!(dir.study("s")["results"][1]["subjects"][2]["label"], "coverage");
}

fn splits() -> String {
    table("id,group,split", |at| format!("i{at},g{},{}", at / 4, ["train", "validation", "test"][at as usize / 4 % 3]))
}

#[test]
fn no_group_in_two_splits() {
    let versions = [splits(), splits() + "new,g0,test\n", splits().replace("test", "train")];
    assert_eq!(verdicts(&sealed("No group in two splits"), SPLITS, &versions), ["pass", "fail", "void"]);
}

#[test]
fn split_assignments_unchanged_since_a_commit() {
    let dir = Dir::project("");
    dir.write(SPLITS, splits()).commit();
    dir.git(&["tag", "splits-v1"]);
    dir.write("ledger/s.toml", recipe("Split assignments unchanged since a commit")).run(&["seal", "s", "--seen"]);
    dir.commit();
    let first = "i0,g0,train\n";
    let grown = splits().replace(first, "new,g99,test\n") + first;
    let versions = [grown, splits().replace(first, "i0,g0,test\n"), splits().replace(first, "")];
    assert_eq!(verdicts(&dir, SPLITS, &versions), ["pass", "fail", "fail"]);
}
