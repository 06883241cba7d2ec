//! What the commands print, and how they end.

use serde_json::json;
use sha2::{Digest, Sha256};

use super::*;
use crate::harness::{BAD, GOOD, RESULT, entry};

#[test]
fn rows_chain_by_the_hashes_that_are_printed() {
    let dir = Dir::project("");
    let printed = [dir.write(PLAN, plan(GAIN)).run(&["seal", "s"]).stdout.trim().to_owned(), dir.amend(&plan(EASY))];
    let mut prev = json!(null);
    for (line, printed) in dir.read(ROWS).lines().zip(printed) {
        let row: serde_json::Value = serde_json::from_str(line).unwrap();
        assert_eq!(
            [&row["format"], &row["study"], &row["by"], &row["prev"]],
            [&json!(2), &json!("s"), &json!("Researcher"), &prev]
        );
        assert_eq!(Sha256::digest(line).iter().map(|byte| format!("{byte:02x}")).collect::<String>(), printed);
        prev = printed.into();
    }
}

#[test]
fn gate_shows_its_working_and_tells_a_near_miss_from_a_pass() {
    let dir = sealed();
    dir.ends(3, &["gate", "s"]);
    let commit = dir.record("s", "{\"model\": 0.64999999, \"baseline\": 0.6}");
    let shown = dir.ends(3, &["gate", "s"]).stdout;
    for part in [GAIN, "0.04999999 >= 0.05 is false", "short by", &format!("{RESULT}@{}", &commit[..7])] {
        assert!(shown.contains(part), "no {part:?} in {shown}");
    }
}

#[test]
fn gate_ignores_the_errors_of_others() {
    let dir = sealed();
    dir.record("s", GOOD);
    dir.write("ledger/other.toml", "title = ")
        .write("entries.toml", dir.read("entries.toml") + &entry("a", "studies = ['x']"));
    dir.ends(1, &["audit"]);
    dir.run(&["gate", "s"]);
}

#[test]
fn all_takes_only_the_studies_with_something_to_do() {
    let dir = sealed();
    for id in ["waits", "ended", "pilot"] {
        dir.write(&format!("ledger/{id}.toml"), plan_with("", if id == "waits" { "later.json" } else { RESULT }, GAIN));
    }
    assert_eq!(dir.run(&["seal", "--all"]).stdout.lines().count(), 3);
    dir.run(&["withdraw", "ended", "--reason", "No funds."]);
    dir.commit();
    dir.write(RESULT, GOOD).write("ledger/draft.toml", plan(GAIN)).commit();
    dir.run(&["record", "pilot", "--exploratory"]);
    assert_eq!(dir.run(&["record", "--all"]).says("Recorded s: pass, prospective").stdout.lines().count(), 1);
    assert_eq!(dir.run(&["record", "--all"]).stdout, "");
}

#[test]
fn only_errors_fail_unless_more_is_asked() {
    let dir = Dir::project(&entry("a", "related = ['nothing']"));
    dir.write(RESULT, BAD).write(PLAN, plan(GAIN)).commit();
    dir.run(&["seal", "s", "--seen"]);
    dir.run(&["record", "s"]);
    let table = dir.run(&["audit"]).stdout;
    assert_eq!(
        table.lines().nth(1).unwrap().split_whitespace().collect::<Vec<_>>(),
        ["s", "fail", "retrospective", "not-prospective"]
    );
    for command in ["audit", "build"] {
        dir.ends(1, &[command, "--strict"]).says("--strict");
        dir.ends(1, &[command, "--deny", "near-tie", "--deny", "not-prospective"]).says("fails --deny not-prospective");
        assert!(!dir.has("site"));
        dir.run(&[command, "--deny", "near-tie"]);
    }
}

#[test]
fn errors_leave_the_old_site_unless_the_build_keeps_going() {
    let dir = Dir::project(&entry("a", ""));
    dir.run(&["build"]);
    let site = dir.files("site");
    dir.write("entries.toml", dir.read("entries.toml") + &entry("b", "definition = 'See [[c]].'"));
    dir.ends(1, &["build"]).says("link-unknown");
    assert_eq!(dir.files("site"), site);
    dir.ends(1, &["build", "--keep-going"]);
    assert!(dir.has("site/entry/b.html") && dir.read("site/report.json").contains("link-unknown"));
}

#[test]
fn the_site_is_the_same_bytes_anywhere_and_with_any_number_of_threads() {
    let dir = Dir::new();
    dir.run(&["init", "--example"]);
    dir.run(&["build", "--proof"]);
    let clone = dir.clone_to("elsewhere", &[]);
    let mut build = clone.encyclo();
    build.args(["build", "--proof"]).env("RAYON_NUM_THREADS", "1").env("TZ", "Asia/Tokyo");
    assert_eq!(crate::harness::finish(&mut build).status, 0);
    assert!(clone.files("site") == dir.files("site"));
}

#[test]
fn an_earlier_state_can_be_audited_built_and_compared() {
    let dir = Dir::project(&entry("a", "studies = ['s']"));
    let seal = dir.seal("s", &plan(GAIN));
    dir.record("s", BAD);
    dir.amend(&plan(EASY));
    dir.write("entries.toml", dir.read("entries.toml") + "definition = 'New.'\n" + &entry("b", ""));
    assert_eq!(dir.run(&["audit", "--json", "--at", &seal]).json()["studies"][0]["verdict"], "pending");
    dir.run(&["build", "--at", &seal]);
    assert!(dir.has("site/entry/a.html") && !dir.has("site/entry/b.html"));

    let changes = dir.run(&["diff", &seal, "--json"]).json();
    assert_eq!(changes["studies"], json!([{"id": "s", "from": "pending", "to": "fail"}]));
    assert_eq!(changes["rules"], json!([{"study": "s", "what": "criterion gain: test", "from": GAIN, "to": EASY}]));
    assert_eq!(changes["entries"][0]["parts"], json!(["definition"]));
    assert_eq!(changes["entries"][1]["change"], "added");
    assert!(dir.run(&["diff", &seal, "HEAD"]).stdout.contains("verdict of s: pending -> fail"));
    assert_eq!(dir.run(&["diff", "HEAD", "HEAD"]).stdout, "");
    dir.ends(1, &["diff", "no-such-tag"]);
}

#[test]
fn a_commit_names_what_rests_on_it() {
    let entries =
        entry("a", "studies = ['s']") + &entry("b", "depends_on = ['a']") + &entry("c", "evidence = ['lab/notes.md']");
    let (dir, lab) = with_lab(&entries);
    dir.seal("s", &plan(GAIN));
    let evidence = dir.record("s", GOOD);
    let resting = |rev: &str| {
        let found = dir.run(&["audit", "--commit", rev, "--json"]).json();
        json!([found["repo"], found["studies"], found["entries"]])
    };
    assert_eq!(resting(&evidence[..8]), json!([".", ["s"], ["a", "b"]]));
    assert_eq!(resting(&lab.git(&["rev-parse", "HEAD"])), json!(["lab", [], ["c"]]));
    assert_eq!(resting("lab@main"), json!(["lab", [], ["c"]]));
    assert_eq!(resting("HEAD~3"), json!([".", [], []]));
    dir.ends(1, &["audit", "--commit", "0123abcd"]);
}
