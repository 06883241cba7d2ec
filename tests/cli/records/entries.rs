//! An entry's own text: live values, links, citations, tables and typed numbers.

use serde_json::json;

use super::{between, each, messages};
use crate::harness::{Dir, codes, entry, with_id};

const SCORES: &str = r#"[{"name": "a", "score": 0.4665, "n": 1234567}, {"name": "b", "score": null, "n": 2}]"#;

fn project(keys: &str) -> Dir {
    let project =
        Dir::project(&(entry("a", &format!("data = {{ m = 'm.json' }}\n{keys}")) + &entry("b", "was = ['old']")));
    project.write("m.json", SCORES).write("docs/n.md", "one\ntwo 0.25\nthree 0.75\n").commit();
    project
}

fn page(keys: &str) -> String {
    let project = project(keys);
    project.run(&["build", "--strict"]);
    project.read("site/entry/a.html")
}

#[test]
fn live_values_are_formatted_exactly() {
    let page =
        page("definition = '`= m[0].score :.3f` `= m[0].score :.1%` `= m[0].n :,` `= m[0].n :.2e` `= len(m[0:1])`'");
    for shown in [">0.466<", ">46.6%<", ">1,234,567<", ">1.23e+06<", ">1<"] {
        assert!(page.contains(shown), "{shown}: {page}");
    }
}

#[test]
fn every_fault_of_a_text_is_reported_on_its_own_line() {
    let text = "definition = '''\n`= m[0].scor`\n`= x`\n[[c]]\n`docs/gone.md`\n`docs/n.md:9`\n$\\nope$\n'''";
    let findings = &project(text).report()["findings"];
    assert_eq!(each(findings, "line"), json!([9, 10, 11, 12, 13, 14]));
    let warnings = ["citation-unresolved", "citation-unresolved", "math-invalid"];
    assert_eq!(each(findings, "code"), json!([["expression", "expression", "link-unknown"], warnings].concat()));
}

#[test]
fn code_is_a_link_only_if_it_is_a_citation() {
    let page = page("definition = '`docs\\n.md:1,3` `np.mean` `a/b` `0.5/2.0` `x.y:z` `https://example.org/a.html`'");
    assert!(page.contains("n.md:1,3</code></a>"), "{page}");
    assert_eq!(between(&page, "definition", "equation").matches("<a ").count(), 1);
}

#[test]
fn a_former_id_links_and_counts_as_a_backlink() {
    let report = project("definition = '[[old|that]] and [[a]]'").report();
    assert_eq!(with_id(&report["entries"], "a")["links"], json!(["b"]));
    assert_eq!(with_id(&report["entries"], "b")["backlinks"], json!(["a"]));
}

#[test]
fn a_table_is_computed_and_its_faults_are_errors() {
    let table = |rows: &str, value: &str| {
        format!(
            "[[entry.table]]\ntitle = 'T'\nrows = '{rows}'\nlabel = 'it.name'\ncolumns = [{{ value = '{value}', digits = 2 }}]"
        )
    };
    assert!(between(&page(&table("m", "it.score")), "measurements", "failures").contains(">0.47<"));
    for (rows, value) in [("m[0].name", "it"), ("m", "it.score +"), ("m", "other")] {
        assert_eq!(codes(&project(&table(rows, value)).report()), ["expression"], "{rows} {value}");
    }
}

#[test]
fn typed_numbers_are_sought_only_in_the_cited_lines() {
    let row =
        "[[entry.measurement]]\nnumbers = '25%, 0.75 and 0.467 in section 8.6'\nsource = ['docs/n.md:2', 'm.json']";
    assert_eq!(messages(&project(row).report(), "number-unsupported"), "0.75 is in none of this measurement's sources");
    assert_eq!(codes(&project(&row.replace("m.json", "gone.json")).report()), ["evidence-missing"]);
}

#[test]
fn a_formula_past_a_limit_is_shown_as_code_on_a_site_that_builds() {
    let project = project(&format!("equation = '{}x{}'", "{".repeat(5_000), "}".repeat(5_000)));
    project.run(&["build"]).says("math-invalid").says("limit");
}
