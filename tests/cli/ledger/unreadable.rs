//! What cannot be read shows neither innocence nor guilt.

use super::*;
use crate::harness::{BAD, GOOD, RESULT};

fn unfetched_pointer() -> String {
    format!("version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 9\n", "7".repeat(64))
}

#[test]
fn a_folder_that_is_too_deep_leaves_the_rest_of_history_in_view() {
    let dir = sealed();
    dir.write(RESULT, BAD).write(&format!("{}leaf", "a/".repeat(300)), "").commit();
    dir.remove("a").record("s", GOOD);
    dir.shows("s", "pass, prospective", &["history-incomplete", "unrecorded-result"]);
}

#[test]
fn rows_that_cannot_be_read_keep_a_pass_from_being_clean() {
    for rows in [unfetched_pointer(), "{\"format\": 99, \"type\": \"result\"}\n".to_owned()] {
        let dir = Dir::project("");
        dir.write("ledger/first.jsonl", rows).commit();
        dir.remove("ledger").seal("s", &plan(GAIN));
        dir.record("s", GOOD);
        assert_eq!(dir.study("s")["disclosures"][0], "not-judged");
    }
}

#[test]
fn an_old_version_that_cannot_be_read_is_not_called_a_failure() {
    let dir = sealed();
    dir.write(RESULT, unfetched_pointer()).commit();
    dir.record("s", GOOD);
    assert!(dir.messages("unrecorded-result").contains("(cannot be read; "));
}

#[test]
fn a_pilot_that_this_reader_lacks_is_not_said_to_have_failed() {
    let dir = Dir::project("[repos]\nlab = { path = '../lab', optional = true }\n");
    let lab = dir.beside("lab").init();
    dir.seal("s", &plan(GAIN));
    lab.write("pilot.json", GOOD.replace("81", "9")).commit();
    dir.write(RESULT, GOOD).commit();
    dir.commit_after(&["record", "s", "--exploratory", "--input", "r=lab/pilot.json"]).commit_after(&["record", "s"]);
    lab.remove(".git");
    assert_eq!(dir.study("s")["disclosures"], serde_json::json!(["not-judged", "input-changed"]));
}

#[test]
fn a_repository_that_an_amendment_left_behind_must_still_be_there() {
    let (dir, lab) = with_lab("");
    dir.seal("s", &plan_in_lab());
    lab.write("scores.json", BAD).commit();
    dir.write("entries.toml", "[site]\ntitle = 'Field notes'\n").amend(&plan(GAIN));
    dir.commit();
    dir.record("s", GOOD);
    dir.shows("s", "pass, prospective", &["not-judged"]);
}

#[test]
fn a_stamp_does_not_make_a_pass_in_a_shallow_clone_clean() {
    let dir = Dir::project("");
    let seal = dir.write(PLAN, plan(GAIN)).run(&["seal", "s"]).stdout;
    dir.commit();
    dir.record("s", &GOOD.replace('{', &format!("{{\"seal\": \"{}\", ", seal.trim())));
    dir.clone_to("shallow", &["--depth", "2"]).shows("s", "pass, prospective", &["history-incomplete", "not-judged"]);
}

#[test]
fn a_neighbour_that_cannot_be_read_is_counted_and_one_that_a_pack_left_out_is_not() {
    let dir = sealed();
    dir.write("out/settings.json", "{\"rate\": 1}").record("s", GOOD);
    dir.commit_after(&["vendor"]).remove(".git").shows("s", "pass, prospective", &[]);

    let dir = sealed();
    dir.write("out/monday.json", unfetched_pointer()).record("s", GOOD);
    dir.shows("s", "pass, prospective", &["not-judged"]);
}
