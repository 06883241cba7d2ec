//! `init`, `new` and `completions`.

use crate::harness::*;

#[test]
fn a_new_project_builds_without_a_repository() {
    let dir = Dir::new();
    dir.run(&["init", "notes"]).says("git init");
    dir.run(&["-C", "notes", "build"]);
    assert!(dir.has("notes/site/entry/first-entry.html") && !dir.has("notes/.git"));
}

#[test]
fn init_keeps_what_is_there() {
    let dir = Dir::new().init();
    dir.write("wiki/.gitignore", "*.log").run(&["init", "wiki"]);
    assert!(dir.read("wiki/.gitignore").starts_with("*.log\n/site/\n"));
    assert!(dir.git(&["check-attr", "merge", "wiki/ledger/s.jsonl"]).ends_with("union"));
    dir.write("wiki/entries.toml", "# mine").ends(1, &["init", "wiki"]).says("a project already");
    assert_eq!(dir.read("wiki/entries.toml"), "# mine");
    dir.ends(1, &["init", "--example"]).says("not empty");
    assert!(!dir.has("entries.toml"));
}

#[test]
fn the_example_has_a_worked_history() {
    let outside = Dir::new();
    outside.write("../.config/git/ignore", "*.csv\n").run(&["init", "demo", "--example"]);
    let dir = outside.inside("demo");
    dir.run(&["build", "--strict"]);
    assert_eq!(dir.git(&["status", "--porcelain"]), "");
    assert!(!dir.read(".git/config").contains("encyclo example"));
    let report = dir.report();
    for (id, verdict) in [("clean-splits", "pass"), ("beats-keywords", "pass"), ("other-sources", "fail")] {
        let study = with_id(&report["studies"], id);
        assert_eq!([&study["verdict"], &study["timing"]], [verdict, "prospective"], "{id}");
    }
    let amended = with_id(&report["studies"], "beats-keywords");
    assert_eq!((amended["decision"].as_str(), amended["results"][0]["rule"].as_u64()), (Some("go"), Some(2)));
    assert_eq!(with_id(&report["studies"], "replication")["verdict"], "pending");
    assert_eq!(codes(&report), ["rests-on-failure"]);
}

#[test]
fn a_new_plan_can_be_sealed_as_it_is() {
    let dir = Dir::project("");
    dir.run(&["new", "transfer"]);
    dir.run(&["seal", "transfer"]);
    assert_eq!(dir.study("transfer")["state"], "sealed");
}

#[test]
fn every_suggestion_in_a_new_plan_is_a_known_key_in_its_place() {
    let dir = Dir::project("");
    dir.run(&["new", "s"]);
    let is_suggestion = |line: &&str| line.starts_with("[[") || line.contains(" = ");
    let plan = dir.read("ledger/s.toml");
    let lines: Vec<_> =
        plan.lines().map(|line| line.strip_prefix("# ").filter(is_suggestion).unwrap_or(line)).collect();
    let report = dir.write("ledger/s.toml", lines.join("\n")).report();
    assert!(!codes(&report).contains(&"config"), "{report}");
}

#[test]
fn new_refuses_an_id_that_is_taken_or_unusable() {
    let dir = Dir::project("");
    dir.write("ledger/taken.toml", "# mine");
    for id in ["taken", "Taken", "../up", "two words"] {
        dir.ends(1, &["new", id]);
    }
    assert_eq!(dir.files("ledger").into_values().collect::<Vec<_>>(), [b"# mine"]);
}

#[test]
fn bash_completes_a_command() {
    let dir = Dir::new();
    dir.write("complete.sh", dir.run(&["completions", "bash"]).stdout);
    let script =
        "source complete.sh; COMP_WORDS=(encyclo fet); COMP_CWORD=1; _encyclo encyclo fet encyclo; echo $COMPREPLY";
    assert_eq!(finish(dir.command("bash").args(["-c", script])).stdout, "fetch\n");
}
