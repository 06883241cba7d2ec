//! What a glob takes, and what it must not pass over.

use std::os::unix::fs::symlink;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::*;
use crate::harness::{BAD, GOOD, RESULT};

const EACH_GAINS: &str = "all(x.model - x.baseline >= 0.05 for x in r)";

fn sealed_on(input: &str, test: &str) -> Dir {
    let dir = Dir::project("");
    dir.seal("s", &plan_with("", input, test));
    dir
}

/// As [`sealed_on`], by a row of format 1.
fn sealed_in_format_1(input: &str, test: &str) -> Dir {
    let dir = Dir::project("");
    dir.write(PLAN, plan_with("", input, test)).run(&["seal", "s"]);
    dir.edit_rows(|rows| rows[0] = rows[0].replace("\"format\":2", "\"format\":1")).commit();
    dir
}

#[test]
fn hidden_files_are_no_seeds_in_a_commit_or_on_disk() {
    let dir = sealed_on("out/**/*.json", EACH_GAINS);
    dir.write("out/1.json", GOOD).write("out/.checkpoints/1.json", GOOD).commit();
    dir.write("out/._1.json", "\0").run(&["record", "s"]);
    assert_eq!(dir.study("s")["results"][0]["inputs"]["r"].as_array().unwrap().len(), 1);
    dir.shows("s", "pass, prospective", &[]);
}

#[test]
fn a_hidden_failure_is_a_look_alike() {
    for hidden in ["out/a/.2.json", "out/.b/2.json"] {
        let dir = sealed_on("out/*/*.json", EACH_GAINS);
        dir.write("out/a/1.json", GOOD).write(hidden, BAD).commit();
        dir.commit_after(&["record", "s"]).shows("s", "pass, prospective", &["look-alike"]);
        assert!(dir.messages("look-alike").contains(&format!("`{hidden}` (fail)")));
    }
}

#[test]
fn a_result_of_format_1_keeps_its_hidden_files() {
    let dir = sealed_in_format_1("out/*.json", "len(r) == 2");
    let commit = dir.write("out/1.json", GOOD).write("out/.2.json", BAD).commit();
    dir.run(&["record", "s"]);
    let sha256: String = Sha256::digest(BAD).iter().map(|byte| format!("{byte:02x}")).collect();
    let blob = dir.git(&["rev-parse", "HEAD:out/.2.json"]);
    dir.edit_rows(|rows| {
        let mut row: Value = serde_json::from_str(&rows[1]).unwrap();
        let pin = json!({"repo": ".", "commit": commit, "path": "out/.2.json", "blob": blob, "sha256": sha256});
        row["inputs"]["r"].as_array_mut().unwrap().insert(0, pin);
        rows[1] = row.to_string();
    });
    dir.commit();
    dir.shows("s", "pass, prospective", &[]);
}

#[test]
fn a_linked_folder_that_could_hold_a_match_is_refused() {
    let dir = sealed_on("out/seed-*/m.json", EACH_GAINS);
    dir.write("out/seed-1/m.json", GOOD).write("other/m.json", BAD);
    symlink("../other", dir.path.join("out/latest")).unwrap();
    symlink("seed-1/m.json", dir.path.join("out/seed-best.json")).unwrap();
    dir.commit();
    symlink("../other", dir.path.join("out/seed-2")).unwrap();
    dir.ends(1, &["record", "s"]).says("`out/seed-2`");
    dir.ends(1, &["eval", "len(r)", "r=out/seed-*/m.json"]).says("symbolic link `out/seed-2`");
    dir.commit();
    dir.ends(1, &["record", "s"]).says("symbolic link `out/seed-2`");
    dir.remove("out/seed-2").commit();
    dir.run(&["record", "s"]);
}

#[test]
fn a_submodule_that_could_hold_a_match_is_refused() {
    let dir = sealed_on("out/*/m.json", EACH_GAINS);
    let commit = dir.write("out/a/m.json", GOOD).commit();
    dir.git(&["update-index", "--add", "--cacheinfo", &format!("160000,{commit},out/b")]);
    dir.git(&["commit", "-qm", "A submodule"]);
    dir.ends(1, &["record", "s"]).says("submodule `out/b`");
}

#[test]
fn a_committed_link_is_called_a_link() {
    let dir = sealed();
    dir.write("out/real.json", GOOD);
    symlink("real.json", dir.path.join(RESULT)).unwrap();
    dir.commit();
    dir.ends(1, &["record", "s"]).says("is a symbolic link");
}

#[test]
fn a_name_with_brackets_is_one_file() {
    const NAME: &str = "out/m[lr=0.1].json";
    let dir = sealed_on(NAME, GAIN);
    dir.write(NAME, BAD).write("ledger/late.toml", plan_with("", NAME, GAIN));
    dir.ends(1, &["seal", "late"]).says("exists already");
    dir.remove("ledger/late.toml").commit();
    dir.write(NAME, GOOD).commit();
    dir.commit_after(&["record", "s"]).shows("s", "pass, prospective", &["unrecorded-result"]);
    assert_eq!(dir.study("s")["unrecorded"][0]["verdict"], "fail");

    let old = sealed_in_format_1(NAME, EACH_GAINS);
    old.write(NAME, GOOD).commit();
    old.commit_after(&["record", "s"]).shows("s", "pass, prospective", &[]);
}
