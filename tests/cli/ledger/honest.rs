//! Ordinary work with git is never accused, and never leaves a project stuck.

use super::*;
use crate::harness::{BAD, GOOD, RESULT};

#[test]
fn two_people_merge_their_rows_as_they_are() {
    let dir = sealed();
    dir.record("s", GOOD);
    let other = dir.clone_to("other", &[]);
    other.run(&["correct", "s", "--reason", "The title has a slip."]);
    other.commit();
    dir.run(&["decide", "s", "go", "--reason", "It passed."]);
    dir.commit();
    dir.git(&["pull", "-q", "--no-rebase", "--no-edit", "../other", "main"]);
    assert_eq!(dir.read(ROWS).lines().count(), 4);
    dir.run(&["correct", "s", "--reason", "Merged."]);
    dir.shows("s", "pass, prospective", &[]);
}

#[test]
fn a_study_can_be_renamed_and_its_project_moved() {
    let dir = sealed();
    dir.record("s", GOOD);
    dir.git(&["mv", ROWS, "ledger/gain.jsonl"]);
    dir.git(&["mv", PLAN, "ledger/gain.toml"]);
    dir.shows("gain", "pass, prospective", &[]);
    dir.commit();
    dir.write("book/.keep", "").git(&["mv", "entries.toml", "ledger", "book"]);
    dir.inside("book").shows("gain", "pass, prospective", &[]);
    dir.commit();
    dir.inside("book/ledger").run(&["decide", "gain", "go", "--reason", "It passed."]).says("git add ../ledger");
    dir.inside("book").shows("gain", "pass, prospective", &[]);
}

#[test]
fn a_squash_keeps_the_verdict_and_a_stamp_keeps_the_timing() {
    for stamped in [false, true] {
        let dir = Dir::project("");
        dir.git(&["switch", "-qc", "work"]);
        let hash = dir.write(PLAN, plan(GAIN)).run(&["seal", "s"]).stdout;
        dir.commit();
        let stamp = if stamped { hash.trim() } else { "" };
        dir.record("s", &GOOD.replace('{', &format!("{{\"seal\": \"{stamp}\", ")));
        dir.git(&["switch", "-q", "main"]);
        dir.git(&["merge", "-q", "--squash", "work"]);
        dir.commit();
        for clone in [dir.clone_to("clone", &["--single-branch"]), dir.clone()] {
            match stamped {
                true => clone.shows("s", "pass, prospective", &["commit-unreachable"]),
                false => clone.shows("s", "pass, same-commit", &["commit-unreachable", "not-prospective"]),
            }
            clone.run(&["build", "--strict"]);
        }
    }
}

#[test]
fn a_seal_that_was_picked_onto_another_branch_still_came_first() {
    let dir = Dir::project("");
    dir.git(&["switch", "-qc", "plans"]);
    let seal = dir.seal("s", &plan(GAIN));
    dir.git(&["switch", "-q", "main"]);
    dir.write("other.txt", "work").commit();
    dir.git(&["cherry-pick", &seal]);
    dir.write(RESULT, GOOD).commit();
    dir.git(&["merge", "-q", "--no-edit", "plans"]);
    dir.run(&["record", "s"]);
    dir.shows("s", "pass, prospective", &[]);
}

#[test]
fn an_amendment_before_the_run_governs_it() {
    let dir = sealed();
    dir.amend(&plan(EASY));
    dir.commit();
    dir.record("s", BAD);
    dir.shows("s", "pass, prospective", &[]);
    assert_eq!(dir.study("s")["results"][0]["rule"], 2);
}

#[test]
fn a_rerun_under_a_mended_key_is_the_headline() {
    let dir = Dir::project("");
    dir.seal("s", &plan("r.modle - r.baseline >= 0.05"));
    dir.record("s", GOOD);
    dir.shows("s", "undecidable, prospective", &[]);
    assert!(dir.ends(3, &["gate", "s"]).stdout.contains("modle"));
    dir.amend(&plan(GAIN));
    dir.commit();
    dir.record("s", &GOOD.replace("81", "82"));
    assert!(dir.run(&["gate", "s"]).stdout.starts_with("s: pass (attempt 2 of 2), prospective"));
}

#[test]
fn a_checkout_with_other_line_ends_gives_the_same_report() {
    let dir = Dir::project("");
    dir.write("protocol.md", "Use every run.\nAlways.\n").commit();
    dir.seal("s", &plan_with("documents = ['protocol.md']", RESULT, GAIN));
    dir.write(RESULT, GOOD).commit();
    let windows = dir.clone_to("windows", &["-c", "core.autocrlf=true"]);
    assert!(windows.read(ROWS).ends_with("\r\n"));
    windows.run(&["record", "s"]);
    assert_eq!(windows.read(ROWS).matches("\r\n").count(), 2);
    windows.commit();
    windows.shows("s", "pass, prospective", &[]);
    assert_eq!(windows.clone_to("unix", &[]).report(), windows.report());
}

#[test]
fn rows_saved_by_an_editor_are_the_same_rows() {
    let dir = sealed();
    dir.record("s", GOOD);
    dir.write(ROWS, format!("\u{feff}{}", dir.read(ROWS).replace('\n', "\r\n\r\n").trim_end())).commit();
    dir.run(&["decide", "s", "go", "--reason", "It passed."]);
    dir.shows("s", "pass, prospective", &[]);
}

#[test]
fn evidence_that_is_gone_for_good_can_be_retracted() {
    let dir = sealed();
    dir.write(RESULT, BAD).commit();
    dir.run(&["record", "s"]);
    let rows = dir.read(ROWS);
    dir.git(&["reset", "-q", "--hard", "HEAD~1"]);
    dir.write(ROWS, rows).commit();
    let clone = dir.clone_to("clone", &[]);
    clone.ends(1, &["build"]).says("commit-missing").says("retract");
    clone.run(&["correct", "s", "--retract", "2", "--reason", "The branch was deleted."]);
    clone.run(&["build", "--strict"]);
    assert_eq!(clone.study("s")["verdict"], "pending");
}

#[test]
fn a_frozen_document_that_is_gone_can_be_pinned_anew() {
    let dir = Dir::project("");
    dir.git(&["switch", "-qc", "work"]);
    dir.write("protocol.md", "First draft.\n").commit();
    dir.seal("s", &plan_with("documents = ['protocol.md']", RESULT, GAIN));
    dir.write("protocol.md", "Second draft.\n").commit();
    dir.git(&["switch", "-q", "main"]);
    dir.git(&["merge", "-q", "--squash", "work"]);
    dir.commit();
    let clone = dir.clone_to("clone", &["--single-branch"]);
    clone.ends(1, &["build"]).says("commit-missing").says("amend");
    clone.run(&["amend", "s", "--reason", "A squash dropped the first draft."]);
    clone.run(&["build", "--strict"]);
}

#[test]
fn a_deleted_study_is_brought_back_by_owning_up() {
    let dir = sealed();
    dir.record("s", BAD);
    dir.remove("ledger").commit();
    dir.ends(1, &["audit"]).says("encyclo correct s --lost-rows");
    dir.run(&["correct", "s", "--lost-rows", "--reason", "Tidied away by mistake."]);
    dir.shows("s", "fail, prospective", &["rewrite-disclosed"]);
    dir.ends(1, &["correct", "s", "--lost-rows", "--reason", "Again."]).says("no row");
}

#[test]
fn a_plan_typed_after_its_registered_document_says_so() {
    let dir = Dir::project("");
    dir.write("protocol.md", "Gain 0.05.\n").commit();
    dir.write(RESULT, GOOD).commit();
    dir.write(PLAN, plan_with("documents = ['protocol.md']", RESULT, GAIN)).run(&["seal", "s", "--seen"]);
    dir.run(&["record", "s"]);
    dir.shows("s", "pass, retrospective", &["not-prospective"]);
    dir.run(&["audit"]).says("document prospective, rule transcribed later");
}

#[test]
fn text_beside_frozen_lines_may_change() {
    let dir = Dir::project("");
    dir.write("log.md", "# Log\nGain 0.05.\n").commit();
    dir.write("log.md", "# Log\nGain 0.05.\nA note in progress.\n");
    dir.seal("s", &plan_with("documents = ['log.md:2']", RESULT, GAIN));
    dir.write("log.md", "# Our log\n\nGain 0.05.\nDone.\n").record("s", GOOD);
    dir.shows("s", "pass, prospective", &[]);
}

#[test]
fn a_later_run_is_no_earlier_attempt_even_without_history() {
    let dir = sealed();
    dir.record("s", GOOD);
    dir.write("later.json", BAD).commit();
    dir.run(&["record", "s", "--exploratory", "--input", "r=later.json"]);
    dir.commit();
    for dir in [dir.clone_to("shallow", &["--depth", "1"]), dir] {
        assert!(!codes(&dir.report()).contains(&"earlier-attempt"));
    }
}

#[test]
fn an_amendment_that_can_never_govern_says_why() {
    let dir = sealed();
    let known = dir.write("known.json", BAD).commit();
    let plan = plan("k.model > 0.5").replace("[inputs]", &format!("[inputs]\nk = 'known.json@{known}'"));
    dir.write(PLAN, plan).run(&["amend", "s", "--reason", "A baseline."]).says("reads no fresh input");
    dir.commit();
    dir.record("s", GOOD);
    assert!(dir.report()["findings"][0]["message"].as_str().unwrap().contains("known beforehand"));
}
