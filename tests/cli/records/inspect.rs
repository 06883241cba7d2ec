//! `encyclo inspect`, on repositories that know nothing of encyclo.

use serde_json::{Value, json};

use super::each;
use crate::harness::{Dir, codes};

const PLAN: &str = "# Sleep and recall\n\nOur hypothesis is that recall rises by five points.\n";

/// A pilot, then the plan, a result, added text, and a changed bar.
fn lab() -> Dir {
    let lab = Dir::new().beside("lab").init();
    lab.write("results/pilot.csv", "recall\n1\n").write("package.json", "{}").commit();
    lab.write("PREREGISTRATION.md", PLAN).commit();
    lab.write("results/main.csv", "recall\n2\n").write("results/config.yaml", "seed: 1\n").commit();
    lab.write("PREREGISTRATION.md", format!("{PLAN}\nA note.\n"))
        .write("AMENDMENT.md", "See PREREGISTRATION.md.")
        .commit();
    lab.write("PREREGISTRATION.md", format!("{}\nA note.\n", PLAN.replace("five", "two"))).commit();
    lab
}

fn inspect(dir: &Dir, args: &[&str]) -> Value {
    dir.run(&[&["inspect", "--json"], args].concat()).json()
}

#[test]
fn the_answer_tells_the_order_the_edits_and_what_was_guessed() {
    let (lab, elsewhere) = (lab(), Dir::new());
    let before = lab.files("");
    let said = elsewhere.run(&["inspect", lab.path.to_str().unwrap()]).stdout;
    let expected = [
        "1 plan, 2 result files",
        "1 committed before the plan, perhaps a pilot; 1 after the plan",
        "2 as there is only one plan",
        "3 (1 amendment among them); with or after its first result, 2 only added text and 1 changed text",
        "are guessed",
        "init review --from",
    ];
    assert_eq!(expected.iter().find(|words| !said.contains(**words)), None, "{said}");
    assert!(said.lines().count() <= 24 && lab.files("") == before && elsewhere.files("").is_empty());
}

#[test]
fn a_bare_clone_an_address_and_init_give_the_same_answer() {
    let lab = lab();
    let direct = inspect(&lab, &["."]);
    assert_eq!(each(&direct["documents"][0]["edits_after_result"], "only_adds"), json!([true, false]));
    lab.git(&["clone", "-q", "--bare", ".", "../bare/lab.git"]);
    assert_eq!(inspect(&lab, &["../bare/lab.git"]), direct);
    assert_eq!(inspect(&lab, &[&format!("file://{}", lab.path.display())]), direct);
    lab.run(&["init", "../review", "--from", "."]);
    assert_eq!(lab.beside("review").report(), direct);
    assert_eq!(codes(&inspect(&lab, &[".", "--rev", "HEAD~2"])), ["not-prospective"]);
    lab.ends(1, &["inspect", "ext::sh -c true"]).says("not the address");
}

#[test]
fn the_site_has_a_timeline_and_marks_the_changed_words() {
    let lab = lab();
    lab.run(&["inspect", ".", "--out", "../review"]);
    let page = lab.beside("review").read("document/PREREGISTRATION.html");
    let steps = [
        "results/pilot.csv",
        "The plan is committed",
        "results/main.csv",
        "An amendment is added",
        "The plan is changed",
    ];
    let timeline = page.split_once("id=\"timeline\"").unwrap().1;
    assert!(steps.map(|step| timeline.find(step).unwrap()).is_sorted());
    assert!(page.contains("rises by <mark>five</mark> points") && page.contains("<mark>two</mark>"));
    assert!(!page.contains(lab.path.to_str().unwrap()));
}

#[test]
fn an_imported_history_is_said_to_show_no_order_once() {
    let lab = Dir::new().init();
    for study in ["a", "b"] {
        lab.write(&format!("{study}/prereg.pdf"), study).write(&format!("{study}/data/x.csv"), format!("{study}\n1\n"));
    }
    lab.write("other/scores.csv", "x\n2\n").commit();
    let report = inspect(&lab, &["."]);
    assert_eq!(report["findings"].as_array().unwrap().len(), 1);
    assert_eq!(report["unclaimed_results"], json!(["project/other/scores.csv"]));
    assert_eq!(
        report["documents"][1]["results"],
        json!([{"path": "b/data/x.csv", "timing": "same-commit", "pairing": "folder"}])
    );
    assert_eq!(lab.run(&["inspect", "."]).stdout.matches("shows no order").count(), 1);
}

#[test]
fn a_guess_is_corrected_in_the_settings() {
    let lab = lab();
    let toml = "[repos]\nlab = '../lab'\n[[registry]]\nfiles = 'lab/PRE*.md'\n[results]\nfiles = ['lab/results/*.csv', 'lab/out/*']\n\
        exclude = 'lab/results/pilot.csv'\npairs = { 'lab/PREREGISTRATION.md' = 'lab/package.json' }\n";
    let report = lab.beside("review").write("entries.toml", toml).report();
    assert_eq!(each(&report["documents"][0]["results"], "pairing"), json!(["only-plan", "stated"]));
    assert!(codes(&report).contains(&"match-none"));
}

#[test]
fn outcomes_in_plain_words_are_read_and_an_unknown_one_is_reported() {
    let cells =
        ["Supported", "Not confirmed", "Held in the pilot; later refuted", "[retracted]", "pending", "Vindicated"];
    let rows: String = cells.iter().map(|cell| format!("| H | It works. | {cell} |\n")).collect();
    let lab = Dir::new().init();
    lab.write("hypotheses.md", format!("| No. | Hypothesis | Verdict |\n|---|---|---|\n{rows}")).commit();
    let report = inspect(&lab, &["."]);
    assert_eq!(each(&report["claims"], "standing"), json!(["supports", "against", "mixed", "against", "none", "none"]));
    assert_eq!(each(&report["findings"], "line"), json!([8]));
}

#[test]
fn a_draft_that_only_mentions_the_status_is_not_sealed() {
    let dir = Dir::project("[[registry]]\nfiles = 'plan.md'\nsealed_when = 'STATUS: SEALED'\n");
    dir.write("plan.md", "# Plan\n\nThis counts once its header says STATUS: SEALED.\n").commit();
    let seal = dir.write("plan.md", "# Plan\n\nVersion 2 | **STATUS: SEALED**\n").commit();
    assert_eq!(dir.report()["documents"][0]["sealed_in"], seal);
}

#[test]
fn a_repository_with_a_ledger_is_sent_to_audit() {
    let project = Dir::project("");
    project.seal("s", &crate::harness::plan("r.x > 1"));
    let said = project.run(&["inspect", "."]).stdout;
    assert!(said.contains("`encyclo audit` in a clone, in its top folder") && !said.contains("no plan"), "{said}");
    project.run(&["inspect", ".", "--json"]).says("encyclo audit");

    let lab = lab();
    lab.write("other/entries.toml", "").commit();
    assert!(!lab.run(&["inspect", "."]).stdout.contains("encyclo audit"));
    lab.write("notes/entries.toml", "").write("notes/ledger/s.toml", "").commit();
    let said = lab.run(&["inspect", "."]).stdout;
    assert!(said.contains("1 plan,") && said.contains("in a clone, in `notes/`."), "{said}");
}

#[test]
fn a_path_inside_a_repository_is_answered_with_its_top() {
    let lab = lab();
    for path in ["results", "PREREGISTRATION.md"] {
        let said = lab.ends(1, &["inspect", path]).stderr;
        assert!(said.contains("holds `.git`: ") && said.trim_end().ends_with("lab"), "{said}");
    }
}
