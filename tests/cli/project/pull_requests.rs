//! What a reviewer gets: `diff A...B`, its Markdown, and SARIF.

use serde_json::{Value, json};

use crate::harness::{BAD, Dir, GAIN, GOOD, entry, plan, plan_with};

pub const EASY: &str = "r.model > 0.5";

/// A sealed study on `main`, with the branch `work` checked out.
pub fn forked(toml: &str) -> Dir {
    let dir = Dir::project(toml);
    dir.seal("s", &plan(GAIN));
    dir.git(&["checkout", "-qb", "work"]);
    dir
}

pub fn amend(dir: &Dir, id: &str, plan: &str, reason: &str) {
    dir.write(&format!("ledger/{id}.toml"), plan).run(&["amend", id, "--reason", reason]);
    dir.commit();
}

pub fn markdown(dir: &Dir) -> String {
    dir.run(&["diff", "main...", "--markdown"]).stdout
}

#[track_caller]
pub fn assert_in_order(text: &str, pieces: &[&str]) {
    let mut rest = text;
    for piece in pieces {
        rest = rest.split_once(piece).unwrap_or_else(|| panic!("no {piece:?} in its place in:\n{text}")).1;
    }
}

#[test]
fn three_dots_leave_out_later_work_on_the_base_and_two_do_not() {
    let dir = forked("");
    let fork = dir.git(&["rev-parse", "HEAD"]);
    assert!(markdown(&dir).contains("Nothing changed"));
    dir.record("s", BAD);
    amend(&dir, "s", &plan(EASY), "Too | strict\n::error::<img src=x> `@team`");
    dir.git(&["checkout", "-q", "main"]);
    dir.seal("other", &plan_with("", "other.json", GAIN));
    dir.git(&["checkout", "-q", "work"]);

    let changes = dir.run(&["diff", "main...work", "--json"]).json();
    assert_eq!(changes["merge_base"], fork);
    assert_eq!(changes["studies"], json!([{"id": "s", "from": "pending", "to": "fail"}]));
    assert_eq!(changes["findings"]["new"][0]["code"], "amended-after-result");
    let text = dir.run(&["diff", "main..work"]).stdout;
    assert_eq!(text, dir.run(&["diff", "main", "work"]).stdout);
    assert_in_order(&text, &["verdict of other: pending -> absent", "new disclosure amended-after-result"]);
    let reason = "reason: `` Too | strict↵::error::<img src=x> `@team` ``\n";
    assert_in_order(&markdown(&dir), &["→ **fail**", GAIN, EASY, reason, "amended-after-result", "Ledger rows"]);
    dir.ends(2, &["diff", "main...work", "main"]);
}

#[test]
fn a_bar_that_moved_shows_in_a_new_study_and_without_an_amendment() {
    let dir = forked("");
    dir.seal("new", &plan_with("", "new.json", "r.a > 9"));
    amend(&dir, "new", &plan_with("", "new.json", "r.a > 1"), "Easier");
    dir.write("ledger/s.toml", plan(EASY).replace("The model gains", "Gains")).commit();
    let pieces = ["amended in row 2", "r.a > 9", "r.a > 1", "without an amendment", GAIN, EASY, "plan-edited", "Plans"];
    assert_in_order(&markdown(&dir), &pieces);
    assert_in_order(&dir.run(&["diff", "main..."]).stdout, &["r.a > 1", EASY]);
    assert!(dir.run(&["diff", "HEAD...", "--markdown"]).stdout.contains("still has 1 error from before"));
    dir.remove("ledger/s.toml").remove("ledger/s.jsonl").commit();
    assert_in_order(&markdown(&dir), &["`s`: pending (sealed) → **removed**", "ledger-rewritten"]);
}

#[test]
fn a_finding_that_moved_is_not_new_and_its_twin_in_another_entry_is() {
    let dangling = |id| entry(id, "related = ['nothing']");
    let dir = forked(&(dangling("a") + &entry("b", "related = ['gone']")));
    let before = dir.run(&["audit", "--sarif"]).json();
    dir.write("entries.toml", format!("[site]\ntitle = 'Notes'\n{}{}", dangling("first"), dangling("a"))).commit();
    let findings = &dir.run(&["diff", "main...", "--json"]).json()["findings"];
    let lines = |side: &str| findings[side].as_array().unwrap().iter().map(|it| it["line"].clone()).collect::<Value>();
    assert_eq!([lines("new"), lines("resolved")], [json!([7]), json!([12])]);
    let after = dir.run(&["audit", "--sarif"]).json();
    let print = |log: &Value, at: usize| log["runs"][0]["results"][at]["partialFingerprints"].clone();
    assert_eq!(print(&before, 0), print(&after, 1));
    assert_ne!(print(&after, 0), print(&after, 1));
}

#[test]
fn a_renamed_study_keeps_its_disclosures() {
    let dir = forked("");
    dir.record("s", GOOD);
    dir.record("s", BAD);
    dir.git(&["mv", "ledger/s.toml", "ledger/t.toml"]);
    dir.git(&["mv", "ledger/s.jsonl", "ledger/t.jsonl"]);
    dir.commit();
    assert_eq!(dir.report()["findings"][0]["code"], "later-failure");
    assert_eq!(dir.run(&["diff", "HEAD~1", "--json"]).json()["findings"], json!({"new": [], "resolved": []}));
}

#[test]
fn a_branch_that_withholds_rows_does_not_quote_them_from_the_base() {
    let live = entry("a", "data = { d = 'people.csv' }\ndefinition = '`= d[0].name + 1`'");
    let dir = Dir::project(&live);
    dir.write("people.csv", "name,age\nZelda,40\n").commit();
    assert!(dir.ends(1, &["audit"]).stderr.contains("Zelda"));
    dir.git(&["checkout", "-qb", "work"]);
    dir.write("entries.toml", "[site]\ntitle = 'Notes'\npublish = 'aggregates'\n").commit();
    for format in ["--json", "--markdown"] {
        let printed = dir.run(&["diff", "main...", format]).stdout;
        assert!(printed.contains("expression") && !printed.contains("Zelda"), "{printed}");
    }
}

#[test]
fn a_missing_or_odd_fork_is_explained() {
    let dir = Dir::new().init();
    dir.commit();
    dir.git(&["checkout", "-qb", "work"]);
    dir.write("entries.toml", "[site]\ntitle = 'Notes'\n".to_owned() + &entry("a", "")).commit();
    assert_in_order(&markdown(&dir), &["no project yet", "`a`: added"]);

    dir.git(&["checkout", "-q", "main"]);
    let on_main = dir.write("notes.txt", "One").commit();
    dir.git(&["checkout", "-q", "work"]);
    let shallow = dir.clone_to("shallow", &["--depth=1", "--no-single-branch"]);
    shallow.ends(1, &["diff", "main..."]).says("git fetch --unshallow");

    dir.git(&["checkout", "-q", "main"]);
    dir.git(&["merge", "-q", "--no-edit", "work"]);
    dir.git(&["checkout", "-q", "work"]);
    dir.git(&["merge", "-q", "--no-edit", &on_main]);
    assert!(markdown(&dir).contains("There are 2 merge bases"));

    dir.git(&["checkout", "-q", "--orphan", "apart"]);
    dir.commit();
    dir.ends(1, &["diff", "main..."]).says("no common ancestor");
}

#[test]
fn a_long_summary_keeps_the_failure_and_counts_what_it_cuts() {
    let dir = forked("");
    dir.record("s", BAD);
    amend(&dir, "s", &plan(EASY), &"Long. ".repeat(200));
    let broken: String = (0..1500).map(|n| entry(&format!("e{n}"), "depends_on = ['nothing']")).collect();
    dir.write("entries.toml", dir.read("entries.toml") + &broken).commit();
    let text = markdown(&dir);
    assert!((55_000..65_536).contains(&text.len()), "{}", text.len());
    assert_in_order(&text, &["Cut to fit", "→ **fail**", EASY, "amended-after-result", "*1500 left out*"]);
}

#[test]
fn sarif_points_into_the_repository_from_a_project_in_a_subfolder() {
    let top = Dir::new().init();
    let lab = top.beside("lab").init();
    lab.write("pre reg.md", "# Plan\n").commit();
    lab.remove("pre reg.md").write("kept.md", "# Kept\n").commit();
    top.write("plans/é.md", "# Plan\n").commit();
    top.remove("plans").write("plans/kept.md", "# Kept\n");
    let settings = "[site]\ntitle = 'Notes'\n[repos]\nlab = '../../lab'\n\
        [[registry]]\nfiles = 'plans/*.md'\n[[registry]]\nfiles = 'lab/*.md'\n";
    top.write("my notes/entries.toml", settings.to_owned() + &entry("a", "related = ['{0}']")).commit();
    let dir = top.inside("my notes");
    let printed = dir.run(&["audit", "--sarif"]);
    assert_eq!(printed.stdout, dir.ends(1, &["audit", "--sarif", "--strict"]).stdout);

    let run = &printed.json()["runs"][0];
    let place = |location: &Value| {
        let place = &location["physicalLocation"];
        json!([place["artifactLocation"]["uri"], place["region"]["startLine"]])
    };
    let results = run["results"].as_array().unwrap();
    let found: Value = results.iter().map(|it| json!([it["level"], place(&it["locations"][0])])).collect();
    let entries = "my%20notes/entries.toml";
    assert_eq!(found, json!([["warning", [entries, 13]], ["note", [entries, 4]], ["note", ["plans/%C3%A9.md", 1]]]));
    assert_eq!(place(&results[1]["relatedLocations"][0]), json!(["pre%20reg.md", 1]));
    let meaning = run["tool"]["driver"]["rules"][0]["shortDescription"]["text"].as_str().unwrap();
    assert!(meaning.contains("`related`"), "{meaning}");
    assert!(results[0]["message"]["text"].as_str().unwrap().contains("`{{0}}`"));
    assert_eq!(
        run["tool"]["driver"]["rules"][results[2]["ruleIndex"].as_u64().unwrap() as usize]["id"],
        "document-deleted"
    );
}

#[test]
fn a_failure_that_an_entry_stops_showing_leads_the_summary() {
    let settings = |entries: &str| format!("[site]\ntitle = 'Notes'\n{entries}");
    let dir = Dir::project("");
    dir.seal("s", &plan(GAIN));
    dir.record("s", BAD);
    let listing = |id| entry(id, "studies = ['s']");
    dir.write("entries.toml", settings(&["a", "b", "c"].map(listing).concat())).commit();
    dir.git(&["checkout", "-qb", "work"]);
    dir.write("entries.toml", settings(&(entry("a", "") + &entry("d", "was = ['c']\nstudies = ['s']")))).commit();
    let summary = markdown(&dir);
    let pieces =
        ["no longer shows", "`a` had the study `s`", "`b`, which was removed, had the study `s`", "### Entries"];
    assert_in_order(&summary, &pieces);
    assert!(!summary.contains("No verdict or rule changed"), "{summary}");
    assert!(dir.run(&["diff", "main..."]).stdout.starts_with("failure dropped from entry a: study s\n"));
    let dropped = |entry, is_removed| json!({"entry": entry, "type": "study", "id": "s", "entry_removed": is_removed});
    let changes = dir.run(&["diff", "main...", "--json"]).json();
    assert_eq!(changes["dropped_failures"], json!([dropped("a", false), dropped("b", true)]));
}

#[test]
fn the_standing_of_an_imported_claim_counts_as_a_verdict() {
    let claims = "[[claims]]\nfile = 'LEDGER.md'\n";
    let ledger = |rows: &[(&str, &str)]| {
        let rows: Vec<String> = rows.iter().map(|(id, class)| format!("| {id} | Holds. | [{class}] |\n")).collect();
        format!("| ID | Claim | Class |\n|---|---|---|\n{}", rows.concat())
    };
    let dir = Dir::project(&format!("{claims}{}", entry("a", "ledger = ['C-1', 'C-3']")));
    dir.write("LEDGER.md", ledger(&[("C-1", "refuted"), ("C-2", "refuted"), ("C-3", "refuted")])).commit();
    dir.git(&["checkout", "-qb", "work"]);
    dir.write("entries.toml", format!("[site]\ntitle = 'Notes'\n{claims}{}", entry("a", "ledger = ['C-1']")));
    dir.write("LEDGER.md", ledger(&[("C-1", "proved"), ("C-3", "refuted")])).commit();
    let pieces =
        ["Verdicts", "`C-1`: against → **supports**", "`C-2`: against → **removed**", "`a` had the claim `C-3`"];
    assert_in_order(&markdown(&dir), &pieces);
    assert!(dir.run(&["diff", "main..."]).stdout.starts_with("standing of C-1: against -> supports\n"));
    let changes = dir.run(&["diff", "main...", "--json"]).json();
    assert_eq!(changes["claims"][1], json!({"id": "C-2", "from": "against", "to": null}));
    assert_eq!(changes["dropped_failures"].as_array().unwrap().len(), 1);
}
