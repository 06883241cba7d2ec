//! A refusal names its cause and changes nothing.

use super::*;
use crate::harness::{BAD, GOOD, RESULT};

#[track_caller]
fn refuses(dir: &Dir, args: &[&str], cause: &str) {
    let before = dir.files("ledger");
    assert_eq!(dir.ends(1, args).says(cause).stdout, "");
    assert_eq!(dir.files("ledger"), before);
}

#[test]
fn seal_refuses() {
    let dir = sealed();
    refuses(&dir, &["seal", "s"], "sealed already");
    dir.write("ledger/sound.toml", plan(GAIN)).write("ledger/slip.toml", plan("q.model > 1"));
    refuses(&dir, &["seal", "suond"], "did you mean `sound`");
    refuses(&dir, &["seal", "--all"], "ledger/slip.toml:7");
    dir.write("ledger/slip.toml", plan_with("after = ['none']", RESULT, GAIN));
    refuses(&dir, &["seal", "slip"], "no study `none`");
    dir.write("ledger/slip.toml", plan_with("documents = ['protocol.md']", RESULT, GAIN)).write("protocol.md", "A\n");
    refuses(&dir, &["seal", "slip"], "`protocol.md` does not exist");
    dir.commit();
    refuses(dir.write("protocol.md", "B\n"), &["seal", "slip"], "not committed");
    dir.write(RESULT, GOOD).commit();
    refuses(&dir, &["seal", "sound"], "@REV");
    refuses(dir.remove(".git"), &["seal", "sound"], "git init");
}

#[test]
fn record_refuses() {
    let dir = sealed();
    refuses(dir.write("ledger/draft.toml", plan(GAIN)), &["record", "draft"], "is a draft");
    refuses(&dir, &["record", "s"], "does not exist");
    refuses(dir.write(RESULT, "{\"model\": "), &["record", "s"], "not committed");
    dir.commit();
    refuses(&dir, &["record", "s"], RESULT);
    dir.write(RESULT, BAD).commit();
    refuses(dir.write(RESULT, GOOD), &["record", "s"], "uncommitted");
    refuses(&dir, &["record", "--all"], "uncommitted");
    refuses(dir.remove(RESULT), &["record", "s"], "uncommitted");
    refuses(dir.write(RESULT, BAD).write(PLAN, plan(EASY)), &["record", "s"], "plan-edited");
    refuses(dir.write(PLAN, plan(GAIN)), &["record", "s", "--input", "x=a.json"], "no fresh input `x`");
    dir.run(&["record", "s"]);
    dir.commit();
    refuses(&dir, &["record", "s"], "already");
    refuses(dir.edit_rows(|rows| rows.swap(0, 1)), &["record", "s"], "chain-broken");
}

#[test]
fn record_refuses_a_glob_with_a_file_left_out_of_the_commit() {
    let dir = Dir::project("");
    dir.seal("s", &plan_with("", "out/*.json", "len(r) == 1"));
    dir.write("out/1.json", GOOD).commit();
    refuses(dir.write("out/2.json", BAD), &["record", "s"], "`out/2.json` is on disk");
}

#[test]
fn the_other_rows_refuse() {
    let dir = sealed();
    dir.record("s", BAD);
    dir.write(PLAN, format!("# A comment.\r\n{}", plan(GAIN)));
    refuses(&dir, &["amend", "s", "--reason", "None."], "sealed last");
    refuses(&dir, &["correct", "s", "--reason", "No.", "--retract", "1"], "can be retracted are: 2");
    dir.run(&["correct", "s", "--reason", "Yes.", "--retract", "2"]);
    refuses(&dir, &["correct", "s", "--reason", "No.", "--retract", "2"], "retracted already");
    dir.run(&["withdraw", "s", "--reason", "Ended."]);
    refuses(&dir, &["withdraw", "s", "--reason", "Ended."], "withdrawn already");
    dir.edit_rows(|rows| rows.push("{\"format\":3,\"type\":\"vote\"}".into()));
    refuses(&dir, &["decide", "s", "go", "--reason", "On."], "upgrade");
}

#[test]
fn wrong_usage_is_status_two() {
    let dir = sealed();
    for args in [
        &["seal"][..],
        &["seal", "s", "--all"],
        &["amend", "s", "--reason", " "],
        &["decide", "s", "maybe", "--reason", "x"],
        &["record", "s", "--input", "r"],
        &["audit", "--deny", "no-such-code"],
        &["export", "docx", "--out", "x"],
        &["-C", "missing", "audit"],
    ] {
        dir.ends(2, args);
    }
    Dir::new().ends(2, &["build"]).says("entries.toml");
}

#[test]
fn a_study_that_would_wait_for_itself_is_not_sealed() {
    let dir = Dir::project("");
    dir.write("ledger/t.toml", plan_with("after = ['s']", RESULT, GAIN));
    for after in ["after = ['s']", "after = ['t']"] {
        dir.write(PLAN, plan_with(after, RESULT, GAIN)).ends(1, &["seal", "s"]).says("cycle");
    }
}

#[test]
fn a_data_file_among_the_rows_is_reported_briefly() {
    let dir = Dir::project("");
    dir.write("ledger/data.jsonl", (0..500).map(|n| format!("{{\"n\": {n}}}\n")).collect::<String>());
    assert_eq!(dir.report()["findings"].as_array().unwrap().len(), 20);
}
