//! Ways to turn a failed run into a clean "pass, prospective". None may go unremarked.

use super::*;
use crate::harness::{BAD, GOOD, RESULT};

fn failed() -> Dir {
    let dir = sealed();
    dir.record("s", BAD);
    dir
}

#[test]
fn a_luckier_rerun_leaves_the_failure_standing() {
    let dir = failed();
    dir.record("s", GOOD);
    dir.shows("s", "fail, prospective", &[]);
    assert!(dir.ends(3, &["gate", "s"]).stdout.starts_with("s: fail (attempt 1 of 2), prospective"));
}

#[test]
fn lowering_the_bar_afterwards_changes_no_verdict() {
    let dir = failed();
    dir.amend(&plan(EASY));
    dir.commit();
    dir.shows("s", "fail, prospective", &["amended-after-result"]);
    let under = &dir.study("s")["results"][0]["under"];
    assert_eq!(*under, serde_json::json!([{"rule": 1, "verdict": "fail"}, {"rule": 3, "verdict": "pass"}]));
}

#[test]
fn lowering_the_bar_before_recording_is_too_late_once_the_evidence_exists() {
    let committed = sealed();
    committed.write(RESULT, BAD).commit();
    committed.amend(&plan(EASY));

    let on_disk = sealed();
    on_disk.write(RESULT, BAD.replace('\n', "\r\n")).amend(&plan(EASY));
    on_disk.remove(RESULT).commit();

    let hidden = sealed();
    hidden.write(RESULT, BAD).commit();
    hidden.remove(RESULT).commit();
    hidden.amend(&plan(EASY));

    for dir in [committed, on_disk, hidden] {
        dir.commit();
        dir.record("s", BAD);
        dir.shows("s", "fail, prospective", &["amended-after-result"]);
    }
}

#[test]
fn a_run_that_is_never_recorded_is_found_with_its_verdict() {
    let dir = sealed();
    let commit = dir.write(RESULT, BAD).commit();
    dir.record("s", GOOD);
    dir.shows("s", "pass, prospective", &["unrecorded-result"]);
    let found = serde_json::json!({"commit": commit, "path": RESULT, "verdict": "fail"});
    ["commit", "path", "verdict"].iter().for_each(|key| assert_eq!(dir.study("s")["unrecorded"][0][key], found[key]));
}

#[test]
fn a_run_that_a_merge_threw_away_is_found() {
    let dir = sealed();
    dir.git(&["switch", "-qc", "try"]);
    dir.write(RESULT, BAD).commit();
    dir.git(&["switch", "-q", "main"]);
    dir.git(&["merge", "-q", "--no-ff", "-s", "ours", "-m", "Merge", "try"]);
    dir.record("s", GOOD);
    dir.shows("s", "pass, prospective", &["unrecorded-result"]);
}

#[test]
fn calling_the_failure_a_pilot_or_retracting_it_is_disclosed() {
    let pilot = sealed();
    pilot.write(RESULT, BAD).commit();
    pilot.run(&["record", "s", "--exploratory"]);
    pilot.record("s", GOOD);
    pilot.shows("s", "pass, prospective", &["earlier-attempt"]);

    let retracted = failed();
    retracted.run(&["correct", "s", "--retract", "2", "--reason", "A bad seed."]);
    retracted.record("s", GOOD);
    retracted.shows("s", "pass, prospective", &["earlier-attempt", "result-retracted"]);
}

#[test]
fn recording_the_lucky_run_first_is_disclosed() {
    let dir = sealed();
    let first = dir.write(RESULT, BAD).commit();
    dir.record("s", GOOD);
    dir.run(&["record", "s", "--input", &format!("r={RESULT}@{first}")]);
    dir.shows("s", "pass, prospective", &["earlier-attempt"]);
}

#[test]
fn a_deleted_row_stops_the_pass_until_it_is_owned_up_to() {
    let dir = failed();
    dir.edit_rows(|rows| rows.truncate(1)).commit();
    dir.record("s", GOOD);
    dir.shows("s", "undecidable, prospective", &["ledger-rewritten", "unrecorded-result"]);
    dir.ends(1, &["gate", "s"]);
    dir.run(&["correct", "s", "--lost-rows", "--reason", "I removed it."]);
    dir.shows("s", "pass, prospective", &["earlier-attempt", "rewrite-disclosed", "unrecorded-result"]);
}

#[test]
fn starting_again_under_another_name_is_disclosed() {
    let dir = failed();
    dir.remove("ledger").remove(RESULT).commit();
    dir.seal("fresh", &plan(GAIN));
    dir.record("fresh", GOOD);
    dir.ends(1, &["build"]).says("ledger-rewritten");
    dir.run(&["correct", "fresh", "--lost-rows", "--reason", "We started again."]);
    dir.shows(
        "fresh",
        "pass, prospective",
        &["earlier-attempt", "prior-look", "rewrite-disclosed", "unrecorded-result"],
    );
}

#[test]
fn editing_the_plan_or_the_seal_is_an_error() {
    let dir = failed();
    dir.write(PLAN, plan(EASY));
    dir.shows("s", "fail, prospective", &["plan-edited"]);
    dir.edit_rows(|rows| rows[0] = rows[0].replace(GAIN, EASY));
    assert_ne!(dir.study("s")["verdict"], "pass");
    dir.ends(1, &["gate", "s"]).says("chain-broken").says("ledger-rewritten");
}

#[test]
fn a_row_that_claims_a_later_rule_gets_that_rules_timing() {
    let dir = sealed();
    dir.write(RESULT, BAD).commit();
    let amendment = dir.amend(&plan(EASY));
    dir.run(&["record", "s"]);
    dir.edit_rows(|rows| {
        let mut row: serde_json::Value = serde_json::from_str(&rows[2]).unwrap();
        row["rule"] = amendment.into();
        rows[2] = row.to_string();
    });
    dir.commit();
    dir.shows("s", "pass, retrospective", &["not-prospective", "rule-differs"]);
}

#[test]
fn a_row_whose_pin_is_not_its_file_is_an_error() {
    let dir = sealed();
    let bad = dir.write(RESULT, BAD).commit();
    let good = dir.write(RESULT, GOOD).commit();
    dir.run(&["record", "s"]);
    dir.edit_rows(|rows| rows[1] = rows[1].replace(&good, &bad));
    dir.ends(1, &["gate", "s"]).says("evidence-mismatch");
}

#[test]
fn old_evidence_stays_old_under_another_path_or_other_line_ends() {
    for again in [BAD.to_owned(), BAD.replace('\n', "\r\n")] {
        let dir = Dir::project("");
        dir.write("scratch/try.json", BAD).commit();
        dir.remove("scratch").commit();
        dir.seal("s", &plan(EASY));
        dir.record("s", &again);
        dir.shows("s", "pass, retrospective", &["not-prospective"]);
    }
}

#[test]
fn stamping_old_evidence_with_the_seals_hash_is_a_prior_look() {
    let dir = Dir::project("");
    dir.write(RESULT, BAD).commit();
    dir.remove(RESULT).commit();
    let hash = dir.write(PLAN, plan(EASY)).run(&["seal", "s"]).stdout;
    dir.commit();
    dir.record("s", &BAD.replace('{', &format!("{{\"seal\": \"{}\", ", hash.trim())));
    dir.shows("s", "pass, prospective", &["prior-look"]);
}

#[test]
fn evidence_that_was_only_on_disk_is_seen() {
    let dir = Dir::project("");
    dir.write(".gitignore", "out/\n").write(RESULT, BAD).write(PLAN, plan(EASY));
    dir.ends(1, &["seal", "s"]).says("--seen");
    dir.run(&["seal", "s", "--seen"]);
    dir.commit();
    dir.write(".gitignore", "").record("s", BAD);
    dir.shows("s", "pass, retrospective", &["not-prospective"]);
}

#[test]
fn dates_and_replacement_refs_show_nothing() {
    let dir = Dir::project("");
    let evidence = dir.write(RESULT, BAD).commit();
    dir.write(PLAN, plan(EASY)).run(&["seal", "s", "--seen"]);
    dir.edit_rows(|rows| {
        rows[0] = format!(
            "{}\"seen\":[],{}",
            &rows[0][..rows[0].find("\"seen\"").unwrap()],
            &rows[0][rows[0].find("\"study\"").unwrap()..]
        )
    });
    dir.remove(RESULT).git(&["add", "-A"]);
    dir.git(&["commit", "-qm", "Seal", "--date", "2001-01-01T00:00:00Z"]);
    dir.git(&["replace", "--graft", "HEAD", &format!("{evidence}~1")]);
    dir.record("s", BAD);
    dir.shows("s", "pass, retrospective", &["not-prospective"]);
}

#[test]
fn taking_the_evidence_from_elsewhere_is_disclosed() {
    let dir = sealed();
    dir.write(RESULT, BAD).write("out/best.json", GOOD).commit();
    dir.run(&["record", "s", "--input", "r=out/best.json"]);
    dir.shows("s", "pass, prospective", &["input-changed", "unrecorded-result"]);

    let amended = sealed();
    amended.write(RESULT, BAD).commit();
    amended.amend(&plan_with("", "out/best.json", GAIN));
    amended.commit();
    amended.write("out/best.json", GOOD).commit();
    amended.run(&["record", "s"]);
    assert_eq!(amended.study("s")["unrecorded"][0]["verdict"], "fail");
}

#[test]
fn dropping_a_bad_seed_from_a_glob_is_disclosed() {
    let dir = Dir::project("");
    dir.seal("s", &plan_with("", "out/seed-*.json", "all(run.model > 0.7 for run in r)"));
    dir.write("out/seed-1.json", GOOD).write("out/seed-2.json", BAD).commit();
    dir.run(&["record", "s", "--input", "r=out/seed-1.json"]);
    dir.shows("s", "pass, prospective", &["input-changed", "unrecorded-result"]);

    dir.git(&["checkout", "--", "ledger"]);
    dir.remove("out/seed-2.json").commit();
    dir.run(&["record", "s"]);
    dir.shows("s", "pass, prospective", &["unrecorded-result"]);
    assert_eq!(dir.study("s")["unrecorded"][0]["verdict"], "fail");
}

#[test]
fn a_key_mistyped_on_purpose_buys_no_prospective_rule() {
    let dir = Dir::project("");
    dir.seal("s", &plan("r.modle - r.baseline >= 0.05"));
    dir.record("s", BAD);
    dir.amend(&plan(EASY));
    dir.shows("s", "pass, retrospective", &["amended-after-result", "not-prospective"]);
}

#[test]
fn a_claim_about_what_was_known_is_retrospective() {
    let dir = Dir::project("");
    let known = dir.write("known.json", GOOD).commit();
    let plan = plan("k.model > 0.7").replace("[inputs]", &format!("[inputs]\nk = 'known.json@{known}'"));
    dir.seal("s", &plan);
    dir.record("s", BAD);
    dir.shows("s", "pass, retrospective", &["not-prospective"]);
}

#[test]
fn a_second_study_on_the_same_evidence_names_the_first() {
    let dir = sealed();
    dir.seal("hedge", &plan(EASY));
    dir.record("s", BAD);
    dir.run(&["record", "hedge"]);
    dir.run(&["withdraw", "s", "--reason", "Superseded."]);
    dir.run(&["build"]);
    assert!(dir.read("site/study/hedge.html").contains("s.html\""));
    assert_eq!((&dir.study("s")["state"], &dir.study("s")["verdict"]), (&"withdrawn".into(), &"fail".into()));
}

#[test]
fn rewriting_the_protocol_or_skipping_a_stage_is_disclosed() {
    let dir = failed();
    dir.write("protocol.md", "Use every run.\n").commit();
    dir.seal("next", &plan_with("documents = ['protocol.md']\nafter = ['s']", "next.json", GAIN));
    dir.write("protocol.md", "Use the best run.\n").write("next.json", GOOD).commit();
    dir.run(&["record", "next"]);
    dir.run(&["decide", "s", "go", "--reason", "Close enough."]);
    dir.shows("next", "pass, prospective", &["decision-overrides", "document-edited", "out-of-turn"]);
}

#[test]
fn holding_the_lock_back_hides_no_earlier_run() {
    let (dir, lab) = with_lab("");
    dir.seal("s", &plan_in_lab());
    dir.run(&["build"]);
    lab.write("scores.json", BAD).commit();
    lab.write("scores.json", GOOD).commit();
    dir.run(&["record", "s"]);
    dir.shows("s", "pass, unordered", &["not-prospective", "pin-behind", "unrecorded-result"]);
}

#[test]
fn a_row_that_is_moved_to_another_file_or_left_behind_in_a_move_is_lost() {
    let dir = failed();
    dir.write("ledger/old.jsonl", dir.read(ROWS).lines().last().unwrap());
    dir.edit_rows(|rows| rows.truncate(1)).commit();
    dir.record("s", GOOD);
    dir.ends(1, &["gate", "s"]).says("ledger-rewritten");

    let old = failed();
    old.write("new/entries.toml", old.read("entries.toml")).git(&["mv", "ledger", "new"]);
    let new = old.inside("new");
    new.commit();
    new.shows("s", "fail, prospective", &[]);
    old.git(&["reset", "-q", "--soft", "HEAD~"]);
    new.edit_rows(|rows| rows.truncate(1)).commit();
    new.ends(1, &["gate", "s"]).says("ledger-rewritten");
}

#[test]
fn an_amendment_has_seen_what_was_committed_under_any_path() {
    let own = sealed();
    own.write("tmp.json", BAD).commit();
    own.amend(&plan(EASY));
    own.run(&["record", "s", "--input", "r=tmp.json"]);
    own.shows("s", "fail, prospective", &["amended-after-result", "input-changed"]);

    let (dir, lab) = with_lab("");
    dir.seal("s", &plan_in_lab());
    lab.write("tmp.json", BAD).commit();
    dir.amend(&plan_with("", "lab/scores.json", EASY));
    dir.commit();
    lab.write("scores.json", BAD).commit();
    dir.run(&["record", "s"]);
    dir.shows("s", "fail, unordered", &["amended-after-result", "not-prospective"]);
}
