//! Folders of preregistrations, read from their history.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{between, each, lab_and_project, messages};
use crate::harness::{Dir, codes, with_id};

const REGISTRY: &str = "[[registry]]\nfiles = 'lab/prereg/*.md'\nresults = 'lab/out/*.json'\nid = 'P-\\d+'\n";

/// A dozen lines that no other topic's document has.
fn text(topic: &str) -> String {
    (0..12).map(|n| format!("Bar {n} of {topic} is 0.{n}.\n")).collect()
}

fn sealed(body: &str) -> String {
    let hex: String = Sha256::digest(body).iter().map(|byte| format!("{byte:02x}")).collect();
    format!("hash: sha256:{hex}\n{body}")
}

fn document(project: &Dir, id: &str) -> Value {
    with_id(&project.report()["documents"], id).clone()
}

#[test]
fn a_result_is_timed_against_the_seal() {
    let (lab, project) = lab_and_project(REGISTRY);
    lab.write("scratch.json", "{\"early\": 1}").commit();
    let seal = lab.write("prereg/P-1.md", sealed(&text("a"))).write("out/p-1-with.json", "[1]").commit();
    lab.write("out/later.json", "{\"for\": \"p-1\"}").write("out/P-12.json", "[2]");
    lab.remove("scratch.json").write("out/P-1-moved.json", "{\"early\": 1}").commit();
    let found = document(&project, "P-1");
    assert_eq!(
        (&found["sealed_in"], &found["hash_at_seal"], &found["hash_now"]),
        (&json!(seal), &json!("ok"), &json!("ok"))
    );
    assert_eq!(each(&found["results"], "path"), json!(["out/P-1-moved.json", "out/later.json", "out/p-1-with.json"]));
    assert_eq!(each(&found["results"], "timing"), json!(["retrospective", "prospective", "same-commit"]));
    assert_eq!(codes(&project.report()), ["not-prospective"]);
    project.run(&["build", "--strict"]);
}

#[test]
fn a_result_that_was_there_before_the_seal_stays_retrospective_when_it_is_touched() {
    let (lab, project) = lab_and_project(REGISTRY);
    lab.write("out/P-1.json", "[1]").commit();
    lab.write("prereg/P-1.md", text("a")).commit();
    lab.write("out/P-1.json", "[1] ").commit();
    assert!(messages(&project.report(), "prior-look").contains("out/P-1.json"));
}

#[test]
fn edits_are_disclosed_even_when_sealed_again() {
    let (lab, project) = lab_and_project(REGISTRY);
    lab.write("out/other.json", "[]");
    for (id, topic) in [(1, "a"), (2, "b"), (3, "c")] {
        lab.write(&format!("prereg/P-{id}.md"), sealed(&text(topic)));
    }
    lab.commit();
    lab.write("prereg/P-1.md", sealed(&text("a")) + "A note.\n")
        .write("prereg/P-2.md", sealed(&text("b").replace("0.3", "0.1")));
    let edit = lab.write("prereg/P-3.md", sealed(&text("c")).replace('\n', "\r\n")).commit();
    let report = project.report();
    assert_eq!(each(&report["documents"], "edits"), json!([[edit], [edit], []]));
    assert_eq!(each(&report["documents"], "hash_now"), json!(["mismatch", "ok", "ok"]));
    assert_eq!(codes(&report), ["document-edited", "seal-broken"]);
    assert_eq!(messages(&report, "document-edited").matches("append").count(), 1);
}

#[test]
fn a_rename_keeps_the_seal_and_a_deletion_is_shown() {
    let (lab, project) = lab_and_project(REGISTRY);
    let seal = lab
        .write("prereg/P-01.md", text("a"))
        .write("prereg/P-02.md", text("b"))
        .write("prereg/P-03.md", text("c"))
        .commit();
    lab.remove("prereg/P-01.md").write("prereg/P-01-gates.md", text("a") + "More.\n");
    lab.remove("prereg/P-02.md").write("prereg/P-05.md", text("e"));
    let edit = lab.remove("prereg/P-03.md").write("archive/three.md", text("c")).commit();
    let report = project.report();
    let renamed = with_id(&report["documents"], "P-01");
    assert_eq!(
        (&renamed["path"], &renamed["sealed_in"], &renamed["edits"]),
        (&json!("prereg/P-01-gates.md"), &json!(seal), &json!([edit]))
    );
    assert_eq!(with_id(&report["documents"], "P-02")["deleted"], true);
    assert_eq!(with_id(&report["documents"], "P-03")["path"], "archive/three.md");
    assert_eq!(messages(&report, "document-deleted").lines().count(), 1);
    let gaps = messages(&report, "sequence-gap");
    assert!(gaps.contains("04") && !gaps.contains("02"), "{gaps}");
}

#[test]
fn a_document_that_is_removed_and_put_back_is_the_same_document() {
    let (lab, project) = lab_and_project(REGISTRY);
    let seal = lab.write("prereg/P-1.md", text("a")).commit();
    lab.remove("prereg/P-1.md").commit();
    let edit = lab.write("prereg/P-1.md", text("b")).commit();
    let found = document(&project, "P-1");
    assert_eq!(
        (&found["sealed_in"], &found["edits"], &found["deleted"]),
        (&json!(seal), &json!([edit]), &json!(false))
    );
}

#[test]
fn drafts_come_before_the_seal() {
    let (lab, project) = lab_and_project(&format!("{REGISTRY}sealed_when = '^Status: frozen'\n"));
    lab.write("prereg/P-1.md", text("a")).write("prereg/P-2.md", text("b")).commit();
    lab.write("out/P-1.json", "[1]").write("prereg/P-2.md", text("c")).commit();
    let seal = lab.write("prereg/P-1.md", text("a") + "Status: frozen\n").commit();
    let report = project.report();
    assert_eq!(each(&report["documents"], "sealed_in"), json!([seal, null]));
    assert_eq!(each(&report["documents"], "edits"), json!([[], []]));
    assert_eq!(report["documents"][0]["results"][0]["timing"], "retrospective");
}

#[test]
fn a_merge_adds_no_edit_and_hides_none() {
    let (lab, project) = lab_and_project(REGISTRY);
    lab.write("prereg/P-1.md", text("a")).commit();
    lab.git(&["checkout", "-qb", "side"]);
    let edit = lab.write("prereg/P-1.md", text("a") + "More.\n").write("prereg/P-2.md", text("b")).commit();
    lab.git(&["checkout", "-q", "main"]);
    lab.write("out/P-2.json", "[2]").commit();
    lab.git(&["merge", "-q", "--no-edit", "side"]);
    let report = project.report();
    assert_eq!(each(&report["documents"], "edits"), json!([[edit], []]));
    assert_eq!(report["documents"][1]["results"][0]["timing"], "unordered");
}

#[test]
fn a_shallow_history_shows_no_order() {
    let (lab, project) = lab_and_project(&REGISTRY.replace("lab/", "cut/"));
    lab.write("prereg/P-1.md", text("a")).commit();
    lab.write("out/P-1.json", "[1]").commit();
    lab.clone_to("cut", &["--depth", "1"]);
    project.write("entries.toml", project.read("entries.toml").replace("lab = \"../lab\"", "cut = \"../cut\""));
    assert_eq!(document(&project, "P-1")["results"][0]["timing"], "unknown");
    assert!(codes(&project.report()).contains(&"history-incomplete"));
}

#[test]
fn moving_the_whole_folder_neither_resets_a_seal_nor_hides_an_edit() {
    let (lab, project) = lab_and_project(REGISTRY);
    let seal = lab.write("plans/P-1.md", text("a")).write("plans/P-2.md", text("b")).commit();
    lab.write("out/P-1.json", "[1]").commit();
    lab.git(&["mv", "plans", "prereg"]);
    let edit = lab.write("prereg/P-2.md", text("b").replace("0.3", "0.1")).commit();
    let report = project.report();
    assert_eq!(each(&report["documents"], "sealed_in"), json!([seal, seal]));
    assert_eq!(each(&report["documents"], "edits"), json!([[], [edit]]));
    assert_eq!(report["documents"][0]["results"][0]["timing"], "prospective");
}

#[test]
fn a_new_file_at_a_path_that_was_left_is_another_document() {
    let (lab, project) = lab_and_project(REGISTRY);
    let first = lab.write("prereg/P-1.md", text("a")).commit();
    lab.remove("prereg/P-1.md").write("prereg/P-2.md", text("a")).commit();
    let second = lab.write("out/other.json", "[]").write("prereg/P-1.md", text("b")).commit();
    let report = project.report();
    assert_eq!((each(&report["documents"], "sealed_in"), codes(&report)), (json!([second, first]), vec![]));
}

#[test]
fn an_edit_beside_a_rename_belongs_to_the_same_document() {
    let (lab, project) = lab_and_project(REGISTRY);
    lab.write("prereg/P-1.md", text("a")).commit();
    lab.git(&["checkout", "-qb", "side"]);
    let edit = lab.write("prereg/P-1.md", text("a") + "More.\n").commit();
    lab.git(&["checkout", "-q", "main"]);
    lab.remove("prereg/P-1.md").write("prereg/P-1-gates.md", text("a")).commit();
    lab.git(&["merge", "-q", "--no-edit", "side"]);
    let documents = &project.report()["documents"];
    assert_eq!((each(documents, "path"), each(documents, "edits")), (json!(["prereg/P-1-gates.md"]), json!([[edit]])));
}

#[test]
fn a_merge_cannot_drop_a_document_or_change_it_unseen() {
    let (lab, project) = lab_and_project(REGISTRY);
    lab.write("prereg/P-1.md", text("a")).commit();
    lab.git(&["checkout", "-qb", "side"]);
    lab.write("prereg/P-2.md", text("b")).commit();
    lab.git(&["checkout", "-q", "main"]);
    lab.git(&["merge", "-q", "--no-commit", "--no-ff", "-s", "ours", "side"]);
    let merge = lab.write("prereg/P-1.md", text("a").replace("0.3", "0.1")).commit();
    lab.commit();
    let report = project.report();
    assert_eq!(each(&report["documents"], "edits"), json!([[merge], []]));
    assert!(messages(&report, "document-deleted").contains(&format!("`P-2.md` was deleted in {}", &merge[..7])));
}

#[test]
fn an_edit_that_was_undone_and_a_hash_that_was_removed_are_disclosed() {
    let (lab, project) = lab_and_project(REGISTRY);
    lab.write("prereg/P-1.md", text("a")).write("prereg/P-2.md", sealed(&text("b"))).commit();
    lab.write("prereg/P-1.md", text("c")).write("prereg/P-2.md", text("b")).commit();
    lab.write("prereg/P-1.md", text("a")).commit();
    let report = project.report();
    assert!(messages(&report, "document-edited").contains("restored"));
    assert_eq!(messages(&report, "seal-broken"), "the hash line of `P-2.md` was removed after the seal");
}

#[test]
fn a_deleted_result_stays_listed_and_a_moved_one_is_listed_once() {
    let (lab, project) = lab_and_project(REGISTRY);
    lab.write("prereg/P-1.md", text("a")).commit();
    lab.write("out/P-1-a.json", "[1]").write("out/P-1-b.json", "[2]").commit();
    lab.remove("out").write("out/P-1-c.json", "[2]").commit();
    assert_eq!(each(&document(&project, "P-1")["results"], "path"), json!(["out/P-1-a.json", "out/P-1-c.json"]));
    project.run(&["build"]);
    assert_eq!(between(&project.read("site/document/P-1.html"), "results", "renames").matches("deleted").count(), 1);
}

#[test]
fn a_result_is_not_hidden_by_writing_over_it() {
    let (lab, project) = lab_and_project(REGISTRY);
    lab.write("prereg/P-1.md", text("a")).write("out/pilot.json", "[\"P-2\"]").commit();
    lab.write("prereg/P-2.md", text("b")).write("out/last.json", "[\"P-1\"]").commit();
    lab.write("out/pilot.json", "[]").write("out/last.json", "[0]").commit();
    assert_eq!(document(&project, "P-1")["results"], json!([{ "path": "out/last.json", "timing": "prospective" }]));
    assert_eq!(document(&project, "P-2")["results"], json!([{ "path": "out/pilot.json", "timing": "retrospective" }]));
    project.run(&["build", "--proof"]);
    project.run(&["verify", "site"]);
}

#[test]
fn a_renumbered_document_keeps_its_results_until_another_takes_its_id() {
    let (lab, project) = lab_and_project(REGISTRY);
    lab.write("prereg/P-1.md", text("a")).commit();
    lab.write("out/P-1.json", "[1]").commit();
    lab.remove("prereg/P-1.md").write("prereg/P-2.md", text("a")).commit();
    assert_eq!(each(&document(&project, "P-2")["results"], "path"), json!(["out/P-1.json"]));
    lab.write("prereg/P-1.md", text("b")).commit();
    assert_eq!(document(&project, "P-2")["results"], json!([]));
}

#[test]
fn results_in_another_repository_are_unordered() {
    let (lab, project) = lab_and_project(&REGISTRY.replace("lab/out", "out"));
    lab.write("prereg/P-1.md", text("a")).commit();
    project.write("out/P-1.json", "[1]").commit();
    assert_eq!(document(&project, "P-1")["results"][0]["timing"], "unordered");
}

#[test]
fn every_document_has_a_page_of_its_own_whatever_its_name_and_bytes() {
    let (lab, project) =
        lab_and_project("[[registry]]\nfiles = ['lab/**/*.md', 'lab/a/*']\n[[registry]]\nfiles = 'lab/b/*'");
    lab.write("a/plan.md", text("a"))
        .write("b/Plan.md", text("b"))
        .write("a/計画.md", "")
        .write("a/plan.pdf", [0, 255]);
    lab.commit();
    lab.write("a/plan.pdf", [0, 254]).commit();
    project.run(&["build", "--strict"]);
    assert_eq!(project.report()["documents"].as_array().map(Vec::len), Some(4));
    assert_eq!(project.files("site/document").len(), 4);
}

#[test]
fn a_pattern_that_selects_no_document_warns() {
    let (lab, project) = lab_and_project(&format!("{REGISTRY}sealed_when = 'FROZEN'\n[[registry]]\nfiles = 'lab/x/*'"));
    lab.write("prereg/Q-1.md", text("a")).commit();
    assert_eq!(messages(&project.report(), "match-none").lines().count(), 4);
}

#[test]
fn a_draft_does_not_answer_for_the_document_that_replaced_it() {
    let (lab, project) = lab_and_project(&format!("{REGISTRY}sealed_when = 'frozen'\n"));
    lab.write("prereg/draft-P-1.md", text("a")).commit();
    lab.remove("prereg/draft-P-1.md").write("prereg/P-1.md", text("frozen")).commit();
    lab.write("out/P-1.json", "[1]").commit();
    let report = project.report();
    assert_eq!((each(&report["documents"], "deleted"), codes(&report)), (json!([false, true]), vec![]));
}

#[test]
fn a_proof_shows_a_rename_without_the_files_that_were_compared() {
    let (lab, project) = lab_and_project(REGISTRY);
    lab.write("prereg/P-1.md", text("a")).write("private.md", text("b")).commit();
    let private = lab.git(&["rev-parse", "HEAD:private.md"]);
    lab.remove("private.md").remove("prereg/P-1.md").write("prereg/P-1-b.md", text("a") + "More.\n").commit();
    project.run(&["build", "--proof"]);
    project.run(&["verify", "site"]);
    let unpacked = project.beside("unpacked").init();
    for name in project.files("site").into_keys().filter(|name| name.ends_with(".pack")) {
        let pack = std::fs::File::open(project.path.join("site").join(name)).expect("a pack");
        assert!(unpacked.command("git").args(["unpack-objects", "-q"]).stdin(pack).status().expect("git").success());
    }
    let objects = unpacked.git(&["cat-file", "--batch-all-objects", "--batch-check"]);
    assert!(objects.contains(&lab.git(&["rev-parse", "HEAD:prereg/P-1-b.md"])) && !objects.contains(&private));
}
