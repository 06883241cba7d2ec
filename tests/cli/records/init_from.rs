//! From somebody else's repository to an audited site.

use serde_json::json;

use super::each;
use crate::harness::{Dir, codes};

#[test]
fn what_is_found_builds_as_it_is() {
    let lab = Dir::new().beside("their lab's [data]").init();
    lab.write("claims/LEDGER.md", "| ID | Claim | Class |\n|---|---|---|\n| C-1 | $\\tr A = \\Gap$ | [proved] |\n");
    lab.write("PREDICTIONS.md", "| No. | Prediction | Outcome |\n|---|---|---|\n| P1 | a | not confirmed |\n");
    lab.write("README.md", "| Name | Size | Class |\n|---|---|---|\n| a | 1 | small |\n");
    lab.write("paper/main.tex", "\\newcommand{\\Gap}{\\Delta_{\\mathrm{gap}}}\n");
    lab.write("book/ch1.md", "# One\n").write("book/ch2.md", "# Two\n");
    lab.write("prereg/RR-001-a.md", "First.\n").write("prereg/RR-002-b.md", "Second.\n").commit();
    lab.write("results/rr-002.json", "{}").commit();
    lab.write("uncommitted/LEDGER.md", lab.read("claims/LEDGER.md"));
    lab.run(&["init", "../audits/one", "--from", "."]).says("claims/LEDGER.md").says("2 preregistrations");
    let project = lab.beside("audits/one");
    project.run(&["build", "--strict"]);
    let report = project.report();
    assert_eq!(each(&report["claims"], "standing"), json!(["against", "supports"]));
    assert_eq!(each(&report["documents"], "id"), json!(["RR-001", "RR-002"]));
    assert_eq!(
        report["documents"][1]["results"],
        json!([{ "path": "results/rr-002.json", "timing": "prospective", "pairing": "id" }])
    );
    assert!(project.read("entries.toml").contains("book/ch*.md"));
}

#[test]
fn a_repository_without_records_gives_an_empty_project() {
    let lab = Dir::new().init();
    lab.write("README.md", "Nothing.\n").commit();
    lab.run(&["init", "../audit", "--from", "."]).says("no claims ledger");
    assert_eq!(codes(&lab.beside("audit").report()), [""; 0]);
}

#[test]
fn a_folder_that_is_no_repository_is_refused() {
    let dir = Dir::new();
    assert_ne!(dir.try_run(&["init", "audit", "--from", "nowhere"]).says("nowhere").status, 0);
    assert!(!dir.has("audit/entries.toml"));
}

#[test]
fn a_version_that_calls_itself_a_draft_is_not_taken_for_the_seal() {
    let lab = Dir::new().init();
    let first = lab.write("prereg/a.md", "# A\n\n**Status: DRAFT**\n").write("prereg/b.md", "# B\n").commit();
    let second = lab.write("prereg/a.md", "# A\n\n**Status: SEALED**\n").commit();
    lab.run(&["init", "../audit", "--from", "."]);
    let report = lab.beside("audit").report();
    assert_eq!((each(&report["documents"], "sealed_in"), codes(&report)), (json!([second, first]), vec![]));
}
