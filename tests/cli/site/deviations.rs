//! The table of deviations on a study's page.

use super::page::Page;
use crate::harness::{BAD, Dir, GAIN, GOOD, RESULT, plan, plan_with};

const EASY: &str = "r.model - r.baseline >= 0.01";

fn sealed(top: &str) -> Dir {
    let dir = Dir::project("");
    dir.write("protocol.md", "Three seeds.\n").write("code/run.R", "1\n").commit();
    dir.seal("s", &plan_with(top, RESULT, GAIN));
    dir
}

fn amend(dir: &Dir) {
    dir.write("ledger/s.toml", plan(EASY)).run(&["amend", "s", "--reason", "The bar was too high."]);
    dir.commit();
}

fn deviations(dir: &Dir) -> Page {
    dir.run(&["build"]);
    Page::of(dir, "study/s.html").part("deviations")
}

#[test]
fn none_is_said_only_of_a_whole_history() {
    let dir = sealed("");
    dir.record("s", GOOD);
    deviations(&dir).shows("none: no amendment");
    deviations(&dir.clone_to("shallow", &["--depth", "1"])).shows("Unshown").lacks("none");
}

#[test]
fn a_late_amendment_has_both_verdicts_and_does_not_count() {
    let dir = sealed("");
    dir.record("s", BAD);
    amend(&dir);
    let table = deviations(&dir);
    table.shows(GAIN).shows(EASY).shows("The bar was too high.").shows("yes It follows evidence of row 2");
    table
        .shows("with it: pass, hypothetical")
        .shows("without it: fail")
        .shows("comes from the rule in row 1, not from this one");
}

#[test]
fn an_amendment_in_time_is_cleared_even_after_a_pilot() {
    let dir = sealed("");
    dir.write(RESULT, GOOD).commit();
    dir.run(&["record", "s", "--exploratory"]);
    amend(&dir);
    dir.record("s", BAD);
    deviations(&dir).shows("no History puts it before the evidence. It follows the exploratory result in row 2.");
}

#[test]
fn output_that_was_only_on_disk_could_be_seen() {
    let dir = sealed("");
    dir.write(RESULT, BAD).write("ledger/s.toml", plan(EASY)).run(&["amend", "s", "--reason", "Lower."]);
    dir.remove(RESULT).commit();
    dir.record("s", GOOD);
    deviations(&dir).shows("yes out/scores.json held output that was not committed yet");
}

#[test]
fn an_edit_is_ordered_against_the_evidence() {
    let dir = sealed("documents = ['protocol.md', 'code/']");
    dir.write("code/extra.R", "2\n").commit();
    dir.record("s", GOOD);
    deviations(&dir).shows("gained code/extra.R").shows("no History puts it before").lacks("yes");
    let edit = dir.write("protocol.md", "One seed.\n").commit();
    dir.commit();
    let table = deviations(&dir);
    table.shows(&format!("edited, last changed at {}", &edit[..7])).shows("yes It follows evidence of row 2");
    table.shows("none given").shows("without it: does not apply");
}

#[test]
fn an_edit_that_arrives_with_the_evidence_is_unshown() {
    let dir = sealed("documents = ['protocol.md']");
    dir.write("protocol.md", "One seed.\n").record("s", GOOD);
    deviations(&dir).shows("unshown It was committed together with evidence of row 2");
}

#[test]
fn a_changed_input_is_judged_as_planned_too() {
    let dir = sealed("");
    dir.write("other.json", GOOD).commit();
    dir.run(&["record", "s", "--input", "r=other.json"]);
    dir.commit();
    deviations(&dir).shows("Changed input").shows("other.json").shows("without it: unshown");
    dir.write(RESULT, BAD).commit();
    deviations(&dir).shows("with it: pass, with disclosures").shows("without it: fail");
}

#[test]
fn a_retraction_has_the_verdict_that_it_set_aside() {
    let dir = sealed("");
    dir.record("s", BAD);
    dir.run(&["correct", "s", "--retract", "2", "--reason", "A bug."]);
    dir.record("s", GOOD);
    deviations(&dir).shows("Retraction").shows("A bug.").shows("with it: pass").shows("without it: fail");
}

#[test]
fn an_unrecorded_run_changes_the_verdict_only_if_it_came_first() {
    let (early, late) = (sealed(""), sealed(""));
    early.write(RESULT, BAD).commit();
    early.record("s", GOOD);
    deviations(&early).shows("Unrecorded run").shows("without it: fail");
    late.record("s", GOOD);
    late.write(RESULT, BAD).commit();
    deviations(&late).shows("(fail) is in no row").shows("without it: pass, with disclosures");
}

#[test]
fn an_edit_has_the_reason_of_the_amendment_that_froze_it() {
    for file in ["protocol.md", "code/extra.R"] {
        let dir = sealed("documents = ['protocol.md', 'code/']");
        dir.record("s", GOOD);
        dir.write(file, "One seed.\n").commit();
        dir.run(&["amend", "s", "--reason", "A typo."]);
        dir.commit();
        deviations(&dir).shows("The amendment in row 3 puts this edit on record").lacks("none given");
        dir.run(&["export", "values", "--out", "numbers.tex"]);
        assert_eq!(dir.read("numbers.tex").matches("A typo.").count(), 2);
        dir.write("protocol.md", "No seed.\n").commit();
        deviations(&dir).shows("none given");
    }
}

#[test]
fn a_pilot_is_named_as_one() {
    let dir = sealed("documents = ['protocol.md']");
    dir.write(RESULT, BAD).commit();
    dir.run(&["record", "s", "--exploratory"]);
    dir.write("protocol.md", "One seed.\n").commit();
    dir.record("s", GOOD);
    deviations(&dir).shows("no History puts it before the evidence. It follows the exploratory result in row 2.");
    dir.run(&["correct", "s", "--retract", "2", "--reason", "A bug."]);
    deviations(&dir).shows("the exploratory result in row 2 (fail)");
}

#[test]
fn a_run_that_was_passed_over_in_its_own_commit_would_have_given_the_verdict() {
    let dir = sealed("");
    dir.write(RESULT, BAD).write("other.json", GOOD).commit();
    dir.run(&["record", "s", "--input", "r=other.json"]);
    dir.commit();
    deviations(&dir).shows("recorded in its place").lacks("unshown");
}
