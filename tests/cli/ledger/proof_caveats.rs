//! What `verify` says beyond "the files match": each study's standing, its caveats, and the site written afresh.

use super::proof::{edit_manifest, forge};
use super::*;
use crate::harness::{BAD, GOOD, RESULT, Run};

/// Builds with a proof, and asserts that the site verifies, but not strictly. Gives the lenient run.
#[track_caller]
fn has_caveat(dir: &Dir, words: &str) -> Run {
    dir.run(&["build", "--proof"]);
    dir.ends(1, &["verify", "--strict", "site"]).says(words).says("`--strict` allows none");
    let run = dir.run(&["verify", "site"]);
    run.says(words);
    run
}

#[track_caller]
fn has_no_caveat(dir: &Dir) -> Run {
    dir.run(&["build", "--proof"]);
    dir.run(&["verify", "--strict", "site"])
}

#[test]
fn each_study_has_a_line() {
    let dir = sealed();
    dir.record("s", GOOD);
    dir.seal("ended", &plan_with("", "other/ended.csv", GAIN));
    dir.run(&["withdraw", "ended", "--reason", "Ended."]);
    dir.write("ledger/idea.toml", plan_with("", "other/idea.csv", GAIN)).commit();
    let run = has_no_caveat(&dir);
    let expected = [
        "study ended: pending, withdrawn; no disclosures",
        "study idea: pending, draft; no disclosures",
        "study s: pass, prospective; clean",
    ];
    assert_eq!(run.stdout.lines().skip(1).collect::<Vec<_>>(), expected);
}

#[test]
fn a_pass_after_an_unrecorded_failure_is_not_called_clean_and_is_no_caveat() {
    let dir = sealed();
    dir.write(RESULT, BAD).commit();
    dir.record("s", GOOD);
    assert!(has_no_caveat(&dir).stdout.contains("study s: pass, prospective; disclosures: unrecorded-result"));
}

#[test]
fn custom_templates_are_named_and_left_out_of_the_fresh_site() {
    let dir = sealed();
    dir.record("s", BAD);
    let page = "{% extends 'base.html' %}{% block main %}A triumph{% endblock %}";
    dir.write("templates/study.html", page).write("templates/extra.css", ".triumph { color: green }").commit();
    let run = has_caveat(&dir, "`templates/study.html` is a custom");
    assert!(run.says("`templates/extra.css`").stdout.contains("study s: fail, prospective"));
    dir.run(&["verify", "site", "--out", "../fresh"]);
    let fresh = dir.beside("fresh");
    assert!(fresh.files("").values().all(|bytes| !String::from_utf8_lossy(bytes).contains("triumph")));
    assert!(fresh.read("study/s.html").contains("fail"));
    fresh.run(&["verify", "."]).says("`templates/study.html` is in commit");
}

#[test]
fn the_fresh_site_undoes_a_forgery() {
    let dir = sealed();
    dir.record("s", BAD);
    dir.run(&["build", "--proof"]);
    let honest = dir.files("site");
    forge(&dir, "study/s.html", "It passed.");
    dir.beside("reviewer").ends(1, &["verify", "../project/site", "--out", "fresh"]).says("study/s.html: changed");
    assert!(dir.beside("reviewer").files("fresh") == honest);
}

#[test]
fn the_fresh_site_overwrites_nothing_of_anyone_elses() {
    let dir = sealed();
    dir.run(&["build", "--proof"]);
    let reviewer = dir.beside("reviewer").init();
    reviewer.write("notes/index.html", "Mine.");
    std::os::unix::fs::symlink(dir.path.join("site"), reviewer.path.join("link")).unwrap();
    let before = (dir.files(""), reviewer.files(""));
    for out in ["notes", ".git/pages", "link", "link/new", "../project/site", "../project/site/new", "../project"] {
        reviewer.ends(1, &["verify", "../project/site", "--out", out]).says("--out");
    }
    dir.ends(1, &["verify", "site", "--out", "ledger/pages"]).says("not for output");
    assert!((dir.files(""), reviewer.files("")) == before);
}

#[test]
fn a_shallow_history_is_named() {
    let dir = sealed();
    dir.write(RESULT, BAD).commit();
    dir.record("s", GOOD);
    let run = has_caveat(&dir.clone_to("shallow", &["--depth", "2"]), "incomplete history");
    assert!(!run.stdout.contains("clean"), "{}", run.stdout);
}

#[test]
fn an_optional_repository_that_was_not_read_is_named() {
    let dir = Dir::project("[repos]\nlab = { path = '../lab', optional = true }");
    has_caveat(&dir, "the proof has nothing of the repository `lab`");
}

#[test]
fn a_lock_that_the_commit_does_not_hold_is_named() {
    let (dir, lab) = with_lab("");
    let first = lab.commit();
    has_caveat(&dir, "has no `encyclo.lock`");
    let last = lab.commit();
    dir.run(&["update"]);
    dir.commit();
    has_no_caveat(&dir);
    dir.write("encyclo.lock", dir.read("encyclo.lock").replace(&last, &first));
    has_caveat(&dir, "not read as `encyclo.lock` in commit");
    edit_manifest(&dir, |manifest| _ = manifest["project"].as_object_mut().unwrap().remove("encyclo.lock"));
    dir.ends(1, &["verify", "--strict", "site"]).says("not read as `encyclo.lock` in commit");
}

#[test]
fn project_files_that_were_changed_or_left_out_are_named() {
    let dir = sealed();
    dir.write("ledger/idea.toml", plan(GAIN)).write("ledger/README.md", "Not read.").commit();
    has_no_caveat(&dir);
    dir.remove("ledger/idea.toml").write("entries.toml", "[site]\ntitle = 'Other notes'\n");
    has_caveat(&dir, "`ledger/idea.toml` is in commit").says("`entries.toml` is not as commit").says("with 2 caveats");
}

#[test]
fn a_committed_file_in_any_encoding_is_no_caveat() {
    let dir = sealed();
    let utf16 = format!("\u{feff}{}", dir.read(PLAN)).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    dir.write(PLAN, utf16).write("entries.toml", "[site]\r\ntitle = 'Mixed line ends'\n").commit();
    has_no_caveat(&dir);
}

#[test]
fn a_name_in_a_proof_cannot_start_a_line() {
    let dir = sealed();
    dir.run(&["build", "--proof"]);
    forge(&dir, "index.html", "Another design.");
    edit_manifest(&dir, |manifest| manifest["release"] = "9\nstudy s: pass".into());
    assert!(dir.run(&["verify", "site"]).stderr.lines().all(|line| !line.starts_with("study")));
}
