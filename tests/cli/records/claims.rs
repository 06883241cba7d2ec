//! Markdown claims ledgers.

use serde_json::json;

use super::{between, each, lab_and_project, messages};
use crate::harness::{codes, entry};

const CLAIMS: &str = "[[claims]]\nfile = 'lab/notes/LEDGER.md'\n";
const LEDGER: &str = "# Claims\n\n| ID | Claim | Class |\n|---|---|---|\n\
                      | **C-1** | Holds for $|x| < 1$, see [run](../out/a%20b.json#L1). | `[proved]` |\n\n\
                      | C-10 | Holds always. | [refuted-as-sealed] |\n\
                      | C-2 (late) | Transfers. | [predicted] | extra |\n";

#[test]
fn every_row_is_a_claim_and_refutations_are_failures() {
    let (lab, project) = lab_and_project(&format!("{CLAIMS}{}", entry("a", "ledger = ['C-1', 'C-10', 'C-']")));
    lab.write("notes/LEDGER.md", LEDGER).write("out/a b.json", "{}\n").commit();
    let report = project.report();
    assert_eq!(each(&report["claims"], "id"), json!(["C-1", "C-10", "C-2"]));
    assert_eq!(each(&report["claims"], "standing"), json!(["supports", "against", "supports"]));
    assert_eq!(report["entries"][0]["claims"], json!([5, 7]));
    assert_eq!(codes(&report), ["claim-row", "match-none"]);
    project.run(&["build"]);
    let page = project.read("site/entry/a.html");
    let failures = between(&page, "failures", "invariance");
    assert!(failures.contains("C-10") && !failures.contains("Holds for"), "{failures}");
}

#[test]
fn a_ledger_reads_alike_however_it_was_saved() {
    let (lab, project) = lab_and_project(CLAIMS);
    lab.write("notes/LEDGER.md", LEDGER).commit();
    let clean = project.report()["claims"].clone();
    lab.write("notes/LEDGER.md", format!("\u{feff}{}", LEDGER.replace('\n', " \r\n"))).commit();
    assert_eq!(project.report()["claims"], clean);
}

#[test]
fn links_that_lead_nowhere_are_one_warning() {
    let (lab, project) = lab_and_project(CLAIMS);
    let rows: String =
        (0..30).map(|n| format!("| C-{n} | [run](gone/{n}.py) `= x` [[nobody]] | [proved] |\n")).collect();
    lab.write("notes/LEDGER.md", format!("| ID | Claim | Class |\n|---|---|---|\n{rows}")).commit();
    let report = project.report();
    assert_eq!(each(&report["findings"], "code"), json!(["citation-unresolved"]));
    assert!(messages(&report, "citation-unresolved").contains("30"));
    project.run(&["build"]);
}

#[test]
fn a_ledger_without_standing_warns_and_a_missing_one_is_an_error() {
    let (lab, project) = lab_and_project(CLAIMS);
    lab.commit();
    project.ends(1, &["audit"]).says("evidence-missing");
    lab.write("notes/LEDGER.md", "| ID | Claim | Outcome |\n|---|---|---|\n| P1 | a | so-so |\n").commit();
    assert_eq!(codes(&project.report()), ["claim-row", "match-none"]);
}

#[test]
fn the_end_of_a_row_that_another_row_cut_off_is_pointed_out() {
    let (lab, project) = lab_and_project(CLAIMS);
    let rows = "| C-1 | It starts\n| C-2 | Between. | [proved] |\nand goes on\nand ends. | [refuted] |\n";
    lab.write("notes/LEDGER.md", format!("| ID | Claim | Class |\n|---|---|---|\n{rows}")).commit();
    let report = project.report();
    assert_eq!(each(&report["claims"], "standing"), json!(["none", "supports"]));
    assert_eq!(each(&report["findings"], "line"), json!([3, 6]));
}
